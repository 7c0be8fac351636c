import numpy as np
import pytest

from baserate.reading.cases import MAX_SLICES, Cases
from readers import (
    CLEAN,
    assert_clean,
    chunks_of,
    csv_file,
    read,
    refusal,
    with_amounts,
)


@pytest.mark.parametrize(
    ("amounts", "expected"),
    [
        (["1,234", "1,234.5"], [1234, 1234.5]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["$1,234.50", " $ 7 "], [1234.5, 7]),
        (["1\u202f234,50\xa0€", "7 €"], [1234.5, 7]),
        (["1'234.5", "1,23,456"], [1234.5, 123456]),
        (["1,1%", "1,5E-3"], [0.011, 0.0015]),
    ],
)
def test_written_amounts(amounts, expected):
    assert read(with_amounts(*amounts), miss_cost="amount").miss_cost.tolist() == expected


@pytest.mark.parametrize(("score", "expected"), [("0.5", [1234, 7]), ("0,5", [1.234, 7])])
def test_the_other_columns_settle_a_doubtful_mark(score, expected):
    cases = read(with_amounts("1,234", "7", score=score), weight="amount")
    assert cases.weight.tolist() == expected


@pytest.mark.parametrize(
    ("role", "amounts", "cause"),
    [
        ("miss_cost", ["7", "1,234"], "ambiguous"),
        ("miss_cost", ["0.5", "0,5"], "decimal mark"),
        ("miss_cost", ["0,5", "0.5"], "decimal mark"),
        ("miss_cost", ["$5", "€5"], "one currency"),
        ("miss_cost", ["5", "1 2"], "not a finite number"),
        ("miss_cost", ["5", "-"], "not a finite number"),
        ("review_cost", ["$5", "-$5"], "negative"),
        ("weight", ["1", "−1"], "negative"),
        ("count", ["1", "-1"], "negative"),
        ("count", ["1", "1.5"], "whole number"),
        ("review_cost", ["1", "NA"], "--drop-missing"),
        ("cluster", ["a", " "], "--drop-missing"),
    ],
)
def test_refused_amounts(role, amounts, cause):
    message = refusal(with_amounts(*amounts), **{role: "amount"})
    assert "line 3, column 'amount'" in message
    assert cause in message


def test_parsing_is_correctly_rounded():
    random = np.random.default_rng(0)
    values = random.normal(size=2000) * 10.0 ** random.integers(-300, 300, 2000)
    texts = [f"{value:.{16 + index % 9}e}" for index, value in enumerate(values)]
    texts += ["9007199254740993.0000001", "2.2250738585072011e-308", "5e-324"]
    cases = read(with_amounts(*texts), score=("amount",))
    assert cases.scores[:, 0].tolist() == list(map(float, texts))


def test_dropping_counts_rows_and_forgets_their_groups():
    rows = "1,0.9,1,b\nNA,0.1,1,a\n0,nan,1,a\n0,0.25,1,c\n1,0.3,,a\n1,0.3,1,\n0,0.5,1,c\n"
    options = {"weight": "w", "cluster": "g", "by": "g", "drop_missing": True}
    (cases,), metadata = chunks_of("label,score,w,g\n" + rows, **options)
    assert_clean(cases)
    assert (metadata.dropped, metadata.slice_names) == (4, ["b", "c"])
    assert cases.cluster.tolist() == cases.by.tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(CLEAN + ",inf\n", "line 5"), ("label,score\n1,\n0,1\n", "leaves 0 positive")],
)
def test_what_dropping_does_not_excuse(data, cause):
    assert cause in refusal(data, drop_missing=True)


def test_codes_mean_the_same_in_every_chunk(small_batches):
    data = with_amounts("é", "NA", "", " b ", "e\u0301", "b", "10")
    chunks, metadata = chunks_of(data, by="amount", cluster="label")
    cases = Cases.join(chunks)
    assert len(chunks) > 1 and len(metadata.slice_names) == 5
    names = [metadata.slice_names[code] for code in cases.by]
    assert names == ["é", "NA", "(empty)", "b", "é", "b", "10"]
    assert cases.cluster.tolist() == [0, 1, 0, 1, 0, 1, 0]
    assert "line 6" in refusal(CLEAN + "\n1,x\n")


