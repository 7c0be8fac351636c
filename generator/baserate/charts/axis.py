"""One side of a chart: its name, its range and its ticks."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real

from matplotlib.ticker import MaxNLocator

from baserate import formats
from baserate.core.validation import InputError


@dataclass(frozen=True)
class Axis:
    """One side of a `Chart`. For dates or names, number them, and give `ticks` and `text`.

    Attributes:
        name: What it measures.
        low, high: Its ends. It does not grow to fit the marks, and a line is cut at its edge.
        text: A function that writes a tick, such as one of the formats. By default, `fine`.
        log: Whether it is logarithmic. The chart then says so, after the name.
        ticks: Where they go. By default, at a few round numbers.

    Examples:
        >>> from baserate.charts import Axis
        >>> from baserate.formats import pct
        >>> recall = Axis("Recall", 0, 1, pct)
        >>> days = Axis("Day", 0, 2, lambda day: ("Mon", "Tue", "Wed")[day], ticks=range(3))
    """

    name: str
    low: float
    high: float
    text: Callable[[float], str] = formats.fine
    log: bool = False
    ticks: Sequence[float] | None = None

    def __post_init__(self) -> None:
        ends = self.low, self.high
        if not all(isinstance(end, Real) and math.isfinite(end) for end in ends):
            rule = "must start and end at finite numbers"
        elif self.low >= self.high:
            rule = "must end higher than it starts"
        elif self.log and self.low <= 0:
            rule = "is logarithmic, so it must start above 0"
        else:
            return
        raise InputError(f"the axis {self.name!r} {rule}, but runs from {ends[0]} to {ends[1]}")


def title_of(axis: Axis) -> str:
    return f"{axis.name} (log scale)" if axis.log else axis.name


def ticks_of(axis: Axis) -> list[float]:
    if axis.ticks is not None:
        return list(axis.ticks)
    if axis.log:
        first, last = math.ceil(math.log10(axis.low) - 1e-9), math.floor(math.log10(axis.high))
        if first >= last:  # too few powers of ten to read it by
            return [axis.low, axis.high]
        powers = range(last, first - 1, -((last - first) // 6 + 1))
        return [10.0**power for power in reversed(powers)]
    ticks = MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]).tick_values(axis.low, axis.high)
    return [tick for tick in ticks if axis.low - 1e-12 <= tick <= axis.high + abs(axis.high) * 1e-9]
