"""The manual's Python page is the docstrings, and their examples hold."""

import doctest
import inspect
import runpy

from conftest import ROOT

SCRIPT = runpy.run_path(str(ROOT / "scripts" / "python_page.py"))


def test_the_page_is_what_the_docstrings_say():
    written = SCRIPT["PAGE"].read_text(encoding="utf-8")
    assert written == SCRIPT["page"](), "run: python scripts/python_page.py"


def test_its_examples_hold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = doctest.testfile(str(SCRIPT["PAGE"]), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


def test_everything_public_has_an_example_and_explains_its_arguments():
    things = list(SCRIPT["everything"]().values())
    for owner in filter(inspect.isclass, things[:]):
        things += filter(callable, SCRIPT["members_of"](owner).values())
    for thing in things:
        explained, _, example = inspect.getdoc(thing).partition(">>>")
        assert example, thing
        if not inspect.isclass(thing):
            for name in inspect.signature(thing).parameters:
                assert name == "self" or name in explained, (thing, name)
