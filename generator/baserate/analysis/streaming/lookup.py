"""Bins many unsorted scores among a few thresholds, several times faster than a binary search."""

import numpy as np
from numpy.typing import NDArray

from baserate.arrays import Floats, Ints

BUCKETS_PER_THRESHOLD = 32
MOST_BUCKETS = 1 << 23
UNSURE = -1


class BinLookup:
    """Bin 0 is above the highest threshold, 1 is on it, 2 is between it and the next, and so on.

    Most scores fall in a bucket that holds no threshold, and a table then gives their bin at once.
    """

    def __init__(self, thresholds: Floats) -> None:
        """They are distinct, and descend."""
        self._ascending = ascending = thresholds[::-1].copy()
        size = min(BUCKETS_PER_THRESHOLD * len(thresholds), MOST_BUCKETS)
        with np.errstate(over="ignore"):
            self._ends = np.nextafter(ascending[[0, -1]], [-np.inf, np.inf]).clip(-1e300, 1e300)
        first, last = self._along(self._ends).tolist()
        self._first, self._density = first, min(size / max(last - first, 1e-290), 1e300)
        held = np.bincount(self._buckets(ascending) + 1, minlength=size + 3)
        self._table = (2 * (len(thresholds) - np.cumsum(held[:-1]))).astype(np.int32)
        self._table[held[1:] > 0] = UNSURE

    def _along(self, scores: Floats) -> Floats | NDArray[np.int64]:
        # The bits of a positive float rise like its logarithm, which spreads small risks out.
        return scores.view(np.int64) if self._ends[0] > 0 else scores

    def _buckets(self, scores: Floats) -> Ints:
        along = (self._along(scores.clip(*self._ends)) - self._first) * self._density
        buckets: Ints = np.ceil(along, out=along).astype(np.intp)
        return buckets

    def bin_index(self, scores: Floats) -> NDArray[np.int32]:
        bins = self._table.take(self._buckets(scores))
        unsure = np.flatnonzero(bins == UNSURE)
        values, ascending = scores[unsure], self._ascending
        below = np.searchsorted(ascending, values)
        bins[unsure] = 2 * (len(ascending) - below) - (ascending.take(below, mode="clip") == values)
        return bins
