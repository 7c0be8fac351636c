"""What a positive result is worth."""

import numpy as np

from baserate.charts import Axis, Canvas, Chart, Colour
from baserate.formats import fine_pct, pct
from baserate.lesson import drawing
from baserate.lesson.drawing import (
    log_share_axis,
    share_axis,
)
from baserate.lesson.screening import Screening

ACROSS, PITCH = 10, 9.4  # dots in a row, and points between them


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
        chart.line(study.sweep_share, measured, name, colour, dash)
        chart.point(1, getattr(truth, name), f"true {name}", labelled=False)
    chart.reference(x=study.share, label=f"{pct(study.share)} verified")
    return chart
