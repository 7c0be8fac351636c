import json
import re
from datetime import date, timedelta

import numpy as np
import pytest
from scipy import special

import oracles
from baserate import InputError, evaluate
from baserate.analysis.streaming import condensing, prepare, storage
from baserate.analysis.thresholds import capacity
from baserate.reading.cases import Cases
from samples import COSTS, ranked


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("models", [1, 2])
def test_counts_and_row_order_change_nothing_even_the_random_parts(seed, models):
    labels, scores, random = oracles.cases(seed)
    count, amount = random.integers(0, 4, len(labels)) + (np.arange(len(labels)) < 4), scores**2
    columns = dict(list({"a": scores, "b": random.permutation(scores)}.items())[:models])
    rows = random.permutation(np.arange(len(labels)).repeat(count))
    options = {"review_cost": 0.1, "capacity": 20, "prevalence": "5%", "volume": 300}
    counted = evaluate(labels, columns, count=count, miss_cost=amount, **options)
    repeated = {name: column[rows] for name, column in columns.items()}
    assert counted == evaluate(labels[rows], repeated, miss_cost=amount[rows], **options)


def test_the_spelling_of_clusters_changes_nothing():
    labels, scores, random = oracles.cases(0, 400)
    days = [date(2026, 1, 1) + timedelta(int(n)) for n in random.integers(60, size=400)]
    results = {
        evaluate(labels, scores, cluster=[f"{day:{form}}" for day in days], capacity=40).to_json()
        for form in ("%Y-%m-%d", "%d/%m/%Y", "%b %d, %Y")
    }
    assert len(results) == 1


@pytest.mark.parametrize("counted", [False, True])
def test_streaming_in_any_chunks_keeps_every_count(counted):
    labels, scores, random = oracles.cases(0, 500)
    cases = Cases(
        labels, scores.round(2)[:, None], random.integers(3, size=500) * 1.0 if counted else None
    )
    parts = [cases.take(rows) for rows in np.split(np.argsort(labels), [1, 7, 100, 499])]
    condensed = condensing.condensed(parts, threshold=0.123)
    assert len(condensed) < len(cases)
    for threshold in (0.123, *cases.scores[labels & (cases.repeats > 0), 0]):
        for flags in (np.greater, np.greater_equal):
            mine, theirs = (c.repeats[flags(c.scores[:, 0], threshold)] for c in (condensed, cases))
            assert mine.sum() == theirs.sum()


def test_too_many_distinct_scores_are_refused_with_a_remedy_that_works(monkeypatch):
    monkeypatch.setattr(prepare, "MAX_POSITIVE_SCORES", 1)
    scores = np.array([4.1, 3, 4.2, 1])
    with pytest.raises(InputError, match=r"first 4 rows.*Round the scores"):
        evaluate([1, 0, 1, 0], scores)
    assert evaluate([1, 0, 1, 0], scores.round()).models[0].roc_auc.value == 1


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for key, item in items for k, v in leaves(item, f"{path}.{key}").items()}


@pytest.mark.parametrize(
    ("models", "extras"),
    [
        ("a", []),
        ("a", ["count"]),
        ("ab", ["weight", "by", "prevalence"]),
        ("ab", ["cluster", "count", "rank_by"]),
        ("ab", ["time", "by", "weight", "volume"]),
        ("a", ["time", "choose_until", "count"]),
    ],
)
def test_many_small_blocks_on_disk_give_what_one_in_memory_does(monkeypatch, models, extras):
    labels, scores, random = oracles.cases(2, 2400)
    columns = {name: special.expit(random.normal(scores + labels)).round(3) for name in models}
    possible = {
        "count": random.integers(0, 3, 2400),
        "weight": random.uniform(0.5, 2, 2400),
        "by": random.integers(2, size=2400),
        "cluster": random.integers(80, size=2400),
        "time": random.integers(60, size=2400),
        **{"prevalence": 0.1, "volume": 50, "choose_until": 29, "rank_by": "loss"},
    }
    given = {name: possible[name] for name in extras} | {"miss_cost": random.uniform(2, 9, 2400)}
    given |= {"review_cost": 1, "capacity": 9 if "time" in extras else 600}
    whole = leaves(json.loads(evaluate(labels, columns, **given).to_json()))
    monkeypatch.setattr(storage, "BLOCK_ROWS", 333)
    monkeypatch.setattr(storage, "IN_MEMORY", 5000)
    monkeypatch.setattr(prepare, "MERGED_SCORES", 0)
    monkeypatch.setattr(capacity, "MAX_QUEUED", 400)
    streamed = leaves(json.loads(evaluate(labels, columns, **given).to_json()))
    assert (whole[".verdict.code"], whole[".preferred"]) == (
        streamed[".verdict.code"],
        streamed[".preferred"],
    )
    for path, value in whole.items():
        stem, _, name = path.rpartition(".")
        if re.search("cross_validated|verdict|warnings", path):  # the folds are drawn in row order
            continue
        if name in ("low", "high") and value is not None and not re.search("roc_auc|average", stem):
            width = whole[f"{stem}.high"] - whole[f"{stem}.low"]
            assert streamed[path] == pytest.approx(value, abs=width / 8), path
        else:
            assert streamed[path] == pytest.approx(value), path


def test_a_period_too_large_to_queue_is_refused_with_its_remedy(monkeypatch):
    monkeypatch.setattr(capacity, "MAX_QUEUED", 100)
    with pytest.raises(InputError, match=r"1,000 rows.*Take shorter periods"):
        evaluate(*ranked(2), time=np.arange(1000) % 2, capacity=200)
    assert evaluate(*ranked(2), time=np.arange(1000) % 20, capacity=20).period.count == 20


def test_the_order_of_rows_does_not_move_the_folds_of_clusters():
    labels, scores, random = oracles.cases(0, 400)
    columns = {"labels": labels, "scores": scores, "cluster": random.integers(30, size=400)}
    backwards = {name: column[::-1] for name, column in columns.items()}
    backwards["cluster"] = 99 - backwards["cluster"]
    assert evaluate(**columns, **COSTS) == evaluate(**backwards, **COSTS)
