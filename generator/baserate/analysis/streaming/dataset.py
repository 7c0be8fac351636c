"""The cases as they stand for one period of real use: reweighted and scaled."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np

from baserate.analysis.options import Options
from baserate.analysis.streaming import blocks
from baserate.analysis.streaming.blocks import FOLDS, Block, add_by_class
from baserate.analysis.streaming.scan import ScanSummary, scan
from baserate.analysis.streaming.storage import Blocks, SpillStore
from baserate.analysis.uncertainty import unseen
from baserate.analysis.uncertainty.clustering import Clustering
from baserate.analysis.uncertainty.proportions import cluster_degrees, effective_size
from baserate.arrays import Floats, Ints
from baserate.metrics.curve import Curve, scaled
from baserate.metrics.intervals import degrees_of
from baserate.reading.cases import COSTS, Cases

Total = TypeVar("Total", float, Floats)
LEAST_SAMPLE = 1.5  # effective units; one supports no variance


def _table(codes: Ints | None) -> Floats:
    return np.zeros((2, 1 if codes is None else codes[-1] + 1))


class ClassTotals:
    """In each array, the first axis is the class: positives, then negatives."""

    def __init__(
        self, rows: Iterable[Block], scan: ScanSummary, options: Options, clustering: Clustering
    ) -> None:
        self._clustering = clustering
        self.is_weighted = False
        self.cases = np.zeros(2)  # with counts, but no weights
        self.weight = np.zeros(2)  # with weights too
        self.squares = np.zeros(2)  # of the weights
        self.cubes = np.zeros(2)
        self.by_fold = np.zeros((2, FOLDS))
        self.by_group = clustering.table(2)
        self.cases_by_group = clustering.table(2)
        self.by_period = _table(scan.periods)
        self.squares_by_period = _table(scan.periods)
        self.rows_by_period = _table(scan.periods)
        self.costs = np.zeros((2, 2))  # if flagged, and if left
        self.cost_squares = np.zeros((2, 2))
        self.cost_cubes = np.zeros((2, 2))
        for block in rows:
            self._add(block, options)
        self.is_present: Floats = np.sign(self.by_group.sum(axis=0))

    def _add(self, block: Block, options: Options) -> None:
        self.is_weighted, weight = block.weight is not None, block.sample_weight
        squares = weight if block.weight is None else weight * block.weight
        classes = np.stack([block.labels, ~block.labels]).astype(np.float64)
        self.cases += classes @ (repeats := block.repeats)
        self.weight += (by_class := classes @ weight)
        self.squares += classes @ squares
        self.cubes += classes @ (squares if block.weight is None else squares * block.weight)
        tables = [
            (self.by_fold, block.fold, weight),
            (self.by_period, block.period, weight),
            (self.rows_by_period, block.period, np.ones(len(block))),
            (self.squares_by_period, block.period, squares),
        ]
        for codes in self._clustering.columns(block):
            tables += [(self.by_group, codes, weight), (self.cases_by_group, codes, repeats)]
        for table, groups, values in tables:
            if groups is not None:
                add_by_class(table, block, groups, values)
        miss, false_alarm, review = (block.cost(name, options) for name in COSTS)
        # Either class costs something if flagged, and only a positive does if left.
        for side, kind, cost in ((0, 0, review), (1, 0, review + false_alarm), (0, 1, miss)):
            each: Floats | float = 1.0
            for table in (self.costs, self.cost_squares, self.cost_cubes):
                each = each * cost
                total = classes[side] @ (each * weight) if np.ndim(each) else each * by_class[side]
                table[side, kind] += total


@dataclass(frozen=True, eq=False)
class WeightedDataset:
    rows: Blocks[Block]
    scan: ScanSummary
    options: Options
    periods_are_clusters: bool = False
    parts: dict[int, Blocks[Block]] = field(default_factory=dict)  # by slice
    whole: "WeightedDataset | None" = None  # of which this is a slice
    _by_bin: dict[tuple[int, bool], Floats] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        rows: Blocks[Cases],
        thresholds: Sequence[float | None],
        options: Options,
        where: str = "",
    ) -> Self:
        """`thresholds` has any that each model is fixed at. `where` names a part, for errors."""
        first = next(iter(rows))
        if by_period := first.period is not None and first.cluster is None:
            rows = rows.map(lambda block: replace(block, cluster=block.period))
        if options.rank_by == "loss":
            rows, thresholds = (
                rows.map(blocks.with_losses),
                [None for _ in thresholds] + [*thresholds],
            )
        found = scan(rows, thresholds, where)
        ready = blocks.binned(rows, found.thresholds)
        if options.chooses and not where:
            ready = blocks.in_folds(ready, found.clusters, options.seed)
        parts: dict[int, Blocks[Block]] = {}
        store = SpillStore()
        for block in ready:
            for code, part in blocks.by_slice(block):
                parts[code] = parts.get(code, Blocks()) + store.keep([part])
        return cls(sum(parts.values(), Blocks[Block]()), found, options, by_period, parts)

    def slice(self, code: int) -> Self:
        return replace(self, rows=self.parts[code], parts={}, whole=self)

    def during(self, periods: Ints) -> Self:
        """The cases of these periods alone, in the same bins and folds. It may lack a class."""
        store, parts = SpillStore(), {}
        for code, part in self.parts.items():
            kept = (block.take(np.isin(np.asarray(block.period), periods)) for block in part)
            parts[code] = store.keep(filter(len, kept))
        rows = sum(parts.values(), Blocks[Block]())
        clusters = np.unique(np.hstack([np.unique(np.asarray(block.cluster)) for block in rows]))
        return replace(
            self,
            rows=rows,
            scan=replace(self.scan, clusters=clusters, periods=periods),
            parts={code: part for code, part in parts.items() if part},
            _by_bin={},
        )

    def ranking(self, model: int) -> int:
        """The column to which this model's threshold applies."""
        return model + len(self.scan.thresholds) // 2 * (self.options.rank_by == "loss")

    @cached_property
    def totals(self) -> ClassTotals:
        return ClassTotals(self.rows, self.scan, self.options, self.clustering)

    @property
    def period_count(self) -> int:
        return 1 if self.scan.periods is None else len(self.scan.periods)

    @property
    def size(self) -> tuple[float, int]:
        """Its cases and its periods, if it has any."""
        return float(self.totals.cases.sum()), 0 if self.scan.periods is None else self.period_count

    @property
    def seed(self) -> int:
        """The user's, mixed with the classes' sizes.

        One fixed set of replicates would make every report's intervals err the same way.
        """
        positives, negatives = map(int, (self.whole or self).totals.cases)
        return int(self.options.seed) << 128 | positives << 64 | negatives

    @property
    def cluster_count(self) -> int | None:
        """One more than the highest code of a cluster. Some codes may have no rows."""
        return None if self.scan.clusters is None else int(self.scan.clusters[-1]) + 1

    @property
    def clustering(self) -> Clustering:
        if self.scan.periods is None or self.periods_are_clusters or len(self.scan.periods) == 1:
            return Clustering(self.cluster_count or 0)
        return Clustering(self.cluster_count or 0, int(self.scan.periods[-1]) + 1)

    @cached_property
    def per_period(self) -> tuple[float, float]:
        """Positives and negatives in one period, or in the mean one."""
        positives, negatives = self.totals.weight.tolist()
        if self.whole:
            return positives * self.scale[0], negatives * self.scale[1]
        if self.options.prevalence:
            negatives = positives / self.options.prevalence - positives
        volume = self.options.volume
        growth = volume / (positives + negatives) if volume else 1 / self.period_count
        return positives * growth, negatives * growth

    @property
    def fixes_prevalence(self) -> bool:
        return self.options.prevalence is not None and self.whole is None

    def scale_for(self, positives: Total, negatives: Total) -> tuple[Total, Total]:
        """The factors that turn each class of a whole sample with these totals into one period."""
        if self.whole:
            return self.whole.scale_for(positives, negatives)
        if self.fixes_prevalence:
            return self.per_period[0] / positives, self.per_period[1] / negatives
        growth = sum(self.per_period) / (positives + negatives)
        return growth, growth

    @cached_property
    def scale(self) -> tuple[float, float]:
        positives, negatives = (self.whole or self).totals.weight.tolist()
        return self.scale_for(float(positives), float(negatives))

    @property
    def period_scale(self) -> Floats:
        """How many real cases a positive, and a negative, of weight one stand for in its period."""
        return np.multiply(self.scale, (self.whole or self).period_count)

    def scores_by_bin(self, column: int) -> Floats:
        """One score that stands for each bin."""
        thresholds = self.scan.thresholds[column]
        with np.errstate(over="ignore"):
            below = np.column_stack([thresholds, np.nextafter(thresholds, -np.inf)]).ravel()
            return np.append(np.nextafter(thresholds[0], np.inf), below)

    def by_bin(self, column: int, weighted: bool = True) -> Floats:
        """Each class's total in each bin. A slice's are not kept, since there may be many."""
        kept, key = (
            {} if self.whole else self._by_bin,
            (column, weighted and self.totals.is_weighted),
        )
        if key not in kept:
            kept[key] = np.zeros((2, 2 * len(self.scan.thresholds[column]) + 1))
            for block in self.rows:
                values = block.sample_weight if weighted else block.repeats
                blocks.add_by_class(kept[key], block, block.bin_index[:, column], values)
        return kept[key]

    def curve(self, column: int, totals: Floats) -> Curve:
        """From the totals by bin, which are scaled afterwards so that whole counts stay exact."""
        filled = totals.any(axis=0)
        unscaled = Curve.from_counts(self.scores_by_bin(column)[filled], *totals[:, filled])
        return scaled(unscaled, *self.scale)

    @cached_property
    def large_costs(self) -> Floats:
        """Each class's cost if flagged and if left, among the cases that make the variance.

        That is Σx³ / Σx². It sizes the pseudo-observations that widen an interval, since large
        values are what a small sample tends to lack.
        """
        squares = self.totals.cost_squares.T
        return self.totals.cost_cubes.T / np.where(squares > 0, squares, 1)

    @property
    def weight_skew(self) -> float:
        """How many times Σw³ / Σw² exceeds the size-biased mean weight, Σw² / Σw."""
        factors, totals = self._class_factors, self.totals
        large = totals.cubes @ factors**-3 / (totals.squares @ factors**-2)
        return float(large / self.unseen_weight[0])

    @cached_property
    def _class_factors(self) -> Floats:
        """One, and how many times a case's weight is multiplied for its being negative."""
        if self.whole:
            return self.whole._class_factors
        if not self.totals.is_weighted or unseen.share_a_weight(self.rows):
            return np.ones(2)
        ratios = [
            unseen.matched_ratio(self.by_bin(column), self.by_bin(column, weighted=False))
            for column in range(len(self.scan.thresholds))
        ]
        return np.array([1.0, min(ratios, key=lambda ratio: (abs(np.log(ratio)), ratio))])

    def unseen_weight_among(self, weight: Floats, squares: Floats) -> Floats:
        """Of a positive, and of a negative, that rows with these totals by class may lack."""
        factors = self._class_factors
        return factors * float(squares @ factors**-2 / (weight @ factors**-1))

    @cached_property
    def unseen_weight(self) -> Floats:
        return self.unseen_weight_among(self.totals.weight, self.totals.squares)

    @cached_property
    def _flagged_weights(self) -> list[unseen.FlaggedWeight]:
        ratio, usual = float(self._class_factors[1]), float(self.unseen_weight[0])
        columns = range(len(self.scan.thresholds))
        return [unseen.flagged_weight(self.rows, column, ratio, usual) for column in columns]

    def unseen_weight_above(self, column: int, thresholds: Floats | float) -> Floats:
        """The same among the cases that each threshold flags. The first axis is the class."""
        if not self.totals.is_weighted:
            return np.ones((2, *np.shape(thresholds)))
        return np.multiply.outer(self._class_factors, self._flagged_weights[column].at(thresholds))

    @cached_property
    def effective_cases(self) -> tuple[float, float]:
        """How many equally weighted positives, and negatives, would tell as much.

        Kish's count, but no more than if each weighed what an unseen one would.
        """
        weight = self.totals.weight
        most = np.maximum(weight / self.unseen_weight, LEAST_SAMPLE)
        positives, negatives = effective_size(weight, self.totals.squares).clip(0, most).tolist()
        return positives, negatives

    @cached_property
    def effective_units(self) -> Floats:
        """For each class, the effective number of independent units: groups, or else cases."""
        if self.scan.clusters is None:
            return np.array(self.effective_cases)
        return np.asarray(self.clustering.effective_groups(self.totals.by_group).min(axis=0))

    @cached_property
    def groups_sampled(self) -> list[float]:
        """How many clusters and, if two-way, periods the scarcer class's rows come from in effect.

        Weights play no part: one heavy case says nothing of how well the light ones were measured.
        """
        return [
            float(way[way > 0].min())
            for way in self.clustering.effective_groups(self.totals.cases_by_group)
        ]

    @property
    def periods_are_units(self) -> bool:
        """Whether it is periods, and not clusters, that limit the sample size."""
        return self.periods_are_clusters or bool(
            self.cluster_count and np.argmin(self.groups_sampled)
        )

    @property
    def degrees(self) -> float:
        return (cluster_degrees if self.cluster_count else degrees_of)(self.sample_size)

    @cached_property
    def sample_size(self) -> float:
        """The effective number of independent units in the scarcer class that is present."""
        return float(self.effective_units[self.effective_units > 0].min())
