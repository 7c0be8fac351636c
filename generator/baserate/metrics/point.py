"""The confusion matrix at one threshold, and the rates read from it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from baserate.arrays import number_or_array
from baserate.metrics.validation import as_shares


def ratio(top: float, bottom: float) -> float | None:
    return top / bottom if bottom else None


def precision_at(recall: ArrayLike, false_positive_rate: ArrayLike, prevalence: ArrayLike) -> Any:
    """Bayes' rule: the precision of a `recall` and a `false_positive_rate` at a `prevalence`.

    It assumes that the two rates stay as they are when the prevalence changes. Each argument is a
    number or a column, and so is the result. It is NaN where nothing is flagged.

    Examples:
        >>> round(baserate.precision_at(0.9, 0.1, 0.01), 3)
        0.083
    """
    share = as_shares(prevalence, "prevalence")
    tp = share * as_shares(recall, "recall")
    fp = (1 - share) * as_shares(false_positive_rate, "false_positive_rate")
    with np.errstate(invalid="ignore"):
        return number_or_array(tp / (tp + fp))


@dataclass(frozen=True)
class OperatingPoint:
    """What flagging every case with `score >= threshold` does. An undefined rate is `None`.

    Attributes:
        threshold: The lowest score that is flagged.
        tp, fp: Catches (true positives), and false alarms (false positives).
        fn, tn: Misses (false negatives), and negatives that are left alone (true negatives).

    Examples:
        >>> from baserate import OperatingPoint
        >>> point = OperatingPoint(threshold=0.5, tp=9, fp=491, fn=1, tn=9499)
        >>> point.recall, point.precision
        (0.9, 0.018)
    """

    threshold: float
    tp: float
    fp: float
    fn: float
    tn: float

    @property
    def positives(self) -> float:
        """Catches and misses together."""
        return self.tp + self.fn

    @property
    def negatives(self) -> float:
        """All the negatives, flagged or not."""
        return self.fp + self.tn

    @property
    def cases(self) -> float:
        """Positives and negatives together."""
        return self.positives + self.negatives

    @property
    def alerts(self) -> float:
        """Flagged cases: catches and false alarms together."""
        return self.tp + self.fp

    @property
    def prevalence(self) -> float:
        """Of the cases, the share that is positive: the base rate."""
        return self.positives / self.cases

    @property
    def alert_rate(self) -> float:
        """Of the cases, the share that is flagged."""
        return self.alerts / self.cases

    @property
    def recall(self) -> float:
        """Of the positives, the share that is flagged. Also called sensitivity."""
        return self.tp / self.positives

    @property
    def false_positive_rate(self) -> float:
        """Of the negatives, the share that is flagged."""
        return self.fp / self.negatives

    @property
    def precision(self) -> float | None:
        """Of the alerts, the share that is positive. Also called PPV."""
        return ratio(self.tp, self.alerts)

    @property
    def false_alarms_per_catch(self) -> float | None:
        """False alarms over catches."""
        return ratio(self.fp, self.tp)

    @property
    def accuracy(self) -> float:
        """Of the cases, the share that is caught or rightly left alone."""
        return (self.tp + self.tn) / self.cases

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall, in the form that needs no precision."""
        return 2 * self.tp / (self.alerts + self.positives)
