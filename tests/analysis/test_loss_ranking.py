import re

import numpy as np
import pytest
from scipy import special
from sklearn import metrics

import oracles
from baserate import InputError, evaluate
from samples import codes

pytestmark = pytest.mark.usefixtures("few_replicates")


def payments(spread):
    random = np.random.default_rng(0)
    risks = special.expit(random.normal(-2.5, 1, 8000))
    amount = 50 * random.lognormal(0, spread, 8000)
    labels = random.random(8000) < risks
    return {
        "labels": labels,
        "scores": risks,
        "miss_cost": amount,
        "review_cost": 1,
        "capacity": 800,
    }


@pytest.mark.parametrize("seed", range(8))
def test_the_threshold_and_periods_apply_to_the_loss_and_the_areas_to_the_score(seed):
    labels, raw, random = oracles.cases(seed, 30)
    scores = {"a": special.expit(raw).round(1), "b": random.random(30)}
    amount, time = random.integers(1, 40, 30), np.arange(30) % 3
    options = {"miss_cost": amount, "review_cost": 2, "capacity": 3, "time": time}
    weights = oracles.real_weights(labels, np.ones(30), time)
    for model in evaluate(labels, scores, rank_by="loss", **options).models:
        loss, costs = scores[model.name] * amount, (amount, 0, 2)
        best = oracles.cheapest_queue(labels, loss, time, weights, costs, 3)
        totals = oracles.totals(
            labels, weights, oracles.reviewed(loss, time, weights, best, 3), costs
        )
        point = model.operating_point
        assert (point.threshold, point.cost.value) == pytest.approx((best, totals["cost"] / 3))
        assert ((loss >= point.shortest_threshold) == (loss >= best)).all()
        assert model.roc_auc.value == pytest.approx(
            metrics.roc_auc_score(labels, scores[model.name])
        )


def test_the_hint_gives_what_ranking_by_loss_then_saves():
    (hint,) = evaluate(**payments(1.2)).warnings
    taken = evaluate(**payments(1.2), rank_by="loss")
    promised = float(re.search(r"would save ([\d,]+)", hint.message)[1].replace(",", ""))
    assert hint.code == "rank-by-loss" and not taken.warnings
    assert promised == pytest.approx(taken.verdict.saving.value, rel=0.02)
    assert taken.verdict.rule.startswith("Flag a case when its score times its miss cost is")
    assert "leak" in taken.verdict.reason and "leak" in hint._cause  # which the first screen shows


def test_no_hint_where_it_would_not_clearly_help_or_cannot_be_taken():
    given = payments(1.2)
    changes = [
        payments(0.2),
        {"scores": given["scores"] * 100},
        {"miss_cost": given["miss_cost"] * given["labels"]},
        {"threshold": 0.3},
        {"scores": 1 - given["scores"], "lower_is_positive": True},
    ]
    assert not any("rank-by-loss" in codes(evaluate(**given | change)) for change in changes)


def test_amounts_that_only_positives_have_are_refused_as_a_leak():
    given = payments(1)
    given["miss_cost"] *= given["labels"]
    with pytest.raises(InputError, match="gives the label away"):
        evaluate(**given, rank_by="loss")
