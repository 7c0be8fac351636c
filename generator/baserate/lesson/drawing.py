"""Axes and marks that several chapters share."""

import numpy as np
from numpy.typing import ArrayLike

from baserate import Estimate
from baserate.charts import Axis, Canvas, Chart, Colour
from baserate.formats import fine_pct, one_in, pct, whole
from baserate.lesson.arithmetic import Floats


def share_axis(name: str, high: float = 1) -> Axis:
    return Axis(name, 0, high, fine_pct)


def log_share_axis(name: str, low: float, high: float = 1) -> Axis:
    return Axis(name, low, high, fine_pct, log=True)


RECALL = share_axis("Recall")
PRECISION = share_axis("Precision")
FALSE_POSITIVE_RATE = share_axis("False positive rate")


def setting_name(prevalence: float) -> str:
    return "balanced" if prevalence == 0.5 else one_in(prevalence)


def histograms(chart: Chart, scores: Floats, positives: Floats, negatives: Floats) -> None:
    """Each class's share at each whole score."""
    x = np.add.outer(scores, [-0.5, 0.5]).ravel()
    chart.line(x, negatives.repeat(2), "negatives", Colour.NEGATIVE, dash=1, shaded=True)
    chart.line(x, positives.repeat(2), "positives", Colour.POSITIVE, shaded=True)
    chart.set_data(
        {"score": scores, "share of positives": positives, "share of negatives": negatives}
    )


def cases(canvas: Canvas, x: ArrayLike, y: ArrayLike, positive: ArrayLike, size: float) -> None:
    """Positives are filled and negatives hollow, so that neither depends on its colour."""
    xs, ys, is_positive = np.broadcast_arrays(x, y, np.asarray(positive, dtype=bool))
    for rows, edge, face in (
        (is_positive, Colour.POSITIVE, Colour.POSITIVE.value),
        (~is_positive, Colour.NEGATIVE, "none"),
    ):
        dots = {"ls": "", "marker": "o", "ms": size, "mew": 0.5 + size / 16}
        canvas.plot(xs[rows], ys[rows], edge, mfc=face, **dots)


def funnel(stages: dict[str, tuple[float, float]], scale: float | None = None) -> Canvas:
    """A bar for each stage's positives and negatives.

    Given a `scale`, that many cases fill the width. Otherwise each bar does, to show its mix.
    """
    canvas = Canvas(66 * len(stages) - 4)
    for place, (name, (positives, negatives)) in enumerate(reversed(stages.items())):
        y, total = 20 + 66 * place, positives + negatives
        per_case = (canvas.width - 2) / (scale or total)
        summary = whole(total) if scale else f"{pct(positives / total)} positive"
        canvas.text(1, y + 30, f"{name}: {summary}", ha="left", weight="bold")
        canvas.box(1 + positives * per_case, y, negatives * per_case, 20, Colour.NEGATIVE, 0.12)
        canvas.box(1, y, positives * per_case, 20, Colour.POSITIVE)
        canvas.text(1, y - 10, f"{whole(positives)} positives", Colour.POSITIVE, ha="left")
        if negatives:
            x, side = (130, "left") if scale else (canvas.width - 1, "right")
            canvas.text(x, y - 10, f"{whole(negatives)} negatives", Colour.NEGATIVE, ha=side)
    left, right = zip(*stages.values(), strict=True)
    canvas.set_data({"stage": stages, "positives": left, "negatives": right})
    return canvas


def interval_rows(rows: dict[str, Estimate], axis: Axis, colour: Colour, title: str) -> Chart:
    """A bar for each interval, with its name above it."""
    chart = Chart(axis, Axis("", 0.5, len(rows) + 0.8, ticks=[]), title, height=76 + 36 * len(rows))
    for place, (name, estimate) in zip(range(len(rows), 0, -1), rows.items(), strict=True):
        chart.interval([estimate.low or 0, estimate.high or 0], place, name, colour)
        chart.point(estimate.value or 0, place, name, labelled=False)
        chart.text(estimate.value or 0, place, name, colour, offset=(0, 12))
    return chart
