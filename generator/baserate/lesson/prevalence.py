"""One model at three prevalences."""

from dataclasses import astuple, dataclass

import numpy as np

from baserate import Curve, OperatingPoint, precision_at
from baserate.lesson.arithmetic import Floats
from baserate.lesson.inputs import Inputs
from baserate.lesson.model import Model, spread

QUEUE_SAMPLE = 100
PREVALENCE_SWEEP = (1e-5, 0.5)
HALFWAY_NUMBER = 6.25  # exact in binary, so rounding it to one decimal is a true tie


@dataclass(frozen=True)
class Setting:
    curve: Curve
    point: OperatingPoint
    roc_auc: float
    ap: float
    lift: float
    real_in_sample: int


@dataclass(frozen=True)
class Rounding:
    number: float
    python: float
    javascript: float


@dataclass(frozen=True)
class Prevalence:
    balanced: Setting
    rare: Setting
    very_rare: Setting
    scores: Floats
    positive_shares: Floats
    negative_shares: Floats
    min_recall: float
    queue_sample: int
    sweep_prevalence: Floats
    sweep_precision: Floats
    inputs: dict[str, object]  # of the standalone programs
    rounding: Rounding

    @property
    def settings(self) -> tuple[Setting, ...]:
        return self.balanced, self.rare, self.very_rare


def _setting(model: Model, name: str) -> Setting:
    curve, point = model.curve(name), model.operating_point(name)
    return Setting(
        curve=curve,
        point=point,
        roc_auc=curve.roc_auc(),
        ap=curve.average_precision(),
        lift=curve.average_precision() / curve.prevalence,
        real_in_sample=int(QUEUE_SAMPLE * point.tp / point.alerts + 0.5),
    )


def run(inputs: Inputs) -> Prevalence:
    model = inputs.model
    point, sweep = model.operating_point("rare"), np.geomspace(*PREVALENCE_SWEEP, 80)
    return Prevalence(
        balanced=_setting(model, "balanced"),
        rare=_setting(model, "rare"),
        very_rare=_setting(model, "very_rare"),
        scores=model.scores(),
        positive_shares=spread(1, model.positive_shape),
        negative_shares=spread(1, model.negative_shape),
        min_recall=model.min_recall,
        queue_sample=QUEUE_SAMPLE,
        sweep_prevalence=sweep,
        sweep_precision=precision_at(point.recall, point.false_positive_rate, sweep),
        inputs={
            "positive_shape": list(model.positive_shape),
            "negative_shape": list(model.negative_shape),
            "positives": model.positives,
            "cases_per_positive": list(astuple(model.cases_per_positive)),
            "min_recall": model.min_recall,
        },
        rounding=Rounding(
            HALFWAY_NUMBER, round(HALFWAY_NUMBER, 1), int(HALFWAY_NUMBER * 10 + 0.5) / 10
        ),
    )
