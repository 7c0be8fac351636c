"""The drawing kit, which knows no classifier. Only the names listed here are public."""

from importlib import import_module
from typing import Any

from baserate.charts.axis import Axis
from baserate.charts.canvas import Canvas
from baserate.charts.chart import Chart
from baserate.charts.style import Colour

__all__ = ["Axis", "Canvas", "Chart", "Colour", "standard_chart"]


def __getattr__(name: str) -> Any:
    """`standard_chart` is the report's, and loads only if it is asked for by this public name."""
    if name != "standard_chart":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module("baserate.report.charts.standard").standard_chart


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
