"""Confidence intervals (95%) for the areas and for plain proportions."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from baserate.arrays import Bools, Floats
from baserate.metrics.curve import Curve, steps

LEVEL = 0.95
UPPER = (1 + LEVEL) / 2
Z = float(special.ndtri(UPPER))


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval, as in an `Evaluation`. Whatever is undefined is `None`.

    Attributes:
        value: What was measured.
        low, high: The ends of the interval.

    Examples:
        >>> from baserate import Estimate
        >>> isinstance(result.models[0].roc_auc, Estimate)
        True
        >>> Estimate(0.9, low=0.86, high=0.93).low
        0.86
    """

    value: float | None
    low: float | None = None
    high: float | None = None


def t_quantile(degrees: float) -> float:
    return float(special.stdtrit(degrees, UPPER))


def proportion(share: float, trials: float) -> Estimate:
    """Wilson's interval, which stays honest at a share of 0 or 1."""
    pull = Z**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimate(share, min(share, max(centre - half, 0)), max(share, min(centre + half, 1)))


def _on_logit_scale(value: float, margin: float) -> Estimate:
    centre, half = special.logit(value), margin / (value * (1 - value))
    return Estimate(value, float(special.expit(centre - half)), float(special.expit(centre + half)))


def roc_auc_interval(value: float, se: float, sample_size: float) -> Estimate:
    """A standard error carried to the logit scale, with Student's t.

    A sample with no spread (perfect separation, or one score for all) has a standard error of
    zero. That is not certainty, so each case then counts as one trial of a proportion.
    """
    if se < 1e-12 or not 0 < value < 1:
        return proportion(value, sample_size)
    return _on_logit_scale(value, t_quantile(max(sample_size - 1, 1)) * se)


def add_pseudo_observation(interval: Estimate, se: float, cases: float) -> Estimate:
    """An interval on ROC-AUC, widened for one imagined case that is ranked no better than chance.

    When a few such cases cause most of the errors, a small sample often has none of them, and
    then no sign of them in its standard error.
    """
    if interval.value is None or interval.low is None or interval.high is None:
        return interval
    pull = (0.5 - interval.value) / (cases + 1)
    mean, variance = interval.value + pull, (se * cases / (cases + 1)) ** 2 + pull**2
    if abs(pull) < 1e-12 or (size := mean * (1 - mean) / variance - 1) <= 0:
        return interval
    end = float(
        special.betaincinv(mean * size, (1 - mean) * size, UPPER if pull > 0 else 1 - UPPER)
    )
    return Estimate(interval.value, min(interval.low, end), max(interval.high, end))


def ap_interval(value: float, positives: float, margin: float = 0) -> Estimate:
    """Boyd, Eng and Page's logit interval, or a given margin of error if that is wider."""
    if value > 1 - 1e-12:
        return proportion(value, positives)
    return _on_logit_scale(value, max(Z * math.sqrt(value * (1 - value) / positives), margin))


def difference(value: float, margin: float) -> Estimate:
    """Of two areas, which cannot differ by more than one. No spread is no proof of a gap."""
    if margin < 1e-12 < abs(value):
        return Estimate(value)
    return Estimate(value, max(value - margin, -1), min(value + margin, 1))


def p_value(value: float, se: float, degrees: float = math.inf) -> float | None:
    """Two-sided, against no difference. With no spread, only no difference has an answer."""
    if se < 1e-12:
        return 1.0 if abs(value) < 1e-12 else None
    return float(2 * special.stdtr(degrees, -abs(value) / se))


def roc_auc_influence(curve: Curve, labels: Bools, scores: Floats) -> Floats:
    """How far ROC-AUC moves per unit of weight added to each case: DeLong's placements, centred."""
    table = steps(curve)
    # Of the descending steps, how many lie strictly above each case, and how many at or above.
    above = np.searchsorted(-table.thresholds, -scores, side="left")
    at_or_above = np.searchsorted(-table.thresholds, -scores, side="right")
    tp = np.r_[0, table.tp]
    beaten_by = (tp[above] + tp[at_or_above]) / (2 * curve.positives)
    beats = 1 - (table.fp + table.fp_above).take(above, mode="clip") / (2 * curve.negatives)
    area = curve.roc_auc()
    return np.where(labels, (beats - area) / curve.positives, (beaten_by - area) / curve.negatives)


def ap_influence(curve: Curve, labels: Bools, scores: Floats) -> Floats:
    """How far AP moves per unit of weight added to each case.

    A case changes the precision of every step at or below it; a positive also adds a term.
    """
    table = steps(curve)
    above = np.searchsorted(-table.thresholds, -scores, side="left")
    pull = table.gained / (table.tp + table.fp) ** 2

    def from_here_down(terms: Floats) -> Floats:
        return np.append(np.cumsum(terms[::-1])[::-1], 0.0)[above]

    own_term = table.precision.take(above, mode="clip") - curve.average_precision()
    positive, negative = (
        own_term + from_here_down(pull * table.fp),
        -from_here_down(pull * table.tp),
    )
    return np.where(labels, positive, negative) / curve.positives
