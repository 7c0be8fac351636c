"""Rows made ready for counting: each knows its place among the positives' scores, and its fold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baserate.analysis.options import Options
from baserate.analysis.streaming.lookup import BinLookup
from baserate.arrays import Floats, Ints
from baserate.reading.cases import Cases

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Block(Cases):
    """`scores` has a column for each model and, with --rank-by loss, then one for each's losses.

    A column's *cuts* are its distinct values among the positives, from the highest down. A row's
    *place* is 0 above the first cut, 1 on it, 2 between it and the next, and so on. Every area and
    every best threshold follows from the totals by place.
    """

    bin_index: NDArray[np.int32] = field(kw_only=True)  # shaped like `scores`
    fold: NDArray[np.int8] | None = None

    @cached_property
    def sample_weight(self) -> Floats:
        """Each row's count times its weight."""
        if self.count is None or self.weight is None:
            return self.unit_weight if self.count is None else self.count
        return self.count * self.weight

    @property
    def each_weight(self) -> Floats | float:
        """The same, but only a number where every row has the same."""
        return 1.0 if self.count is None and self.weight is None else self.sample_weight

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


def counted(block: Cases, options: Options) -> Cases:
    """Without weightless rows, and with any columns of losses."""
    if block.weight is not None and not block.weight.all():
        block = block.take(block.weight > 0)
    if options.rank_by == "loss" and block.miss_cost is not None:
        losses = block.scores * block.miss_cost[:, np.newaxis]
        block = replace(block, scores=np.hstack([block.scores, losses]))
    return block


def binned(rows: Iterable[Cases], thresholds: Sequence[Floats]) -> Iterator[Block]:
    lookups = [BinLookup(descending[::-1].copy()) for descending in thresholds]
    for block in rows:
        pairs = zip(lookups, block.scores.T, strict=True)
        bin_index = np.stack(
            [2 * len(each.thresholds) - each.bin_index(scores) for each, scores in pairs]
        )
        yield Block(**block.columns(), bin_index=bin_index.T)


def in_folds(blocks: Iterable[Block], clusters: Ints | None, seed: int) -> Iterator[Block]:
    """`clusters` are the codes that occur. A cluster is never split, but a counted row may be."""
    random = np.random.default_rng(seed)
    if clusters is not None:
        fold_of = np.zeros(clusters[-1] + 1, dtype=np.int8)
        fold_of[clusters] = random.permutation(len(clusters)) % FOLDS
    for block in blocks:
        if block.cluster is not None:
            yield replace(block, fold=fold_of[block.cluster])
        elif block.count is None:
            yield replace(block, fold=random.integers(FOLDS, size=len(block), dtype=np.int8))
        else:
            split = random.multinomial(block.count.astype(np.intp), np.full(FOLDS, 1 / FOLDS))
            rows, folds = np.nonzero(split)
            counts = split[rows, folds].astype(np.float64)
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
