# For type checkers, which cannot follow the name that is loaded on demand.
from baserate.charts.axis import Axis
from baserate.charts.canvas import Canvas
from baserate.charts.chart import Chart
from baserate.charts.style import Colour
from baserate.report.charts.standard import standard_chart

__all__ = ["Axis", "Canvas", "Chart", "Colour", "standard_chart"]
