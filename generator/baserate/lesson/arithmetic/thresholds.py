"""Walking down a curve's thresholds, and choosing one by trying them all."""

import math

import numpy as np

from baserate import Curve, OperatingPoint
from baserate.lesson.arithmetic import Floats

# Sums that are equal on paper can differ in their last bits.
SLACK = 1 + 1e-12


def counts(curve: Curve) -> tuple[Floats, Floats]:
    """Catches and false alarms at each threshold, from nothing flagged to all."""
    arrays = curve.to_arrays()
    return np.r_[0, arrays["tp"]], np.r_[0, arrays["fp"]]


def steps(curve: Curve) -> dict[str, Floats]:
    """The curve's arrays, at just those thresholds where recall rises."""
    arrays = curve.to_arrays()
    rises = np.diff(arrays["tp"], prepend=0) > 0
    return {name: values[rises] for name, values in arrays.items()}


def reaching(curve: Curve, recall: float) -> OperatingPoint:
    """At the highest threshold that has this recall."""
    arrays = curve.to_arrays()
    return curve.at(arrays["threshold"][np.argmax(arrays["recall"] * SLACK >= recall)])


def fits(point: OperatingPoint, capacity: float) -> bool:
    return point.alerts <= capacity * SLACK


def total_cost(point: OperatingPoint, miss: float, false_alarm: float) -> float:
    return miss * point.fn + false_alarm * point.fp


def cheapest(
    curve: Curve, miss: float, false_alarm: float, capacity: float = math.inf
) -> OperatingPoint:
    """Of equal costs, the higher threshold wins. An infinite one flags nothing."""
    points = map(curve.at, (math.inf, *steps(curve)["threshold"]))
    costs = {each: total_cost(each, miss, false_alarm) for each in points if fits(each, capacity)}
    least = min(costs.values())
    return next(point for point, cost in costs.items() if cost <= least * SLACK)


def break_even_risk(miss: float, false_alarm: float) -> float:
    """The probability of being positive from which flagging a case is the cheaper choice."""
    return false_alarm / (false_alarm + miss)


def catches_among(curve: Curve, alerts: float) -> float:
    """Of this many highest scores, on average, when a tie is broken at random."""
    tp, fp = counts(curve)
    return float(np.interp(alerts, tp + fp, tp))
