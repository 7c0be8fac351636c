import numpy as np
import pytest
from scipy import stats

from baserate.analysis.uncertainty import proportions


@pytest.mark.parametrize(
    ("influence", "degrees"),
    [([1, -1] * 10, 19), ([3, -3] + [0] * 18, 2 / (1 / 2 - 1 / 20)), ([1], 1)],
)
def test_a_variance_that_few_units_decide_has_few_degrees_of_freedom(influence, degrees):
    squares = np.square(influence)
    found = proportions.degrees_of_freedom(squares.sum(), squares @ squares, len(squares))
    assert found == pytest.approx(degrees)


def test_a_share_of_plain_cases_has_jeffreys_interval():
    found = proportions.share(proportions.WeightedTotal(30, 10), proportions.WeightedTotal(70, 10))
    assert (found.low, found.high) == pytest.approx(stats.beta(3.5, 7.5).interval(0.95))
