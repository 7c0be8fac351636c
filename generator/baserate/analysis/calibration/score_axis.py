"""Chooses the scale and the bins on which a model's scores can be seen."""

import math
import sys
from decimal import Decimal
from typing import Literal

import numpy as np

from baserate.analysis.calibration.histogram import Histogram
from baserate.arrays import Floats

Scale = Literal["linear", "log", "log-odds"]
MOST_BINS = 40
MOST_TICKS = 5
STEPS = 24  # in a decade, which many numbers divide
DECADES = 15  # on each side of one
TAIL = 0.005  # of a class, which an end bin may gather
LARGEST = Decimal(sys.float_info.max)


def at_steps(steps: range, scale: Scale) -> Floats:
    powers = np.array([10.0 ** (step / STEPS) for step in steps])
    return powers if scale == "log" else powers / (1 + powers)


def along(score: float, scale: Scale) -> float:
    """Where a score lies on a scale: in decades, or in halves so that no difference overflows."""
    if scale == "linear":
        return score / 2
    if score <= 0 or (scale == "log-odds" and score >= 1):
        return math.copysign(math.inf, score - 0.5)
    return math.log10(score if scale == "log" else score / (1 - score))


def _fine_edges() -> Floats:
    reach = DECADES * STEPS
    risks = at_steps(range(-reach, reach * 2 // 3 + 1), "log-odds")
    sizes = np.r_[risks, at_steps(range(reach + 1), "log")]
    return np.unique(np.r_[-sizes, 0, math.ulp(0), sizes, np.arange(1, 100) / 100])


# Close enough to judge any scores by. They include the edges that most risks end up with.
FINE_EDGES = _fine_edges()


def choose(fine: Histogram) -> tuple[Scale, Floats]:
    """A scale, and edges that are evenly spaced on it."""
    lowest, highest = fine.extremes
    if fine.distinct == 1:
        return "linear", np.array(fine.extremes)
    if fine.distinct > 2 and lowest >= 0 and (spread_out := _logarithmic(fine)):
        return spread_out
    low, high = _bulk(fine, fine.weights, TAIL)
    if fine.distinct == 2 or not 0 < high / 2 - low / 2 < (highest / 2 - lowest / 2) / 3:
        low, high = lowest, highest  # no outlier crowds the rest
    return "linear", round_numbers(low, high, MOST_BINS - 1)


def _bulk(fine: Histogram, weights: Floats, tail: float) -> tuple[float, float]:
    """The scores between which all but the tails of each class lie."""
    below = [np.cumsum(row) / row.sum() for row in weights if row.any()]
    first = min(int(np.searchsorted(shares, tail)) for shares in below)
    last = max(int(np.searchsorted(shares, 1 - tail)) for shares in below)
    bounds = np.r_[-np.inf, fine.edges, np.inf].clip(*fine.extremes)
    return float(bounds[first]), float(bounds[last + 1])


def _logarithmic(fine: Histogram) -> tuple[Scale, Floats] | None:
    """If half of a class would crowd at one end of a plain axis, and logarithms would help."""
    lowest, highest = fine.extremes
    scale: Scale = "log-odds" if highest <= 1 else "log"
    low_median, high_median = _bulk(fine, fine.weights, 0.5)
    crowds_at_one = scale == "log-odds" and 1 - high_median < (1 - lowest) / MOST_BINS
    starts = np.r_[-np.inf, fine.edges]
    inside = fine.weights * ((starts > 0) & ((starts < 1) | (scale == "log")))
    if not (low_median < highest / 10 or crowds_at_one) or not inside.any():
        return None
    most = DECADES if scale == "log" else DECADES * 2 / 3
    low, high = (min(max(along(end, scale), -DECADES), most) for end in _bulk(fine, inside, TAIL))
    if high - low < 1.5:
        return None
    widths = (width for width in range(1, STEPS + 1) if STEPS % width == 0)
    width = next(width for width in widths if (high - low) * STEPS / width <= MOST_BINS - 2)
    # Rounded, since the ends are often edges themselves.
    first, last = (round(end * STEPS / width, 6) for end in (low, high))
    return scale, at_steps(
        range(math.floor(first) * width, math.ceil(last) * width + 1, width), scale
    )


def round_numbers(low: float, high: float, most_steps: int) -> Floats:
    """Multiples of 1, 2 or 5 times a power of ten, from `low` or below to `high` or above."""
    start, end = Decimal(repr(low)), Decimal(repr(high))
    least = (end - start) / most_steps
    steps = (Decimal(digit).scaleb(least.adjusted()) for digit in (1, 2, 5, 10))
    step = next(step for step in steps if step >= least)
    multiples = range(math.floor(start / step), math.ceil(end / step) + 1)
    return np.unique([float(min(max(step * each, -LARGEST), LARGEST)) for each in multiples])


def ticks(low: float, high: float, scale: Scale) -> list[float]:
    """A few round scores between these two."""
    if low == high:
        return [low]
    if scale == "linear":
        marks = round_numbers(low, high, MOST_TICKS).tolist()
        return [mark for mark in marks if low <= mark <= high]
    first, last = (round(along(end, scale), 6) for end in (low, high))
    stride = math.ceil((last - first) / MOST_TICKS)
    decades = [each for each in range(math.ceil(first), math.floor(last) + 1) if not each % stride]
    marks = [_round_score(decade, scale) for decade in decades]
    return [mark for mark in marks if low <= mark <= high]


def _round_score(decade: int, scale: Scale) -> float:
    if scale == "log" or decade < 0:
        return float(f"1e{decade}")
    return float("0." + "9" * decade) if decade else 0.5
