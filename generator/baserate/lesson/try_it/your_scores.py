"""What your-scores.html takes from Python. A reader's own numbers are found in the browser."""

import base64
from dataclasses import asdict, dataclass

from markupsafe import Markup

from baserate.lesson.arithmetic.sampling_error import Z
from baserate.lesson.chapters.prevalence import QUEUE_SAMPLE
from baserate.lesson.deeper import flights
from baserate.lesson.try_it import explorer
from baserate.lesson.try_it.calculator import LARGEST_VOLUME, SMALLEST_SHARE, FieldRule
from baserate.lesson.try_it.widgets import as_attribute

# About what a phone can hold and still redraw as a slider moves.
MOST_ROWS = 2_000_000
MOST_MEGABYTES = 200
ROW_MEGABYTES = 2
FEW_CASES = 30  # of a class. The page warns where a report does
EXAMPLE_SCRIPT = "data/flights.js"
FLIGHTS_A_DAY = 900

AMOUNT = FieldRule("amount", SMALLEST_SHARE, LARGEST_VOLUME, zero=True, optional=True)
RULES = {
    "prevalence": FieldRule("share", SMALLEST_SHARE, 1 - SMALLEST_SHARE, optional=True),
    "volume": FieldRule("amount", 1, LARGEST_VOLUME, optional=True),
    "threshold": FieldRule("score", -1e308, 1e308, optional=True),
    "miss_cost": AMOUNT,
    "false_alarm_cost": AMOUNT,
    "capacity": AMOUNT,
}


@dataclass(frozen=True)
class YourScores:
    most_rows: int
    most_megabytes: int
    row_megabytes: int
    few_cases: int
    rules: dict[str, FieldRule]
    inputs: Markup


def script_inputs() -> dict[str, object]:
    assumed = {name: flights.ASSUMED[name] for name in ("miss_cost", "capacity")}
    assumed["volume"] = FLIGHTS_A_DAY
    return {
        "limits": {
            "rows": MOST_ROWS,
            "bytes": MOST_MEGABYTES * 10**6,
            "row_bytes": ROW_MEGABYTES * 10**6,
        },
        "rules": {name: asdict(rule) for name, rule in RULES.items()},
        "stops": {
            "prevalence": [
                1 / cases for cases in explorer.round_stops(2, 100_000, explorer.FINE_STOPS)
            ],
            "miss_cost": explorer.round_stops(1, 10_000, explorer.STOPS),
            "capacity": [
                *explorer.round_stops(1, 1_000_000, explorer.STOPS),
                None,
            ],  # last, no limit
        },
        "false_alarm_cost": 1,
        "few_cases": FEW_CASES,
        "z": Z,
        "queue_sample": QUEUE_SAMPLE,
        "about_even": explorer.ABOUT_EVEN,
        "example": {
            "script": EXAMPLE_SCRIPT,
            "name": flights.FILE.name,
            "start": {"label": flights.LABEL, "score": flights.MODELS[0], **assumed},
        },
    }


def run() -> YourScores:
    limits = MOST_ROWS, MOST_MEGABYTES, ROW_MEGABYTES
    return YourScores(*limits, FEW_CASES, RULES, as_attribute(script_inputs()))


def files() -> dict[str, str]:
    """The flights as a script, which is all that a page opened from disk may load."""
    encoded = base64.b64encode(flights.FILE.read_bytes()).decode()
    return {EXAMPLE_SCRIPT: f'document.currentScript.dataset.bytes = "{encoded}";\n'}
