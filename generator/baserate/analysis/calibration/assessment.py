"""Says in words whether risks can be taken at face value."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from scipy import special

from baserate.formats import decimals, num, pct, whole
from baserate.metrics.intervals import LEVEL, UPPER, Estimate

Finding = Literal["holds", "too-high", "too-low", "too-extreme", "too-timid", "cannot-tell"]
TOLERANCE = 1.25  # a level or a slope within this factor of one is near enough
SURE = 1 - (1 - LEVEL) / 4  # two two-sided tests share the chance of a false finding
MOST_REFUTED = 0.1  # cases that were wrongly called certain, over the size of the rarer class
SAMPLED_FROM = 1.5  # how many times too high the odds must be to suggest sampled negatives


@dataclass(frozen=True)
class WaldEstimate:
    """A value on a scale where its error is about symmetric."""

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


def _standing(measure: WaldEstimate | None, low: float, ideal: float, high: float) -> str:
    """Whether it is near the ideal, clearly below or above it, or unknown."""
    if measure is None:
        return "unknown"
    if low <= measure.ends()[0] and measure.ends()[1] <= high:
        return "near"
    least, most = measure.ends(SURE)
    return "below" if most < ideal else "above" if least > ideal else "unknown"


def judge(
    log_ratio: WaldEstimate | None,
    intercept: WaldEstimate | None,
    slope: WaldEstimate | None,
    curve: Sequence[tuple[float, Estimate]],
    *,
    left_out: int,
    refuted: float,
    is_constant: bool,
    states_prevalence: bool,
) -> tuple[Finding, str, float | None]:
    """The finding, its words, and any factor that would correct the odds."""
    if log_ratio is None:
        return "too-low", "The risks are too low: all are zero, yet some cases are positive.", None
    level = _standing(log_ratio, -math.log(TOLERANCE), 0, math.log(TOLERANCE))
    spread = "near" if is_constant else _standing(slope, 1 / TOLERANCE, 1, TOLERANCE)
    seen = f"{num(100 * bounded_exp(log_ratio.value))} positives occurred for every 100 predicted"
    faults: list[tuple[Finding, str]] = []
    if level == "below":
        faults.append(("too-high", f"The risks are too high: {seen}."))
    if level == "above":
        faults.append(("too-low", f"The risks are too low: {seen}."))
    if refuted > MOST_REFUTED:
        faults.append(("too-extreme", "Risks of exactly 0 or 1 often proved wrong."))
    if slope and spread in ("below", "above"):
        faults.append(_fault_of_slope(slope.value, is_first=not faults))
    faults = faults or _strays(curve)[:1]
    factor = None
    if faults:
        finding, sentences = faults[0][0], [words for _, words in faults]
        if level == "below" and refuted <= MOST_REFUTED:
            factor = _odds_factor(intercept, slope)
        sentences.append(_remedy(factor, level == "above" and not states_prevalence))
    elif level == spread == "near":
        finding = "holds"
        tilt = f", and the slope is {decimals(slope.value, 2)}" if slope else ""
        sentences = [f"The risks can be taken at face value: {seen}{tilt}."]
    else:
        finding, sentences = "cannot-tell", [_doubt(log_ratio, slope)]
    if left_out:
        cases = "1 case" if left_out == 1 else f"{whole(left_out)} cases"
        sentences.append(f"The intercept and slope leave out {cases} at a risk of exactly 0 or 1.")
    return finding, " ".join(sentences), factor


def _fault_of_slope(slope: float, *, is_first: bool) -> tuple[Finding, str]:
    shown = f"(slope {decimals(slope, 2)}, where 1 is right)"
    subject, are = ("The risks", "are") if is_first else ("They", "are also")
    if slope <= 0:
        return "too-extreme", f"{subject} do not rise with the share that is positive {shown}."
    if slope < 1:
        return "too-extreme", f"{subject} {are} too extreme: spread too far apart {shown}."
    return "too-timid", f"{subject} {are} too timid: bunched too close together {shown}."


def _strays(curve: Sequence[tuple[float, Estimate]]) -> list[tuple[Finding, str]]:
    """The right level and slope can hide a bend, most often among the few highest risks."""
    found: list[tuple[Finding, str]] = []
    surest_first = sorted(curve, key=lambda group: (group[1].high or 0) - (group[1].low or 0))
    for risk, share in surest_first:
        seen = f"where they are about {pct(risk)}, {pct(share.value or 0)} of cases were positive"
        if (share.high or 0) * TOLERANCE < risk:
            found.append(("too-high", f"Some risks are too high: {seen}."))
        elif (share.low or 0) > risk * TOLERANCE:
            found.append(("too-low", f"Some risks are too low: {seen}."))
    return found


def _odds_factor(intercept: WaldEstimate | None, slope: WaldEstimate | None) -> float | None:
    """Sampling negatives shifts every log-odds alike, so the slope must still be about one."""
    if intercept is None or slope is None or intercept.value > -math.log(SAMPLED_FROM):
        return None
    low, high = slope.ends()
    is_level = 1 / TOLERANCE <= slope.value <= TOLERANCE or 0 < low <= 1 <= high
    return bounded_exp(intercept.value) if is_level else None


def _remedy(factor: float | None, may_be_sampled: bool) -> str:
    if factor:
        return (
            f"Training on 1 negative in {num(1 / factor)} would do that, as would class weights "
            f"or a fall in prevalence. To correct a risk p, multiply its odds by {num(factor)}: "
            f"use {num(factor)}p / ({num(factor)}p + 1 − p)."
        )
    if may_be_sampled:
        return (
            "If these cases hold only a sample of the negatives, give --prevalence. "
            "Otherwise recalibrate before reading the risks as chances."
        )
    return "Recalibrate before reading them as chances."


def _doubt(log_ratio: WaldEstimate, slope: WaldEstimate | None) -> str:
    opening = "The data cannot tell whether the risks can be taken at face value"
    if log_ratio.se is None:
        return f"{opening}: there is too little of it."
    low, high = (num(100 * bounded_exp(end)) for end in log_ratio.ends())
    tilt = "no slope can be fitted"
    if slope:
        tilt = "the slope could be {} to {}".format(*(decimals(end, 2) for end in slope.ends()))
    return f"{opening}: {low} to {high} positives could occur for every 100 predicted, and {tilt}."
