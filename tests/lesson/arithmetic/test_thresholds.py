import math
from fractions import Fraction

import pytest

import oracles
from baserate import Curve
from baserate.lesson.arithmetic import thresholds


@pytest.mark.parametrize("seed", range(20))
def test_each_choice_is_that_of_exact_fractions(seed):
    labels, scores, random = oracles.cases(seed)
    curve, weights = Curve.from_scores(labels, scores), [1] * len(labels)
    costs = random.integers(1, 9, 2).tolist()
    for capacity in (None, 9):
        point = curve.cheapest(*costs, capacity or math.inf)
        wanted = oracles.best_threshold(labels, scores, weights, (*costs, 0), capacity, None, None)
        assert (point.threshold, thresholds.total_cost(point, *costs)) == wanted
    wanted, _ = oracles.best_threshold(labels, scores, weights, None, None, Fraction(3, 4), None)
    assert thresholds.reaching(curve, 0.75).threshold == wanted


def test_a_limit_is_met_on_paper_whatever_the_rounding():
    point = Curve.from_scores([1, 0, 0], [2, 2, 1], [0.1, 0.2, 1]).at(2)
    assert point.alerts > 0.3 and thresholds.fits(point, 0.3)
    assert not thresholds.fits(point, 0.3 - 1e-9)
    curve = Curve.from_scores([1, 1, 1, 0], [3, 2, 1, 0], [0.7, 0.1, 0.2, 1])
    assert curve.at(2).recall < 0.8 and thresholds.reaching(curve, 0.8).threshold == 2


def test_at_the_break_even_risk_both_choices_cost_the_same():
    risk = thresholds.break_even_risk(miss=20, false_alarm=3)
    assert 20 * risk == pytest.approx(3 * (1 - risk))
