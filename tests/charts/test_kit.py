"""The public drawing kit, as a site's scenario uses it."""

from datetime import date
from xml.etree import ElementTree

import numpy as np
import pandas
import pytest

from baserate import InputError
from baserate.charts import Axis, Canvas, Chart, Colour, svg
from baserate.charts.canvas import finished
from baserate.formats import pct


@pytest.fixture
def chart():
    return Chart(Axis("Week", 1, 5), Axis("Recall", 0, 1, pct))


def texts(canvas):
    root = ElementTree.fromstring(svg.draw(finished(canvas)).standalone(""))
    return {each.text: each for each in root.iterfind(".//{*}text")}


@pytest.mark.parametrize("column", [list, np.array, pandas.Series])
def test_an_undefined_value_is_a_gap_in_the_line_its_tint_and_its_data(chart, column):
    chart.line(range(1, 6), column([0.9, 0.8, None, 0.5, 0.6]), "north", shaded=True)
    chart.point(3, None, "nowhere")
    sheet = finished(chart)
    assert [row[4] for row in sheet.rows] == [0.9, 0.8, "", 0.5, 0.6, ""]
    spans = [{*patch.get_xy()[:, 0]} for patch in sheet.figure.axes[0].patches]
    assert spans == [{1, 2}, {4, 5}]
    assert "north" in texts(chart) and "nowhere" not in texts(chart)


def test_a_reference_gives_only_the_value_that_it_marks(chart):
    chart.reference("promised", y=0.8)
    chart.reference("launch", x=2)
    chart.reference("plan", [1, 5], [0.1, 0.9])
    found = [(row[2], row[4]) for row in finished(chart).rows]
    assert found == [("", 0.8), (2, ""), (1, 0.1), (5, 0.9)]


def test_text_is_placed_in_the_axes_units_and_moved_in_points(chart):
    chart.text(3, 0.5, "here")
    chart.text(3, 0.5, "there", offset=(7, 20))
    found = texts(chart)
    here, there, tick = (
        [float(found[x].get(side)) for side in "xy"] for x in ("here", "there", "3")
    )
    assert np.subtract(there, here) == pytest.approx([7, -20], abs=0.02) and here[0] == tick[0]


def test_a_label_stays_text(chart):
    chart.line([1, 2], [0, 1], "<b>$x$ & \x1b")
    chart.line([1, 2], [1, 0], 2026)
    assert {"<b>$x$ & \\x1b", "2026"} <= set(texts(chart))


def test_a_chart_that_two_figures_share_is_labelled_once(chart):
    chart.line([1, 2], [0, 1], "north")
    assert svg.draw(finished(chart)) == svg.draw(finished(chart))


@pytest.mark.parametrize(
    "axis", [Axis("a", 2, 8, log=True), Axis("a", -9, -4), Axis("a", 1, 1e9, log=True)]
)
def test_any_axis_has_ticks_to_read_it_by(axis):
    found = set(texts(Chart(Axis("", 0, 1, ticks=[]), axis)))
    found.remove("a (log scale)" if axis.log else "a")
    assert len(found - {None}) >= 2


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda _: Axis("Cost", 3, 3), "'Cost' must end higher than it starts"),
        (lambda _: Axis("Cost", 0, 1, log=True), "must start above 0"),
        (lambda _: Axis("Cost", 0, None), "finite numbers"),
        (lambda _: Axis("Day", date(2026, 1, 1), date(2026, 2, 1)), "finite numbers"),
        (lambda _: Chart("Week", "Recall"), "needs two axes"),
        (lambda chart: chart.line([1, 2], [1, 2, 3], "a"), "columns of one length"),
        (lambda chart: chart.line(["May"], [1], "a"), "must be numbers"),
        (lambda chart: chart.line([1], [1], "a", "red"), "POSITIVE, NEGATIVE"),
        (lambda chart: chart.line([1], [1], "a", color=Colour.PR), "give `colour`"),
        (lambda chart: chart.reference("a", y=[0.1, 0.2]), "one number"),
        (lambda chart: chart.reference("a"), "one number"),
        (lambda _: Canvas(9).state({"a": [1], "b": []}), "differ in length"),
    ],
)
def test_a_mistake_is_named(chart, mistake, message):
    with pytest.raises(InputError, match=message):
        mistake(chart)
