"""A two-stage cascade."""

import numpy as np

from baserate.charts import curves
from baserate.charts.chart import Axis, Canvas, Chart, share_axis
from baserate.charts.style import WIDTH, Colour
from baserate.formats import pct, short_area, whole
from baserate.lesson.arithmetic import Floats
from baserate.lesson.stages import Stages


def funnel(result: Stages) -> Canvas:
    first, second, canvas = result.first, result.second, Canvas(194)
    bars = {
        "All cases": (first.positives, first.negatives),
        "After the filter": (first.tp, first.fp),
        "After the ranker": (second.tp, second.fp),
    }
    for place, (name, (positives, negatives)) in enumerate(reversed(bars.items())):
        y, share = 20 + 66 * place, positives / (positives + negatives)
        split = (WIDTH - 2) * share
        canvas.text(1, y + 30, f"{name}: {pct(share)} positive", ha="left", weight="bold")
        canvas.box(1 + split, y, WIDTH - 2 - split, 20, Colour.NEGATIVE, fill=0.12)
        canvas.box(1, y, split, 20, Colour.POSITIVE)
        canvas.text(1, y - 10, f"{whole(positives)} positives", Colour.POSITIVE, ha="left")
        canvas.text(WIDTH - 1, y - 10, f"{whole(negatives)} negatives", Colour.NEGATIVE, ha="right")
    left, right = zip(*bars.values(), strict=True)
    canvas.state({"stage": bars, "positives": left, "negatives": right})
    return canvas


def _scores(result: Stages, stage: str, shares: list[Floats], roc_auc: float) -> Chart:
    edges = np.arange(-0.5, len(shares[0]), dtype=float)
    highest = np.max([result.first_shares, result.second_shares])
    chart = Chart(
        Axis(f"The {stage}'s score", edges[0], edges[-1], ticks=(edges[:-1] + 0.5).tolist()),
        share_axis("Share of the class, on the short list", highest * 1.15),
        f"The {stage}: ROC-AUC {short_area(roc_auc)}",
        height=200,
    )
    curves.histograms(chart, edges, *shares)
    return chart


def filter_scores(result: Stages) -> Chart:
    return _scores(result, "filter", result.first_shares, result.first_auc_on_short_list)


def ranker_scores(result: Stages) -> Chart:
    chart = _scores(result, "ranker", result.second_shares, result.second_auc)
    chart.upright(result.second.threshold - 0.5, "threshold")
    return chart
