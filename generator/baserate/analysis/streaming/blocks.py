"""Rows made ready for counting: each knows its bin among the positives' scores, and its fold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baserate.analysis.options import Options
from baserate.arrays import Floats, Ints
from baserate.reading.cases import Cases

FOLDS = 5
BUCKETS_PER_THRESHOLD = 32
MOST_BUCKETS = 1 << 23
UNSURE = -1


@dataclass(frozen=True, eq=False)
class Block(Cases):
    """`scores` has a column for each model and, with --rank-by loss, then one for each's losses.

    A column's *thresholds* are its distinct values among the positives, and they make the bins of
    `BinLookup`. ROC-AUC, AP and every best threshold follow from each class's total in each bin.
    """

    bin_index: NDArray[np.int32] = field(kw_only=True)  # shaped like `scores`
    fold: NDArray[np.int8] | None = None

    def cost(self, name: str, options: Options) -> Floats | float:
        column: Floats | None = getattr(self, name)
        return float(getattr(options, name) or 0) if column is None else column

    def cost_if_flagged(self, options: Options) -> Floats:
        return self.cost("review_cost", options) + self.cost("false_alarm_cost", options) * (
            ~self.labels
        )

    def cost_if_left(self, options: Options) -> Floats:
        return np.multiply(self.cost("miss_cost", options), self.labels, dtype=np.float64)


def add_by_class(
    totals: Floats, block: Cases, groups: NDArray[Any], values: Floats | float
) -> None:
    """Adds each row's value to its group, in the totals of positives or in those of negatives."""
    np.add.at(totals.reshape(-1), ~block.labels * totals[0].size + groups, values)


def with_losses(block: Cases) -> Cases:
    assert block.miss_cost is not None
    losses = block.scores * block.miss_cost[:, np.newaxis]
    return replace(block, scores=np.hstack([block.scores, losses]))


def binned(rows: Iterable[Cases], thresholds: Sequence[Floats]) -> Iterator[Block]:
    lookups = list(map(BinLookup, thresholds))
    for block in rows:
        bins = np.stack(list(map(BinLookup.bin_index, lookups, block.scores.T)))
        yield Block(**block.columns(), bin_index=bins.T)


def in_folds(blocks: Iterable[Block], clusters: Ints | None, seed: int) -> Iterator[Block]:
    """Give each case a random fold, or each cluster if there are any: `clusters` are their codes.

    A row that counts several cases is split among the folds by a multinomial draw.
    """
    random = np.random.default_rng(seed)
    if clusters is not None:
        fold_of = np.zeros(clusters[-1] + 1, dtype=np.int8)
        fold_of[clusters] = random.permutation(len(clusters)) % FOLDS
    for block in blocks:
        if block.cluster is not None:
            yield replace(block, fold=fold_of[block.cluster])
        elif block.repeats.max(initial=1) == 1:
            yield replace(block, fold=random.integers(FOLDS, size=len(block), dtype=np.int8))
        else:
            split = random.multinomial(block.repeats.astype(np.intp), np.full(FOLDS, 1 / FOLDS))
            filled = np.flatnonzero(split > 0)
            rows, folds = np.divmod(filled, FOLDS)
            counts = split.take(filled).astype(np.float64)
            yield replace(block.take(rows), count=counts, fold=folds.astype(np.int8))


def by_slice(block: Block) -> Iterator[tuple[int, Block]]:
    if block.by is None:
        yield 0, block
        return
    order = np.argsort(block.by.astype(np.int16), kind="stable")
    ordered = replace(block, by=None).take(order)
    ends = np.cumsum(np.bincount(block.by)).tolist()
    for code, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
        if end > start:
            yield code, ordered.take(slice(start, end))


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
