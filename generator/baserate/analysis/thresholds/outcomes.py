"""What a rule does in one period, and how far another sample might differ."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from baserate.analysis.streaming.blocks import Block
from baserate.analysis.streaming.dataset import LEAST_SAMPLE, Population
from baserate.analysis.thresholds.capacity import Queue
from baserate.analysis.uncertainty.bootstrap import Spread, Units, net, share_of
from baserate.arrays import Bools, Floats
from baserate.metrics.decisions import FLAG_NOTHING

# The rows of a table of totals. Misses cost what is MISSED, and catches what would have been.
TP, FN, FP, TN, MISSED, AVOIDED, SPENT_ON_POSITIVES, SPENT_ON_NEGATIVES = range(8)
OF_POSITIVES = np.array([True, True, False, False, True, True, True, False])[:, np.newaxis]
# After every rule's rows: the positives and negatives outside a slice, and the number of clusters.
OUTSIDE, CLUSTERS, SHARED_ROWS = slice(-3, -1), -1, 3


@dataclass(frozen=True, eq=False)
class Rule:
    column: int
    threshold: float | Floats  # or one for each fold
    queue: Queue | None = None

    def raises(self, block: Block) -> Bools:
        at = (
            self.threshold[block.fold] if isinstance(self.threshold, np.ndarray) else self.threshold
        )
        raised: Bools = block.scores[:, self.column] >= at
        return raised

    def reviews(self, block: Block) -> Floats:
        """The share of each row's cases that is flagged."""
        share = 1.0 if self.queue is None else self.queue.share(block, self.column)
        return np.where(self.raises(block), share, 0.0)


@dataclass(frozen=True, eq=False)
class Outcome:
    """Each array holds the observed value, followed by any replicates."""

    totals: Floats
    spread: Spread

    def __getitem__(self, row: int) -> Floats:
        return np.asarray(self.totals[row])

    @property
    def alerts(self) -> Floats:
        return self[TP] + self[FP]

    @property
    def catches(self) -> Floats:
        return self[TP]

    @property
    def precision(self) -> Floats:
        return share_of(self[TP], self[FP])

    @property
    def recall(self) -> Floats:
        return share_of(self[TP], self[FN])

    @property
    def specificity(self) -> Floats:
        return share_of(self[TN], self[FP])

    @property
    def npv(self) -> Floats:
        return share_of(self[TN], self[FN])

    @property
    def spent(self) -> Floats:
        return self[SPENT_ON_POSITIVES] + self[SPENT_ON_NEGATIVES]

    @property
    def cost(self) -> Floats:
        return self[MISSED] + self.spent

    @property
    def saving(self) -> Floats:
        return net(self[AVOIDED], self.spent)


def resampled(
    population: Population, rules: Sequence[Rule], adverse: bool = False
) -> list[Outcome]:
    """One outcome for each rule, all from the same replicates, so that they are paired.

    `adverse` replicates lean against the rules, as an exact one-sided bound does.
    """
    is_clustered = population.survey.clusters is not None
    units = (_clusters if is_clustered else _cases)(population, rules)
    spread = Spread(population.sample_size if is_clustered else None)
    seen = [
        totals[:, np.newaxis] * np.where(OF_POSITIVES, *population.scale)
        for totals in np.split(units.totals[:-SHARED_ROWS], len(rules))
    ]
    if is_clustered and population.sample_size < LEAST_SAMPLE:
        return [Outcome(totals, spread) for totals in seen]
    random = np.random.default_rng(population.options.seed)
    draws = units.draw(population.options.seed)
    unseen = _unseen_cases(population.whole or population, rules, adverse)
    draws += unseen @ random.standard_gamma(2 / unseen.shape[1], (unseen.shape[1], draws.shape[1]))
    factors = np.where(OF_POSITIVES, *_scales(population, draws))
    return [
        Outcome(np.hstack([totals, drawn * factors]), spread)
        for totals, drawn in zip(seen, np.split(draws[:-SHARED_ROWS], len(rules)), strict=True)
    ]


def _scales(population: Population, draws: Floats) -> tuple[Floats, Floats]:
    """What turns each replicate into one period."""
    options = population.options
    if population.periods_are_clusters and not (options.prevalence or options.volume):
        return 1 / draws[CLUSTERS], 1 / draws[CLUSTERS]
    positives, negatives = draws[[TP, FP]] + draws[[FN, TN]] + draws[OUTSIDE]
    return population.scale_for(positives, negatives)


