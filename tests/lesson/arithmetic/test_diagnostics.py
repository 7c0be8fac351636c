import pytest
from sklearn import metrics

import oracles
from baserate import Curve, OperatingPoint
from baserate.lesson.arithmetic import diagnostics


@pytest.mark.parametrize("seed", range(5))
def test_against_scikit_learn(seed):
    labels, scores, _ = oracles.cases(seed, size=200)
    point, flags = Curve.from_scores(labels, scores).at(0.5), scores >= 0.5
    assert diagnostics.mcc(point) == pytest.approx(metrics.matthews_corrcoef(labels, flags))
    assert diagnostics.npv(point) == pytest.approx(metrics.precision_score(~labels, ~flags))
    assert diagnostics.specificity(point) == pytest.approx(metrics.recall_score(~labels, ~flags))
    ratios = metrics.class_likelihood_ratios(labels, flags)
    assert diagnostics.likelihood_ratios(point) == pytest.approx(ratios)
    # The form in which the page of formulas gives MCC.
    p, q = point.prevalence, point.alert_rate
    gap = point.recall - point.false_positive_rate
    assert diagnostics.mcc(point) == pytest.approx(gap * (p * (1 - p) / q / (1 - q)) ** 0.5)


def test_an_undefined_measure_stays_undefined():
    nothing, everything = OperatingPoint(1, 0, 0, 3, 7), OperatingPoint(0, 3, 7, 0, 0)
    assert diagnostics.mcc(nothing) is diagnostics.npv(everything) is None
    assert diagnostics.likelihood_ratios(nothing) == (None, 1)
    assert diagnostics.likelihood_ratios(everything) == (1, None)


def test_the_counts_to_expect_from_a_test():
    point = diagnostics.expected_point(0.9, 0.05, 0.01, cases=10_000)
    assert (point.tp, point.fp, point.fn, point.tn) == pytest.approx((90, 495, 10, 9405))
