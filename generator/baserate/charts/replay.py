"""A chart's marks, drawn again on someone else's axes and in their style."""

from typing import Any
from weakref import WeakKeyDictionary

import matplotlib
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, NullFormatter

from baserate.charts.axis import title_of
from baserate.charts.chart import Chart, Mark, marks
from baserate.charts.style import Colour

# So that a site can offer a chart's own data, and not the lines that show it.
REPLAYED: WeakKeyDictionary[Axes, Chart] = WeakKeyDictionary()


def replay(chart: Chart, ax: Axes) -> Axes:
    REPLAYED[ax] = chart
    ink = matplotlib.rcParams["text.color"]
    colours: dict[Colour, Any] = {Colour.MUTED: ink}  # the rest come from the axes' own cycle
    named: set[str] = set()
    references = list(dict.fromkeys(x.label for x in marks(chart) if x.kind == "reference"))
    # Lines first, since a band or a point takes the colour of its line.
    for mark in sorted(marks(chart), key=lambda mark: mark.kind in ("band", "point")):
        if mark.kind == "band":
            ax.fill(mark.x, mark.y, color=colours.get(mark.colour, ink), alpha=0.2, linewidth=0)
        elif mark.kind == "point":
            ax.plot(mark.x, mark.y, "D", color=colours.get(mark.colour, ink), zorder=3)
        elif mark.kind == "reference":
            dashes = ("--", ":", "-.")[references.index(mark.label) % 3]
            ax.plot(mark.x, mark.y, dashes, color=ink, lw=1, alpha=0.6, **_style(mark, named))
        else:
            style = _style(mark, named)
            if mark.colour in colours:
                style["color"] = colours[mark.colour]
            colours[mark.colour] = ax.plot(mark.x, mark.y, **style)[0].get_color()
    _name_axes(chart, ax)
    if handles := [line for line in ax.lines if not str(line.get_label()).startswith("_")]:
        for text in ax.legend(handles=handles).get_texts():
            text.set_parse_math(False)
    return ax


def _style(mark: Mark, named: set[str]) -> dict[str, Any]:
    if mark.kind == "interval":
        return {"solid_capstyle": "butt"}
    if not mark.label or mark.label in named:
        return {}
    named.add(mark.label)
    # A legend hides any label that starts with an underscore.
    return {"label": f" {mark.label}" if mark.label.startswith("_") else mark.label}


def _name_axes(chart: Chart, ax: Axes) -> None:
    ax.set(xscale="log" if chart.x.log else "linear", yscale="log" if chart.y.log else "linear")
    for ours, theirs in ((chart.x, ax.xaxis), (chart.y, ax.yaxis)):
        theirs.set_label_text(title_of(ours))
        if ours.ticks is None:
            theirs.set_major_formatter(FuncFormatter(lambda tick, _, text=ours.format: text(tick)))
        else:
            theirs.set_ticks(ours.ticks, list(map(ours.format, ours.ticks)))
        theirs.set_minor_formatter(NullFormatter())
    if rows := [mark for mark in marks(chart) if mark.kind == "point" and not chart.y.name]:
        ax.set_yticks([row.y[0] for row in rows], [row.label for row in rows], parse_math=False)
    ax.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high))
    if chart.title:
        ax.set_title(chart.title, parse_math=False)
