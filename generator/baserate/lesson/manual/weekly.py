"""Made-up recall in two regions, for the manual's page on figures."""

from typing import Any

from baserate.charts import Axis, Chart, Colour
from baserate.formats import pct


def run() -> dict[str, Any]:
    return {
        "weeks": [1, 2, 3, 4, 5, 6],
        "north": [0.91, 0.93, 0.9, 0.92, 0.94, 0.92],
        "south": [0.87, 0.86, 0.83, 0.78, 0.75, 0.71],
        "promised": 0.8,
    }


def recall(weekly: dict[str, Any]) -> Chart:
    weeks = weekly["weeks"]
    x = Axis("Week", weeks[0], weeks[-1])
    chart = Chart(x, Axis("Recall", 0.6, 1, pct))
    chart.reference(y=weekly["promised"], label="promised")
    chart.line(weeks, weekly["north"], "north", Colour.FIRST)
    chart.line(weeks, weekly["south"], "south", Colour.SECOND, dash=2)
    return chart
