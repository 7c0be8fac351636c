"""The lesson's model: how positives and negatives spread over ten scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from baserate import Curve, OperatingPoint
from baserate.lesson.arithmetic import Floats
from baserate.lesson.arithmetic.thresholds import reaching
from baserate.lesson.input_rules import SCORES, Rule, Shape, Share, whole_number


def distribute(total: float, shape: Sequence[float]) -> Floats:
    return np.array(shape, dtype=np.float64) * total / sum(shape)


@dataclass(frozen=True)
class CasesPerPositive:
    """The three settings."""

    balanced: Annotated[int, Rule("2, since balanced classes are of equal size", lambda n: n == 2)]
    rare: Annotated[int, whole_number(3, 10_000)]
    very_rare: Annotated[int, whole_number(4, 100_000)]


@dataclass(frozen=True)
class BinnedModel:
    """Its methods take the name of a setting: "balanced", "rare" or "very_rare"."""

    positives: Annotated[int, whole_number(100, 100_000)]
    cases_per_positive: CasesPerPositive
    min_recall: Share
    positive_shape: Shape
    negative_shape: Shape

    def scores(self) -> Floats:
        return np.arange(SCORES, dtype=float)

    def counts(self, setting: str) -> tuple[Floats, Floats]:
        """Positives and negatives at each score."""
        negatives = self.positives * (getattr(self.cases_per_positive, setting) - 1)
        return distribute(self.positives, self.positive_shape), distribute(
            negatives, self.negative_shape
        )

    def curve(self, setting: str) -> Curve:
        return Curve.from_counts(self.scores(), *self.counts(setting))

    def operating_point(self, setting: str) -> OperatingPoint:
        """The highest threshold that reaches the recall wanted."""
        return reaching(self.curve(setting), self.min_recall)

    def risks(self, setting: str) -> Floats:
        """The share of positives at each score: what a calibrated model would forecast."""
        positives, negatives = self.counts(setting)
        return positives / (positives + negatives)
