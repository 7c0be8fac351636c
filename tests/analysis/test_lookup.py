import numpy as np
import pytest

from baserate.analysis.streaming.blocks import BinLookup

EXTREMES = [0.0, -0.0, 5e-324, -5e-324, 1e-300, 1.0, np.nextafter(1, 2), 1.7e308, -1.7e308]


@pytest.mark.parametrize("seed", range(40))
def test_bins_are_those_of_counting_the_thresholds_above(seed):
    random = np.random.default_rng(seed)
    pool = [
        random.normal(size=300),
        random.lognormal(0, 40, 300),
        1 + random.integers(9, size=300) * 2e-16,
        np.array(EXTREMES),
    ][seed % 4]
    thresholds = np.unique(random.choice(pool, random.integers(1, 30)))
    scores = np.r_[pool, EXTREMES]
    expected = (scores[:, None] < thresholds).sum(axis=1) + (scores[:, None] <= thresholds).sum(
        axis=1
    )
    assert BinLookup(thresholds[::-1]).bin_index(scores).tolist() == expected.tolist()
