import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import oracles
from baserate import Curve, evaluate
from baserate.analysis.uncertainty.auc import ap_tie_range, tied_pair_share


@pytest.mark.parametrize("seed", range(20))
def test_the_range_of_ap_is_reached_by_the_worst_and_best_ways_to_break_ties(seed):
    random = np.random.default_rng(seed)
    labels = np.r_[True, False, random.random(60) < 0.3]
    scores = random.integers(1 + seed, size=62) + 2.0 * labels
    weights = np.where(labels, 0.5, 3e4 if seed % 2 else 2)
    low, high = ap_tie_range(Curve.from_scores(labels, scores, weights), 0.5)
    worst, best = scores - labels * random.uniform(0.1, 0.2, 62), scores + labels / 10
    ends = [average_precision_score(labels, each, sample_weight=weights) for each in (worst, best)]
    assert [low, high] == pytest.approx(ends, rel=1e-7)

    weights = weights * random.uniform(1, 3, 62)
    low, high = ap_tie_range(Curve.from_scores(labels, scores, weights), weights[labels].min())
    for broken in (worst, best, scores, scores + random.random(62) / 2):
        ap = average_precision_score(labels, broken, sample_weight=weights)
        assert low - 1e-12 <= ap <= high + 1e-12


def test_the_report_gives_the_range_at_the_stated_prevalence():
    labels, scores, weight = [1, 1, 1, 0, 0], [2, 2, 2, 2, 1], [3, 3, 0, 1, 1]
    (model,) = evaluate(labels, scores, weight=weight, prevalence=0.2).models
    ties = model.average_precision_tie_range
    assert [ties.low, ties.high] == pytest.approx([(1 / 5 + 2 / 6) / 2, 1])


@pytest.mark.parametrize("seed", [1, 3, 5])
def test_the_tie_range_is_reached_by_breaking_ties_each_way(seed):
    labels, scores, _ = oracles.cases(seed)
    worst, best = (roc_auc_score(labels, scores + nudge * labels) for nudge in (-0.1, 0.1))
    assert tied_pair_share(Curve.from_scores(labels, scores)) == pytest.approx(best - worst)
