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
            self._add(block, options)

    def _add(self, block: Block, options: Options) -> None:
        self.is_weighted, weight = block.weight is not None, block.sample_weight
        squares = weight if block.weight is None else weight * block.weight
        classes = np.stack([block.labels, ~block.labels]).astype(np.float64)
        self.cases += classes @ block.repeats
        self.sample_weight += (by_class := classes @ weight)
        self.squares += classes @ squares
        for table, groups, values in (
            (self.by_fold, block.fold, weight),
            (self.by_cluster, block.cluster, weight),
            (self.by_period, block.period, weight),
            (self.rows_by_period, block.period, 1.0),
            (self.squares_by_period, block.period, squares),
        ):
            if groups is not None:
                add_by_class(table, block, groups, values)
        miss, false_alarm, review = (block.cost(name, options) for name in COSTS)
        # Either class costs something if flagged, and only a positive does if left.
        for side, kind, cost in ((0, 0, review), (1, 0, review + false_alarm), (0, 1, miss)):
            for table, each in ((self.costs, cost), (self.cost_squares, cost * cost)):
                total = classes[side] @ (each * weight) if np.ndim(each) else each * by_class[side]
                table[side, kind] += total
