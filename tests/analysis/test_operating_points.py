import numpy as np
import pytest
from scipy import special, stats
from sklearn import metrics

import oracles
from baserate import evaluate
from baserate.analysis.uncertainty.bootstrap import BootstrapInterval
from samples import ends, ranked, scored


def test_weights_do_not_enlarge_the_sample():
    labels, scores, _ = oracles.cases(0, 200)
    light, size_biased_mean = (
        evaluate(labels, scores, weight=np.full(200, each), threshold=0.5).models[0]
        for each in (1, 1000)
    )
    assert size_biased_mean.roc_auc.se == pytest.approx(light.roc_auc.se)
    assert size_biased_mean.operating_point.recall.low == pytest.approx(
        light.operating_point.recall.low
    )


def test_copies_within_a_cluster_add_no_evidence():
    labels, scores, _ = oracles.cases(0, 300)
    alone = evaluate(labels, scores, threshold=0.5).models[0]
    rows = np.arange(300).repeat(25)
    copied = evaluate(labels[rows], scores[rows], cluster=rows, threshold=0.5).models[0]
    assert copied.roc_auc.se == pytest.approx(alone.roc_auc.se, rel=0.02)
    assert copied.operating_point.recall.low == pytest.approx(
        alone.operating_point.recall.low, abs=0.015
    )


@pytest.mark.parametrize("size", [200, 5_000])
def test_the_interval_on_recall_is_jeffreys(size):
    labels, scores, _ = oracles.cases(2, size)
    point = evaluate(labels, scores, threshold=1).models[0].operating_point
    low, high = stats.beta(point.tp + 0.5, point.fn + 0.5).interval(0.95)
    found = point.recall.low, point.recall.high
    assert found == pytest.approx((low, high), abs=(high - low) / 20)


def test_no_false_alarm_in_a_sample_is_not_certainty():
    result = evaluate([1] * 40 + [0] * 40, [1] * 40 + [0] * 40, prevalence=0.001, threshold=1)
    precision = result.models[0].operating_point.precision
    assert precision.value == 1 and precision.low < 0.05


def test_slices_keep_the_global_weights_and_add_up():
    labels, scores, random = oracles.cases(0, 400)
    country = np.where(labels, random.choice(["a", "b"], 400), random.choice(["a", "b", "c"], 400))
    options = {"prevalence": 0.01, "volume": 1e4, "miss_cost": 60, "review_cost": 1}
    (model,) = evaluate(labels, scores, by=country, **options).models
    parts = [each.operating_point for each in model.slices]
    assert sum(part.cost.value for part in parts) == pytest.approx(model.operating_point.cost.value)
    weights, rows = np.where(labels, 1, 99 * labels.sum() / (~labels).sum()), country == "b"
    expected = metrics.average_precision_score(
        labels[rows], scores[rows], sample_weight=weights[rows]
    )
    assert model.slices[1].prevalence == pytest.approx(
        np.average(labels[rows], weights=weights[rows])
    )
    assert model.slices[1].average_precision.value == pytest.approx(expected)
    assert (model.slices[2].roc_auc.value, parts[2].recall.value) == (None, None)


NAMES = "alerts", "precision", "recall", "specificity", "npv", "cost", "saving"
# Widening a cluster's interval magnifies the plain bootstrap's own noise.
REPEATS = {"case": 1000, "cluster": 10_000, "time": 2000}


def measures(labels, flagged, weights, amount):
    """In the order of NAMES, where a review costs one."""
    tp, fp, fn, tn = (
        weights @ (flags & side) for flags in (flagged, ~flagged) for side in (labels, ~labels)
    )
    missed, avoided = (weights @ (amount * labels * flags) for flags in (~flagged, flagged))
    rates = tp / (tp + fp), tp / (tp + fn), tn / (tn + fp), tn / (tn + fn)
    return tp + fp, *rates, missed + tp + fp, avoided - tp - fp


