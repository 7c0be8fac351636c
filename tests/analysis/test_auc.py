import numpy as np
import pytest
from scipy import special, stats
from sklearn import metrics

import oracles
from baserate import evaluate
from samples import ends, ranked


def test_ap_from_a_few_sampled_negatives_is_doubted():
    scores = [*range(100, 140), *range(40)]
    ap = evaluate([1] * 40 + [0] * 40, scores, prevalence=0.001).models[0].average_precision
    assert ap.value == 1 and ap.low < 0.1


@pytest.mark.parametrize("seed", range(4))
def test_the_comparison_is_paired_delong(seed):
    labels, old, random = oracles.cases(seed, 80)
    new = old + random.normal(0.3 * labels)
    wins = oracles.pair_wins(labels, new) - oracles.pair_wins(labels, old)
    found, se = (
        evaluate(labels, {"a": old, "b": new}).comparisons[0].roc_auc,
        oracles.delong_se(wins),
    )
    assert (found.low, found.high) == pytest.approx(stats.norm(wins.mean(), se).interval(0.95))
    assert found.p_value == pytest.approx(2 * stats.norm.sf(abs(wins.mean()) / se))


def on_logit_scale(value, margin):
    half = margin / (value * (1 - value))
    return special.expit(special.logit(value) + np.array([-half, half]))


def test_roc_auc_has_delongs_error_on_the_logit_scale_and_a_pseudo_observation():
    labels, scores = ranked(1.2, 200, 400)
    found, wins = evaluate(labels, scores).models[0].roc_auc, oracles.pair_wins(labels, scores)
    assert found.se == pytest.approx(oracles.delong_se(wins))
    low, high = on_logit_scale(wins.mean(), found.se * stats.t(199).ppf(0.975))
    assert found.high == pytest.approx(high)
    assert low - found.se / 10 < found.low <= low + 1e-12


def test_a_sample_without_low_scoring_positives_does_not_rule_them_out():
    # One sample in five has none, when 3% of 50 positives score like negatives.
    assert 0.93 < evaluate(*ranked(4.07, 50, 2000)).models[0].roc_auc.low < 0.983


def test_plain_ap_has_boyds_interval():
    found = evaluate(*ranked(2)).models[0].average_precision
    margin = stats.norm.ppf(0.975) * np.sqrt(found.value * (1 - found.value) / 100)
    assert ends(found) == pytest.approx(on_logit_scale(found.value, margin))


@pytest.mark.parametrize("design", ["plain", "weight", "cluster", "prevalence"])
def test_errors_of_areas_and_of_gaps_are_the_jackknifes(design):
    random, size = np.random.default_rng(1), 300
    groups = np.arange(size) % 60 if design == "cluster" else np.arange(size)
    labels = random.random(size) < 0.35
    old = random.normal(labels * random.normal(1, 1, size)[groups])
    new = old + random.normal(0.3 * labels)
    weight = random.uniform(1, 3, size) if design == "weight" else np.ones(size)

    def measure(kept):
        mine, weights = labels[kept], weight[kept]
        if design == "prevalence":
            weights = np.where(mine, 0.5 / mine.sum(), 0.5 / (~mine).sum())
        before, after = (oracles.areas(mine, scores[kept], weights) for scores in (old, new))
        return [*before, *(after - before)]

    given = {"weight": weight, "cluster": groups, "prevalence": 0.5}
    result = evaluate(labels, {"a": old, "b": new}, **{k: given[k] for k in given if k == design})
    (gap,), errors = result.comparisons, oracles.jackknife_se(measure, groups)
    found = [(each.high - each.low) / 4 for each in (gap.roc_auc, gap.average_precision)]
    assert [result.models[0].roc_auc.se, *found] == pytest.approx(errors[[0, 2, 3]], rel=0.08)
    assert gap.average_precision.value == pytest.approx(measure(groups >= 0)[3])
    ap = result.models[0].average_precision
    boyd = np.sqrt(ap.value * (1 - ap.value) / labels.sum())
    assert (ap.high - ap.low) / 4 == pytest.approx(max(errors[1], boyd), rel=0.1)


def test_ties_give_the_range_of_every_way_to_break_them():
    labels, scores, _ = oracles.cases(1, 50)
    found = evaluate(labels, scores).models[0].roc_auc_tie_range
    broken = [metrics.roc_auc_score(labels, scores + nudge * labels) for nudge in (-0.1, 0.1)]
    assert ends(found) == pytest.approx(broken)


def test_one_positive_has_no_interval():
    assert ends(evaluate([1, 0, 0], [2, 3, 1]).models[0].roc_auc) == (None, None)
