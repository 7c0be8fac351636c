"""A scenario's chart function, drawn.

`chart(result, ax)` draws on matplotlib axes, and may return its data as a mapping of columns.
`chart(result)` returns a Chart or a Canvas of `baserate.charts`.
"""

import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import matplotlib.style
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.figure import Figure

from baserate.charts import svg
from baserate.charts.canvas import Canvas, FigureContent, Row, finished
from baserate.charts.replay import REPLAYED
from baserate.charts.style import FONT_SIZE, SERIES_COLOURS, WIDTH, Colour
from baserate.publish.errors import BuildError

HEIGHT = 232
# A page swaps these colours for its own, so that a figure follows light and dark.
STYLE: dict[str, Any] = {
    "font.size": FONT_SIZE,
    "axes.titlesize": FONT_SIZE,
    "axes.prop_cycle": cycler(color=[colour.value for colour in SERIES_COLOURS]),
    "axes.facecolor": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "date.converter": "concise",
    "legend.frameon": False,
    "text.color": Colour.INK.value,
    "grid.color": Colour.GRID.value,
    **dict.fromkeys(
        ["axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"], Colour.MUTED.value
    ),
}


def _drawn(axes: Axes) -> Iterator[Row]:
    """The points of lines, scatters and bars."""
    x_name, y_name = axes.get_xlabel() or "x", axes.get_ylabel() or "y"
    marks: list[tuple[Any, Any]] = [
        (line, zip(*line.get_data(), strict=False))  # type: ignore[arg-type]
        for line in axes.lines
        if line.get_transform() == axes.transData
    ]
    for dots in axes.collections:
        if dots.get_offset_transform() == axes.transData:
            marks.append((dots, dots.get_offsets()))
    for bars in axes.containers:
        if isinstance(bars, BarContainer):
            upright = bars.orientation == "vertical"
            along = axes.xaxis if upright else axes.yaxis
            places = [bar.get_center()[0 if upright else 1] for bar in bars]
            names = along.get_major_formatter().format_ticks(places) if along.units else places
            pair = (names, bars.datavalues) if upright else (bars.datavalues, names)
            marks.append((bars, zip(*pair, strict=True)))
    for mark, points in marks:
        label = "" if str(mark.get_label()).startswith("_") else str(mark.get_label())
        yield from ((label, x_name, x, y_name, y) for x, y in points)


def _on_own_axes(function: Callable[..., Any], result: object) -> FigureContent:
    figure = Figure(figsize=(WIDTH / 72, HEIGHT / 72), dpi=72, frameon=False, layout="constrained")
    ax = figure.add_subplot()
    stated = function(result, ax)
    if not any(axes.has_data() or axes.texts for axes in figure.axes):
        raise BuildError(
            f"`{function.__name__}` drew nothing on the `ax` that it was given. "
            "To return a Chart, take no `ax`"
        )
    content = FigureContent(figure, [row for axes in figure.axes for row in _drawn(axes)])
    if standard := REPLAYED.get(ax):
        content = replace(finished(standard), figure=figure)
    if isinstance(stated, Mapping):
        content.set_data(stated)
    return content


def _from_the_kit(function: Callable[..., Any], result: object) -> FigureContent:
    chart = function(result)
    if not isinstance(chart, Canvas):
        raise BuildError(f"return a Chart, or write `def {function.__name__}(result, ax)`")
    content = finished(chart)
    if content.hidden:
        raise BuildError(f"in `{function.__name__}`, {'; '.join(content.hidden)}")
    return content


def draw(function: Callable[..., Any], result: object) -> svg.Drawing:
    parameters = inspect.signature(function).parameters.values()
    if sum(each.default is each.empty or each.name == "ax" for each in parameters) < 2:
        return svg.draw(_from_the_kit(function, result))
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the reader's browser sets the text
        drawing = svg.draw(_on_own_axes(function, result))
    # Error bars and box plots are black whatever the style, and would be lost on a dark page.
    body = drawing.body.replace("stroke: #000000", f"stroke: {Colour.INK.value}")
    return replace(drawing, body=body)
