import pytest

from baserate.errors import InputError
from baserate.reading.labels import ThirdLabelError, positive_labels


@pytest.mark.parametrize(
    ("found", "positive", "expected"),
    [
        (["0", "1"], None, {"1"}),
        (["-1", "+1"], None, {"+1"}),
        (["FALSE", " True ", "true"], None, {" True ", "true"}),
        (["No", "YES"], None, {"YES"}),
        (["0.0", "-0.0", "1.0", "1,0", "1"], None, {"1.0", "1,0", "1"}),
        (["0.000000e+00", "1.000000e+00"], None, {"1.000000e+00"}),
        (["0", "1"], "0", {"0"}),
        (["1.0", "2.0"], "2", {"2.0"}),
        (["legit", "Fraud", "fraud "], "FRAUD", {"Fraud", "fraud "}),
    ],
)
def test_positive_labels(found, positive, expected):
    assert positive_labels(found, positive) == expected


@pytest.mark.parametrize(
    ("found", "positive", "message"),
    [
        (["legit", "fraud"], None, "'fraud', 'legit'.*--positive"),
        (["1", "2"], None, "--positive"),
        (["0", "-1"], None, "--positive"),
        (["no", "1"], None, "--positive"),
        (["0", "0.0"], None, "one class.*positive"),
        (["fraud"], "fraud", "one class"),
        (["a", "b"], "c", "--positive 'c'.*'a', 'b'"),
        ([], None, "no labels"),
        (["a", "\x1b[31m"], None, r"'\\x1b\[31m'"),
    ],
)
def test_refusals(found, positive, message):
    with pytest.raises(InputError, match=message):
        positive_labels(found, positive)


@pytest.mark.parametrize(
    ("found", "positive", "third"),
    [
        (["0", "maybe", "1"], None, "maybe"),
        (["0", "1", "-1"], None, "-1"),
        (["0", "1", "0.5"], "1", "0.5"),
        (["legit", "fraud", "Total"], None, "Total"),
        (["legit", "unknown", "fraud"], "fraud", "unknown"),
    ],
)
def test_the_third_label_is_the_one_that_does_not_belong(found, positive, third):
    with pytest.raises(ThirdLabelError) as caught:
        positive_labels(found, positive)
    assert caught.value.label == third
