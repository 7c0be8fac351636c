"""A cascade: the lesson's model makes a short list, and a second model ranks it."""

from dataclasses import dataclass

from baserate import Curve, OperatingPoint
from baserate.lesson.arithmetic import Floats
from baserate.lesson.arithmetic.thresholds import reaching
from baserate.lesson.inputs import Inputs
from baserate.lesson.model import spread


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
    ranker = Curve.from_counts(scores, *map(spread, (first.tp, first.fp), shapes))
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
        second_shares=[spread(1, shape) for shape in shapes],
        guesses={
            "right": first.recall * second.recall,
            "last": second.recall,
            "mean": (first.recall + second.recall) / 2,
        },
    )
