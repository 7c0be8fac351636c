"""A curve's points, as few as a chart can show."""

import numpy as np

from baserate.arrays import Floats
from baserate.metrics.curve import Curve

MAX_POINTS = 600


def thinned(length: int) -> slice | list[int]:
    """Which points of a long curve to draw: spread evenly, and densely at the top of the list."""
    if length <= MAX_POINTS:
        return slice(None)
    spaced = np.linspace(1, length, MAX_POINTS // 2), np.geomspace(1, length, MAX_POINTS // 2)
    return sorted({round(index) - 1 for index in np.concatenate(spaced)})


def roc_points(curve: Curve) -> tuple[Floats, Floats]:
    x, y = curve.roc_points()
    return x[keep := thinned(len(x))], y[keep]


def pr_steps(curve: Curve) -> tuple[Floats, Floats]:
    recall, precision = (each[1::2][thinned(len(each) // 2)] for each in curve.pr_steps())
    return np.r_[0, recall].repeat(2)[1:-1], precision.repeat(2)


def log_roc_points(curve: Curve, low: float) -> tuple[Floats, Floats]:
    # A tie is a straight line on the plain axis, and so a bend on this one.
    (x, y), fill = roc_points(curve), np.geomspace(low, 1, 60)
    x, y = np.r_[x, fill], np.r_[y, np.interp(fill, x, y)]
    order = [index for index in np.lexsort((y, x)) if x[index] >= low]
    return x[order], y[order]
