"""The drawing kit, which knows no classifier. Only the names listed here are public."""

from typing import TYPE_CHECKING, Any

from baserate.charts.axis import Axis
from baserate.charts.canvas import Canvas
from baserate.charts.chart import Chart
from baserate.charts.style import Colour

__all__ = ["Axis", "Canvas", "Chart", "Colour", "standard_chart"]

# `standard_chart` is the report's, and is only offered here. It loads when it is asked for, so that
# a site on another subject imports no analysis.
if TYPE_CHECKING:
    from baserate.report.charts.standard import standard_chart
else:

    def __getattr__(name: str) -> Any:
        if name != "standard_chart":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from baserate.report.charts.standard import standard_chart

        return standard_chart

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
