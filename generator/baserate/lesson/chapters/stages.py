"""A cascade: the lesson's model makes a short list, and a second model ranks it."""

from dataclasses import dataclass

import numpy as np

from baserate import Curve, OperatingPoint
from baserate.charts import Axis, Canvas, Chart
from baserate.formats import short_area
from baserate.lesson import drawing
from baserate.lesson.arithmetic import Floats
from baserate.lesson.arithmetic.thresholds import reaching
from baserate.lesson.drawing import share_axis
from baserate.lesson.inputs import Inputs
from baserate.lesson.model import distribute


@dataclass(frozen=True)
class Stages:
    first: OperatingPoint
    second: OperatingPoint
    whole: OperatingPoint
    first_auc: float
    first_auc_on_short_list: float
    second_auc: float
    first_shares: list[Floats]  # of the short list's positives, then its negatives, at each score
    second_shares: list[Floats]
    guesses: dict[str, float]  # at the whole's recall, for the chapter's question


def run(inputs: Inputs) -> Stages:
    model = inputs.model
    scores, first = model.scores(), model.operating_point("rare")
    passed = scores >= first.threshold
    counts = [side * passed for side in model.counts("rare")]
    short_list = Curve.from_counts(scores, *counts)
    shapes = inputs.ranker.positive_shape, inputs.ranker.negative_shape
    ranker = Curve.from_counts(scores, *map(distribute, (first.tp, first.fp), shapes))
    second = reaching(ranker, inputs.ranker.min_recall)
    return Stages(
        first=first,
        second=second,
        whole=OperatingPoint(
            second.threshold, second.tp, second.fp, first.fn + second.fn, first.tn + second.tn
        ),
        first_auc=model.curve("rare").roc_auc(),
        first_auc_on_short_list=short_list.roc_auc(),
        second_auc=ranker.roc_auc(),
        first_shares=[side / side.sum() for side in counts],
        second_shares=[distribute(1, shape) for shape in shapes],
        guesses={
            "right": first.recall * second.recall,
            "last": second.recall,
            "mean": (first.recall + second.recall) / 2,
        },
    )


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
