import csv
import re

import numpy as np
import pytest
from click.testing import CliRunner

import oracles
from baserate import evaluate
from baserate.cli import main

AWKWARD = [
    "<b>$x$|{{ 1 }}",
    "*a*_b_ `c` [d](e) \\ &amp; \"'",
    "{: .x } #1 --\x1b[31m",
    "$$ 名前 1. ~~",
]


def test_names_stay_text_in_the_page_and_the_terminal(tmp_path, open_page):
    label, first, second, by = AWKWARD
    file = tmp_path / "<i>a|b$.csv"
    with file.open("w", newline="", encoding="utf-8") as stream:
        rows = [[AWKWARD[n % 2], n / 24, n % 5 / 5, AWKWARD[n % 4]] for n in range(24)]
        csv.writer(stream).writerows([[label, first, second, by], *rows])
    flags = ["--label", label, "--positive", label, "--score", first, "--score", second, "--by", by]
    output = tmp_path / "report.html"
    done = CliRunner().invoke(main, ["report", str(file), *flags, "--capacity=9", f"-o{output}"])
    assert done.exit_code == 0 and "\x1b" not in done.output
    assert first in " ".join(done.output.split())
    page = open_page(output.as_uri())
    shown = set(page.locator("bdi").all_text_contents())
    assert shown == {file.name, *(name.replace("\x1b", "\\x1b") for name in AWKWARD)}
    assert not page.locator("b, i, em, del, math, script, bdi *, code :not(.flag), .x").count()
    assert first in page.locator("#figure-roc").text_content()
    alts = [svg.get_attribute("aria-label") for svg in page.locator("svg").all()]
    assert any(first in alt for alt in alts)


EXTREMES = {
    "one of each": ([1, 0], [1, 0], {"miss_cost": 3, "review_cost": 1}),
    "one score": ([1, 0, 0], [0, 0, 0], {"capacity": 0}),
    "huge scores": ([1, 0, 1, 0], [1.7e308, -1.7e308, 0, 1], {"min_recall": 1}),
    "tiny scores": ([1, 0, 1, 0], [2e-323, 0, 1e-323, 5e-324], {"min_precision": 1}),
    "free errors": ([1, 0, 1, 0], [4, 3, 2, 1], {"miss_cost": 0}),
    "out of reach": ([0, 1, 0, 0], [4, 3, 2, 1], {"min_precision": 0.9, "capacity": 1}),
    "high threshold": ([1, 0, 1, 0], [4, 3, 2, 1], {"threshold": 9, "capacity": 99}),
    "vast": ([1, 0, 0], [2, 3, 1], {"volume": 1e30, "prevalence": 1e-15, "miss_cost": 1e30}),
    "slight": ([1, 0, 0], [2, 3, 1], {"volume": 1e-30, "prevalence": 0.999, "capacity": 1e30}),
    "two hours": (
        [1, 0, 1, 0],
        [1, 0, 0, 1],
        {"time": ["2024-01-01 05:00"] * 2 + ["2024-01-01 06:00"] * 2, "every": "hour", "risk": 0.5},
    ),
    "nothing later": (
        [1, 0, 1, 0],
        {"a": [0.9, 0.1, 0, 0], "b": [0.9, 0.1, 0, 0]},
        {"time": [1, 1, 2, 2], "choose_until": 1, "capacity": 1, "probabilities": True},
    ),
    "one spike": (
        [1, 1, 0, 0],
        {"a": [4, 2, 3, 1], "b": [1, 1, 1, 1]},
        {"cluster": ["x", "x", "y", "z"], "by": ["p", "q", "q", "r"], "capacity": 2},
    ),
}


@pytest.mark.parametrize("name", EXTREMES)
def test_no_data_can_break_the_page(name):
    labels, scores, options = EXTREMES[name]
    result = evaluate(labels, scores, **options)
    page = result.to_html().partition("<body>")[2]
    assert not re.search(r"\b(nan|inf|None)\b|\*\*|\{[{%#]|\| ", page + result.to_json())
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r' id="([^"]+)"', page))


def test_the_largest_report_is_small_and_every_threshold_reproduces_its_counts():
    labels, scores, random = oracles.cases(0, 20_000)
    models = {name: 1 / (1 + np.exp(-random.normal(scores))) for name in "abcdef"}
    result = evaluate(labels, models, by=random.integers(50, size=20_000), capacity=900)
    page = result.to_html()
    assert len(page.encode()) < 1_000_000
    row = re.search(r'"row">Threshold</th>(.*?)</tr>', page, re.S)[1]
    shown = sorted(result.models, key=lambda model: model.name != result.verdict.model)
    for text, model in zip(re.findall(r">([^<\s]+)</td>", row), shown, strict=True):
        assert len(text) < 10
        assert (models[model.name] >= float(text)).sum() == model.operating_point.alerts.value


def test_a_notebook_shows_the_report_in_a_frame(open_page):
    page = open_page()
    page.set_content(evaluate([1, 0, 0], [3, 2, 1], min_recall=1)._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_role("link", name="few-positives").click()
    assert frame.locator("h1").text_content() == "Too little data to advise"
    assert frame.locator("#table-input").is_visible()
