"""The threshold as a cost decision."""

import numpy as np

from baserate.charts import Axis, Chart, Colour
from baserate.formats import fine, pct, whole
from baserate.lesson.costs import Costs
from baserate.lesson.drawing import (
    share_axis,
)


def total(result: Costs) -> Chart:
    choice, nothing = result.choices["high"], result.scores[-1] + 1
    thresholds = [*result.scores, nothing]
    misses, false_alarms = choice.cost_of_misses, choice.cost_of_false_alarms
    totals = misses + false_alarms
    chart = Chart(
        Axis(
            "Threshold",
            thresholds[0],
            nothing,
            lambda tick: "none" if tick == nothing else whole(tick),
            ticks=thresholds[::2],
        ),
        Axis("Cost", 0, totals.max() * 1.05),
        f"A miss costs {fine(choice.miss_cost)}",
    )
    chart.line(thresholds, false_alarms, "false alarms", Colour.NEGATIVE, dash=1, linewidth=1.5)
    chart.line(thresholds, misses, "misses", Colour.POSITIVE, dash=2, linewidth=1.5)
    chart.line(thresholds, totals, "total", Colour.COST, marker="o")
    chart.point(min(choice.point.threshold, nothing), choice.cost, "cheapest", labelled=False)
    costs = {"misses": misses, "false alarms": false_alarms, "total": totals}
    chart.set_data({"threshold": thresholds, **{f"cost of {name}": costs[name] for name in costs}})
    return chart


def risks(result: Costs) -> Chart:
    scores, choice = result.scores, result.worked
    chart = Chart(
        Axis("Score", scores[0] - 0.5, scores[-1] + 0.5, ticks=scores.tolist()),
        share_axis("Risk", 1.15 * max(result.risks.max(), choice.break_even)),
        f"A miss costs {fine(choice.miss_cost)}",
    )
    flagged = result.risks >= choice.break_even
    for score, risk, solid in zip(scores, result.risks, flagged, strict=True):
        xs = score + np.array([-0.38, 0.38, 0.38, -0.38])
        chart.fill(xs, [0, 0, risk, risk], Colour.MUTED, 0.6 if solid else 0.1, edge=0.8)
    chart.set_data({"score": scores, "risk": result.risks, "flagged": flagged.astype(int)})
    chart.plot([chart.x.low, chart.x.high], [choice.break_even] * 2, Colour.COST, ls="--", lw=2)
    label = f"break-even: {pct(choice.break_even)}"
    chart.text(chart.x.low, choice.break_even, label, Colour.COST, offset=(2, 9), ha="left")
    if flagged.any():
        middle = scores[flagged].mean()
        chart.text(middle, result.risks.max(), "flagged", offset=(0, 9), weight="bold")
    return chart
