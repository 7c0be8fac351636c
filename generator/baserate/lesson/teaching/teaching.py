"""The plan for one class, and the files of inputs that the page for teachers shows."""

from dataclasses import dataclass
from itertools import accumulate

from markupsafe import Markup

from baserate.lesson.inputs import PUBLISHED

MINUTES = {
    "opening": 4,
    "rates": 9,
    "areas": 9,
    "prevalence": 6,
    "negatives": 5,
    "costs": 8,
    "stages": 4,
    "reporting": 5,
}
EXAMPLES = {
    "seed": "[sheet]\nseed = 7",
    "course": """\
[model]
cases_per_positive = { rare = 200 }

[costs]
false_alarm = 5
miss = { moderate = 50, high = 400, extreme = 5_000 }
capacity = 2_000""",
}


@dataclass(frozen=True)
class TimeSlot:
    start: int
    end: int


@dataclass(frozen=True)
class Teaching:
    plan: dict[str, TimeSlot]
    minutes: int
    examples: dict[str, Markup]


def run() -> Teaching:
    ends = zip(MINUTES.items(), accumulate(MINUTES.values()), strict=True)
    plan = {name: TimeSlot(end - length, end) for (name, length), end in ends}
    examples = EXAMPLES | {"published": PUBLISHED.read_text(encoding="utf-8").strip()}
    return Teaching(
        plan, sum(MINUTES.values()), {name: Markup(text) for name, text in examples.items()}
    )
