"""The manual works as written, and names all that is public."""

import html
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import numpy as np
import pytest
from click.testing import CliRunner

import baserate
import oracles
from baserate import charts, formats
from baserate.cli import main
from conftest import ROOT
from projects import SETTINGS, write


def page(name):
    return (ROOT / "docs" / "manual" / f"{name}.md").read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.S)


def run(command):
    arguments = shlex.split(command.replace("\\\n", ""))[1:]
    done = CliRunner().invoke(main, arguments)
    assert done.exit_code == 0, done.output
    return done.output


def names_in(name):
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`\n]+)`", page(name)))))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_quick_start_makes_the_sample_report(site):
    shutil.copytree(ROOT / "docs" / "data", "docs/data")
    _, first, second = blocks("quick-start", "sh")
    assert run(first).startswith("Give a goal")
    run(second)
    sample = (site / "sample-report.html").read_text(encoding="utf-8")
    without_the_way_back = re.sub(r"<nav .*?(?=<main>)", "", sample, flags=re.S)
    # The commands that they quote give their flags in different orders.
    written, ours = (
        re.sub(r"<dt>Command.*?</dd>", "", page, count=1, flags=re.S)
        for page in (Path("flights.html").read_text(encoding="utf-8"), without_the_way_back)
    )
    assert written == ours


def test_the_readmes_commands_work():
    shutil.copytree(ROOT / "docs" / "data", "docs/data")
    readme = (ROOT / "README.md").read_text(encoding="utf-8").replace("\\\n", "")
    commands = re.findall(r"^\.venv/bin/(baserate [^#\n]*)", readme, re.M)
    for command in commands:
        run(command)
    assert len(commands) == 3
    assert Path("report.html").is_file() and Path("sales/site/index.html").is_file()


def test_the_least_input_needs_no_flag():
    Path("cases.csv").write_text(*blocks("input", "text"))
    assert json.loads(run("baserate report cases.csv --json -"))["data"]["rows"] == 3


def test_the_claims_hold_only_while_they_are_true():
    def build(cost, recall):
        files = {"mkdocs.yml": SETTINGS, "templates/index.md": blocks("pages", "jinja")[0]}
        for name, result in {"old": (5, 0.81), "new": (cost, recall)}.items():
            files[f"scenarios/{name}.py"] = f"def run(): return dict(zip({keys}, {result}))"
        return CliRunner().invoke(main, ["build", str(write(Path(str(cost)), files))])

    keys = "cost", "recall"
    assert build(4, 0.86).exit_code == 0
    assert "rises from 81% to 86%" in re.sub("<[^>]*>", "", Path("4/site/index.html").read_text())
    assert {*re.findall(r"index.md, line (\d)", build(6, 0.7).output)} == {"1", "2"}


def test_the_example_of_a_reference_can_be_cited():
    files = {
        "mkdocs.yml": SETTINGS,
        "templates/references.toml": blocks("pages", "toml")[0],
        "templates/index.md": '# A\n\n{{ cite("elkan") }}\n\n{{ bibliography() }}',
    }
    run(f"baserate build {write(Path('cited'), files)}")
    assert ">Elkan (2001)<" in Path("cited/site/index.html").read_text()


def test_the_warehouse_query_brackets_the_unrounded_answer():
    labels, scores, random = oracles.cases(0, 5_000)
    risks = 1 / (1 + np.exp(9 - scores))
    predictions = {"label": labels.astype(int), "champion": risks, "challenger": risks**0.5}
    days = np.datetime64("2026-03-01", "s") + 86_400 * random.integers(9, size=len(labels))
    predictions |= {"paid_at": days, "amount": random.random(len(labels))}
    asking, command = blocks("large-data", "sh")
    query = run(asking.partition(">")[0])
    assert " ".join(command.replace("\\", "").split()) in query
    with duckdb.connect() as database:
        database.register("predictions", predictions)
        database.execute(f"COPY ({query}) TO 'reduced' (FORMAT parquet, PER_THREAD_OUTPUT)")
    result = json.loads(run(command + " --json -"))
    ties = result["models"][0]["roc_auc_tie_range"]
    exact = baserate.Curve.from_scores(labels, scores).roc_auc()
    assert result["data"]["rows"] == 5_000
    assert exact - 0.05 < ties["low"] < exact < ties["high"] < exact + 0.05


