"""The case study."""

from datetime import date

from baserate.charts import Axis, Chart, Colour, standard_chart
from baserate.lesson import drawing
from baserate.lesson.flights import Flights
from baserate.lesson.time_figures import queue


def roc(result: Flights) -> Chart:
    return standard_chart(result.by_flight, "roc")


def pr(result: Flights) -> Chart:
    return standard_chart(result.by_flight, "pr")


def workload(result: Flights) -> Chart:
    return standard_chart(result.by_flight, "cost", period="day")


def days(result: Flights) -> Chart:
    rows = result.days.rows
    dates = [date.fromisoformat(row.start) for row in rows]
    firsts = [place for place, day in enumerate(dates) if day.day == 1]
    # The room on the right is for the capacity's label.
    x = Axis("Day", -1, len(rows) * 1.22, lambda day: f"1 {dates[int(day)]:%b}", ticks=firsts)
    return queue(rows, dates, x, result.by_day.options.capacity or 0, width=1)


def gain(result: Flights) -> Chart:
    rows = {
        "average day": result.by_flight.comparisons[0].cost,
        "by day": result.by_day.comparisons[0].cost,
    }
    ends = [end or 0 for row in rows.values() for end in (row.low, row.high)]
    axis = Axis("Daily cost, trees minus logistic", 1.15 * min(ends), 1.15 * max(ends))
    chart = drawing.interval_rows(rows, axis, Colour.COST, "")
    chart.reference(x=0)
    return chart
