"""What the explorer's templates need besides results: coordinates, addresses and script inputs."""

import json
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup, escape

from baserate.formats import exact, pct, whole
from baserate.lesson.chapters.prevalence import QUEUE_SAMPLE
from baserate.lesson.inputs import Inputs
from baserate.lesson.try_it import explorer
from baserate.lesson.try_it.calculator import SMALLEST_CROWD, Calculator
from baserate.lesson.try_it.explorer import Explorer, ExplorerResult, Settings
from baserate.lesson.try_it.explorer_marks import Points, marks


@dataclass(frozen=True)
class SvgMark:
    points: Markup  # for an SVG line or area
    place: Markup  # for a dot or a label: the CSS that puts it at the first point, or hides it


@dataclass(frozen=True)
class Widget:
    """One explorer, whole or embedded, as it starts."""

    inputs: Markup
    marks: dict[str, SvgMark]
    sliders: dict[str, Markup]  # the attributes of each range input


def as_attribute(value: object) -> Markup:
    return escape(json.dumps(value, separators=(",", ":")))


def _mark(points: Points) -> SvgMark:
    place = "--x:{:.4f};--y:{:.4f}".format(*points[0]) if points else "display:none"
    return SvgMark(Markup(" ".join(f"{x:.4f},{y:.4f}" for x, y in points)), Markup(place))


def explorer_inputs(start: Settings, inputs: Inputs) -> dict[str, Any]:
    """Everything that the browser's arithmetic takes from Python."""
    return {
        "start": asdict(start),
        "stops": explorer.stops(inputs),
        "continuous": ["one_in", "easy", "miss_cost", "capacity"],  # also between their stops
        "models": {name: asdict(shapes) for name, shapes in explorer.models(inputs).items()},
        "positives": inputs.model.positives,
        "false_alarm_cost": inputs.costs.false_alarm,
        "queue_sample": QUEUE_SAMPLE,
        "about_even": explorer.ABOUT_EVEN,
    }


def calculator_inputs(result: Calculator) -> dict[str, Any]:
    return {
        "rules": {name: asdict(rule) for name, rule in result.rules.items()},
        "smallest_crowd": SMALLEST_CROWD,
        "z": result.z,
        "largest_volume": result.largest_volume,
        "queue_sample": QUEUE_SAMPLE,
        "about_even": explorer.ABOUT_EVEN,
    }


def _widget(view: ExplorerResult, inputs: Inputs) -> Widget:
    settings = asdict(view.settings)
    sliders = {
        name: Markup(f'min="0" max="{len(stops) - 1}" value="{stops.index(settings[name])}"')
        for name, stops in explorer.stops(inputs).items()
        if settings[name] in stops  # a template that asks for any other slider stops the build
    }
    drawn = {name: _mark(points) for name, points in marks(view).items()}
    return Widget(as_attribute(explorer_inputs(view.settings, inputs)), drawn, sliders)


def _query(settings: Settings) -> Markup:
    values = asdict(settings).items()
    pairs = {key: value if isinstance(value, str) else exact(value) for key, value in values}
    return Markup("?" + urlencode(pairs))


def run(explorer: Explorer, calculator: Calculator, inputs: Inputs) -> dict[str, Any]:
    return {
        "start": _widget(explorer.start, inputs),
        "balanced": _widget(explorer.balanced, inputs),
        "eight_cases": _widget(explorer.eight_cases, inputs),
        "calculator_inputs": as_attribute(calculator_inputs(calculator)),
        "no_limit": _widget(explorer.no_limit, inputs),
        "example_fraction": Markup(f"1/{1 / calculator.example_share:.0f}"),
        "queries": {name: _query(view.settings) for name, view in explorer.presets.items()},
        "unit_square": Markup("0 0 1 1"),
        "diagonal": Markup("0,0 1,1"),
        "zero": Markup(whole(0)),
        "one": Markup(whole(1)),
        "share_ticks": [Markup(pct(share)) for share in (0, 0.5, 1)],
        "score_ticks": [Markup(whole(score)) for score in inputs.model.scores()],
    }
