"""What a rule does in one period, and how far another sample might differ."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from baserate.analysis.streaming.blocks import Block
from baserate.analysis.streaming.dataset import LEAST_SAMPLE, WeightedDataset
from baserate.analysis.thresholds.capacity import ReviewQueue
from baserate.analysis.uncertainty.bootstrap import (
    BayesianBootstrap,
    BootstrapInterval,
    net,
    share_of,
)
from baserate.analysis.uncertainty.clustering import excess_covariance
from baserate.arrays import Bools, Floats
from baserate.metrics.decisions import FLAG_NOTHING, ROUNDING

# The rows of a table of totals. Misses cost what is MISSED, and catches what would have been.
TP, FN, FP, TN, MISSED, AVOIDED, SPENT_ON_POSITIVES, SPENT_ON_NEGATIVES = range(8)
OF_POSITIVES = np.array([True, True, False, False, True, True, True, False])[:, np.newaxis]
# After every rule's rows: the positives and negatives outside a slice, and the number of clusters.
OUTSIDE, CLUSTERS, SHARED_ROWS = slice(-3, -1), -1, 3
CLUSTERS_AT_ONCE = 500_000  # since the bootstrap copies what it is given


@dataclass(frozen=True, eq=False)
class DecisionRule:
    column: int
    threshold: float | Floats  # or one for each fold
    queue: ReviewQueue | None = None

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
    interval: BootstrapInterval
    optimism: float = 0  # if cross-validated: how much more is saved in the sample
    alert_clusters: float = math.inf  # the effective number of those that hold its alerts

    def __getitem__(self, row: int) -> Floats:
        return np.asarray(self.totals[row])

    @property
    def cases(self) -> Floats:
        return self.alerts + self[FN] + self[TN]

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
    def precision_interval(self) -> BootstrapInterval:
        """Precision rests on the alerts alone, which may crowd into a few of many clusters."""
        clusters = self.interval.clusters
        return BootstrapInterval(clusters and min(clusters, self.alert_clusters))

    @property
    def recall(self) -> Floats:
        return share_of(self[TP], self[FN])

    @property
    def specificity(self) -> Floats:
        return share_of(self[TN], self[FP])

    @property
    def false_positive_rate(self) -> Floats:
        return share_of(self[FP], self[TN])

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

    def with_fewer_catches(self, share: float) -> "Outcome":
        """The same number of alerts, of which that share of the real ones are false instead."""
        totals, lost = self.totals.copy(), share * self.totals
        totals[[TP, AVOIDED, SPENT_ON_POSITIVES]] -= lost[[TP, AVOIDED, SPENT_ON_POSITIVES]]
        totals[[FN, FP, MISSED]] += lost[[TP, TP, AVOIDED]]
        totals[TN] -= lost[TP]
        if false_alarms := self[FP][0]:
            totals[SPENT_ON_NEGATIVES] += lost[TP] * self[SPENT_ON_NEGATIVES][0] / false_alarms
        return replace(self, totals=totals.clip(0))


def resampled(
    dataset: WeightedDataset, rules: Sequence[DecisionRule], adverse: bool = False
) -> list[Outcome]:
    """One outcome for each rule, all from the same replicates, so that they are paired.

    `adverse` replicates lean against the rules, as an exact one-sided bound does.
    """
    is_clustered = dataset.scan.clusters is not None
    if is_clustered:
        bootstrap, alert_clusters = _clusters(dataset, rules)
    else:
        bootstrap, alert_clusters = _cases(dataset, rules), [math.inf] * len(rules)
    interval = BootstrapInterval(min(dataset.groups_sampled) if is_clustered else None)
    seen = [
        totals[:, np.newaxis] * np.where(OF_POSITIVES, *dataset.scale)
        for totals in np.split(bootstrap.totals[:-SHARED_ROWS], len(rules))
    ]
    if interval.clusters is not None and interval.clusters < LEAST_SAMPLE:
        return [Outcome(totals, interval) for totals in seen]
    random = np.random.default_rng(dataset.seed)
    draws = bootstrap.draw(dataset.seed)
    prior = _pseudo_observations(dataset.whole or dataset, rules, adverse)
    sizes = np.full((prior.shape[1], 1), 1 if adverse else 0.5, dtype=np.float64)
    if len(rules) == 1:  # a whole case in an empty cell (Brown, Cai and DasGupta, 2001)
        held, cases = bootstrap.totals[:MISSED] @ (prior[:MISSED] > 0), prior[:MISSED].sum(axis=0)
        # Errors that weigh less than one unseen case are as good as none.
        is_error = prior[FN] + prior[FP] > 0
        sizes[(held == 0) | (is_error & (held < cases * (1 - ROUNDING)))] = 1
    draws += prior @ random.standard_gamma(sizes, (len(sizes), draws.shape[1]))
    factors = np.where(OF_POSITIVES, *_scales(dataset, draws))
    by_rule = zip(seen, np.split(draws[:-SHARED_ROWS], len(rules)), alert_clusters, strict=True)
    return [
        Outcome(np.hstack([totals, drawn * factors]), interval, alert_clusters=clusters)
        for totals, drawn, clusters in by_rule
    ]


def _scales(dataset: WeightedDataset, draws: Floats) -> tuple[Floats, Floats]:
    """What turns each replicate into one period."""
    options = dataset.options
    if dataset.periods_are_units and not (options.prevalence or options.volume):
        return 1 / draws[CLUSTERS], 1 / draws[CLUSTERS]
    positives, negatives = draws[[TP, FP]] + draws[[FN, TN]] + draws[OUTSIDE]
    return dataset.scale_for(positives, negatives)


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


def _positive_or_raised(
    dataset: WeightedDataset, rules: Sequence[DecisionRule]
) -> Iterator[tuple[Block, list[Floats], Floats]]:
    """The positives and raised rows, with their shares and table. The rest are true negatives."""
    options = dataset.options

    def is_positive_or_raised(block: Block) -> Bools:
        return functools.reduce(np.logical_or, (rule.raises(block) for rule in rules), block.labels)

    for block in dataset.rows.where(is_positive_or_raised):
        shares = [rule.reviews(block) for rule in rules]
        costs = block.cost_if_flagged(options), block.cost_if_left(options)
        yield block, shares, _table(block.labels, shares, block.unit_weight, *costs)


def _size(rules: Sequence[DecisionRule]) -> int:
    return len(OF_POSITIVES) * len(rules) + SHARED_ROWS


def _true_negatives() -> slice:
    return slice(TN, -SHARED_ROWS, len(OF_POSITIVES))


def _cases(dataset: WeightedDataset, rules: Sequence[DecisionRule]) -> BayesianBootstrap:
    bootstrap, weights, squares = BayesianBootstrap(_size(rules)), np.zeros(3), np.zeros(3)
    for block, _, table in _positive_or_raised(dataset, rules):
        bootstrap.add(table, block.repeats)
        weights[0] += block.sample_weight[~block.labels].sum()
        squares[0] += (block.sample_weight * block.unit_weight)[~block.labels].sum()
    weights[:1] = net(dataset.totals.weight[1:], weights[:1])
    squares[:1] = net(dataset.totals.squares[1:], squares[:1])
    if whole := dataset.whole:
        weights[1:] = net(whole.totals.weight, dataset.totals.weight)
        squares[1:] = net(whole.totals.squares, dataset.totals.squares)
    # Each of these three groups becomes as many equal units as have its total and its variance.
    kinds = np.zeros((_size(rules), 3))
    kinds[_true_negatives(), 0], kinds[OUTSIDE, 1:] = 1, np.eye(2)
    present = (weights > 0) & (squares > 0)
    weight = squares[present] / weights[present]
    bootstrap.add(kinds[:, present] * weight, weights[present] / weight)
    return bootstrap


def _clusters(
    dataset: WeightedDataset, rules: Sequence[DecisionRule]
) -> tuple[BayesianBootstrap, list[float]]:
    """If two-way, the scarcer of clusters and periods is resampled, and the other adds noise.

    With it comes each rule's effective number of clusters that hold alerts.
    """
    clustering = dataset.clustering
    totals, alerts = clustering.table(_size(rules)), clustering.table(len(rules))
    for block, shares, table in _positive_or_raised(dataset, rules):
        clustering.add(totals, block, table * block.repeats)
        clustering.add(alerts, block, np.array(shares) * block.repeats)
    totals[_true_negatives()] += net(dataset.totals.by_group[1], totals[FP] + totals[TN])
    if whole := dataset.whole:
        totals[OUTSIDE] = net(whole.totals.by_group, dataset.totals.by_group)
    ways, bootstrap = clustering.split(totals), BayesianBootstrap(len(totals))
    scarcer = int(np.argmin(dataset.groups_sampled))
    if clustering.periods:
        bootstrap.add_covariance(excess_covariance(ways[1 - scarcer], ways[2]))
    codes = np.asarray(dataset.scan.periods if scarcer else dataset.scan.clusters)
    if not (scarcer or dataset.periods_are_clusters):
        # By their totals, so that a file reduced by `baserate sql` gets the same replicates.
        keys = np.sqrt(np.arange(len(totals)) + np.pi) @ ways[0]
        codes = codes[np.argsort(keys[codes], kind="stable")]
    ways[scarcer][CLUSTERS] = 1
    for some in np.array_split(codes, 1 + len(codes) // CLUSTERS_AT_ONCE):
        bootstrap.add(ways[scarcer][:, some], np.ones(len(some)))
    sizes = clustering.effective_groups(alerts).min(axis=0)
    return bootstrap, [float(size) or math.inf for size in sizes]


def _pseudo_observations(
    dataset: WeightedDataset, rules: Sequence[DecisionRule], adverse: bool
) -> Floats:
    """A case of each class for each way of being flagged.

    As in Jeffreys' prior, half of each keeps an empty cell from passing for a certain zero.
    """
    flags = ([False, bool(np.any(rule.threshold != FLAG_NOTHING))] for rule in rules)
    ways = list(itertools.product(*flags))
    if adverse:  # the positive is missed, and the negative is flagged
        labels, shares = np.array([True, False]), np.array([ways[0], ways[-1]]).T * 1.0
    else:
        labels, shares = np.repeat([True, False], len(ways)), np.array(ways * 2).T * 1.0
    sides = (~labels).astype(np.intp)
    weights = dataset.unseen_weight[sides]
    for rule, share in zip(rules, shares, strict=True):
        flagged = dataset.unseen_weight_above(rule.column, float(np.min(rule.threshold)))
        weights = np.where(share, np.minimum(weights, flagged[sides]), weights)
    costs = dataset.large_costs[:, sides]
    return _table(labels, list(shares), weights * dataset.weight_skew, *costs)
