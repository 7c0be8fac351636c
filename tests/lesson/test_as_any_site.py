"""The lesson uses only what any user can. import-linter checks the modules, and this the rest."""

import ast
import importlib
import re
import shutil
import subprocess
import sys

import pytest

import published
from conftest import PAGES, ROOT, made_once
from projects import contents, edit

LESSON = ROOT / "generator/baserate/lesson"


def test_it_takes_only_public_names():
    taken = set()
    for file in LESSON.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                taken |= {(node.module, alias.name) for alias in node.names}
            elif isinstance(node, ast.Import):  # a whole module would hide which names are used
                assert not [x.name for x in node.names if x.name.startswith("baserate")], file
            elif isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self":
                assert node.attr[0] != "_" or node.attr.endswith("__"), (file, node.attr)
    ours = {x for x in taken if x[0].startswith("baserate") and ".lesson" not in x[0]}
    assert ("baserate.charts", "Chart") in ours
    assert not [x for x in ours if x[1] not in importlib.import_module(x[0]).__all__]


def test_its_preview_need_not_build_for_every_page():
    sources = [file.read_text(encoding="utf-8") for file in LESSON.rglob("*.py")]
    reaching_out = [x for x in sources if "def run(" in x and re.search(r"subprocess|commit\(", x)]
    assert reaching_out and all("\nWATCH" in source for source in reaching_out)


def export_from_a_users_own_folder(folder):
    for name in ("docs", "templates", "benchmarks/results", "published", "editions"):
        if (ROOT / name).exists():  # a fork may have no editions
            shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "mkdocs.yml", folder)
    edit(folder / "mkdocs.yml", "      scenarios: baserate.lesson\n", "")
    shutil.copytree(LESSON, folder / "scenarios", ignore=shutil.ignore_patterns("__pycache__"))
    for file in folder.glob("scenarios/**/*.py"):
        text = file.read_text(encoding="utf-8")
        file.write_text(text.replace("baserate.lesson", "scenarios"), encoding="utf-8")
    without_ours = "import sys, baserate.cli; sys.modules['baserate.lesson'] = None; "
    command = [sys.executable, "-c", f"{without_ours}baserate.cli.main()"]
    subprocess.run([*command, "build", "--markdown", "-o", "out"], cwd=folder, check=True)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """An export builds the whole site first, so one build serves both tests."""
    return made_once(tmp_path_factory, "lesson-export", export_from_a_users_own_folder) / "out"


@pytest.mark.audit
@pytest.mark.long
def test_it_gives_the_same_from_a_users_own_folder(exported, site):
    theirs, ours = contents(exported), contents(site)
    results = [name for name in ours if name.endswith((".csv", ".svg", "numbers.json"))]
    assert "numbers.json" in results
    assert not [name for name in results if theirs[name] != ours[name]]
    assert {page.replace(".html", ".md") for page in PAGES} <= set(theirs)
    assert {"sample-report.html", "assets/css/site.css"} <= set(theirs)
    assert b">0.9092<" in theirs["lesson/prevalence.md"] and b"{%" not in theirs["lesson/costs.md"]


@pytest.mark.audit
@pytest.mark.long
def test_zensical_builds_the_export_into_a_working_site(exported, site, tmp_path, open_page):
    out = shutil.copytree(exported, tmp_path / "out")
    subprocess.run([sys.executable, "-m", "zensical", "build", "--strict"], cwd=out, check=True)
    assert not published.addresses(site) - published.addresses(out / "site")
    assert "<math" in (out / "site/reference/formulas.html").read_text(encoding="utf-8")
    page, failed = open_page(), []
    page.on("requestfailed", lambda request: failed.append(request.url))
    page.goto((out / "site/explorer.html").as_uri())
    before = page.locator("article").inner_text()
    page.get_by_role("slider").first.press("ArrowRight")
    page.wait_for_function("was => document.querySelector('article').innerText !== was", arg=before)
    page.get_by_role("textbox", name="Search").fill("trapezoid")
    page.locator(".search a").first.click()
    page.wait_for_url(re.compile("deeper/pr-area.html"))
    assert not failed
