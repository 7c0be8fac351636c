"""The totals that depend on no threshold."""

from collections.abc import Iterable

import numpy as np

from baserate.analysis.options import Options
from baserate.analysis.streaming.blocks import FOLDS, Block, add_by_class
from baserate.analysis.streaming.scan import ScanSummary
from baserate.arrays import Floats, Ints
from baserate.reading.cases import COSTS


def _table(codes: Ints | None) -> Floats:
    return np.zeros((2, 1 if codes is None else codes[-1] + 1))


def _by_class(block: Block, values: Floats | float) -> Floats:
    if isinstance(values, float):
        positives = np.count_nonzero(block.labels)
        return np.array([positives * values, (len(block) - positives) * values])
    return np.array([values[block.labels].sum(), np.einsum("i,i", values, ~block.labels)])


class ClassTotals:
    """In each array, the first axis is the class: positives, then negatives."""

    def __init__(self, rows: Iterable[Block], scan: ScanSummary, options: Options) -> None:
        self.is_weighted = False
        self.cases = np.zeros(2)  # with counts, but no weights
        self.sample_weight = np.zeros(2)  # with weights too
        self.squares = np.zeros(2)  # of the weights
        self.by_fold = np.zeros((2, FOLDS))
        self.by_cluster = _table(scan.clusters)
        self.by_period = _table(scan.periods)
        self.squares_by_period = _table(scan.periods)
        self.rows_by_period = _table(scan.periods)
        self.costs = np.zeros((2, 2))  # if flagged, and if left
        self.cost_squares = np.zeros((2, 2))
        for block in rows:
            self._add_cases(block)
            self._add_groups(block)
            self._add_costs(block, options)

    def _add_cases(self, block: Block) -> None:
        self.is_weighted = block.weight is not None
        self.cases += _by_class(block, 1.0 if block.count is None else block.count)
        self.sample_weight += _by_class(block, block.each_weight)
        self.squares += _by_class(block, _squares(block))

    def _add_groups(self, block: Block) -> None:
        if block.fold is not None:
            add_by_class(self.by_fold, block, block.fold, block.each_weight)
        if block.cluster is not None:
            add_by_class(self.by_cluster, block, block.cluster, block.each_weight)
        if block.period is not None:
            add_by_class(self.by_period, block, block.period, block.each_weight)
            add_by_class(self.rows_by_period, block, block.period, 1.0)
            add_by_class(self.squares_by_period, block, block.period, _squares(block))

    def _add_costs(self, block: Block, options: Options) -> None:
        miss, false_alarm, review = (block.cost(name, options) for name in COSTS)
        # Either class costs something if flagged, and only a positive does if left.
        for side, kind, cost in ((0, 0, review), (1, 0, review + false_alarm), (0, 1, miss)):
            self.costs[side, kind] += _by_class(block, cost * block.each_weight)[side]
            self.cost_squares[side, kind] += _by_class(block, cost * cost * block.each_weight)[side]


def _squares(block: Block) -> Floats | float:
    return block.each_weight if block.weight is None else block.sample_weight * block.weight


def by_bin(rows: Iterable[Block], column: int, size: int, weighted: bool = True) -> Floats:
    totals = np.zeros((2, 2 * size + 1))
    for block in rows:
        values = block.each_weight if weighted else block.repeats
        add_by_class(totals, block, block.bin_index[:, column], values)
    return totals
