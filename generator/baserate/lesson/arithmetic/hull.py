"""The ROC convex hull: the thresholds that are cheapest for some costs and prevalence."""

import numpy as np

from baserate import Curve
from baserate.lesson.arithmetic.thresholds import counts


def convex_hull(curve: Curve) -> Curve:
    """The same cases, with the scores inside each dent of the ROC curve tied."""
    kept: list[tuple[float, float]] = []
    for tp, fp in zip(*counts(curve), strict=True):
        while len(kept) > 1:
            (first_tp, first_fp), (last_tp, last_fp) = kept[-2:]
            if (last_tp - first_tp) * (fp - first_fp) > (tp - first_tp) * (last_fp - first_fp):
                break
            kept.pop()
        kept.append((tp, fp))
    positives, negatives = np.diff(kept, axis=0).T
    return Curve.from_counts(-np.arange(len(positives)), positives, negatives)
