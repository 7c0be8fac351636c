"""Two areas, two orders."""

import numpy as np

from baserate.charts import Axis, Chart, Colour
from baserate.formats import pct
from baserate.lesson.disagreement import Disagreement
from baserate.lesson.drawing import (
    RECALL,
    log_share_axis,
)

LOWEST_RATE = 1e-4


def roc(result: Disagreement) -> Chart:
    x, rates = log_share_axis("False positive rate", LOWEST_RATE), np.geomspace(LOWEST_RATE, 1, 200)
    chart = Chart(x, RECALL, "The ROC curves cross")
    chart.reference(rates, rates, "chance")
    for dash, (name, model) in enumerate({"steady": result.steady, "spiky": result.spiky}.items()):
        chart.line(rates, np.interp(rates, *model.curve.roc_points()), name, Colour.ROC, dash)
    return chart


def flip(result: Disagreement) -> Chart:
    sweep = result.sweep_prevalence
    chart = Chart(
        log_share_axis("Prevalence", sweep[0], sweep[-1]),
        Axis("AP", 0, 1),
        "So AP’s winner changes",
    )
    for dash, (name, model) in enumerate({"steady": result.steady, "spiky": result.spiky}.items()):
        chart.line(sweep, model.sweep_ap, name, Colour.PR, dash)
    chart.reference(x=result.flip_prevalence, label=f"equal at {pct(result.flip_prevalence)}")
    return chart


def repairs(result: Disagreement) -> Chart:
    ranks = [repair.rank for repair in result.repairs]
    roc_gains = [repair.roc_gain for repair in result.repairs]
    ap_gains = [repair.ap_gain for repair in result.repairs]
    chart = Chart(
        Axis("Rank of the positive", 1, result.list_length, log=True),
        Axis("Gain from one repair", min(ap_gains) / 2, max(ap_gains) * 2, log=True),
    )
    chart.line(ranks, ap_gains, "AP", Colour.PR, marker="o")
    chart.line(ranks, roc_gains, "ROC-AUC", Colour.ROC, 1, marker="s")
    return chart


def groups(result: Disagreement) -> Chart:
    reach = result.group_roc_gain * 2
    chart = Chart(
        Axis("Gain in ROC-AUC", 0, reach), Axis("Gain in AP", 0, result.common.ap_gain * 2.2)
    )
    for dash, group in enumerate((result.common, result.scarce)):
        name = f"help the\n{pct(group.prevalence)} group"
        chart.line(group.roc_gains, group.ap_gains, name, Colour.PR, dash)
    return chart
