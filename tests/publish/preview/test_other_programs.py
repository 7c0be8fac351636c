"""What another program or a server reads cannot be seen, and so is asked for again."""

import functools
import http.server
import sys
import threading
import time

import pytest

from conftest import QuietHandler
from projects import edit, write

# No argument and no string of the scenario names the file.
FINDING = """subprocess.getoutput("cd .. && cat $(echo raf | rev)/n")"""


@pytest.fixture
def far(project):
    return write(project.parent / "far", {"n": "1"})


@pytest.fixture
def server(far, monkeypatch):
    handler = functools.partial(QuietHandler, directory=far)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield f"http://127.0.0.1:{server.server_port}/n"
        server.shutdown()


@pytest.mark.parametrize(
    "reads",
    [FINDING, "urllib.request.urlopen(ADDRESS).read()", "pd.read_csv(ADDRESS).columns[0]"],
)
def test_a_scenario_that_asks_elsewhere_is_never_kept(project, results, far, server, caplog, reads):
    head = f"import subprocess, urllib.request, pandas as pd\nADDRESS = {server!r}\n"
    files = {
        "scenarios/s.py": f"{head}def run(): return int({reads})",
        "scenarios/after.py": "def run(s): return 2 * s",
        "scenarios/apart.py": f"{head}def run(): return [1]",
    }
    write(project, files)
    with caplog.at_level("INFO", "mkdocs"):
        *first, apart = results("s", "after", "apart")
        write(far, {"n": "22"})
        *second, kept = results("s", "after", "apart")
    assert (first, second) == ([1, 2], [22, 44]) and kept is apart
    assert caplog.text.count("scenarios/s.py uses another process or a server") == 1


def test_a_local_copy_in_place_of_a_download_is_kept(project, results, server):
    source = f"import pandas as pd\ndef run(): return [pd.read_csv({server!r}).assign(a='ftp://a')]"
    write(project, {"scenarios/s.py": source})
    assert results("s")[0] is not results("s")[0]
    edit(project / "scenarios/s.py", server, "data/n")
    assert results("s")[0] is results("s")[0]


@pytest.mark.parametrize("watch", ["True", "[3, 7]", "['../far', '../mistyped']"])
def test_only_a_list_of_paths_that_exist_is_trusted(project, results, far, watch):
    source = f"import subprocess\nWATCH = {watch}\ndef run(): return [{FINDING}]"
    write(project, {"scenarios/s.py": source})
    assert results("s")[0] is not results("s")[0]


@pytest.mark.parametrize("call", ["connect('dbname=n')", "read('postgresql://here/n')"])
def test_nor_is_one_whose_client_makes_its_connection_in_c(project, results, monkeypatch, call):
    source = """answers = [1, 22]
def connect(name): return answers.pop(0)
def read(address): return answers.pop(0)
"""
    monkeypatch.syspath_prepend(write(project.parent / "site-packages", {"client.py": source}))
    monkeypatch.delitem(sys.modules, "client", raising=False)
    write(project, {"scenarios/s.py": f"import client\ndef run(): return client.{call}"})
    assert results("s") + results("s") == [1, 22]


@pytest.mark.parametrize("watch", ["'../far/n'", "['../far']", "['../f*/n']", "[Path('..')]"])
def test_its_own_list_of_paths_lets_it_be_kept(project, preview, results, far, watch):
    head = f"import subprocess\nfrom pathlib import Path\nWATCH = {watch}\n"
    write(project, {"scenarios/s.py": f"{head}def run(): return [int({FINDING})]"})
    [first] = results("s")
    assert first == [1] and results("s")[0] is first and not preview._changes()[0]
    write(far, {"n": "22"})
    assert preview._changes()[0] and results("s") == [[22]]


def test_a_pool_that_outlasts_its_module_is_still_another_program(project, results):
    source = """import os, subprocess
def run():
    if not hasattr(os, "pool"): os.pool = subprocess.run("true")
    return [1]
"""
    write(project, {"scenarios/s.py": source})
    try:
        kept = [results("s")[0] for _ in range(3)]
    finally:
        del sys.modules["os"].pool
    assert len(set(map(id, kept))) == 3
    edit(project / "scenarios/s.py", source, "def run(): return [1]")
    assert results("s")[0] is results("s")[0]


def test_scikit_learns_own_workers_are_no_other_program(project, results):
    source = """import joblib
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_val_score
def run():
    with joblib.parallel_config("multiprocessing"):
        return list(cross_val_score(DummyClassifier(), [[0]] * 4, [0, 1] * 2, cv=2, n_jobs=2))
"""
    write(project, {"scenarios/s.py": source})
    [first] = results("s")
    assert first == [0.5, 0.5] and results("s")[0] is first


