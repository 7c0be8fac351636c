"""The page of reproduced results, and the citations that lead to it."""

import re
import tomllib

import pytest

from baserate.lesson.reference import reproduced
from baserate.lesson.reference.reproduced_checks import check, match
from conftest import ROOT

PAGE = "reference/reproduced.html"


def test_a_work_is_as_good_as_its_worst_figure():
    exact, near, far = check("0.50", 0.504), check("0.50", 0.51, 0.02), check("0.50", 0.6, 0.02)
    assert match({"a": exact}) == "yes"
    assert match({"a": exact, "deeper": {"b": near}}) == "near"
    assert match({"a": near, "b": far}) == "partly"
    assert not far.is_as_stated and not check("1", 1, differs=True).is_as_stated


def test_only_the_known_works_fall_short():
    short = {name: kind for name, kind in reproduced.run()["matches"].items() if kind != "yes"}
    assert short == {"axelsson": "near", "davis": "near", "krichene": "near", "polygraph": "partly"}


def test_every_figure_is_shown_and_each_cited_work_leads_to_its_row(site):
    page, result = (site / PAGE).read_text(encoding="utf-8"), reproduced.run()
    assert len(re.findall(r'<data id="reproduced\.[\w.]+\.published"', page)) == result["figures"]
    works = tomllib.loads((ROOT / "templates/references.toml").read_text(encoding="utf-8"))
    rows = {key: f"reference/reproduced.md#row-{key}" for key in re.findall('"row-(.+?)"', page)}
    assert len(rows) == result["works"]
    assert {key: work["see"] for key, work in works.items() if "see" in work} == rows


@pytest.mark.parametrize("anchor", ["wong", "table-wong", "reproduced.wong.stays"])
def test_a_link_into_folded_details_opens_them(address, open_page, anchor):
    page = open_page(f"{address}{PAGE}#{anchor}", width=360)
    page.locator(f'[id="{anchor}"]').wait_for(state="visible", timeout=5_000)
    assert page.locator("article details[open]").count() == 1
