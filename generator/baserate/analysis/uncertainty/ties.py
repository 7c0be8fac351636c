"""How far ROC-AUC and AP could move if tied scores were told apart, as before any rounding."""

import numpy as np
from scipy import special

from baserate.analysis.streaming.dataset import WeightedDataset
from baserate.metrics.curve import Curve, steps

LARGE = 1e4  # from here a logarithm is more precise than a difference of digammas


def lightest_positive(dataset: WeightedDataset) -> float:
    """The least that one positive weighs in a period."""
    least = np.inf
    for block in dataset.rows:
        if block.weight is None:
            return dataset.scale[0]
        least = block.weight.min(where=block.labels, initial=least)
    return dataset.scale[0] * float(least)


def ap_tie_range(curve: Curve, lightest: float) -> tuple[float, float]:
    """`lightest` is the least that one positive weighs on this curve.

    At best, a step's positives stay tied, ahead of its negatives. At worst they follow them one
    by one, and their precisions sum to a run of the harmonic series.
    """
    table = steps(curve)
    best = table.tp / (table.tp + table.fp_above)
    lightest = max(lightest, curve.positives * 1e-100)  # or the counts below could overflow
    cases, ahead = table.gained / lightest, (table.tp - table.gained + table.fp) / lightest
    harmonic = np.where(
        ahead < LARGE,
        special.digamma(ahead + cases + 1) - special.digamma(ahead + 1),
        np.log1p(cases / (ahead + 0.5)),
    )
    # Rounding can leave a step with no weight beside a far heavier one.
    one_by_one = 1 - table.fp * harmonic / np.maximum(table.gained, lightest)
    worst = np.where(cases < 1.5, table.precision, one_by_one.clip(0, table.precision))
    low, high = (float((table.gained * each).sum() / table.gained.sum()) for each in (worst, best))
    return low, high


def tied_pair_share(curve: Curve) -> float:
    """The share of positive-negative pairs with equal scores.

    However the ties are broken, ROC-AUC moves by at most half of it, and some order reaches that.
    """
    table = steps(curve)
    tied = (table.gained * (table.fp - table.fp_above)).sum()
    return float(tied / (curve.positives * curve.negatives))
