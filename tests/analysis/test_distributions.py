import numpy as np
import pytest
from scipy import special, stats
from sklearn.isotonic import IsotonicRegression

from baserate.analysis.calibration.distributions import distributions
from baserate.analysis.calibration.histogram import Bins
from baserate.analysis.calibration.score_axis import FINE_EDGES
from blocks import dataset, risks

NOISE = np.random.default_rng(0).standard_normal(4000)
LABELS = NOISE + np.random.default_rng(1).standard_normal(4000) > 2
SCORES = {
    "small risks": (special.expit(2 * NOISE - 7), "log-odds"),
    "risks near one": (special.expit(2 * NOISE + 7), "log-odds"),
    "risks with zeros": (special.expit(2 * NOISE - 7).round(4), "log-odds"),
    "even risks": (stats.norm.cdf(NOISE), "linear"),
    "amounts": (np.exp(2 * NOISE + 3), "log"),
    "margins": (NOISE, "linear"),
    "one outlier": (np.r_[NOISE[1:], -1e9], "linear"),
    "narrow": (1000 + NOISE / 1e6, "linear"),
    "huge": (NOISE * 4e307, "linear"),
    "tiny": (NOISE * 1e-300, "linear"),
}


@pytest.mark.parametrize("name", SCORES)
def test_histograms_spread_the_scores_and_count_them_exactly(name):
    scores, scale = SCORES[name]
    weight = np.arange(len(scores)) % 3
    found = distributions(dataset(LABELS, scores, blocks=3, weight=weight), 0)
    assert found.scale == scale
    bins = np.digitize(scores, found.edges[1:-1])
    for counts, side in ((found.positives, LABELS), (found.negatives, ~LABELS)):
        assert counts.tolist() == np.bincount(bins, weight * side, len(counts)).tolist()
    assert found.negatives.max() < 0.3 * found.negatives.sum()
    assert 10 < len(found.edges) <= 42
    places = [found.position(edge) for edge in found.edges]
    assert name == "huge" or places == pytest.approx(np.linspace(0, 1, len(places)), abs=1e-6)
    assert 2 <= len(found.ticks) <= 6
    assert name == "narrow" or all(tick == float(f"{tick:.6g}") for tick in found.ticks)
    assert (found.lowest, found.highest) == (scores[weight > 0].min(), scores[weight > 0].max())


def test_leading_bits_find_the_same_bins_as_a_search():
    near = [np.nextafter(FINE_EDGES, towards) for towards in (-np.inf, np.inf)]
    wide = np.random.default_rng(0).standard_cauchy(40_000) ** 5
    scores = np.r_[FINE_EDGES, *near, wide, -0.0, 1e308, -1e308]
    for edges in (FINE_EDGES, np.array([0.0, 0.5]), np.array([])):
        assert (Bins(edges).of(scores) == np.digitize(scores, edges)).all()


@pytest.mark.parametrize(
    ("scores", "constant", "two_valued"),
    [
        ([0, 0, 0, 0.3], True, False),
        ([7, 7, 7, 0.3], True, False),
        ([0, 1, 1, 0.3], False, True),
        ([1, np.nextafter(1, 2), 1, 0], False, True),
        ([5e-324, 0, 0, 1], False, True),
        ([0, 1, 0.5, 0.3], False, False),
    ],
)
def test_few_values_are_noticed_across_blocks(scores, constant, two_valued):
    found = distributions(dataset([1, 0, 0, 1], scores, blocks=4, weight=[1, 1, 1, 0]), 0)
    assert (found.constant, found.two_valued) == (constant, two_valued)
    assert (found.positives.sum(), found.negatives.sum()) == (1, 2)
    assert all(0 <= found.position(score) <= 1 for score in [*scores, *found.ticks])


def test_the_curve_is_scikit_learns_isotonic_fit():
    labels, chances, random = risks(5000, centre=-1)
    scores, weight = chances.round(2), random.uniform(1, 5, 5000)
    x, y = distributions(dataset(labels, scores, blocks=2, weight=weight), 0).isotonic
    expected = IsotonicRegression().fit(scores, labels, weight).predict(scores)
    assert np.interp(scores, x, y) == pytest.approx(expected)


@pytest.mark.parametrize("by_weight", [True, False])
def test_calibrated_risks_with_sampled_negatives_lie_on_the_diagonal(by_weight):
    labels, chances, random = risks(200_000)
    kept = labels | (random.random(len(labels)) < 0.05)
    given = {"weight": np.where(labels, 1, 20)[kept]} if by_weight else {}
    given = given or {"prevalence": labels.mean()}
    found = distributions(dataset(labels[kept], chances[kept], **given), 0)
    assert np.interp(0.135, *found.isotonic) == pytest.approx(0.135, abs=0.03)
    assert np.mean([share.low < score < share.high for score, share in found.calibration]) > 0.8


def test_a_groups_interval_is_jeffreys_and_copies_in_a_cluster_do_not_narrow_it():
    labels = np.arange(400) < 40
    ((_, plain),) = distributions(dataset(labels, np.full(400, 0.1)), 0).calibration
    assert [plain.low, plain.high] == pytest.approx(stats.beta.interval(0.95, 40.5, 360.5))
    copies = dataset(labels, np.full(400, 0.1), count=np.full(400, 9), cluster=np.arange(400))
    ((_, copied),) = distributions(copies, 0).calibration
    assert [copied.low, copied.high] == pytest.approx([plain.low, plain.high], rel=0.02)


def test_a_group_from_one_cluster_proves_little():
    labels, chances, random = risks(5000)
    labels[:40], chances[:40], day = False, 0.95, np.r_[[0] * 40, random.integers(50, size=4960)]
    highs = [
        distributions(dataset(labels, chances, cluster=cluster), 0).calibration[-1][1].high
        for cluster in (None, day)
    ]
    assert highs[0] < 0.1 < 0.7 < highs[1]


def test_only_possible_risks_have_a_curve():
    for scores, options in ((NOISE, {}), (stats.norm.cdf(NOISE), {"lower_is_positive": True})):
        found = distributions(dataset(LABELS, scores, **options), 0)
        assert found.calibration is found.isotonic is None
