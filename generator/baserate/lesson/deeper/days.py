"""A report's periods, as the chapters on time and on flights draw them."""

from dataclasses import dataclass

from baserate import Evaluation


@dataclass(frozen=True)
class Day:
    start: str
    cases: float
    positives: float
    raised: float
    reviewed: float
    catches: float


def days_of(result: Evaluation) -> list[Day]:
    """Of its first model, which must have a threshold."""
    return [
        Day(str(day.start), day.cases, day.positives, day.raised or 0, day.alerts or 0, day.tp or 0)
        for day in result.models[0].periods
    ]
