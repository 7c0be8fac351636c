import numpy as np
import pytest

import oracles
from baserate import evaluate
from baserate.formats import area
from samples import COSTS, ranked, scored

IMPOSSIBLE = {"min_precision": 0.9, "min_recall": 0.9}
TIME = np.arange(1000) % 20


def verdict(*lifts, positives=100, negatives=900, **options):
    """Of models with no luck in them."""
    labels, _ = ranked(0, positives, negatives)
    scores = {k: ranked(x, positives, negatives)[1] for k, x in zip("abc", lifts, strict=False)}
    return evaluate(labels, scores, **options).verdict


@pytest.mark.parametrize(
    ("lifts", "options", "code", "words"),
    [
        # Each of the first four also meets the conditions of those after it.
        ([0, 0], {"positives": 9, **IMPOSSIBLE}, "too-little-data", "only 9 positives, and"),
        ([0, 0], IMPOSSIBLE | COSTS, "no-better-than-chance", "a coin toss gets 0.5"),
        ([1, 2], IMPOSSIBLE | {"review_cost": 1}, "limits-not-met", "“b” comes nearest"),
        ([1, 1.2], {"miss_cost": 1, "review_cost": 2}, "no-gain", "over flagging nothing"),
        ([1, 3], COSTS, "switch", "Switch to “b”. It costs"),
        ([1, 3], {}, "switch", "“b” ranks cases better than “a”"),
        ([1, 5], IMPOSSIBLE, "switch", "Switch to “b”"),
        ([1, 3.8], IMPOSSIBLE, "too-little-data", "Still, “b” is clearly better than “a”"),
        ([3, 1, 0], {"capacity": 100}, "keep", "more positives per 1,000 cases than “b”"),
        ([5, 1], IMPOSSIBLE, "keep", "Keep “a”"),
        ([2, 2.02], COSTS, "cannot-tell", "keep “a” for now"),
        ([2, 0, 2], COSTS, "cannot-tell", "“c” and “a” come out the same"),
        ([2], {"capacity": 100}, "use", "for all 1,000 cases. Add --time"),
        ([2], {"capacity": 100, "volume": 500}, "use", "on average only, and a busy period"),
        ([2], {"threshold": 1}, "use", "no other was tried"),
        ([2], {"threshold": 2}, "use", "It catches 50% of the positives, and 71% of its alerts"),
        ([2], {"capacity": 0.5}, "no-gain", "No threshold catches a positive within"),
        ([2], {"min_recall": 1, "assurance": "off"}, "use", "falls short of 100% almost always"),
        ([2, 2], {}, "cannot-tell", "come out the same."),
        ([2], {"capacity": 0, "min_recall": 0.5}, "limits-not-met", "nearer than flagging nothing"),
        ([0.4], {"positives": 10}, "no-better-than-chance", "more data could change this"),
        ([0.22, 0, 0], {}, "no-better-than-chance", "best of three can do that well by chance"),
        ([2], {}, "no-goal", "ROC-AUC of 0.92"),
        ([3], {"positives": 10}, "no-goal", "beats chance"),
        ([3], {"negatives": 9}, "too-little-data", "only 9 negatives"),
        ([3], {"weight": [99] + [1] * 999}, "too-little-data", "they count as 4,"),
        ([3], {"cluster": np.arange(1000) // 100}, "too-little-data", "a single cluster"),
        (
            [3],
            {"time": TIME, "choose_until": 0, **COSTS},
            "too-little-data",
            "only 5 positives in the earlier",
        ),
        ([-2], {}, "no-better-than-chance", "add --lower-is-positive"),
        ([-2, 0], {"capacity": 50}, "no-better-than-chance", "“a” ranks cases the wrong way"),
        ([2, 3], {"threshold": 0, "capacity": 50, **COSTS}, "limits-not-met", "498 over the"),
        (
            [2],
            {"threshold": 2, "capacity": 50},
            "limits-not-met",
            "70 alerts per 1,000 cases, 20 over",
        ),
        (
            [2],
            {"time": TIME, "capacity": 1, "min_recall": 0.9},
            "limits-not-met",
            "only 1 review a",
        ),
    ],
)
def test_the_first_code_that_applies(lifts, options, code, words):
    found = verdict(*lifts, **options)
    assert (found.code, found.text) == (code, f"{found.headline}. {found.reason}")
    assert words in found.text
    is_advice = code in ("switch", "keep", "cannot-tell", "use") and bool(options)
    assert (found.rule is not None) == is_advice


def test_missed_limits_name_the_nearest_model_and_its_shortfall():
    labels, good = ranked(2)
    found = verdict(0.5, 2, **IMPOSSIBLE)
    rates = [(labels[good >= at].mean(), (good[labels] >= at).mean()) for at in good[labels]]
    precision, recall = max(rates, key=min)
    assert found.model == "b"
    assert f"recall is {100 * recall:.3g}% (minimum 90%)" in found.reason
    assert f"precision is {100 * precision:.3g}% (minimum 90%)" in found.reason


def test_noise_is_seldom_better_than_chance(few_replicates):
    found = [
        evaluate(*scored(0, 0, 0, positives=30, negatives=200, seed=seed), capacity=20).verdict.code
        for seed in range(30)
    ]
    assert found.count("no-better-than-chance") >= 27


@pytest.mark.parametrize(
    ("lifts", "code"),
    [
        ([0.22], "no-goal"),
        ([0.17], "no-better-than-chance"),
        ([0.22, 0, 0], "no-better-than-chance"),
    ],
)
def test_chance_is_beaten_on_one_side_and_less_easily_by_one_of_many(lifts, code):
    assert verdict(*lifts).code == code  # Mann and Whitney's p is 0.02 at 0.22, and 0.06 at 0.17


@pytest.mark.parametrize("goal", [{}, {"capacity": 30}, COSTS | {"miss_cost": 3}])
def test_a_model_that_is_right_only_at_the_very_top_is_not_noise(goal):
    labels, scores = ranked(-0.8)
    scores[:100:4] = 9
    result = evaluate(labels, scores, **goal)
    assert result.models[0].roc_auc.value < 0.5
    assert result.verdict.code == ("use" if goal else "no-goal")


def test_noise_held_to_a_recall_is_called_a_loss():
    found = verdict(0, min_recall=0.8, miss_cost=2, review_cost=1)
    assert found.code == "no-better-than-chance" and found.saving.high < 0
    assert "makes a loss" in found.reason and "200 for flagging nothing" in found.reason


def test_noise_is_told_that_flagging_everything_is_as_cheap():
    assert "1,000 for flagging everything" in verdict(0, miss_cost=500, review_cost=1).reason


@pytest.mark.parametrize(
    ("limits", "code"),
    [
        ({}, "no-gain"),
        ({"capacity": 990}, "use"),
        ({"min_precision": 0.11}, "use"),
        ({"capacity": 50, "time": TIME}, "no-gain"),
    ],
)
def test_flagging_everything_counts_only_within_the_limits(limits, code):
    labels, scores = ranked(2)
    scores[:3] = -9
    found = evaluate(labels, scores, miss_cost=5000, review_cost=1, **limits).verdict
    assert found.code == code
    assert ("flagging everything" in found.text) == (code == "no-gain")


def test_flagging_everything_breaks_a_capacity_that_one_period_exceeds():
    labels, scores = ranked(2)
    scores[:3] = -9
    given = {"miss_cost": 5000, "review_cost": 1, "capacity": 50, "time": np.r_[1, TIME[1:]]}
    found = evaluate(labels, scores, **given).verdict
    assert found.headline == "No clear gain over flagging at random"


def test_flagging_nothing_does_not_count_where_a_recall_is_demanded():
    found = verdict(2, min_recall=0.9, miss_cost=1, review_cost=1)
    assert (
        found.code == "use" and "100 for flagging nothing (which breaks the limits)" in found.text
    )


def test_a_saving_seen_only_in_the_sample_is_no_gain():
    labels, scores = ranked(2)
    time = np.arange(1000) % 10
    scores[(time >= 5) & ~labels] += 1.5
    result = evaluate(labels, scores, time=time, choose_until=4, miss_cost=4, review_cost=1)
    assert result.models[0].promised.saving.low > 0 > result.verdict.saving.value
    assert result.verdict.code == "no-gain" and "In the later periods" in result.verdict.reason


def test_a_later_saving_stands_beside_the_promised_one():
    result = evaluate(*ranked(2), time=TIME, choose_until=9, **COSTS)
    assert f"promised {result.models[0].promised.saving.value:.3g}." in result.verdict.reason


def test_a_close_call_says_who_is_ahead_what_is_at_stake_and_what_would_settle_it():
    result = evaluate(*scored(2, 2.1), **COSTS)
    cost, found = result.comparisons[0].cost, result.verdict
    assert cost.low < 0 < cost.value and found.headline == "Too close to call: keep “a” for now"
    assert found.reason.startswith(
        f"“a” is ahead by {cost.value:.3g} per 1,000 cases, but the truth could lie anywhere from "
        f"{-cost.low:.3g} in favour of “b” to {cost.high:.3g} in favour of “a”. If “a” is the "
        f"wrong choice, it could cost up to {-cost.low:.3g} more per 1,000 cases. About "
    )
    # The textbook size for a power of 80% at 5%: n ((1.96 + 0.84) se / difference)².
    se = (cost.value - cost.low) / 1.96
    assert found.cases_needed == pytest.approx(1000 * (2.8 * se / cost.value) ** 2, rel=0.01)
    assert found.periods_needed is None


def test_no_size_is_promised_for_a_lead_too_small_to_chase():
    labels, scores = ranked(2)
    shuffled = scores.copy()
    shuffled[labels] = np.random.default_rng(0).permutation(scores[labels]) + 0.001
    found = evaluate(labels, {"a": scores, "b": shuffled}).verdict
    assert (found.code, found.cases_needed) == ("cannot-tell", None)
    assert "a hundred times the data" in found.reason


def test_too_little_data_asks_for_the_size_that_gives_enough_positives():
    found = evaluate(*ranked(2, 4, 396), **COSTS).verdict
    assert (found.code, found.cases_needed) == ("too-little-data", 400 * 10 / 4)


def test_limits_that_fail_later_are_said_to():
    labels, scores = ranked(2)
    scores[(TIME >= 10) & labels] -= 1.5
    found = evaluate(labels, scores, time=TIME, choose_until=9, min_recall=0.8).verdict
    assert found.headline.endswith("The limits did not hold in the later periods")


@pytest.mark.parametrize(("miss_cost", "is_doubted"), [(1.5, True), (10, False)])
def test_the_saving_says_when_its_range_includes_zero(miss_cost, is_doubted):
    found = verdict(2, threshold=2, miss_cost=miss_cost, review_cost=1)
    assert (found.saving.value, found.saving_basis) == (50 * miss_cost - 70, "fixed-threshold")
    assert f"saves {found.saving.value:g} per 1,000 cases" in found.reason
    assert ("may save nothing" in found.reason) == (found.saving.low < 0) == is_doubted


def test_a_minimum_without_assurance_is_said_to_fail_half_the_time():
    found = verdict(2, min_recall=0.8, assurance="off")
    assert "recall falls short of 80% about half the time" in found.reason
    assert "falls short" not in verdict(2, min_recall=0.2, assurance="off", **COSTS).reason


def test_a_model_that_exceeds_the_capacity_is_not_kept_for_its_areas():
    found = verdict(4, 1.5, threshold=2, capacity=80)
    assert found.text.startswith("Switch to “b”. It meets the limits, and “a” does not.")


def test_chance_names_the_best_model_wherever_it_stands():
    assert "that of “b”, is 0.53" in verdict(0, 0.1, 0.05).reason


def test_a_small_saving_is_still_told_and_rates_give_way_to_it():
    found = verdict(2, threshold=2, miss_cost=0.01, review_cost=0.001)
    assert "It saves 0.43 per 1,000 cases" in found.reason and "catches" not in found.reason


def test_two_periods_are_enough_to_advise_with_a_warning():
    result = evaluate(*ranked(2), time=np.arange(1000) % 2, capacity=50)
    assert result.verdict.code == "use"
    assert [(each.code, each.changes_decision) for each in result.warnings] == [
        ("few-clusters", True)
    ]


def test_the_cheaper_baseline_is_the_one_quoted():
    found = verdict(2, miss_cost=0, review_cost=1)
    assert found.reason.startswith("No threshold costs less than flagging nothing, at 0 per 1,000")


def test_a_lead_on_the_areas_is_given_with_its_interval_from_the_leaders_side():
    result = evaluate(*scored(3, 1))
    (pair,) = result.comparisons
    assert (pair.incumbent, pair.challenger) == ("a", "b")
    low, high = -pair.average_precision.high, -pair.average_precision.low
    assert f"{low:.4f} to {high:.4f}), and by {-pair.roc_auc.value:.4f}" in result.verdict.reason


def test_a_lead_in_the_areas_has_the_interval_of_each():
    labels, scores, random = oracles.cases(0, 2_000)
    result = evaluate(labels, {"a": scores + 5 * random.normal(size=len(scores)), "b": scores})
    (found,), reason = result.comparisons, result.verdict.reason
    for gap in (found.roc_auc, found.average_precision):
        assert f"{area(gap.low)} to {area(gap.high)}" in reason
