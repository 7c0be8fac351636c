"""Charts of how well the scores rank, whatever the threshold."""

import numpy as np

from baserate import formats
from baserate.arrays import Floats
from baserate.charts.axis import Axis
from baserate.charts.chart import Chart
from baserate.charts.style import Colour
from baserate.metrics.curve import Curve
from baserate.metrics.point import precision_at
from baserate.report.charts.model_styles import ModelStyles, fitted_share, power_below
from baserate.report.results import Model, Results

RECALL = Axis("Recall", 0, 1, formats.fine_pct)
SETTLED_RECALL = 0.05  # short of it, a curve rests on a few cases and must not set an axis
MAX_POINTS = 600


def _mark_rates(chart: Chart, styles: ModelStyles, result: Results) -> None:
    for model in result.models:
        if point := model.operating_point:
            rates = point.fp / result.period.negatives, point.tp / result.period.positives
            styles.point(chart, model, *rates)


def roc(result: Results) -> Chart:
    styles = ModelStyles(result, Colour.ROC)
    chart = styles.chart(Axis("False positive rate", 0, 1, formats.fine_pct), RECALL)
    chart.reference([0, 1], [0, 1], "chance")
    for model in result.models:
        styles.line(chart, model, *roc_points(model._plots.curve))
    _mark_rates(chart, styles, result)
    return chart


def roc_log(result: Results) -> Chart:
    styles = ModelStyles(result, Colour.ROC)
    lines = (roc_points(model._plots.curve) for model in result.models)
    marked = [
        x.operating_point.fp / result.period.negatives for x in result.models if x.operating_point
    ]
    low = power_below([*np.concatenate([x[y >= SETTLED_RECALL] for x, y in lines]), *marked], 0.01)
    chart = styles.chart(Axis("False positive rate", low, 1, formats.fine_pct, log=True), RECALL)
    chart.reference(np.geomspace(low, 1), np.geomspace(low, 1), "chance")
    for model in result.models:
        styles.line(chart, model, *log_roc_points(model._plots.curve, low))
    _mark_rates(chart, styles, result)
    return chart


def pr(result: Results) -> Chart:
    styles, prevalence = ModelStyles(result, Colour.PR), result.period.prevalence
    lines = [pr_steps(model._plots.curve) for model in result.models]
    marked = [
        (model, point.recall.value or 0, point.precision.value)
        for model in result.models
        if (point := model.operating_point) and point.precision.value is not None
    ]
    peaks = [float(y[x >= SETTLED_RECALL].max()) for x, y in lines] + [y for _, _, y in marked]
    height = fitted_share("Precision", [2 * prevalence, *(1.15 * peak for peak in peaks)])
    chart = styles.chart(RECALL, height)
    chart.reference(y=prevalence, label="chance")
    for model, line in zip(result.models, lines, strict=True):
        styles.line(chart, model, *line)
    for point_of_model in marked:
        styles.point(chart, *point_of_model)
    return chart


def precision(result: Results) -> Chart:
    styles, prevalence = ModelStyles(result, Colour.PR), result.period.prevalence
    low = power_below([prevalence / 10], 0.001)
    sweep = np.geomspace(low, 0.999, 80)
    x = Axis("Prevalence", low, 1, formats.fine_pct, log=True)
    chart = styles.chart(x, Axis("Precision", 0, 1, formats.fine_pct))
    chart.reference(x=max(prevalence, low), label=f"yours: {formats.pct(prevalence)}")
    for model in result.models:
        point = model._plots.curve.at(model._plots.threshold)
        styles.line(
            chart, model, sweep, precision_at(point.recall, point.false_positive_rate, sweep)
        )
    return chart


def distributions(result: Results, model: Model) -> Chart:
    scores = model._plots.distributions
    shares = [counts / counts.sum() for counts in (scores.positives, scores.negatives)]
    # Drawn from 0 to 1 and relabelled, so that scores of any size or spread will fit.
    ticks = {scores.position(tick): f"{tick:.9g}".replace("-", "−") for tick in scores.ticks}
    name = "Score" if scores.scale == "linear" else f"Score ({scores.scale} scale)"
    chart = Chart(
        Axis(name, 0, 1, ticks.__getitem__, ticks=list(ticks)),
        fitted_share("Share of the class", [float(np.max(shares))]),
        ModelStyles(result).title(model),
    )
    x = np.linspace(0, 1, len(scores.edges)).repeat(2)[1:-1]
    chart.line(x, shares[1].repeat(2), "negatives", Colour.NEGATIVE, dash=1, shaded=True)
    chart.line(x, shares[0].repeat(2), "positives", Colour.POSITIVE, shaded=True)
    threshold = model.operating_point.threshold if model.operating_point else None
    is_a_score = threshold is not None and result.options.rank_by == "score"
    if is_a_score and scores.edges[0] <= threshold <= scores.edges[-1]:
        chart.reference(x=scores.position(threshold or 0), label="threshold")
    names = "from", "to", "share of positives", "share of negatives"
    columns = scores.edges[:-1], scores.edges[1:], *shares
    chart.set_data({name: column.tolist() for name, column in zip(names, columns, strict=True)})
    return chart


def thinned(length: int) -> slice | list[int]:
    """Which points of a long curve to draw: spread evenly, and densely at the top of the list."""
    if length <= MAX_POINTS:
        return slice(None)
    spaced = np.linspace(1, length, MAX_POINTS // 2), np.geomspace(1, length, MAX_POINTS // 2)
    return sorted({round(index) - 1 for index in np.concatenate(spaced)})


def roc_points(curve: Curve) -> tuple[Floats, Floats]:
    x, y = curve.roc_points()
    return x[keep := thinned(len(x))], y[keep]


def pr_steps(curve: Curve) -> tuple[Floats, Floats]:
    recall, precision = (each[1::2][thinned(len(each) // 2)] for each in curve.pr_steps())
    return np.r_[0, recall].repeat(2)[1:-1], precision.repeat(2)


def log_roc_points(curve: Curve, low: float) -> tuple[Floats, Floats]:
    # A tie is a straight line on the plain axis, and so a bend on this one.
    (x, y), fill = roc_points(curve), np.geomspace(low, 1, 60)
    x, y = np.r_[x, fill], np.r_[y, np.interp(fill, x, y)]
    order = [index for index in np.lexsort((y, x)) if x[index] >= low]
    return x[order], y[order]
