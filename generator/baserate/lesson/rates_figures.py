"""What each rate divides by."""

from baserate.charts import Canvas, Colour
from baserate.formats import pct, whole
from baserate.lesson.rates import Rates

NEGATIVES_HEIGHT = 112


def denominators(result: Rates) -> Canvas:
    """Area stands for cases, on one scale, so a solid part is the same shape wherever it is."""
    point = result.point
    strip = NEGATIVES_HEIGHT * point.false_positive_rate
    canvas = Canvas(NEGATIVES_HEIGHT + 2 * strip + 106)
    per_case = (canvas.width - 2) / max(point.alerts, point.positives)
    catches, misses, false_alarms = (count * per_case for count in (point.tp, point.fn, point.fp))
    positive, negative = Colour.POSITIVE, Colour.NEGATIVE

    def heading(y: float, rate: str, part: float, total: float, group: str) -> None:
        canvas.text(1, y + 11, f"{rate}: {pct(part / total)}", ha="left", weight="bold")
        canvas.text(
            canvas.width - 1, y + 11, f"of {whole(total)} {group}", Colour.MUTED, ha="right"
        )

    y = NEGATIVES_HEIGHT + strip + 86
    heading(y + strip, "Recall", point.tp, point.positives, "positives")
    canvas.box(1, y, catches, strip, positive)
    canvas.box(1 + catches, y, misses, strip, positive, tint=0.12)
    words = f"{whole(point.tp)} catches, {whole(point.fn)} misses"
    canvas.text(
        min(catches + misses + 8, canvas.width / 2), y + strip / 2, words, positive, ha="left"
    )

    y = strip + 52
    top, middle = y + NEGATIVES_HEIGHT, 1 + catches + false_alarms / 2
    heading(top, "False positive rate", point.fp, point.negatives, "negatives")
    canvas.box(1 + catches, y, false_alarms, NEGATIVES_HEIGHT, negative, tint=0.12)
    canvas.box(1 + catches, top - strip, false_alarms, strip, negative)
    canvas.text(middle, top - strip - 10, f"↑ {whole(point.fp)} false alarms", negative)
    canvas.text(middle, y + 12, f"{whole(point.tn)} left alone", negative)

    y = 18
    heading(y + strip, "Precision", point.tp, point.alerts, "alerts")
    canvas.box(1, y, catches, strip, positive)
    canvas.box(1 + catches, y, false_alarms, strip, negative)
    canvas.text(1, y - 10, f"{whole(point.tp)} catches", positive, ha="left")
    canvas.text(canvas.width - 1, y - 10, f"{whole(point.fp)} false alarms", negative, ha="right")
    counts = point.tp, point.fn, point.fp, point.tn
    canvas.set_data(
        {"outcome": ["catches", "misses", "false alarms", "left alone"], "cases": counts}
    )
    return canvas
