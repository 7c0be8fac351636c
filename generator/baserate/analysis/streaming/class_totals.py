"""The totals that depend on no threshold."""

from collections.abc import Iterable

import numpy as np

from baserate.analysis.options import Options
from baserate.analysis.streaming.blocks import FOLDS, Block, add_by_class
from baserate.analysis.streaming.scan import Survey
from baserate.arrays import Floats, Ints
from baserate.reading.cases import COSTS


def _table(codes: Ints | None) -> Floats:
    return np.zeros((2, 1 if codes is None else codes[-1] + 1))


def _by_class(block: Block, values: Floats | float) -> Floats:
    if isinstance(values, float):
        positives = np.count_nonzero(block.labels)
        return np.array([positives * values, (len(block) - positives) * values])
    return np.array([values[block.labels].sum(), np.einsum("i,i", values, ~block.labels)])


class Census:
    """In each array, the first axis is the class: positives, then negatives."""

    def __init__(self, rows: Iterable[Block], survey: Survey, options: Options) -> None:
        self.is_weighted = False
        self.cases = np.zeros(2)  # with counts, but no weights
        self.mass = np.zeros(2)  # with weights too
        self.squares = np.zeros(2)  # of the weights
        self.by_fold = np.zeros((2, FOLDS))
        self.by_cluster = _table(survey.clusters)
        self.by_period = _table(survey.periods)
        self.squares_by_period = _table(survey.periods)
        self.rows_by_period = _table(survey.periods)
        self.costs = np.zeros((2, 2))  # if flagged, and if left
        self.cost_squares = np.zeros((2, 2))
        for block in rows:
            self._add_cases(block)
            self._add_groups(block)
            self._add_costs(block, options)

    def _add_cases(self, block: Block) -> None:
        self.is_weighted = block.weight is not None
        self.cases += _by_class(block, 1.0 if block.count is None else block.count)
        self.mass += _by_class(block, block.each_mass)
        self.squares += _by_class(block, _squares(block))

    def _add_groups(self, block: Block) -> None:
        if block.fold is not None:
            add_by_class(self.by_fold, block, block.fold, block.each_mass)
        if block.cluster is not None:
            add_by_class(self.by_cluster, block, block.cluster, block.each_mass)
        if block.period is not None:
            add_by_class(self.by_period, block, block.period, block.each_mass)
            add_by_class(self.rows_by_period, block, block.period, 1.0)
            add_by_class(self.squares_by_period, block, block.period, _squares(block))

    def _add_costs(self, block: Block, options: Options) -> None:
        miss, false_alarm, review = (block.cost(name, options) for name in COSTS)
        # Either class costs something if flagged, and only a positive does if left.
        for side, kind, cost in ((0, 0, review), (1, 0, review + false_alarm), (0, 1, miss)):
            self.costs[side, kind] += _by_class(block, cost * block.each_mass)[side]
            self.cost_squares[side, kind] += _by_class(block, cost * cost * block.each_mass)[side]


def _squares(block: Block) -> Floats | float:
    return block.each_mass if block.weight is None else block.mass * block.weight


def by_place(rows: Iterable[Block], column: int, cuts: int, weighted: bool = True) -> Floats:
    totals = np.zeros((2, 2 * cuts + 1))
    for block in rows:
        values = block.each_mass if weighted else block.repeats
        add_by_class(totals, block, block.places[:, column], values)
    return totals
