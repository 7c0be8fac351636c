"""The chapters on screening, probabilities and time, against answers worked out another way."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression

from baserate.lesson.deeper import probabilities, screening, time, training
from conftest import ROOT


def test_screening_in_exact_fractions():
    result = screening.run()
    found = {
        Fraction(9, 9 + Fraction(9_990, 20)): result.settings["screening"].point.precision,
        Fraction(9_025, 9_025 + 50): result.settings["symptoms"].npv,
        Fraction(18**2, 18**2 + 999): result.twice.independent.precision,
        Fraction(2, 19): result.if_negative,
        Fraction(450, 455): result.verification.seen.sensitivity,
        Fraction(9_025, 9_025 + 4_750): result.verification.seen.specificity,
    }
    assert list(found.values()) == pytest.approx([float(exact) for exact in found])


def test_the_training_fit_is_scikit_learns():
    random = np.random.RandomState(0)
    labels = np.arange(2_000) < 40
    features = random.standard_normal((len(labels), 3)) + labels[:, np.newaxis]
    theirs = LogisticRegression(C=1e12, class_weight="balanced", tol=1e-10).fit(features, labels)
    ours = training.fit(features, labels, np.where(labels, 49, 1))
    assert ours == pytest.approx(np.r_[theirs.intercept_, theirs.coef_[0]], abs=1e-4)


def test_the_spoiled_risks_measure_as_they_were_made():
    calibrated, high, extreme = probabilities.run().models.values()
    assert high.calibration.intercept.value == pytest.approx(-np.log(5), abs=0.01)
    assert extreme.calibration.slope.value == pytest.approx(1 / 2, abs=0.01)
    gap = 2**0.5 * stats.norm.ppf(0.85)
    cut = np.log(49 / 19) / gap + gap / 2  # where the odds reach 1 to 19
    benefit = 0.02 * stats.norm.sf(cut - gap) - 0.98 * stats.norm.sf(cut) / 19
    assert calibrated.acting.model.value == pytest.approx(benefit, abs=2e-5)


def test_time_by_brute_force():
    result, random = time.run(), np.random.RandomState(0)
    reported = np.mean(random.exponential(30, 10**6) < random.uniform(0, 30, 10**6))
    assert result.late.recent_recall == pytest.approx(0.6 / (0.6 + 0.4 * reported), abs=1e-3)
    # Each day catches what lies above the threshold, or above its last reviewed case.
    gap, scores = 2**0.5 * stats.norm.ppf(0.9), np.linspace(0, 6, 6_001)
    caught, cases = 0.01 * stats.norm.sf(scores - gap), np.array([*time.WEEK.values()]) * 1_000
    flagged = caught + 0.99 * stats.norm.sf(scores)
    shares = np.minimum(200 / cases, 200 / cases.mean())
    catches = cases * np.interp(shares, flagged[::-1], caught[::-1])
    assert result.busy.delivered.tp == pytest.approx(catches.mean(), rel=0.02)


def test_no_scenario_draws_from_streams_that_numpy_may_change():
    sources = (ROOT / "generator/baserate/lesson").rglob("*.py")
    assert not [file.name for file in sources if "default_rng" in file.read_text(encoding="utf-8")]
