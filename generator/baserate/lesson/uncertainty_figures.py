"""How far measurements stray."""

from baserate import Estimate
from baserate.charts import Axis, Chart, Colour
from baserate.lesson import drawing
from baserate.lesson.uncertainty import Uncertainty


def _positives_axis(result: Uncertainty) -> Axis:
    counts = [size.positives for size in result.sizes.values()]
    name = "Positives in the test set"
    return Axis(name, counts[0] / 1.5, counts[-1] * 1.5, log=True, ticks=counts)


def _spread(result: Uncertainty, y: Axis, area: str, colour: Colour) -> Chart:
    chart = Chart(_positives_axis(result), y)
    chart.reference(y=getattr(result, area), label="truth")
    for size in result.sizes.values():
        spread: Estimate = getattr(size, area)
        ends = [spread.low or 0, spread.high or 0]
        chart.interval(size.positives, ends, "range", colour)
        chart.point(size.positives, spread.value or 0, "mean", labelled=False)
    return chart


def roc_auc(result: Uncertainty) -> Chart:
    return _spread(result, Axis("Measured ROC-AUC", 0.75, 1), "roc_auc", Colour.ROC)


def ap(result: Uncertainty) -> Chart:
    return _spread(result, Axis("Measured AP", 0, 0.6), "ap", Colour.PR)


def separate(result: Uncertainty) -> Chart:
    rows = {"old model": result.pairing.old, "new model": result.pairing.new}
    return drawing.interval_rows(rows, Axis("ROC-AUC", 0.84, 0.96), Colour.ROC, "Each model alone")


def paired(result: Uncertainty) -> Chart:
    rows = {"unpaired": result.pairing.unpaired, "paired": result.pairing.paired}
    axis = Axis("New minus old", -0.045, 0.075, ticks=[-0.025, 0, 0.025, 0.05])
    chart = drawing.interval_rows(rows, axis, Colour.ROC, "Their difference")
    chart.reference(x=0)
    return chart


def tuned(result: Uncertainty) -> Chart:
    sizes = result.sizes.values()
    counts = [size.positives for size in sizes]
    chart = Chart(_positives_axis(result), Axis("F1 at the tuned threshold", 0.2, 0.4))
    chart.line(counts, [size.tuned_f1 for size in sizes], "as measured", Colour.INK, 1, marker="o")
    chart.line(counts, [size.true_f1 for size in sizes], "on new data", Colour.INK, marker="s")
    return chart
