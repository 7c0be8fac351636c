"""How many points a figure's data may hold, and which are kept of more."""

from typing import Any

import numpy as np

from baserate.arrays import Floats, Ints

MOST_POINTS = 10_000  # of one series
MOST_ROWS = 100_000  # of the columns that an author states


def kept_points(values: Floats) -> Ints:
    """All of them or, of too many, the first, lowest, highest and last of each of even runs."""
    if len(values) <= MOST_POINTS:
        return np.arange(len(values))
    size = -(-len(values) // (MOST_POINTS // 4))
    runs = np.pad(values, (0, -len(values) % size), mode="edge").reshape(-1, size)
    low = np.where(np.isnan(runs), np.inf, runs).argmin(axis=1)
    high = np.where(np.isnan(runs), -np.inf, runs).argmax(axis=1)
    within = np.array([np.zeros_like(low), low, high, np.full_like(low, size - 1)])
    return np.unique((np.arange(len(runs)) * size + within).clip(max=len(values) - 1))


def kept_rows(columns: list[list[Any]]) -> list[int]:
    """Those that any column of numbers would keep."""
    numbers = [x for x in map(np.asarray, columns) if x.ndim == 1 and x.dtype.kind in "iuf"]
    kept = (kept_points(x.astype(float)) for x in numbers or [np.zeros(len(columns[0]))])
    return sorted({row for rows in kept for row in rows.tolist()})


def named(series: str, kept: int, points: int) -> str:
    """A series that lost points says so."""
    return series if kept == points else f"{series} ({kept:,} of {points:,} points)".lstrip()
