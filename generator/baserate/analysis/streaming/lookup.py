"""Finds many unsorted scores among a few sorted ones, several times faster than a binary search."""

import numpy as np
from numpy.typing import NDArray

from baserate.arrays import Floats, Ints

BUCKETS_PER_CUT = 32
MOST_BUCKETS = 1 << 23
UNSURE = -1


class BinLookup:
    """A score's *place* is 0 below the first cut, 1 on it, 2 between it and the next, and so on.

    Most scores fall in a bucket that holds no cut, and a table then gives their place at once.
    """

    def __init__(self, thresholds: Floats) -> None:
        """`cuts` are distinct, and ascend."""
        self.thresholds = thresholds
        size = min(BUCKETS_PER_CUT * len(thresholds), MOST_BUCKETS)
        with np.errstate(over="ignore"):
            self._ends = np.nextafter(thresholds[[0, -1]], [-np.inf, np.inf]).clip(-1e300, 1e300)
        first, last = self._along(self._ends).tolist()
        self._first, self._density = first, min(size / max(last - first, 1e-290), 1e300)
        held = np.bincount(self._buckets(thresholds) + 1, minlength=size + 3)
        self._table = (2 * np.cumsum(held[:-1])).astype(np.int32)
        self._table[held[1:] > 0] = UNSURE

    def _along(self, scores: Floats) -> Floats | NDArray[np.int64]:
        # The bits of a positive float rise like its logarithm, which spreads small risks out.
        return scores.view(np.int64) if self._ends[0] > 0 else scores

    def _buckets(self, scores: Floats) -> Ints:
        along = (self._along(scores.clip(*self._ends)) - self._first) * self._density
        buckets: Ints = np.ceil(along, out=along).astype(np.intp)
        return buckets

    def bin_index(self, scores: Floats) -> NDArray[np.int32]:
        bin_index = self._table.take(self._buckets(scores))
        unsure = np.flatnonzero(bin_index == UNSURE)
        values = scores[unsure]
        below = np.searchsorted(self.thresholds, values)
        bin_index[unsure] = 2 * below + (self.thresholds.take(below, mode="clip") == values)
        return bin_index
