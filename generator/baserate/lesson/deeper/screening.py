"""One yes-or-no test: at several prevalences, taken twice, and verified only in part."""

from dataclasses import dataclass

import numpy as np

from baserate import OperatingPoint, precision_at
from baserate.charts import Axis, Canvas, Chart, Colour
from baserate.formats import fine_pct, pct
from baserate.lesson import drawing
from baserate.lesson.arithmetic import Floats, diagnostics
from baserate.lesson.drawing import log_share_axis, share_axis

SENSITIVITY = 0.9
FALSE_POSITIVE_RATE = 0.05
PEOPLE = 10_000
PREVALENCES = {"screening": 0.001, "symptoms": 0.05, "referred": 0.3}
DOTS = 100
REPEATING = 0.5  # of the false alarms, the share that a second test repeats
VERIFIED = 0.1  # of the people who test negative
ACROSS, PITCH = 10, 9.4  # dots in a row, and points between them


@dataclass(frozen=True)
class ScreeningSetting:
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
    seen: ScreeningSetting
    reweighted: ScreeningSetting
    sweep_share: Floats
    sweep: list[ScreeningSetting]


@dataclass(frozen=True)
class Screening:
    people: int
    dots: int
    settings: dict[str, ScreeningSetting]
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


def _setting(point: OperatingPoint) -> ScreeningSetting:
    missed = point.fn / (point.fn + point.tn)
    specificity, npv = diagnostics.specificity(point), diagnostics.npv(point)
    return ScreeningSetting(point, point.recall, specificity, npv, missed)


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


def positives(result: Screening) -> Canvas:
    """People who test positive, in each setting."""
    canvas = Canvas(156)
    rows, columns = np.divmod(np.arange(result.dots), ACROSS)
    step = (canvas.width - ACROSS * PITCH) / (len(result.settings) - 1)
    for place, (name, setting) in enumerate(result.settings.items()):
        left, ill = place * step, round((setting.point.precision or 0) * result.dots)
        x, y = left + (columns + 0.5) * PITCH, 26 + rows * PITCH
        drawing.cases(canvas, x, y, np.arange(result.dots) < ill, 6.4)
        canvas.text(left + 1, 144, name.capitalize(), ha="left", weight="bold")
        prevalence = f"prevalence {pct(setting.point.prevalence)}"
        canvas.text(left + 1, 129, prevalence, Colour.MUTED, ha="left")
        canvas.text(left + 1, 9, f"{ill} have it", Colour.POSITIVE, ha="left")
    points = [setting.point for setting in result.settings.values()]
    prevalences, ppvs = [each.prevalence for each in points], [each.precision for each in points]
    canvas.set_data({"setting": result.settings, "prevalence": prevalences, "PPV": ppvs})
    return canvas


def risks(result: Screening) -> Chart:
    before, low = result.sweep_prevalence, result.sweep_if_negative[0]
    chart = Chart(
        log_share_axis("Risk before the test", before[0]),
        log_share_axis("Risk after the test", low),
        height=262,
    )
    chart.reference(before, before, "no test")
    chart.line(before, result.sweep_if_positive, "positive result", Colour.PR)
    chart.line(before, result.sweep_if_negative, "negative result", Colour.INK, 3)
    for name, setting in result.settings.items():
        chart.point(setting.point.prevalence, setting.point.precision or 0, name, labelled=False)
    return chart


def twice(result: Screening) -> Chart:
    both, best = result.twice, result.twice.sweep_ppv[0]
    chart = Chart(
        share_axis("False alarms that the second test repeats"),
        share_axis("PPV of two positive results", best * 1.15),
    )
    chart.line(both.sweep_repeating, both.sweep_ppv, "two tests", Colour.PR, labelled=False)
    once = result.settings["screening"].point.precision or 0
    chart.reference([0, 1], [once, once], "")
    chart.note([0.02, 0.2], [once, once], "one test", Colour.MUTED)
    chart.point(both.sweep_repeating[0], best, "independent")
    chart.point(both.repeating, both.dependent.precision or 0, f"{pct(both.repeating)} repeat")
    return chart


def verified(result: Screening) -> Chart:
    study, truth = result.verification, result.settings["symptoms"]
    chart = Chart(
        share_axis("Negative results that are verified"),
        Axis("As measured on the verified", 0.5, 1, fine_pct),
    )
    for dash, name, colour in (
        (0, "sensitivity", Colour.POSITIVE),
        (1, "specificity", Colour.NEGATIVE),
    ):
        measured = [getattr(setting, name) for setting in study.sweep]
        chart.line(study.sweep_share, measured, name, colour, dash, clip=True)
        chart.point(1, getattr(truth, name), f"true {name}", labelled=False)
    chart.reference(x=study.share, label=f"{pct(study.share)} verified")
    return chart
