"""Whether predicted probabilities are calibrated, and if not, in which ways."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from scipy import special

from baserate.metrics.intervals import LEVEL, UPPER, Estimate

Finding = Literal["holds", "too-high", "too-low", "too-extreme", "too-timid", "cannot-tell"]
TOLERANCE = 1.25  # a level or a slope within this factor of one is near enough
SURE = 1 - (1 - LEVEL) / 4  # two two-sided tests share the chance of a false finding
MOST_REFUTED = 0.1  # cases that were wrongly called certain, over the size of the rarer class
SAMPLED_FROM = 1.5  # how many times too high the odds must be to suggest sampled negatives


@dataclass(frozen=True)
class Miscalibration:
    """In the overall level, at exactly 0 or 1, in the slope, or in one group of the curve."""

    where: Literal["level", "certainty", "slope", "group"]
    finding: Finding
    group: tuple[float, float] = (0, 0)  # its mean prediction, and its share of positives


@dataclass(frozen=True)
class CalibrationAssessment:
    brier: Estimate
    observed_over_expected: Estimate
    intercept: Estimate
    slope: Estimate
    left_out: int  # of the two fits, for a risk of exactly 0 or 1
    finding: Finding
    faults: list[Miscalibration]
    odds_factor: float | None  # the correction, if the risks look trained on sampled negatives
    states_prevalence: bool


@dataclass(frozen=True)
class WaldEstimate:
    """A value on a scale where its error is about normal. Its interval is value ± t · se."""

    value: float
    se: float | None = None
    degrees: float = math.inf

    def ends(self, quantile: float = UPPER) -> tuple[float, float]:
        if self.se is None:
            return -math.inf, math.inf
        margin = self.se * float(special.stdtrit(self.degrees, quantile))
        return self.value - margin, self.value + margin

    def estimate(self, back: Callable[[float], float] = float) -> Estimate:
        if self.se is None:
            return Estimate(back(self.value))
        return Estimate(back(self.value), *map(back, self.ends()))


def bounded_exp(power: float) -> float:
    return math.exp(min(max(power, -700), 700))


def _position(measure: WaldEstimate | None, low: float, ideal: float, high: float) -> str:
    """Whether it is near the ideal, clearly below or above it, or unknown."""
    if measure is None:
        return "unknown"
    if low <= measure.ends()[0] and measure.ends()[1] <= high:
        return "near"
    least, most = measure.ends(SURE)
    return "below" if most < ideal else "above" if least > ideal else "unknown"


def assess(
    log_ratio: WaldEstimate | None,
    intercept: WaldEstimate | None,
    slope: WaldEstimate | None,
    curve: Sequence[tuple[float, Estimate]],
    *,
    refuted: float,
    is_constant: bool,
) -> tuple[Finding, list[Miscalibration], float | None]:
    """The finding, the faults behind it, and any factor that would correct the odds.

    Calibration holds by an equivalence test: the intervals of observed over expected and of the
    slope both lie within `TOLERANCE` of one. The rule is our own, and checked in
    benchmarks/risk_intervals.py.
    """
    if log_ratio is None:  # every prediction is zero
        return "too-low", [], None
    level = _position(log_ratio, -math.log(TOLERANCE), 0, math.log(TOLERANCE))
    tilt = "near" if is_constant else _position(slope, 1 / TOLERANCE, 1, TOLERANCE)
    faults = []
    if level in ("below", "above"):
        faults.append(Miscalibration("level", "too-high" if level == "below" else "too-low"))
    if refuted > MOST_REFUTED:
        faults.append(Miscalibration("certainty", "too-extreme"))
    if slope and tilt in ("below", "above"):
        faults.append(Miscalibration("slope", "too-extreme" if tilt == "below" else "too-timid"))
    faults = faults or _of_groups(curve)[:1]
    if not faults:
        return "holds" if level == tilt == "near" else "cannot-tell", [], None
    is_correctable = level == "below" and refuted <= MOST_REFUTED
    return faults[0].finding, faults, _odds_factor(intercept, slope) if is_correctable else None


def _of_groups(curve: Sequence[tuple[float, Estimate]]) -> list[Miscalibration]:
    """The right level and slope can hide a bend, most often among the few highest risks."""
    found = []
    surest_first = sorted(curve, key=lambda group: (group[1].high or 0) - (group[1].low or 0))
    for risk, share in surest_first:
        if (share.high or 0) * TOLERANCE < risk:
            found.append(Miscalibration("group", "too-high", (risk, share.value or 0)))
        elif (share.low or 0) > risk * TOLERANCE:
            found.append(Miscalibration("group", "too-low", (risk, share.value or 0)))
    return found


def _odds_factor(intercept: WaldEstimate | None, slope: WaldEstimate | None) -> float | None:
    """Sampling negatives shifts every log-odds alike, so the slope must still be about one."""
    if intercept is None or slope is None or intercept.value > -math.log(SAMPLED_FROM):
        return None
    low, high = slope.ends()
    is_level = 1 / TOLERANCE <= slope.value <= TOLERANCE or 0 < low <= 1 <= high
    return bounded_exp(intercept.value) if is_level else None
