"""A two-stage cascade."""

import numpy as np

from baserate.charts import Axis, Canvas, Chart
from baserate.formats import short_area
from baserate.lesson import drawing
from baserate.lesson.arithmetic import Floats
from baserate.lesson.drawing import (
    share_axis,
)
from baserate.lesson.stages import Stages


def funnel(result: Stages) -> Canvas:
    first, second = result.first, result.second
    stages = {
        "All cases": (first.positives, first.negatives),
        "After the filter": (first.tp, first.fp),
        "After the ranker": (second.tp, second.fp),
    }
    return drawing.funnel(stages)


def _scores(result: Stages, stage: str, shares: list[Floats], roc_auc: float) -> Chart:
    scores = np.arange(len(shares[0]), dtype=np.float64)
    highest = np.max([result.first_shares, result.second_shares])
    chart = Chart(
        Axis(f"The {stage}'s score", -0.5, scores[-1] + 0.5, ticks=scores.tolist()),
        share_axis("Share of the class, on the short list", highest * 1.15),
        f"The {stage}: ROC-AUC {short_area(roc_auc)}",
        height=200,
    )
    drawing.histograms(chart, scores, *shares)
    return chart


def filter_scores(result: Stages) -> Chart:
    return _scores(result, "filter", result.first_shares, result.first_auc_on_short_list)


def ranker_scores(result: Stages) -> Chart:
    chart = _scores(result, "ranker", result.second_shares, result.second_auc)
    chart.reference(x=result.second.threshold - 0.5, label="threshold")
    return chart