def test_a_chapter_can_be_added_as_described():
    for name in ("generator", "templates", "docs", "published"):
        shutil.copytree(ROOT / name, name)
    shutil.copy(ROOT / "mkdocs.yml", ".")
    files = re.findall(r"Write `(\S+)`.*?```\w+\n(.*?)```", page("architecture"), re.S)
    for name, text in files:
        Path(name).write_text(text)
    command = [sys.executable, "-m", "baserate", "build", "--only", "triage", "-o", "out"]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": "generator"}, check=True)
    assert len(files) == 2 and '<svg class="chart"' in Path("out/deeper/triage.html").read_text()


def test_the_figures_page_works_in_a_new_site(site):
    run("baserate new .")
    shown = (site / "manual/figures.html").read_text(encoding="utf-8")
    listings = re.findall(r"<pre.*?</pre>", shown, re.S)
    weekly, figure, *charts = (html.unescape(re.sub("<[^>]*>", "", each)) for each in listings)
    Path("scenarios/weekly.py").write_text(weekly)
    Path("scenarios/model_figures.py").write_text("\n".join(charts))
    with Path("templates/index.md").open("a") as page:
        page.write(f"\n{figure}\n" + "{% call figure('n', 'model.cases') %}A\nAlt: B{% endcall %}")
    run("baserate build")
    made, ours = Path("site/data/index"), site / "manual/data/figures"
    for name in ("figure-weekly.svg", "figure-weekly.csv"):
        assert (made / name).read_bytes() == (ours / name).read_bytes()
    assert "promised,Recall,0.8,Precision,\n" in (made / "figure-precision-recall.csv").read_text()
    assert "Cases" in (made / "figure-n.svg").read_text()


def test_every_flag_and_public_name_is_documented():
    flags = {
        flag for each in main.commands.values() for option in each.params for flag in option.opts
    }
    explained = set().union(*map(names_in, ["command", "site-commands", "large-data", "editions"]))
    assert {flag for flag in flags if flag[0] == "-"} - explained <= {"--version"}
    point = baserate.OperatingPoint(0, 1, 1, 1, 1)
    members = [*dir(baserate.Curve), *dir(point), *vars(baserate.Evaluation)]
    members += [*dir(charts.Chart(*[charts.Axis("", 0, 1)] * 2)), *dir(charts.Axis("", 0, 1))]
    members += [colour.name for colour in charts.Colour]
    public = {
        *baserate.__all__,
        *charts.__all__,
        *(name for name in members if not name.startswith("_")),
    }
    assert not public - names_in("python") - names_in("charts")
    assert not set(formats.__all__) - names_in("pages")


def test_every_key_of_the_json_is_documented():
    labels, scores, _ = oracles.cases(0, 20)
    risks = 1 / (1 + np.exp(-scores))
    options = {"by": labels, "time": np.arange(len(labels)) % 4, "capacity": 5, "risk": 0.1}
    result = baserate.evaluate(labels, {"a": risks, "b": 1 - risks}, **options)
    assert not set(re.findall(r'"(\w+)":', result.to_json())) - names_in("json")


def test_every_file_that_the_page_on_architecture_names_is_there():
    text = (ROOT / "docs/manual/architecture.md").read_text(encoding="utf-8")
    named = re.findall(
        r"`([\w/.-]+(?:/|\.py|\.jinja|\.yml|\.toml|\.js|\.md))`", text.split("#add-a-chapter")[0]
    )
    tops = "generator", "templates", "docs", "tests", "benchmarks", "scripts"
    paths = [*ROOT.iterdir(), *(path for top in tops for path in (ROOT / top).rglob("*"))]
    assert len(named) > 80
    assert not [name for name in named if not any(path.match(name) for path in paths)]
