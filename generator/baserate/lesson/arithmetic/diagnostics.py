"""The measures that medicine reads from a confusion matrix. An undefined one is None."""

import math

from baserate import OperatingPoint


def _ratio(top: float, bottom: float) -> float | None:
    return top / bottom if bottom else None


def expected_point(
    recall: float, false_positive_rate: float, prevalence: float, cases: float = 1
) -> OperatingPoint:
    """The counts to expect from a yes-or-no test."""
    positives, negatives = cases * prevalence, cases * (1 - prevalence)
    tp, fp = positives * recall, negatives * false_positive_rate
    return OperatingPoint(1, tp, fp, positives - tp, negatives - fp)


def specificity(point: OperatingPoint) -> float:
    return point.tn / point.negatives


def npv(point: OperatingPoint) -> float | None:
    """Of the cases left alone, the share that is negative."""
    return _ratio(point.tn, point.tn + point.fn)


def likelihood_ratios(point: OperatingPoint) -> tuple[float | None, float | None]:
    """What an alert, and what no alert, multiplies the odds of being positive by."""
    return (
        _ratio(point.recall, point.false_positive_rate),
        _ratio(1 - point.recall, specificity(point)),
    )


def mcc(point: OperatingPoint) -> float | None:
    """Matthews's coefficient: the correlation between being flagged and being positive."""
    margins = point.positives * point.negatives * point.alerts * (point.tn + point.fn)
    return _ratio(point.tp * point.tn - point.fp * point.fn, math.sqrt(margins))
