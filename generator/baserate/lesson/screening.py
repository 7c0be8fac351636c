"""One yes-or-no test: at several prevalences, taken twice, and verified only in part."""

from dataclasses import dataclass

import numpy as np

from baserate import OperatingPoint, precision_at
from baserate.lesson.arithmetic import Floats, diagnostics

SENSITIVITY = 0.9
FALSE_POSITIVE_RATE = 0.05
PEOPLE = 10_000
PREVALENCES = {"screening": 0.001, "symptoms": 0.05, "referred": 0.3}
DOTS = 100
REPEATING = 0.5  # of the false alarms, the share that a second test repeats
VERIFIED = 0.1  # of the people who test negative


@dataclass(frozen=True)
class Setting:
    point: OperatingPoint
    sensitivity: float
    specificity: float
    npv: float | None
    risk_if_negative: float


@dataclass(frozen=True)
class Twice:
    """Flagging only those who test positive both times."""

    independent: OperatingPoint
    repeating: float
    dependent: OperatingPoint
    sweep_repeating: Floats
    sweep_ppv: list[float]


@dataclass(frozen=True)
class Verification:
    share: float
    weight: float
    seen: Setting
    reweighted: Setting
    sweep_share: Floats
    sweep: list[Setting]


@dataclass(frozen=True)
class Screening:
    people: int
    dots: int
    settings: dict[str, Setting]
    npv_of_no_test: float
    if_positive: float | None  # the two likelihood ratios
    if_negative: float | None
    sweep_prevalence: Floats
    sweep_if_positive: Floats
    sweep_if_negative: Floats
    twice: Twice
    verification: Verification


def _test(prevalence: float) -> OperatingPoint:
    return diagnostics.expected_point(SENSITIVITY, FALSE_POSITIVE_RATE, prevalence, PEOPLE)


def _setting(point: OperatingPoint) -> Setting:
    missed = point.fn / (point.fn + point.tn)
    specificity, npv = diagnostics.specificity(point), diagnostics.npv(point)
    return Setting(point, point.recall, specificity, npv, missed)


def _both_positive(repeating: float) -> OperatingPoint:
    rates = SENSITIVITY**2, FALSE_POSITIVE_RATE * repeating
    return diagnostics.expected_point(*rates, PREVALENCES["screening"], PEOPLE)


def _twice() -> Twice:
    # From a second test that errs afresh, to one that cannot tell real alerts from false.
    sweep = np.geomspace(FALSE_POSITIVE_RATE, SENSITIVITY, 50)
    return Twice(
        independent=_both_positive(FALSE_POSITIVE_RATE),
        repeating=REPEATING,
        dependent=_both_positive(REPEATING),
        sweep_repeating=sweep,
        sweep_ppv=[_both_positive(share).precision or 0 for share in sweep],
    )


def _counting_unflagged(point: OperatingPoint, times: float) -> OperatingPoint:
    return OperatingPoint(point.threshold, point.tp, point.fp, point.fn * times, point.tn * times)


def _verification() -> Verification:
    everyone, sweep = _test(PREVALENCES["symptoms"]), np.linspace(0.05, 1, 39)
    seen = _counting_unflagged(everyone, VERIFIED)
    return Verification(
        share=VERIFIED,
        weight=1 / VERIFIED,
        seen=_setting(seen),
        reweighted=_setting(_counting_unflagged(seen, 1 / VERIFIED)),
        sweep_share=sweep,
        sweep=[_setting(_counting_unflagged(everyone, share)) for share in sweep],
    )


def run() -> Screening:
    sweep = np.geomspace(PREVALENCES["screening"] / 2, 0.9, 60)
    if_positive, if_negative = diagnostics.likelihood_ratios(_test(PREVALENCES["screening"]))
    return Screening(
        people=PEOPLE,
        dots=DOTS,
        settings={name: _setting(_test(share)) for name, share in PREVALENCES.items()},
        npv_of_no_test=1 - PREVALENCES["screening"],
        if_positive=if_positive,
        if_negative=if_negative,
        sweep_prevalence=sweep,
        sweep_if_positive=precision_at(SENSITIVITY, FALSE_POSITIVE_RATE, sweep),
        sweep_if_negative=precision_at(1 - SENSITIVITY, 1 - FALSE_POSITIVE_RATE, sweep),
        twice=_twice(),
        verification=_verification(),
    )
