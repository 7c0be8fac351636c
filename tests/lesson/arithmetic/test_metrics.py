import itertools

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as scikit

import oracles
from baserate import Curve, precision_at
from baserate.lesson.arithmetic import metrics


@pytest.mark.parametrize("seed", range(12))
def test_trapezoid_and_partial_areas_agree_with_scikit_learn(seed):
    labels, scores, _ = oracles.cases(seed)
    curve = Curve.from_scores(labels, scores)
    precision, recall, _ = scikit.precision_recall_curve(labels, scores)
    assert metrics.trapezoid_pr_area(curve) == pytest.approx(scikit.auc(recall, precision))
    partial = scikit.roc_auc_score(labels, scores, max_fpr=0.23)
    assert metrics.partial_roc_area(curve, 0.23) == pytest.approx(partial)


def test_the_interpolated_area_is_ap_with_ties_finely_interleaved():
    positives, negatives, parts = np.array([1, 4, 3]), np.array([9, 5, 2]), 20_000
    fine = Curve.from_counts(range(3 * parts), positives.repeat(parts), negatives.repeat(parts))
    area = metrics.interpolated_pr_area(Curve.from_counts(range(3), positives, negatives))
    assert area == pytest.approx(fine.average_precision(), abs=1e-4)


def test_chance_is_the_mean_over_every_order():
    orders = itertools.combinations(range(1, 10), 3)
    mean = np.mean([np.mean(np.arange(1, 4) / ranks) for ranks in orders])
    assert metrics.random_order_ap(3, 9) == pytest.approx(mean)


def test_log_loss_agrees_with_scikit_learn():
    forecasts, positives, negatives = np.array([[0.1, 0.7], [1, 5], [8, 2]])
    expected = scikit.log_loss(
        [1, 1, 0, 0], [*forecasts] * 2, sample_weight=[*positives, *negatives]
    )
    assert metrics.log_loss(forecasts, positives, negatives) == pytest.approx(expected)


def test_bayes_rule_both_ways():
    assert precision_at(0.9, 0.05, 0.001) == pytest.approx(9 / (9 + 499.5))
    assert metrics.false_positive_rate_for(9 / 508.5, 0.9, 0.001) == pytest.approx(0.05)


@pytest.mark.parametrize("rank", [1, 4])
def test_sampled_ap_is_the_mean_over_how_many_negatives_are_ahead(rank):
    ahead = np.arange(6)
    wanted = stats.binom(5, (rank - 1) / 9).pmf(ahead) @ (1 / (ahead + 1))
    assert metrics.sampled_ap(rank, 10, np.array([5.0])) == pytest.approx([wanted])
