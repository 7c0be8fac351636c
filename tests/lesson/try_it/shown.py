"""Holds what a page shows against Python's result."""

import functools
import json

import pandas
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from baserate.formats import FORMATS, UNDEFINED
from baserate.lesson.deeper import flights
from baserate.lesson.try_it import explorer
from baserate.lesson.try_it.explorer_marks import marks

SNAPSHOT = """() => {
  const root = document.querySelector(".explorer");
  const all = (name, read) => [...root.querySelectorAll(`[data-${name}]`)].map(
    (element) => [element.dataset[name], read(element)]);
  const place = ({ style }) => ["--x", "--y"].map((name) => Number(style.getPropertyValue(name)));
  return JSON.stringify({
    numbers: all("number", (span) => [span.dataset.format, span.textContent]),
    nouns: all("noun", ({ dataset, textContent }) => [
      dataset.format, textContent === dataset.one, dataset.one === dataset.many]),
    truths: [...all("when", (span) => !span.hidden), ...all("unless", (span) => span.hidden)],
    dots: all("dots", (grid) => grid.querySelectorAll(".real").length),
    lines: all("line", (line) =>
      line.getAttribute("points").match(/[^ ,]+/g)?.map(Number) ?? []),
    places: all("at", (span) => (span.style.display !== "none" ? place(span) : [])),
  });
}"""


def assert_shows(page, view):
    """Every number, choice of words and mark on the page is Python's."""
    shown = json.loads(page.evaluate(SNAPSHOT))

    def result(path):
        return functools.reduce(
            lambda part, name: part and getattr(part, name), path.split("."), view
        )

    assert shown["numbers"] and shown["truths"]
    for path, (style, text) in shown["numbers"]:
        assert text == (UNDEFINED if result(path) is None else FORMATS[style](result(path))), path
    for path, (style, is_singular, either) in shown["nouns"]:
        assert either or is_singular == (FORMATS[style](result(path)) == "1"), path
    for path, value in shown["truths"]:
        assert value == bool(result(path)), path
    for path, real in shown["dots"]:
        assert real == result(path)
    if isinstance(view, explorer.ExplorerResult):
        drawn = {name: [n for point in line for n in point] for name, line in marks(view).items()}
        assert shown["lines"] and shown["places"]
        for name, numbers in shown["lines"]:
            assert numbers == pytest.approx(drawn[name], abs=1e-4), name
        for name, numbers in shown["places"]:
            assert numbers == pytest.approx(drawn[name][:2], abs=1e-4), name


@functools.cache
def flight_areas():
    rows = pandas.read_csv(flights.FILE)
    labels, scores = rows[flights.LABEL], rows[flights.MODELS[0]]
    return [
        FORMATS["area"](area(labels, scores)) for area in (roc_auc_score, average_precision_score)
    ]


def address_of(page):
    """Playwright's own `page.url` can lag behind."""
    return page.evaluate("location.href")


def verdict(page):
    return page.locator(".verdict strong:visible").inner_text()
