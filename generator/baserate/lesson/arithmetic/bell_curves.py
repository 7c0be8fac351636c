"""Models whose scores are normal. The negatives' have mean 0 and standard deviation 1."""

import numpy as np
from scipy import special

from baserate import Curve
from baserate.lesson.arithmetic import Bools, Floats

SCORES = np.linspace(-8, 14, 11_001)  # so fine that the ties move no digit that is shown


def shares(mean: float = 0, sd: float = 1) -> Floats:
    """Of a class, the share from each score up to the next."""
    falls: Floats = np.diff(special.ndtr((mean - SCORES) / sd), append=0)
    return -falls


def curve(mean: float, sd: float = 1, prevalence: float = 0.5) -> Curve:
    return Curve.from_counts(SCORES, shares(mean, sd), shares()).at_prevalence(prevalence)


def mean_for(roc_auc: float) -> float:
    """Of the positives, for equally spread classes to have this ROC-AUC."""
    return float(np.sqrt(2) * special.ndtri(roc_auc))


def false_positive_rate(roc_auc: float, recall: float) -> float:
    """At this recall, for equally spread classes."""
    return float(special.ndtr(special.ndtri(recall) - mean_for(roc_auc)))


def typical_sample(
    roc_auc: float, positives: float, negatives: float
) -> tuple[Bools, Floats, Floats]:
    """Labels, scores and whole counts of a sample with no sampling error."""
    scores = np.linspace(-5, 7, 1_201)
    tops = np.r_[(scores[:-1] + scores[1:]) / 2, np.inf]
    below = positives * special.ndtr(tops - mean_for(roc_auc)), negatives * special.ndtr(tops)
    counts = np.diff(np.round(below), prepend=0).ravel()
    labels, kept = np.repeat([True, False], len(scores)), counts > 0
    return labels[kept], np.tile(scores, 2)[kept], counts[kept]
