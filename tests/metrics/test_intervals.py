import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

import oracles
from baserate import Curve
from baserate.metrics import intervals


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("influence", "area"),
    [
        (intervals.roc_auc_influence, metrics.roc_auc_score),
        (intervals.ap_influence, metrics.average_precision_score),
    ],
)
def test_influence_is_the_slope_of_scikit_learns_area(seed, influence, area):
    labels, scores, random = oracles.cases(seed, 20)
    weights, step = random.uniform(1, 3, 20), 1e-6
    base = area(labels, scores, sample_weight=weights)
    slopes = [
        (area(labels, scores, sample_weight=weights + step * one) - base) / step
        for one in np.eye(20)
    ]
    found = influence(Curve.from_scores(labels, scores, weights), labels, scores)
    assert found == pytest.approx(slopes, abs=1e-7)


@pytest.mark.parametrize(("hits", "trials"), [(0, 10), (3, 10), (81, 100), (7, 7)])
def test_wilson_agrees_with_scipy(hits, trials):
    found = intervals.proportion(hits / trials, trials)
    expected = stats.binomtest(hits, trials).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(tuple(expected))


def test_boyds_interval_is_symmetric_in_the_odds():
    # At an AP of one half and 100 positives, the log-odds are 0 ± 1.96 / 5.
    found = intervals.ap_interval(0.5, 100)
    assert found.high == pytest.approx(1 / (1 + np.exp(-1.959964 / 5)))
    assert found.low == pytest.approx(1 - found.high)


def test_a_perfect_sample_is_not_shown_as_certain():
    assert intervals.roc_auc_interval(1, 0, 10).low < 0.8
    assert intervals.ap_interval(1, 10).low < 0.8


@pytest.mark.parametrize("value", [0.95, 0.05])
def test_a_pseudo_observation_widens_an_interval_towards_chance_alone(value):
    found = intervals.add_pseudo_observation(intervals.Estimate(value, value, value), 0.01, 19)
    mean, variance = (19 * value + 0.5) / 20, (0.01 * 19 / 20) ** 2 + (0.45 / 20) ** 2
    size = mean * (1 - mean) / variance - 1
    low, high = stats.beta(mean * size, (1 - mean) * size).interval(0.95)
    assert (found.low, found.high) == pytest.approx((low, value) if value > 0.5 else (value, high))
