from fractions import Fraction

import numpy as np
import pandas
import pytest
from sklearn import metrics

import oracles
from baserate import Curve, InputError, logit_interval, precision_at, wilson_interval
from baserate.metrics import sorting


@pytest.mark.parametrize("seed", range(40))
def test_areas_agree_with_scikit_learn(seed):
    labels, scores, random = oracles.cases(seed)
    weights = random.uniform(0.1, 9, len(labels)) if seed % 4 > 1 else None
    curve = Curve.from_scores(labels, scores, weights)
    roc_auc = metrics.roc_auc_score(labels, scores, sample_weight=weights)
    ap = metrics.average_precision_score(labels, scores, sample_weight=weights)
    assert (curve.roc_auc(), curve.average_precision()) == pytest.approx((roc_auc, ap), abs=1e-13)


@pytest.mark.parametrize("seed", range(10))
def test_counts_at_any_threshold_are_those_of_a_direct_count(seed):
    labels, scores, _ = oracles.cases(seed)
    curve = Curve.from_scores(labels, scores)
    for threshold in [-np.inf, np.inf, *scores, *(scores + 0.01)]:
        point = curve.at(threshold)
        matrix = metrics.confusion_matrix(labels, scores >= threshold).ravel()
        assert [point.tn, point.fp, point.fn, point.tp] == matrix.tolist()


def test_counts_beyond_32_bits_are_exact():
    big = 2**40 + 1
    curve = Curve.from_counts([3, 2, 1], [big, 3, 1], [1, big, big])
    won = big * (Fraction(1, 2) + 2 * big) + 3 * Fraction(3 * big, 2) + Fraction(big, 2)
    assert curve.roc_auc() == pytest.approx(won / ((big + 4) * (2 * big + 1)), abs=2e-16)
    assert (curve.at(2).tp, curve.at(2).fp) == (big + 3, big + 1)


def test_reweighting_to_a_prevalence_is_weighting_the_negatives():
    labels, scores, _ = oracles.cases(3)
    weights = np.where(labels, 1, 999 * labels.sum() / (~labels).sum())
    curve = Curve.from_scores(labels, scores).at_prevalence(0.001)
    expected = metrics.average_precision_score(labels, scores, sample_weight=weights)
    assert (curve.prevalence, curve.average_precision()) == pytest.approx((0.001, expected))


def test_the_callers_arrays_are_left_alone():
    labels, scores, _ = oracles.cases(0)
    before = scores.copy()
    Curve.from_scores(labels, scores).roc_auc()
    assert (scores == before).all()


def test_undefined_rates_stay_undefined():
    point = Curve.from_scores([1, 0], [0.2, 0.1]).at(1)
    assert (point.precision, point.false_alarms_per_catch, point.recall) == (None, None, 0)


@pytest.mark.parametrize("threads_from", [2, 10**9])
def test_sorting_separates_values_that_differ_in_their_last_bit(threads_from, monkeypatch):
    monkeypatch.setattr(sorting, "TWO_THREADS_FROM", threads_from)
    random = np.random.default_rng(0)
    centres = random.choice([-1e300, -1, -0.0, 0.0, 0.3, 1.7e308], 3000)
    values = centres + np.spacing(centres) * random.integers(-9000, 9000, len(centres))
    ordered, order = sorting.sort_with_order(values)
    assert (ordered == np.sort(values)).all() and (values[order] == ordered).all()
    assert sorted(order) == list(range(len(values)))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([1, 0], [np.nan, 1]), "scores must be finite, but index 0 holds nan"),
        (([1, 0], [1, np.inf]), "scores must be finite, but index 1"),
        (([1, 0, 2], [1, 2, 3]), "labels must be 0/1, -1/1 or booleans, but index 2 holds 2"),
        (([1, 0, -1], [1, 2, 3]), "index 2 holds -1"),
        (([0, 0], [1, 2]), "no positive case"),
        (([1, 1], [1, 2]), "no negative case"),
        (([], []), "no positive case"),
        (([1, 0], [1, 2, 3]), "labels has 2, scores has 3"),
        (([1, 0], [[1, 2], [3, 4]]), r"shape \(2, 2\)"),
        (([1, 0], ["a", "b"]), "scores must be numbers"),
        (([1, 0], [2**60, 2**60 + 1]), "beyond 2"),
        (([1, 0], [1, 2], [1, -1]), "weights must be finite and not negative"),
        (([1, 0], [1, 2], [0, 1]), "no positive case"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Curve.from_scores(*arguments)


@pytest.mark.parametrize("seed", range(6))
def test_the_lines_to_draw_are_scikit_learns(seed):
    labels, scores, random = oracles.cases(seed)
    weights = random.uniform(1, 3, len(labels))
    curve, given = Curve.from_scores(labels, scores, weights), {"sample_weight": weights}
    x, y, _ = metrics.roc_curve(labels, scores, drop_intermediate=False, **given)
    assert np.array(curve.roc_points()) == pytest.approx(np.array([x, y]))
    recall, precision = curve.pr_steps()
    ap = metrics.average_precision_score(labels, scores, **given)
    assert np.trapezoid(precision, recall) == pytest.approx(ap)


def test_the_formulas_take_numbers_lists_and_series():
    assert np.isnan(precision_at(0, 0, 0.1)) and type(precision_at(1, 0, 0.1)) is float
    assert precision_at([0, 1], pandas.Series([0.5, 0]), 0.1).tolist() == [0, 1]
    ends = np.array([wilson_interval(0.5, 10), wilson_interval(0.2, 30)])
    assert pytest.approx(ends) == np.array(wilson_interval([0.5, 0.2], [10, 30])).T
    assert logit_interval([0.5], [0])[1].tolist() == [0.5]


def test_bayes_rule_gives_the_precision_of_the_counts():
    assert precision_at(0.9, 0.05, np.array([0.5, 0.001])) == pytest.approx([18 / 19, 900 / 50_850])


@pytest.mark.parametrize(
    "call",
    [
        lambda curve: curve.cheapest(-1, 1),
        lambda curve: curve.cheapest(1, np.nan),
        lambda curve: curve.cheapest(1, 1, capacity=np.nan),
        lambda curve: curve.expected_tp(-1),
        lambda _: wilson_interval(90, 100),
        lambda _: wilson_interval(0.5, 0),
        lambda _: logit_interval(np.array([0.5, 1]), 0.1),
        lambda _: precision_at(90, 5, 0.01),
    ],
)
def test_an_argument_out_of_range_is_refused(call):
    with pytest.raises(InputError):
        call(Curve.from_scores([1, 0], [2, 1]))