def _table(
    labels: Bools, shares: Sequence[Floats], weight: Floats, if_flagged: Floats, if_left: Floats
) -> Floats:
    """What one case of each kind adds to the totals, for each rule's flagged shares in turn."""
    rows = []
    for share in shares:
        caught, missed, false_alarm = share * labels, (1 - share) * labels, share * ~labels
        rows += [caught, missed, false_alarm, (1 - share) * ~labels]
        rows += [missed * if_left, caught * if_left, caught * if_flagged, false_alarm * if_flagged]
    table: Floats = np.stack([*rows, *np.zeros((SHARED_ROWS, len(labels)))])
    table *= weight
    return table


def _loud(population: Population, rules: Sequence[Rule]) -> Iterator[tuple[Block, Floats]]:
    """The positives and the raised rows, with their table. The rest are only true negatives."""
    options = population.options

    def is_loud(block: Block) -> Bools:
        return functools.reduce(np.logical_or, (rule.raises(block) for rule in rules), block.labels)

    for block in population.rows.where(is_loud):
        shares = [rule.reviews(block) for rule in rules]
        costs = block.cost_if_flagged(options), block.cost_if_left(options)
        yield block, _table(block.labels, shares, block.unit_weight, *costs)


def _size(rules: Sequence[Rule]) -> int:
    return len(OF_POSITIVES) * len(rules) + SHARED_ROWS


def _true_negatives() -> slice:
    return slice(TN, -SHARED_ROWS, len(OF_POSITIVES))


def _cases(population: Population, rules: Sequence[Rule]) -> Units:
    units, mass, squares = Units(_size(rules)), np.zeros(3), np.zeros(3)
    for block, table in _loud(population, rules):
        units.add(table, block.repeats)
        mass[0] += block.mass[~block.labels].sum()
        squares[0] += (block.mass * block.unit_weight)[~block.labels].sum()
    mass[:1] = net(population.census.mass[1:], mass[:1])
    squares[:1] = net(population.census.squares[1:], squares[:1])
    if whole := population.whole:
        mass[1:] = net(whole.census.mass, population.census.mass)
        squares[1:] = net(whole.census.squares, population.census.squares)
    # Each of these three groups becomes as many equal units as have its total and its variance.
    kinds = np.zeros((_size(rules), 3))
    kinds[_true_negatives(), 0], kinds[OUTSIDE, 1:] = 1, np.eye(2)
    present = (mass > 0) & (squares > 0)
    weight = squares[present] / mass[present]
    units.add(kinds[:, present] * weight, mass[present] / weight)
    return units


def _clusters(population: Population, rules: Sequence[Rule]) -> Units:
    totals = np.zeros((_size(rules), population.cluster_count or 0))
    for block, table in _loud(population, rules):
        assert block.cluster is not None
        for total, row in zip(totals[:-SHARED_ROWS], table, strict=False):
            np.add.at(total, block.cluster, row * block.repeats)
    totals[_true_negatives()] += net(population.census.by_cluster[1], totals[FP] + totals[TN])
    if whole := population.whole:
        totals[OUTSIDE] = net(whole.census.by_cluster, population.census.by_cluster)
    totals[CLUSTERS] = 1
    units, present = Units(len(totals)), totals[:, population.survey.clusters]
    units.add(present, np.ones(present.shape[1]))
    return units


def _unseen_cases(population: Population, rules: Sequence[Rule], adverse: bool) -> Floats:
    """A case for each class and way of being flagged, to share one imagined case of each class.

    As in Jeffreys' interval, they keep an empty cell from passing for a certain zero.
    """
    flags = ([False, bool(np.any(rule.threshold != FLAG_NOTHING))] for rule in rules)
    ways = list(itertools.product(*flags))
    if adverse:  # the positive is missed, and the negative is flagged
        labels, shares = np.array([True, False]), np.array([ways[0], ways[-1]]).T * 1.0
    else:
        labels, shares = np.repeat([True, False], len(ways)), np.array(ways * 2).T * 1.0
    return _table(labels, list(shares), *(np.where(labels, *pair) for pair in population.heavy))
