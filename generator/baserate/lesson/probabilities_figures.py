"""Risks against the truth, and what acting on them is worth."""

import numpy as np
from scipy import special

from baserate.charts import Axis, Chart, Colour
from baserate.lesson.drawing import (
    RECALL,
    log_share_axis,
    share_axis,
)
from baserate.lesson.probabilities import RISKS, Probabilities

LOWEST_RISK = 0.001
NAMES = {"calibrated": "calibrated", "high": "too high", "extreme": "too extreme"}


def calibration(result: Probabilities) -> Chart:
    chart = Chart(
        log_share_axis("Forecast risk", LOWEST_RISK),
        log_share_axis("Share that is positive", LOWEST_RISK),
        height=290,
    )
    forecasts = np.geomspace(LOWEST_RISK, 0.9, 60)
    for dash, (name, model) in enumerate(result.models.items()):
        truth = special.expit((special.logit(forecasts) - model.intercept) / model.slope)
        shown = truth >= LOWEST_RISK
        chart.line(forecasts[shown], truth[shown], NAMES[name], Colour.POSITIVE, dash)
    return chart


def benefit(result: Probabilities) -> Chart:
    top = result.prevalence
    chart = Chart(
        share_axis("Break-even risk", RISKS[-1]),
        Axis("Net benefit per case", -0.6 * top, 0.9 * top),
        height=262,
        key=[(name, Colour.COST, dash) for dash, name in enumerate(NAMES.values())],
    )
    chart.reference(y=0, label="flag nothing")
    everything = np.array(result.models["calibrated"].benefits_of_flagging_all)
    shown = slice(int((everything > chart.y.low).sum()) + 1)
    chart.reference(RISKS[shown], everything[shown], "flag\nall")
    for dash, (name, model) in enumerate(result.models.items()):
        chart.line(RISKS, model.benefits, NAMES[name], Colour.COST, dash, labelled=False)
    return chart


def weights(result: Probabilities) -> Chart:
    trained, sweep = result.training, result.training.sweep_threshold
    chart = Chart(log_share_axis("Threshold on the risk", sweep[0]), RECALL)
    for dash, (name, label) in enumerate({"plain": "plain", "weighted": "class weights"}.items()):
        chart.line(sweep, trained.models[name].sweep_recall, label, Colour.POSITIVE, dash)
    for point in (trained.lowered, trained.models["weighted"].at_default):
        chart.point(point.threshold, point.recall, "the same rule", labelled=False)
    return chart