@pytest.mark.parametrize("part", ["whole", "slice"])
@pytest.mark.parametrize("prevalence", [None, 0.02])
@pytest.mark.parametrize("unit", ["case", "cluster", "time"])
def test_intervals_are_those_of_a_plain_bootstrap(unit, prevalence, part):
    random, size = np.random.default_rng(0), 3000
    units = np.arange(size) if unit == "case" else random.integers(150, size=size)
    labels = random.random(size) < random.uniform(0.1, 0.4, size)[units]
    scores = random.normal(1.5 * labels + random.normal(0, 0.6, size)[units])
    weight, amount, by = (
        random.uniform(1, 3, size),
        random.uniform(5, 30, size),
        np.arange(size) % 3,
    )
    rows, volume = (by == 1) | (part == "whole"), None if unit == "time" else 5000

    def measure(counts):
        weights = weight * counts[units]
        if prevalence:
            positives = weight @ labels
            weights[labels] *= positives / (weights @ labels)
            weights[~labels] *= positives * (1 / prevalence - 1) / (weights @ ~labels)
        weights *= volume / weights.sum() if volume else 1 / 150
        return measures(labels, scores >= 1, weights * rows, amount)

    options = {"prevalence": prevalence, "volume": volume, "miss_cost": amount, "review_cost": 1}
    options |= {} if unit == "case" else {unit: units}
    (model,) = evaluate(labels, scores, weight=weight, by=by, threshold=1, **options).models
    point = (model if part == "whole" else model.slices[1]).operating_point
    seen, wanted = (
        measure(np.ones(size)),
        oracles.bootstrap(measure, units.max() + 1, REPEATS[unit]),
    )
    for name, value, (low, high) in zip(NAMES, seen, wanted, strict=True):
        assert getattr(point, name).value == pytest.approx(value), name
        if unit != "case" and name in ("alerts", "cost"):  # with room for a cluster not yet seen
            reach = np.log(high / value)
            high = value * np.exp(reach * (1 + reach / 1.96) * stats.t(100).ppf(0.975) / 1.96)
        assert ends(getattr(point, name)) == pytest.approx((low, high), abs=(high - low) / 8), name
    flagged = rows & (scores >= 1)
    assert (point.raw_tp, point.raw_fp) == (sum(flagged & labels), sum(flagged & ~labels))
    assert point.raw_precision == pytest.approx(labels[flagged].mean())


@pytest.mark.parametrize("days", [5, 8, 20])
def test_few_periods_widen_an_interval_as_students_t_does(days):
    alerts = np.linspace(900, 1100, days).round()
    count = np.column_stack([np.full(days, 50), alerts - 50, np.full(days, 5000)]).ravel()
    time = np.arange(days).repeat(3)
    result = evaluate([1, 0, 0] * days, [1, 1, 0] * days, count=count, time=time, threshold=1)
    low, high = stats.t(0.8 * (days - 1), alerts.mean(), stats.sem(alerts)).interval(0.95)
    found = result.models[0].operating_point.alerts
    assert ends(found) == pytest.approx((low, high), abs=(high - low) / 12)


def test_a_saving_of_nothing_is_exactly_zero():
    labels, scores = scored(0.1, 0.2)
    result = evaluate(labels, scores, miss_cost=0.1, review_cost=0.7, prevalence=0.013, volume=777)
    for estimate in (result.models[0].operating_point.saving, result.comparisons[0].cost):
        assert (estimate.value, *ends(estimate)) == (0, 0, 0)


def test_the_seed_moves_intervals_and_no_value():
    one, other = (
        evaluate(*ranked(2), threshold=1, seed=seed).models[0].operating_point.recall
        for seed in (0, 1)
    )
    assert one.value == other.value and one.low != other.low


def test_alerts_over_eight_uneven_clusters_are_covered():
    random, held = np.random.default_rng(0), 0
    spread = BootstrapInterval(clusters=8)
    weights = np.vstack([np.full(8, 1 / 8), random.dirichlet(np.ones(8), 500)])
    for alerts in random.lognormal(-0.5, 1, (600, 8)):
        found = spread.estimate(weights @ alerts, "amount")
        held += found.low <= 1 <= found.high
    assert held > 0.9 * 600


