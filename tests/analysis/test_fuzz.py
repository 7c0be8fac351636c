import json
import re

import numpy as np
import pytest
from scipy import special

from baserate import InputError, evaluate
from baserate.analysis.verdict import warnings
from samples import codes

GARBLED = re.compile(
    r"is (\S+) \(minimum \1\)|\b(nan|inf|None|undefined)\b|  |\.\.| [.,]|\( |\(\)"
    r"|−0(\.0+)?(?![.\d])|(?<![\d.,])1 (alerts|cases|positives|negatives|periods|clusters)|, 0 over"
    r"|(costs|catches|raises|saves) (−|0 (less|more|fewer))"
)
FIRST = ["too-little-data", "no-better-than-chance", "limits-not-met", "no-gain"]
pytestmark = pytest.mark.usefixtures("few_replicates")


def drawn(seed):
    """Any options that go together, on data that is often degenerate."""
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    def maybe(chance, **options):
        return options if random.random() < chance else {}

    def amounts():
        return pick(
            *[random.lognormal(2, pick(0.5, 0.5, 3), size)] * 3,
            random.integers(3, size=size),
            np.full(size, pick(1e-9, 1e12)),
        )

    def score():
        raw = random.normal(labels * pick(-2, 0, 1, 2, 2, 3, 20))
        shapes = [*[raw] * 5, raw.round(), (raw > 1) * 1.0, raw * 0]
        return (
            special.expit(pick(*shapes)) if are_risks else pick(*shapes) * pick(1, 1, 1e-300, 1e300)
        )

    size, are_risks = pick(4, 30, 300, 300, 600, 600), random.random() < 0.5
    labels = random.random(size) < pick(0.05, 0.2, 0.2, 0.4, 0.9)
    labels[:4] = True, False, True, False
    scores = {name: score() for name in "abcdef"[: pick(1, 1, 1, 2, 2, 3, 6)]}
    scores |= maybe(0.1, b=scores["a"])
    given = {"labels": labels, "scores": scores, "seed": seed}
    given |= maybe(0.2, count=random.integers(pick(3, 10**6), size=size)) | maybe(
        0.2, weight=amounts()
    )
    given |= maybe(0.25, prevalence=pick(1e-6, 0.02, 0.9)) | maybe(
        0.25, volume=pick(0.5, 1000, 1e12)
    )
    given |= maybe(0.5, miss_cost=pick(0, 2, 9, 500, amounts()), review_cost=pick(1, 1, amounts()))
    given |= maybe(0.15, false_alarm_cost=pick(0, 3, amounts()))
    given |= maybe(0.4, capacity=pick(0, 0.5, 5, 60, 1e9)) | maybe(
        0.15, by=random.integers(3, size=size)
    )
    given |= maybe(0.2, cluster=random.integers(pick(2, 3, 30, size), size=size))
    if random.random() < 0.3:
        days = pick(2, 4, 30)
        given |= {"time": random.permutation(size) % days} | maybe(0.4, choose_until=days // 2 - 1)
    minimums = maybe(0.3, min_recall=pick(0, 0.5, 0.9, 1)) | maybe(
        0.25, min_precision=pick(0, 0.3, 1)
    )
    if minimums:
        given |= minimums | maybe(0.5, assurance=pick(0.5, 0.95, 0.9999))
    else:
        given |= maybe(0.3, threshold=pick(0.6, 1, -9, {k: v[0] for k, v in scores.items()}))
    if not are_risks:
        return given | maybe(0.1, lower_is_positive=True)
    return (
        given
        | maybe(0.1, probabilities=True)
        | maybe(0.5 * np.ndim(given.get("miss_cost")), rank_by="loss")
    )


def check_estimates(pairs):
    found = dict(pairs)
    if None not in (ordered := [found.get(name) for name in ("low", "value", "high")]):
        assert ordered[0] - 1e-12 <= ordered[1] <= ordered[2] + 1e-12
    for name in ("precision", "recall", "specificity", "npv"):
        if isinstance(found.get(name), dict) and found[name].get("low") is not None:
            assert 0 <= found[name]["low"] <= found[name]["high"] <= 1
    return found


def check_verdict(result):
    """Each sentence that can be checked against the figures beside it."""
    verdict, text, period = result.verdict, result.verdict.text, result.period
    model = next(each for each in result.models if each.name == verdict.model)
    for words in (text, *(warning.message for warning in result.warnings)):
        assert not GARBLED.search(words) and words.endswith(".")
    assert codes(result) <= set(warnings.CODES)
    if verdict.code in FIRST:
        assert verdict.rule is None and "We can be" not in text and " saves " not in text
    elif not model.meets_limits:
        assert "exceeds the capacity" in text
    if verdict.code not in FIRST[:2]:
        assert (verdict.code == FIRST[2]) != any(each.meets_limits for each in result.models)
    if verdict.code not in FIRST:
        assert (verdict.code == "switch") == (result.preferred != result.models[0].name)
    if verdict.saving.value is not None and verdict.code not in FIRST:
        assert (" saves " in text) == (verdict.saving.value > 0)
        assert "flagging nothing" in text, "a saving or a loss is always named"
    if "makes a loss" in text:
        assert verdict.saving.value < 0
    if "includes zero" in text:
        assert verdict.saving.low <= 0
    if "With several comparisons" in text:
        assert len(result.models) > 2 or result.comparisons[0].basis == "areas"
    if "beats chance, with a ROC-AUC" in text:
        assert model.roc_auc.value > 0.5
    if verdict.rule == "Flag nothing":
        assert "it catches" not in text and " saves " not in text
    if said := re.search(r"costs ([\d,.]+) [^:]*?, against ([\d,.]+) for flagging", text):
        own, rival = (float(number.replace(",", "")) for number in said.groups())
        assert own >= rival and period.cost_of_nothing is not None


@pytest.mark.parametrize("seed", range(100))
def test_any_options_on_any_data_give_sound_figures_and_true_sentences(seed):
    try:
        result = evaluate(**drawn(seed))
    except InputError as error:
        assert re.search("both classes|one period|only one value|before the last", str(error), re.I)
        return
    json.loads(result.to_json(), object_pairs_hook=check_estimates, parse_constant=pytest.fail)
    check_verdict(result)
