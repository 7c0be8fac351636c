"""Probabilities before and after correction, and sampled recommenders."""

import numpy as np

from baserate.charts import Axis, Chart, Colour
from baserate.lesson.drawing import (
    log_share_axis,
    share_axis,
)
from baserate.lesson.sampling import Forecasts, Sampling


def _reliability(result: Sampling, forecasts: Forecasts, title: str) -> Chart:
    low = result.risks[result.risks > 0].min() / 2
    chart = Chart(log_share_axis("Forecast risk", low), log_share_axis("True risk", low), title)
    chart.reference([low, 1], [low, 1], "calibrated")
    order = [score for score in np.argsort(forecasts.by_score) if result.risks[score] > 0]
    x, y = forecasts.by_score[order], result.risks[order]
    chart.line(x, y, "the model", Colour.POSITIVE, marker="o")
    return chart


def before(result: Sampling) -> Chart:
    return _reliability(result, result.raw, "As trained")


def after(result: Sampling) -> Chart:
    return _reliability(result, result.corrected, "Corrected")


def benefit(result: Sampling) -> Chart:
    risks, reach = result.sweep_risk, result.real.point.prevalence
    chart = Chart(
        share_axis("Break-even risk", risks[-1]),
        Axis("Net benefit per case", min(-3 * reach, 1.1 * result.raw.benefit), reach),
        height=262,
    )
    chart.reference(y=0, label="flag nothing")
    chart.line(risks, result.corrected.sweep_benefit, "corrected", Colour.COST)
    chart.line(risks, result.raw.sweep_benefit, "as trained", Colour.COST, 1)
    for forecasts in (result.corrected, result.raw):
        chart.point(result.acting_risk, forecasts.benefit, "acting", labelled=False)
    return chart


def recommenders(result: Sampling) -> Chart:
    sweep = result.sweep_sampled
    chart = Chart(
        Axis("Negatives sampled", sweep[0], sweep[-1], log=True),
        Axis("Expected AP", 0, 1),
        key=[(name.upper(), Colour.PR, dash) for dash, name in enumerate(result.recommenders)],
    )
    for dash, (name, each) in enumerate(result.recommenders.items()):
        chart.line(sweep, each.sweep_ap, name.upper(), Colour.PR, dash, labelled=False)
    return chart
