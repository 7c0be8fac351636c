"""Three ways to join the points of a PR curve."""

import numpy as np

from baserate.charts import Chart, Colour
from baserate.lesson import drawing
from baserate.lesson.drawing import (
    PRECISION,
    RECALL,
    share_axis,
)
from baserate.lesson.pr_area import PrArea


def _points(result: PrArea) -> tuple[list[float], list[float]]:
    recall, precision = result.rare.curve.pr_steps()
    return recall[1::2].tolist(), precision[1::2].tolist()


def joins(result: PrArea) -> Chart:
    recall, precision = _points(result)
    chart = Chart(RECALL, share_axis("Precision", max(precision) * 1.3))
    chart.line(*result.rare.curve.pr_steps(), "steps", Colour.PR, linewidth=1.3, show_dash=True)
    chart.line(
        result.recalls, result.interpolated_precision, "interpolated", Colour.PR, 2, show_dash=True
    )
    for point in zip(recall, precision, strict=True):
        chart.point(*point, "threshold", labelled=False)
    return chart


def invented(result: PrArea) -> Chart:
    recall, precision = _points(result)
    chart = Chart(RECALL, PRECISION)
    x, y = np.r_[0, recall], np.r_[1, precision]
    chart.line(x, y, "trapezoid", Colour.PR, 1, shaded=True)
    for point in zip(recall, precision, strict=True):
        chart.point(*point, "threshold", labelled=False)
    chart.plot(0, 1, Colour.INK, marker="o", ms=8, mfc=Colour.PAPER.value, clip_on=False)
    chart.note(0, 1, "invented point", Colour.INK)
    chart.set_data(
        {"point": ["invented", *["threshold"] * len(recall)], "recall": x, "precision": y}
    )
    return chart


def floor(result: PrArea) -> Chart:
    chart = Chart(RECALL, share_axis("Lowest possible precision", 0.5))
    for dash, each in enumerate(result.floors.values()):
        name = drawing.setting_name(each.prevalence)
        chart.line(result.recalls, each.precision, name, Colour.PR, dash, shaded=True)
    return chart
