"""A preview gives what a build would, and runs again only what it must."""

import sqlite3
import sys
import time
from contextlib import closing

import duckdb
import pytest

from baserate.publish.errors import BuildError
from baserate.publish.preview import stamps
from projects import edit, write


def store(folder, n):
    for name in ("n.parquet", "n.csv", "parts/a.parquet", "it's here.csv"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        duckdb.execute(f"COPY (SELECT {n} AS n) TO ?", [str(folder / name)])
    with closing(sqlite3.connect(folder / "n.sqlite")) as database:
        database.execute(f"pragma user_version = {n}")


READERS = [
    """duckdb.sql(f"SELECT n FROM '{FAR}/n.parquet'").fetchall()[0][0]""",
    """duckdb.sql("FROM '../far/it''s here.csv'").fetchall()[0][0]""",
    """duckdb.execute("FROM read_csv(?)", [str(FAR / "n.csv")]).fetchall()[0][0]""",
    """duckdb.connect().sql(f"FROM '{FAR}/**/a*.parquet'").fetchall()[0][0]""",
    """duckdb.connect(FAR / "views.db", read_only=True).sql("FROM v").fetchall()[0][0]""",
    """pq.read_table(FAR / "parts")["n"][0].as_py()""",
    """pl.scan_parquet([os.path.join(FAR, "n.parquet")]).collect().item()""",
    """next(map(pl.read_csv, [FAR / "n.csv"])).item()""",
    """next(ThreadPoolExecutor().map(pl.read_parquet, (FAR / "parts").glob("*"))).item()""",
    """ThreadPoolExecutor().submit((FAR / "n.csv").read_text).result().split()[1]""",
    """pd.read_parquet(FAR / "parts").n[0]""",
    """pd.read_csv(FAR / "n.csv").n[0]""",
    """user_version(f"file:{FAR}/n.sqlite?mode=ro")""",
    """subprocess.check_output(f"tail -n 1 {FAR}/n.csv", shell=True)""",
    """installed_reader.n()""",
    """subprocess.check_output(["tail", "-n1", "n.csv"], cwd=FAR)""",
    """subprocess.check_output('tail -n 1 "$FAR/n.csv"', shell=True)""",
    """subprocess.check_output(["sh"], input=f"tail -n 1 {FAR}/n.csv", text=True)""",
    """subprocess.check_output(["sh", "outer.sh"])""",
    """subprocess.check_output([sys.executable, "-S", "-m", "last_line"])""",
    """subprocess.getoutput(f"cd {FAR} && tail -n 1 n.csv")""",
    """attached(FAR / "n.sqlite")""",
    """duckdb.connect().execute(f"SET file_search_path='{FAR}'").sql("FROM 'n.csv'").df().n[0]""",
    """pq.ParquetFile(f"{FAR}/n.parquet").read()["n"][0].as_py()""",
]
SCRIPTS = {
    "outer.sh": "sh inner.sh",
    "inner.sh": "tail -n 1 ../far/n.csv",
    "last_line.py": "import pathlib\nprint(pathlib.Path('../far', 'n.csv').read_text().split()[1])",
}
READING = """
import os, sqlite3, subprocess, sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
import duckdb, installed_reader, pandas as pd, polars as pl, pyarrow.parquet as pq

def user_version(uri):
    with closing(sqlite3.connect(uri, uri=True)) as database:
        return database.execute("pragma user_version").fetchall()[0][0]

def attached(file):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("attach ? as far", [str(file)])
        return database.execute("pragma far.user_version").fetchall()[0][0]

def run():
    FAR = Path(os.environ["FAR"])
    return [int({})]
"""


@pytest.mark.parametrize("reader", READERS)
def test_a_file_outside_is_followed_whatever_reads_it(
    project, preview, results, monkeypatch, reader
):
    far = project.parent / "far"
    store(far, 1)
    with duckdb.connect(far / "views.db") as database:
        database.execute(f"CREATE VIEW v AS FROM '{far}/n.parquet'")
    installed = f"import polars\ndef n(): return polars.read_csv('{far}/n.csv').item()"
    packages = write(project.parent / "site-packages", {"installed_reader.py": installed})
    monkeypatch.syspath_prepend(packages)
    monkeypatch.delitem(sys.modules, "installed_reader", raising=False)
    monkeypatch.setenv("FAR", str(far))
    write(project, {"scenarios/s.py": READING.format(reader)} | SCRIPTS)
    [first] = results("s")
    edit(project / "templates/index.md", "Hi", "Hello")
    assert first == [1] and (results("s")[0] is first) is ("subprocess" not in reader)
    assert not preview._changes()[0]
    store(far, 22)
    assert preview._changes()[0]  # which sets off a rebuild
    assert results("s") == [[22]]


@pytest.mark.parametrize("text", ["/", "//", "a // b", "/* a */", "~", "..", "file:///"])
def test_text_that_happens_to_name_the_whole_disk_is_not_followed(
    project, results, monkeypatch, text
):
    followed = []
    monkeypatch.setattr(stamps, "of_contents", followed.append)
    source = f"import pandas\ndef run(): return pandas.Series([{text!r}])"
    write(project, {"scenarios/s.py": source})
    results("s")
    assert not [path for path in followed if path.exists()]


def test_a_commands_surroundings_are_not_taken_for_its_data(project, preview, results, monkeypatch):
    cache = write(project.parent / "cache", {"log": ""})
    monkeypatch.setenv("CACHE", str(cache))
    monkeypatch.setattr(preview._usage, "_too_large", [scratch := project.parent / "scratch"])
    write(scratch, {"log": ""})
    command = f"subprocess.run(['sh', '-c', 'cd {scratch}'], env=dict(os.environ))"
    write(project, {"scenarios/s.py": f"import os, subprocess\ndef run(): return [{command}]"})
    results("s")
    write(project.parent, {"cache/log": "More", "scratch/log": "More"})
    assert not preview._changes()[0]


SITE = {
    "scenarios/load.py": "from pathlib import Path\nDATA = Path('data')\n"
    "def text(name): return (DATA / name).read_text()",
    "scenarios/cached.py": "import functools, pathlib\n"
    "@functools.cache\ndef text(): return pathlib.Path('data/shared').read_text()",
    "scenarios/units.py": "UNITS = {'a': 1}",
    "scenarios/slow.py": "from scenarios import load\nfrom .units import UNITS\n"
    "def run(): return [load.text('n'), UNITS['a']]",
    "scenarios/slow_figures.py": "def line(slow, ax): ax.plot([1, 2], label='One')",
    "scenarios/quick.py": "from scenarios import cached, load\nfrom scenarios.units import UNITS\n"
    "def run(): return [load.text('m'), cached.text(), 'label']",
    "scenarios/deep/after.py": "def run(slow, later=None): return [*slow, later, 'label']",
    "scenarios/other.py": "import os, pathlib\ndef run():\n  from scenarios.cached import text\n"
    "  return [text(), (pathlib.Path('data') / 'flag').exists(), os.listdir('more')]",
    "data/m": "2",
    "data/shared": "3",
    "more/a": "",
    "README.md": "Notes",
}
NAMES = ["slow", "quick", "after", "other"]


@pytest.mark.parametrize(
    ("file", "old", "new", "run_again"),
    [
        ("templates/index.md", "Hi", "Hello", ""),
        ("README.md", "Notes", "More notes", ""),
        ("scenarios/new.py", None, "def run(): return 1", ""),
        ("scenarios/slow_figures.py", "One", "Two", ""),
        ("scenarios/quick.py", "label", "title", "quick"),
        ("scenarios/deep/after.py", "label", "title", "after"),
        ("scenarios/later.py", None, "def run(): return 1", "after"),
        ("scenarios/slow.py", "return [", "return [0, ", "slow after"),
        ("scenarios/units.py", "1", "2", "slow quick after"),
        ("data/n", "1", "5", "slow after"),
        ("data/m", "2", "5", "quick"),
        ("data/shared", "3", "5", "quick other"),
        ("data/flag", None, "", "other"),
        ("more/b", None, "", "other"),
    ],
)
def test_only_what_an_edit_can_change_runs_again(project, results, file, old, new, run_again):
    write(project, SITE)
    before = results(*NAMES)
    edit(project / file, old, new) if old else write(project, {file: new})
    after = results(*NAMES)
    again = [name for name, a, b in zip(NAMES, before, after, strict=True) if a is not b]
    assert again == run_again.split()
    assert after != before or not again


def test_a_chart_is_drawn_again_without_its_scenario(project, preview):
    write(project, SITE)
    scenarios = preview.current(None, None, project / "docs", [])
    result, drawing = scenarios.result("slow"), scenarios.draw("slow.line")
    edit(project / "scenarios/slow_figures.py", "[1, 2]", "[2, 1]")
    scenarios = preview.current(None, None, project / "docs", [])
    assert scenarios.draw("slow.line").body != drawing.body and scenarios.result("slow") is result


@pytest.mark.parametrize("name", ["n.csv", "n.md"])
def test_any_change_under_watch_runs_the_scenarios_again(project, results, monkeypatch, name):
    far = write(project.parent / "far", {name: "1"})
    monkeypatch.setenv("UNSEEN", "1")  # as a library would read the file
    write(project, {"scenarios/s.py": "import os\ndef run(): return [os.environ['UNSEEN']]"})
    assert results("s", watch=[far]) == [["1"]]
    monkeypatch.setenv("UNSEEN", "22")
    write(far, {name: "22"})
    assert results("s", watch=[far]) == [["22"]]


@pytest.mark.parametrize("name", ["n.txt", "n.md", "n.js"])
def test_a_command_may_find_any_file_of_the_project_for_itself(project, results, name):
    command = "find -name n.?? -o -name n.txt | xargs cat"
    source = f"import subprocess\ndef run(): return [subprocess.getoutput({command!r})]"
    write(project, {"scenarios/s.py": source, f"notes/{name}": "1"})
    assert results("s") == [["1"]]
    write(project, {f"notes/{name}": "22"})
    assert results("s") == [["22"]]


def test_a_scenario_runs_as_it_does_in_a_build(project, results):
    """These libraries look for a name among their caller's variables."""
    source = """import duckdb, pandas as pd
def run():
    frame, least = pd.DataFrame({"n": [1, 2, 3]}), 2
    kept = frame.query("n >= @least")
    return duckdb.sql("SELECT sum(n) FROM kept").fetchall()[0][0]
"""
    write(project, {"scenarios/s.py": source})
    assert results("s") == [5]
    edit(project / "scenarios/s.py", "frame.query", "least")
    with pytest.raises(BuildError, match=r"s.py, line 4: TypeError: 'int' object is not callable"):
        results("s")


def test_other_inputs_are_followed_and_a_mistake_in_them_can_be_mended(project, results):
    source = "def run(inputs_file): return int(inputs_file.read_text())"
    write(project, {"scenarios/s.py": source})
    inputs = write(project.parent, {"n": "1"}) / "n"
    assert results("s", inputs=inputs) == [1]
    inputs.write_text("x")
    with pytest.raises(BuildError):
        results("s", inputs=inputs)
    inputs.write_text("22")
    assert results("s", inputs=inputs) == [22]


def test_an_edit_to_prose_walks_the_project_once(project, preview, results, monkeypatch):
    write(project, SITE)
    results(*NAMES)
    walks, files = [], stamps.files
    monkeypatch.setattr(stamps, "files", lambda root: walks.append(root) or files(root))
    edit(project / "templates/index.md", "Hi", "Hello")
    preview.showing_errors(lambda: results(*NAMES), project / "out")()
    assert walks == [project]


@pytest.mark.parametrize("is_its_own", [False, True])
def test_its_own_output_is_told_from_data_that_keeps_changing(
    project, preview, monkeypatch, is_its_own
):
    source = """import duckdb\ndef run(): return duckdb.sql("COPY (SELECT 1) TO 'out.csv'") or []"""
    out = write(project, {"scenarios/s.py": source, "out.csv": ""}) / "out.csv"

    def change():
        out.write_text(out.read_text() + "0")

    monkeypatch.setattr(time, "sleep", lambda seconds: seconds and not is_its_own and change())
    runs = {}

    def build():
        result = preview.current(None, None, project / "docs", []).result("s")
        runs[id(result)] = result

    rebuild = preview.showing_errors(build, project / "out")
    for _ in range(8):
        rebuild()
    assert len(runs) == (3 if is_its_own else 8)
    change()
    rebuild()
    assert len(runs) == (4 if is_its_own else 9)
