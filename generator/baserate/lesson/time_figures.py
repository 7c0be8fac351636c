"""Evaluating over time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from baserate.charts import Axis, Chart, Colour
from baserate.formats import fine_pct
from baserate.lesson.days import Day
from baserate.lesson.drawing import (
    share_axis,
)
from baserate.lesson.time import Time, World

SHOPS_SHOWN = 36


def queue(
    days: Sequence[Day], names: Sequence[object], x: Axis, capacity: float, width: float
) -> Chart:
    """A bar for each day's alerts: solid as far as they are reviewed, and pale beyond."""
    raised = np.array([day.raised for day in days])
    reviewed = np.array([day.reviewed for day in days])
    chart = Chart(x, Axis("Alerts raised", 0, raised.max() * 1.1))
    places = np.arange(len(days))
    across = (places[:, np.newaxis] + np.array([-1, -1, 1, 1]) * width / 2).ravel()
    for heights, tint in ((raised, 0.25), (reviewed, 0.7)):
        chart.fill(across, np.outer(heights, [0, 1, 1, 0]).ravel(), Colour.INK, tint)
    chart.set_data({"day": names, "raised": raised, "reviewed": reviewed})
    chart.note(across, np.outer(raised, [0, 1, 1, 0]).ravel(), "", Colour.INK)
    chart.reference(y=capacity, label="capacity")
    return chart


def busy(result: Time) -> Chart:
    week = result.busy
    places = range(len(week.names))
    x = Axis("Day", -0.6, len(places) - 0.4, lambda day: week.names[int(day)], ticks=places)
    chart = queue(week.days, week.names, x, week.capacity, 0.7)
    busiest = max(places, key=lambda day: week.days[day].cases)
    height = 0.93 * week.days[busiest].raised
    chart.text(busiest - 0.45, height, "never reviewed", Colour.MUTED, ha="right")
    return chart


def _drift(world: World, title: str) -> Chart:
    weeks = np.arange(1, len(world.weeks) + 1)
    x = Axis("Week", 1, weeks[-1], ticks=[1, *weeks[2::3]])
    chart = Chart(x, share_axis("Precision and recall", 0.75), title, height=200)
    chart.line(weeks, [week.recall for week in world.weeks], "recall", Colour.POSITIVE, 1)
    chart.line(weeks, [week.precision or 0 for week in world.weeks], "precision", Colour.PR)
    return chart


def rarer(result: Time) -> Chart:
    return _drift(result.rarer, "Fraud gets rarer")


def weaker(result: Time) -> Chart:
    return _drift(result.weaker, "Fraud learns to hide")


def late(result: Time) -> Chart:
    labels = result.late
    ticks = range(-round(labels.ages[-1]), 1, labels.mean_delay)
    days = Axis("Days ago", ticks[0], 0, lambda day: f"{abs(day):.0f}", ticks=ticks)
    chart = Chart(days, Axis("Recall", 0.5, 1, fine_pct), height=200)
    chart.reference(y=labels.recall, label="truth")
    chart.line(-labels.ages, labels.measured, "as measured today", Colour.POSITIVE)
    chart.set_data({"days ago": labels.ages, "measured recall": labels.measured})
    return chart


def _split(result: Time, way: str, title: str) -> Chart:
    splits = result.splits
    shops = Axis(f"Frauds at {SHOPS_SHOWN} of the shops, a row each", -2, SHOPS_SHOWN, ticks=[])
    chart = Chart(Axis("Day", 0, splits.days), shops, title, height=210)
    for name, is_tested, colour, marker in (
        ("training", False, Colour.MUTED, "|"),
        ("test", True, Colour.POSITIVE, "o"),
    ):
        shown = (splits.fraud_shops < SHOPS_SHOWN) & (splits.ways[way].is_tested == is_tested)
        x, y = splits.fraud_days[shown], splits.fraud_shops[shown]
        dots: dict[str, Any] = {"ls": "", "marker": marker, "ms": 3.5 if is_tested else 7}
        chart.line(x, y, name, colour, labelled=False, clip_on=False, **dots)
    return chart


def random_split(result: Time) -> Chart:
    return _split(result, "random", "Split at random")


def dated_split(result: Time) -> Chart:
    chart = _split(result, "dated", "Split by date")
    chart.reference(x=result.splits.days - result.splits.test_days - 0.5)
    return chart