def test_a_column_keeps_its_mark_and_currency_from_chunk_to_chunk(small_batches):
    cases = read(with_amounts("0,5", 1, 2, 3, 4, "1.234"), weight="amount")
    assert cases.weight.tolist() == [0.5, 1, 2, 3, 4, 1234]
    for first, last in [("0,5", "0.5"), ("$5", "€5")]:
        assert "line 7" in refusal(with_amounts(first, 1, 2, 3, 4, last), weight="amount")


@pytest.mark.parametrize("option", [{"probabilities": True}, {"risk": "5%"}, {"rank_by": "loss"}])
def test_risks_lie_from_0_to_1(option):
    message = refusal(CLEAN + "0,1.25\n", miss_cost="label", **option)
    assert "line 5, column 'score': '1.25' is not within 0..1" in message
    assert f"--{next(iter(option)).replace('_', '-')}" in message


@pytest.mark.parametrize("drop_missing", [False, True])
def test_ranking_by_loss_needs_the_amounts_of_negatives(drop_missing):
    text = "label,score,loss\n1,0.9,100\n0,0.1,\n"
    assert chunks_of(text, miss_cost="loss")[1].has_blank_miss_costs
    message = refusal(text, miss_cost="loss", rank_by="loss", drop_missing=drop_missing)
    assert "line 3, column 'loss': this negative has no amount" in message


@pytest.mark.parametrize("name", ["a\xa0b", "a\u3000b", "a\u200cb"])
def test_messages_show_names_as_they_are(name):
    assert f"'{name}'" in refusal(f"label,{name}\n1,0.5\n")


def test_the_limit_on_slices():
    assert read(with_amounts(*range(MAX_SLICES)), by="amount").by.max() == MAX_SLICES - 1
    assert "--by" in refusal(with_amounts(*range(MAX_SLICES + 1)), by="amount")


def test_names_stay_text():
    odd = "it's $1 | {{x}} <b> * [1] ?"
    csv_file("label,score\n1,0\n0,0\n", "label=0/m1.csv")
    path = csv_file(f"label,{odd}\n{odd},0.9\nno,0.25\nno,0.5\n", "label=0/m[1].csv")
    (cases,), metadata = chunks_of(path, score=odd, by="label", positive=odd.upper())
    assert_clean(cases)
    assert (metadata.positive_label, metadata.slice_names) == (odd, [odd, "no"])


@pytest.mark.parametrize(
    ("role", "text"),
    [
        ("miss_cost", "label;score;x\n1;900;1.234\n0;100;700\n"),
        ("miss_cost", "label\tscore\tx\n1\t900\t1.234 €\n0\t100\t700 €\n"),
        ("count", "label,score,x\n1,9,1.000\n0,1,12\n"),
    ],
)
def test_a_point_that_may_group_thousands_is_ambiguous(role, text):
    assert "line 2, column 'x': '1." in refusal(text, **{role: "x"})


def test_otherwise_a_point_marks_decimals():
    assert read("label,score,x\n1,9,1.234\n0,1,5\n", weight="x").weight.tolist() == [1.234, 5]


@pytest.mark.parametrize("drop_missing", [False, True])
def test_a_cost_that_a_row_cannot_incur_may_be_empty(drop_missing):
    text = "label,score,loss,upset\n1,0.9,100,\n0,0.1,,2\n"
    cases = read(text, miss_cost="loss", false_alarm_cost="upset", drop_missing=drop_missing)
    assert (cases.miss_cost.tolist(), cases.false_alarm_cost.tolist()) == ([100, 0], [0, 2])
    assert "line 2" in refusal(text, miss_cost="upset")
