"""Charts of what a threshold asks of a team, and what it gives back."""

import math

import numpy as np

from baserate import formats
from baserate.arrays import Floats, Ints
from baserate.charts.axis import Axis
from baserate.charts.canvas import Canvas
from baserate.charts.chart import Chart
from baserate.charts.style import Colour
from baserate.report.charts import ranking
from baserate.report.charts.model_styles import ModelStyles, fitted, in_a_period
from baserate.report.results import Model, Results

LEAST_POOLED, MOST_POOLS = 5, 60  # positives between two points, and points, with a cost column
COST_LEVELS = 200  # about as fine as the line is drawn


def funnel(result: Results, model: Model) -> Canvas:
    """A bar for each stage's positives and negatives. All but the first are magnified."""
    period, point = result.period, model.operating_point
    stages = {"Scored": (period.positives, period.negatives)}
    if point:
        stages |= {"Alerts": (point.tp, point.fp), "Caught": (point.tp, 0)}
    canvas = Canvas(64 * len(stages) - 4)
    first, *later = map(sum, stages.values())
    for place, (name, (positives, negatives)) in enumerate(reversed(stages.items())):
        scale = (canvas.width - 2) / (first if place == len(later) else max(later) or 1)
        y, total = 20 + 64 * place, formats.fine(positives + negatives)
        canvas.text(1, y + 28, f"{name}: {total}", ha="left", weight="bold")
        canvas.box(1 + positives * scale, y, negatives * scale, 18, Colour.NEGATIVE, tint=0.12)
        canvas.box(1, y, positives * scale, 18, Colour.POSITIVE)
        for x, kind, count, colour in (
            (1, "positive", positives, Colour.POSITIVE),
            (130, "negative", negatives, Colour.NEGATIVE),
        ):
            if count:
                canvas.text(x, y - 10, f"{formats.fine(count)} {kind}", colour, ha="left")
    counts = np.reshape(list(stages.values()), (-1, 2)).T.tolist()
    canvas.set_data(dict(zip(("stage", "positives", "negatives"), (stages, *counts), strict=True)))
    return canvas


def workload(result: Results) -> Chart:
    """Cost against alerts if there are costs, and otherwise catches."""
    return _against_alerts(result, result.options.has_costs)


def catches(result: Results) -> Chart:
    return _against_alerts(result, False)


def _reach(result: Results) -> float:
    """How many alerts the axis should run to: well past every choice, but not past the data."""
    capacity, period = result.options.capacity, result.period
    chosen = [point.tp + point.fp for model in result.models if (point := model.operating_point)]
    wanted = 3 * max([capacity or 0, period.positives, *chosen])
    most = max([*chosen, *(float(model._plots.candidates.alerts[-1]) for model in result.models)])
    return min(wanted, most * 1.06) or period.volume


def _pooled(tp: Floats, at: int) -> Ints:
    """Points several positives apart, since one step in cost would be a person's amount."""
    caught = np.cumsum(np.diff(tp, prepend=0) > 0)
    step = max(LEAST_POOLED, math.ceil(caught[-1] / MOST_POOLS))
    wanted = np.r_[0 : caught[-1] - step + 1 : step, caught[-1]]
    apart = (wanted == 0) | (np.abs(wanted - caught[min(at, len(tp) - 1)]) >= LEAST_POOLED)
    return caught.searchsorted(np.append(0, wanted[apart]))


def _against_alerts(result: Results, costs: bool) -> Chart:
    styles = ModelStyles(result, Colour.COST if costs else Colour.POSITIVE)
    right, lines, marked, heights = _reach(result), [], [], []
    is_private = costs and result.options.has_case_costs
    for model in result.models:
        candidates, point = model._plots.candidates, model.operating_point
        values = candidates.cost if costs and candidates.cost is not None else candidates.tp
        shown = np.arange(len(values))[: np.searchsorted(candidates.alerts, right) + 1]
        keep = shown[ranking.thinned(len(shown))]
        at = int(np.argmin(abs(candidates.alerts - point.tp - point.fp))) if point else 0
        if is_private:
            keep = _pooled(candidates.tp[shown], at)
        keep = np.union1d(keep, at)  # or the thinned line could pass its diamond by
        x, y = candidates.alerts[keep], values[keep]
        if is_private and (step := np.ptp(y) / COST_LEVELS):  # or two lines' gap could be one too
            y = np.round(y / step) * step
        lines.append((model, x, y))
        heights += [*y[x <= right], np.interp(right, x, y)]
        if point:
            heights.append((point.cost.value or 0) if costs else point.tp)
            marked.append((model, point.tp + point.fp, heights[-1]))
    chart = styles.chart(
        Axis(in_a_period("Alerts", result), 0, right, formats.tick),
        fitted(in_a_period("Cost" if costs else "True positives", result), heights),
    )
    for line in lines:
        styles.line(chart, *line)
    _mark_references(chart, result, costs)
    for point_of_model in marked:
        styles.point(chart, *point_of_model)
    return chart


def _mark_references(chart: Chart, result: Results, costs: bool) -> None:
    period, capacity = result.period, result.options.capacity
    if not costs:
        chart.reference([0, chart.x.high], [0, chart.x.high * period.prevalence], "chance")
    elif period.cost_of_nothing:
        chart.reference(y=period.cost_of_nothing, label="flag nothing")
    everything = period.cost_of_everything
    if costs and capacity is None and everything and chart.y.low < everything < chart.y.high:
        chart.reference(y=everything, label="flag everything")
    if capacity is not None and capacity <= chart.x.high:
        chart.reference(x=capacity, label="capacity")
