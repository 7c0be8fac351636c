import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import roc_auc_score

import oracles
from baserate import Curve
from baserate.lesson.arithmetic.thresholds import convex_hull


@pytest.mark.parametrize("seed", range(12))
def test_the_hull_is_the_roc_curve_of_the_isotonic_fit(seed):
    labels, scores, _ = oracles.cases(seed)
    fitted = IsotonicRegression().fit_transform(scores, labels).round(12)
    hull = convex_hull(Curve.from_scores(labels, scores))
    assert hull.roc_auc() == pytest.approx(roc_auc_score(labels, fitted))