def test_rates_do_not_depend_on_the_size_of_a_period():
    tiny, usual = (
        evaluate(*ranked(2), threshold=1, volume=volume).models[0].operating_point
        for volume in (0.001, 1000)
    )
    assert ends(tiny.precision) == pytest.approx(ends(usual.precision))


def test_one_huge_loss_among_many_small_ones_keeps_its_skew():
    labels, scores = ranked(0, 2000, 100)
    amount = np.r_[1e6, np.linspace(1, 2, 2099)]  # the lowest score, and so the first row
    cost = evaluate(labels, scores, miss_cost=amount, threshold=9).models[0].operating_point.cost
    # It weighs an exponential amount, and half of the imagined case is missed and costs as much.
    # Losses so uneven then move the upper end as far as it may go.
    wanted = np.multiply(stats.gamma(1.5).interval(0.95), [1e6, 3e6])
    assert ends(cost) == pytest.approx(wanted, rel=0.15)


def test_the_chance_of_a_shortfall_over_few_clusters_is_students():
    replicates = np.r_[1, 1 + special.ndtri((np.arange(2000) + 0.5) / 2000) / 2]
    wanted = stats.t(4).cdf(-2 * np.sqrt(4 / 6))  # six clusters count as five, which spread 4/6
    assert BootstrapInterval(clusters=6).chance_of_at_most(replicates, 0) == pytest.approx(
        wanted, rel=0.02
    )


def test_alerts_from_one_cluster_say_little_of_precision():
    random = np.random.default_rng(0)
    labels, scores = random.random(2_000) < 0.1, random.random(2_000)
    labels[:20], scores[:20] = np.arange(20) < 8, 2
    crowded, spread = (
        evaluate(labels, scores, threshold=1.5, cluster=each).models[0].operating_point.precision
        for each in (np.arange(2_000) // 20, np.arange(2_000) % 100)
    )
    assert crowded.value == spread.value == pytest.approx(0.4)
    assert crowded.low < 0.05 and crowded.high > 0.9
    options = {"threshold": 1.5, "min_precision": 0.8}
    codes = [
        evaluate(labels, scores, cluster=each, **options).verdict.code
        for each in (np.arange(2_000) // 20, np.arange(2_000) % 100)
    ]
    assert codes[0] != codes[1] == "limits-not-met"
    exact = stats.binomtest(8, 20).proportion_ci()
    assert (spread.low, spread.high) == pytest.approx(exact, abs=0.04)


def test_the_alerts_to_expect_are_the_rules_own_where_the_folds_stray(few_replicates):
    errors, strayed = [], 0
    for seed in range(12):
        random = np.random.default_rng(seed)
        labels = random.random(20_000) < 0.022
        scores = random.normal(size=20_000) + 0.8 * labels
        result = evaluate(labels, scores, miss_cost=30, review_cost=1)
        model = result.models[0]
        point, folds, at = model._expected, model.cross_validated, model.operating_point.threshold
        truth = 20_000 * (0.022 * stats.norm.sf(at - 0.8) + 0.978 * stats.norm.sf(at))
        errors.append(abs(point.alerts.value / truth - 1))
        strayed += abs(folds.alerts / truth - 1) > 0.08
        assert 30 * point.tp - point.alerts.value == pytest.approx(result.verdict.saving.value)
        assert point.tp + point.fn == pytest.approx(labels.sum())
    assert max(errors) < 0.08 and strayed >= 3


def test_uneven_amounts_do_not_lower_the_catches_to_expect(few_replicates):
    ratios = []
    for seed in range(30):
        random = np.random.default_rng(seed)
        labels = random.random(4_000) < 0.03
        scores, amounts = (
            random.normal(size=4_000) + 0.8 * labels,
            random.lognormal(2.5, 1.3, 4_000),
        )
        (model,) = evaluate(labels, scores, miss_cost=amounts, review_cost=1).models
        if model._expected.alerts.value != model.cross_validated.alerts:
            truth = stats.norm.sf(model.operating_point.threshold - 0.8)
            ratios.append(model._expected.recall.value / truth)
    assert len(ratios) > 10 and np.mean(ratios) == pytest.approx(1, abs=0.07)
