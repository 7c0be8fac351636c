"""The shipped arithmetic, run under Node, against fresh values from Python."""

import functools
import itertools
import json
import math
import random
from dataclasses import asdict, replace

import pytest

from baserate.formats import FORMATS, UNDEFINED
from baserate.lesson.inputs import load
from baserate.lesson.try_it import calculator, explorer, widgets
from baserate.lesson.try_it.explorer_marks import marks

STYLES = ["num", "fine", "whole", "pct", "fine_pct", "area"]
INPUTS = load()
STOPS = explorer.stops(INPUTS)
RESULT = explorer.run(INPUTS)
CALCULATOR_INPUTS = widgets.calculator_inputs(calculator.run(INPUTS))

# Each number outside a list, in every style: {"point.tp": ["810", ...], ...}
WRITTEN = f"""(function written(part, path = "") {{
  if (part === null || typeof part === "number") {{
    return {{ [path.slice(1)]: {STYLES}.map((style) => Arithmetic.format(style, part)) }};
  }}
  if (typeof part !== "object" || Array.isArray(part)) return {{}};
  const parts = Object.keys(part).map((key) => written(part[key], `${{path}}.${{key}}`));
  return Object.assign({{}}, ...parts);
}})"""


@functools.cache
def written(value):
    return [UNDEFINED if value is None else FORMATS[style](value) for style in STYLES]


def assert_agrees(theirs, ours, where):
    """Everything in JavaScript's result is in Python's, under the same name."""
    if theirs == ours:
        return
    if isinstance(theirs, dict):
        for name, part in theirs.items():
            other = ours[name] if isinstance(ours, dict) else getattr(ours, name)
            assert_agrees(part, other, (where, name))
    elif isinstance(theirs, list):
        assert len(theirs) == len(ours), where
        for part, other in zip(theirs, ours, strict=True):
            assert_agrees(part, other, where)
    else:
        assert None not in (theirs, ours) and not isinstance(theirs, str), where
        assert math.isclose(theirs, ours, rel_tol=1e-11), where


def assert_same_result(theirs, ours, where):
    assert theirs["view"].keys() == vars(ours).keys()
    assert_agrees(theirs["view"], ours, where)
    for path, texts in theirs["written"].items():
        value = functools.reduce(getattr, path.split("."), ours)
        if value is None or value < 1e25:  # Python's percentages keep 28 digits
            assert texts == written(value), (where, path)


def crossed(start, *names):
    """Every combination of these controls, with the others set at random."""
    choose = random.Random(0).choice
    for values in itertools.product(*(STOPS[name] for name in names)):
        others = {name: choose(stops) for name, stops in STOPS.items()}
        yield replace(start, **others | dict(zip(names, values, strict=True)))


def between_stops(start):
    draw = random.Random(0).uniform
    names = widgets.explorer_inputs(start, INPUTS)["continuous"]
    for settings in crossed(start, "model", "threshold"):
        yield replace(settings, **{name: draw(STOPS[name][0], STOPS[name][-1]) for name in names})


@pytest.mark.parametrize(
    ("start", "grid"),
    [
        (RESULT.start, crossed(RESULT.start.settings, "one_in", "easy")),
        (RESULT.start, crossed(RESULT.start.settings, "model", "miss_cost")),
        (RESULT.start, crossed(RESULT.start.settings, "threshold", "capacity")),
        (RESULT.start, between_stops(RESULT.start.settings)),
        (
            RESULT.eight_cases,
            (replace(RESULT.eight_cases.settings, easy=easy) for easy in STOPS["easy"]),
        ),
    ],
    ids=["areas", "costs", "capacity", "between stops", "eight cases"],
)
def test_explorer_agrees_with_python(javascript, start, grid):
    grid, inputs = list(grid), widgets.explorer_inputs(start.settings, INPUTS)
    function = f"""(settings) => {{
      const view = Arithmetic.outcome(settings, {json.dumps(inputs)});
      return {{ view, written: {WRITTEN}(view), marks: Marks.of(view) }};
    }}"""
    results = javascript(function, [[asdict(settings)] for settings in grid])
    assert results
    for settings, theirs in zip(grid, results, strict=True):
        ours = explorer.outcome(settings, start.settings, INPUTS)
        assert_same_result(theirs, ours, settings)
        drawn = marks(ours)
        assert theirs["marks"].keys() == drawn.keys()
        assert_agrees(theirs["marks"], drawn, settings)


def test_calculator_agrees_with_python(javascript):
    choose = random.Random(0).choice
    least, most = calculator.SMALLEST_SHARE, calculator.LARGEST_VOLUME
    grid = [
        calculator.Entries(*values, margin=choose([1e-6, 0.05, 0.25]))
        for values in itertools.product(
            [0, least, 0.625, 1],
            [0, least, 0.005, 0.13, 1],
            [least, 0.001, 1 / 3, 0.5, 0.999],
            [1, 12_345, most],
            [least, 0.5, 1],
        )
    ]
    function = f"""(entries, inputs) => {{
      const view = Workload.of(entries, inputs);
      return {{ view, written: {WRITTEN}(view) }};
    }}"""
    results = javascript(function, [[asdict(entries), CALCULATOR_INPUTS] for entries in grid])
    for entries, theirs in zip(grid, results, strict=True):
        assert_same_result(theirs, calculator.workload(entries), entries)


def test_formats_agree_with_python(javascript):
    draw = random.Random(0).uniform
    values = [
        *(0, 1, 6.25, 1.005, 0.1 + 0.2, 1e11 + 0.5, 1e11 + 1.5, 99_999_999_999.99, 1e21),
        *(halves / 2 / 10**power for halves in range(1, 2_002, 8) for power in range(6)),
        *(1 + step / 10**power for step in (-9.5, -5, -1, 1) for power in range(1, 16)),
        *(10 ** draw(-25, 25) for _ in range(1_000)),
    ]
    calls = [[style, value] for style in STYLES for value in values]
    calls += [["one_in", value] for value in values if value]
    for (style, value), text in zip(calls, javascript("Arithmetic.format", calls), strict=True):
        assert text == FORMATS[style](value), (style, value)
