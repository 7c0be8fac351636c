"""The drawing kit and the standard charts. Only the names listed here are public."""

from baserate.charts.axis import Axis
from baserate.charts.canvas import Canvas
from baserate.charts.chart import Chart
from baserate.charts.standard import standard_chart
from baserate.charts.style import Colour

__all__ = ["Axis", "Canvas", "Chart", "Colour", "standard_chart"]
