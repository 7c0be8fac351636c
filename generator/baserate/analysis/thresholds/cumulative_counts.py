"""Counts and costs at every candidate threshold, as running sums down a column's cuts."""

from collections.abc import Sequence

import numpy as np

from baserate.analysis.streaming.blocks import FOLDS, Block, add_by_class
from baserate.analysis.streaming.dataset import Population
from baserate.analysis.thresholds.capacity import Queue
from baserate.arrays import Floats
from baserate.metrics.decisions import FLAG_NOTHING, Candidates


class Ladder:
    """A row's *rung* is the first candidate to flag it. The last rung holds what none flags."""

    def __init__(
        self, population: Population, column: int, queue: Queue | None, folds: int
    ) -> None:
        self.population, self.column, self.queue, self.folds = population, column, queue, folds
        self.thresholds = np.r_[FLAG_NOTHING, population.survey.cuts[column]]
        shape = (2, folds, len(self.thresholds) + 1)  # class, fold, rung
        self.mass = np.zeros(shape)
        self.spent = np.zeros(shape)  # if flagged
        self.missed = np.zeros(shape[1:])  # if left

    def add(self, block: Block) -> None:
        options, size = self.population.options, self.mass.shape[2]
        start = 0 if self.folds == 1 or block.fold is None else block.fold * np.intp(size)
        cells = start + (block.places[:, self.column] >> 1) + 1
        mass = (
            block.mass if self.queue is None else block.mass * self.queue.share(block, self.column)
        )
        add_by_class(self.mass, block, cells, mass)
        if not options.has_costs:
            return
        add_by_class(self.spent, block, cells, mass * block.cost_if_flagged(options))
        rows = np.flatnonzero(block.labels)
        positives, cells = block.take(rows), cells[rows]
        cost = positives.cost_if_left(options)
        np.add.at(self.missed.reshape(-1), cells, mass[rows] * cost)
        never = cells - cells % size + size - 1
        np.add.at(self.missed.reshape(-1), never, (positives.mass - mass[rows]) * cost)

    def candidates(self, without_fold: int | None = None) -> Candidates:
        census, kept = self.population.census, np.arange(self.folds) != without_fold
        totals = census.mass if without_fold is None else census.by_fold[:, kept].sum(axis=1)
        scale = np.array(self.population.scale_for(*totals))[:, np.newaxis]

        def flagged(table: Floats) -> Floats:
            running: Floats = np.cumsum(table[:, kept, :-1].sum(axis=1), axis=1) * scale
            return running

        tp, fp = flagged(self.mass)
        cost = None
        if self.population.options.has_costs:
            left = np.cumsum(self.missed[kept].sum(axis=0)[:0:-1])[::-1]
            cost = flagged(self.spent).sum(axis=0) + left * scale[0]
        positives = tp[-1] if self.queue is None else totals[0] * scale[0, 0]
        return Candidates(self.thresholds, tp, fp, float(positives), cost)


def ladders(
    population: Population, column: int, queues: Sequence[Queue | None], folded: bool
) -> list[Ladder]:
    """One for each queue. Only the first is counted by fold."""
    made = [
        Ladder(population, column, queue, FOLDS if folded and not index else 1)
        for index, queue in enumerate(queues)
    ]
    queued = [ladder for ladder in made if ladder.queue]
    for ladder in (ladder for ladder in made if not ladder.queue):
        for block in population.rows:
            ladder.add(block)
    if queued:
        floors = np.min([queue.lowest for queue in queues if queue], axis=0)
        for block in population.rows.where(
            lambda block: block.labels | (block.scores[:, column] >= floors[block.period])
        ):
            for ladder in queued:
                ladder.add(block)
    return made