@pytest.mark.parametrize("file", ["out", "report.md", "docs/chart.svg"])
@pytest.mark.parametrize("order", [["s"], ["s", "reader"], ["reader", "s"]])
def test_what_a_program_writes_sets_off_no_endless_builds(
    project, preview, monkeypatch, file, order
):
    files = {
        "scenarios/s.py": f"import os\ndef run(): return [os.system('echo 1 >> {file}')]",
        "scenarios/reader.py": f"def run():\n  with open('{file}') as f: return f.read()",
        file: "",
    }
    write(project, files)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    shown = {}

    def build():
        scenarios = preview.current(None, None, project / "docs", [])
        shown.update({name: scenarios.result(name) for name in order})

    def runs_until_quiet():
        """MkDocs itself follows docs/, and so builds after any change there."""
        for _ in range(6):
            before = (project / file).read_text()
            rebuild()
            if (project / file).read_text() == before and not preview._changes()[0]:
                return len(before.split())
            if not (file.startswith("docs") or preview._changes()[0]):
                return len(before.split()) + 1
        pytest.fail("it never ends")

    rebuild = preview.showing_errors(build, project / "site")
    assert runs_until_quiet() == 3
    edit(project / "templates/index.md", "Hi", "Hello")
    assert runs_until_quiet() == 4
    assert shown.get("reader", "1\n" * 4) == "1\n" * 4


@pytest.mark.parametrize(
    ("imports", "work"),
    [
        ("joblib import Parallel, delayed", 'return Parallel(2)([delayed(one)("/n")])'),
        (
            "multiprocessing import *",
            'with get_context("spawn").Pool(1) as p: return p.map(one, ["/n"])',
        ),
    ],
)
def test_workers_have_the_edited_code_and_the_new_data(project, results, far, imports, work):
    source = f"""from {imports}
def one(name): return 1 * int(open({str(far)[:-1]!r} + "r" + name).read())
def run():
    {work}
"""
    write(project, {"scenarios/s.py": source})
    assert results("s") == [[1]]
    edit(project / "scenarios/s.py", "1 *", "2 *")
    write(far, {"n": "2"})
    assert results("s") == [[4]]
    write(far, {"n": "22"})
    assert results("s") == [[44]]


def test_scikit_learns_workers_may_read_a_file_for_the_authors_code(project, results, far):
    source = f"""import joblib
from pathlib import Path
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_val_score
def scored(*_): return int(Path({str(far)[:-1]!r} + "r", "n").read_text())
def run():
  with joblib.parallel_config("multiprocessing"):
    return cross_val_score(DummyClassifier(), [[0]] * 4, [0, 1] * 2, scoring=scored, cv=2, n_jobs=2)
"""
    write(project, {"scenarios/s.py": source})
    assert list(*results("s")) == [1, 1]
    write(far, {"n": "22"})
    assert list(*results("s")) == [22, 22]


@pytest.mark.parametrize("also", ["true", "rm -f log?*", "date +%N > templates/made.md"])
def test_a_new_file_at_each_run_sets_off_no_endless_builds(project, preview, monkeypatch, also):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    source = f"import os\ndef run(): return [os.system('{also}; mktemp logXXXXXX')]"
    write(project, {"scenarios/s.py": source})
    rebuild = preview.showing_errors(
        lambda: preview.current(None, None, project / "docs", []).result("s"), project / "site"
    )
    rebuild()
    for _ in range(3):
        if preview._changes()[0]:
            rebuild()
    assert not preview._changes()[0]


def test_data_that_arrives_during_the_builds_counts_once_a_page_is_loaded(project, preview):
    command = "ls $(echo atad | rev) | wc -l"
    source = (
        f"import subprocess\nWATCH = []\ndef run(): return int(subprocess.getoutput({command!r}))"
    )
    write(project, {"scenarios/s.py": source})
    arriving, counts = ["data/a", "data/b"], []

    def build():
        counts.append(preview.current(None, None, project / "docs", []).result("s"))
        write(project, {arriving.pop(): ""} if arriving else {})

    rebuild = preview.showing_errors(build, project / "site")
    for _ in range(3):
        rebuild()
    assert preview._put_off  # which makes a page wait
    preview._is_page_waiting = True
    rebuild()
    assert counts == [1, 2, 2, 3] and not preview._put_off


def test_a_page_that_is_saved_during_every_build_is_not_taken_for_output(
    project, preview, monkeypatch
):
    def build():
        preview.current(None, None, project / "docs", []).result("s")
        edit(project / "templates/index.md", "Hi", "Hi!")

    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    write(project, {"scenarios/s.py": "import os\ndef run(): return [os.system('true')]"})
    rebuild = preview.showing_errors(build, project / "site")
    for _ in range(5):
        rebuild()
        assert project / "templates/index.md" in preview._changes()[0]
