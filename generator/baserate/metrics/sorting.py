"""Scores and rows in order. Sorting values, never indices, is what makes it fast."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baserate.arrays import Floats, Ints

TWO_THREADS_FROM = 2_000_000  # values


def sort_in_place(values: Floats) -> None:
    if len(values) < TWO_THREADS_FROM:
        values.sort()
        return
    middle = len(values) // 2
    values.partition(middle)
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(np.ndarray.sort, (values[:middle], values[middle:])))


def without(values: Floats, rows: Ints) -> Floats:
    """A copy in no set order. Filling the holes from the end is quicker than closing them up."""
    size = len(values) - len(rows)
    holes = rows[: np.searchsorted(rows, size)]
    kept = values[:size].copy()
    kept[holes] = np.delete(values[size:], rows[len(holes) :] - size)
    return kept


def sort_with_order(values: Floats) -> tuple[Floats, Ints]:
    """The sorted values and their indices, several times faster than through `np.argsort`.

    Each value's last bits make way for its index, so that the vectorised `np.sort` can carry it.
    Neighbours that agree in all their other bits may then be out of order, and are sorted again.
    """
    index_mask = (1 << len(values).bit_length()) - 1
    packed = values.view(np.int64) & ~index_mask
    packed |= np.arange(len(values))
    sort_in_place(packed.view(np.float64))
    order: Ints = packed & index_mask
    ordered = values[order]
    if np.any(ordered[1:] < ordered[:-1]):
        is_close = np.zeros(len(values) + 1, dtype=bool)
        np.less_equal((packed[1:] ^ packed[:-1]).view(np.uint64), index_mask, out=is_close[1:-1])
        close = np.flatnonzero(is_close[1:] | is_close[:-1])
        mended = close[np.argsort(ordered[close], kind="stable")]
        ordered[close], order[close] = ordered[mended], order[mended]
    return ordered, order


def sort_rows(columns: Sequence[NDArray[Any]]) -> tuple[Ints, Ints]:
    """The rows' order by each column in turn, and where each run of equal rows starts in it.

    It is faster than `np.lexsort`, since a later column sorts only the rows that are still tied.
    """
    values, order = sort_with_order(np.ascontiguousarray(columns[0], dtype=np.float64))
    is_new = np.ones(len(order) + 1, dtype=bool)
    is_new[1:-1] = values[1:] != values[:-1]
    for column in columns[1:]:
        tied = np.flatnonzero(~(is_new[:-1] & is_new[1:]))
        values = column[order[tied]].astype(np.float64)
        if np.any((values[1:] != values[:-1]) & ~is_new[tied[1:]]):
            by_value = sort_with_order(values)[1]
            # Each row's run goes in the high bits, and its rank by value in the low ones.
            keys = np.cumsum(is_new[tied])[by_value] << 32 | np.arange(len(tied))
            moved = by_value[np.sort(keys) & 0xFFFF_FFFF]
            order[tied], values = order[tied][moved], values[moved]
            is_new[tied[1:]] |= values[1:] != values[:-1]
    return order, np.flatnonzero(is_new[:-1])


def run_starts(ordered: NDArray[Any]) -> Ints:
    """Where each run of equal values begins."""
    is_new = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    return np.flatnonzero(is_new)


@dataclass(frozen=True, eq=False)
class SortedScores:
    """Ascending scores, and the weight from each one up (None when every case weighs one)."""

    scores: Floats
    weight_from: Floats | None = None
    scale: float = 1.0

    @classmethod
    def of(cls, scores: Floats, weights: Floats | None = None) -> Self:
        """Takes `scores` over, and may sort it in place."""
        if weights is None:
            sort_in_place(scores)
            return cls(scores)
        if not weights.all():  # a weightless case is no threshold
            scores, weights = scores[weights > 0], weights[weights > 0]
        scores, order = sort_with_order(scores)
        weight_from = np.zeros(len(scores) + 1)
        # Summed from the top, so that rounding in the bulk never reaches the few highest scores.
        np.cumsum(weights[order[::-1]], out=weight_from[-2::-1][: len(scores)])
        return cls(scores, weight_from)

    @property
    def total(self) -> float:
        return float(self.from_index(np.zeros(1, dtype=np.intp))[0])

    def from_index(self, index: Ints) -> Floats:
        weight = len(self.scores) - index if self.weight_from is None else self.weight_from[index]
        return np.multiply(weight, self.scale, dtype=np.float64)

    def at_or_above(self, thresholds: ArrayLike) -> Floats:
        return self.from_index(np.searchsorted(self.scores, np.atleast_1d(thresholds)))

    def split_by(self, thresholds: Floats) -> tuple[Floats, Floats]:
        """The weight at or above, and strictly above, each threshold. Fastest when they ascend."""
        index = np.searchsorted(self.scores, thresholds)
        at_or_above = self.from_index(index)
        tied = np.flatnonzero(self.scores.take(index, mode="clip") == thresholds)
        above = at_or_above.copy()
        above[tied] = self.from_index(np.searchsorted(self.scores, thresholds[tied], side="right"))
        return at_or_above, above
