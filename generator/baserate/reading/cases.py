"""The validated rows that an analysis runs on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from baserate.arrays import Bools, Floats, Ints
from baserate.metrics.sorting import run_starts, sort_with_order

MAX_SLICES = 50
MAX_PERIODS = 10_000
EMPTY_SLICE = "(empty)"
COSTS = ("miss_cost", "false_alarm_cost", "review_cost")
# The class whose rows can incur each cost. The other's may leave it blank.
PAID_BY_POSITIVES = {"miss_cost": True, "false_alarm_cost": False}


@dataclass(frozen=True, eq=False)
class Cases:
    """Aligned columns, one entry for each row. A column that was not given is None."""

    labels: Bools  # True for a positive
    scores: Floats  # finite; shape (rows, models)
    count: Floats | None = None  # whole and not negative: how many cases the row stands for
    weight: Floats | None = None  # this and the costs are finite and not negative
    miss_cost: Floats | None = None
    false_alarm_cost: Floats | None = None
    review_cost: Floats | None = None
    # Codes are numbered from 0 in any order, and mean the same in every chunk of one input.
    cluster: Ints | None = None
    by: Ints | None = None  # a place in `InputMetadata.slice_names`
    period: Ints | None = None  # a place in `InputMetadata.period_starts`

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def repeats(self) -> Floats:
        return np.ones(len(self)) if self.count is None else self.count

    @property
    def unit_weight(self) -> Floats:
        return np.ones(len(self)) if self.weight is None else self.weight

    def columns(self) -> dict[str, NDArray[Any]]:
        named = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: column for name, column in named.items() if column is not None}

    def take(self, rows: Bools | Ints | slice) -> Self:
        if isinstance(rows, slice):
            return self._with(lambda name: getattr(self, name)[rows])
        index = np.flatnonzero(rows) if rows.dtype == bool else rows  # once, for all the columns
        return self._with(lambda name: _taken(getattr(self, name), index))

    def _with(self, make_column: Callable[[str], NDArray[Any]]) -> Self:
        return type(self)(**{name: make_column(name) for name in self.columns()})

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return parts[0]._with(lambda name: np.concatenate([getattr(p, name) for p in parts]))

    def merged(self) -> Self:
        """Sorted, with equal rows counted as one.

        After this, no result depends on the order of the rows, on how repeats were written or
        on how clusters were spelled, the random parts included.
        """
        cases = replace(self, cluster=self._clusters_by_content())
        group, first = cases._equal_rows(ignoring={"count"})
        return replace(cases.take(first), count=sums(group, cases.repeats, len(first)))

    def _equal_rows(self, ignoring: set[str]) -> tuple[Ints, Ints]:
        keys = {name: column for name, column in self.columns().items() if name not in ignoring}
        return group_rows([*keys.pop("scores").T, *keys.values()])

    def _clusters_by_content(self) -> Ints | None:
        """Numbered by a checksum of their cases, since 03/01/2026 and 2026-03-01 sort apart."""
        if self.cluster is None or not len(self):
            return self.cluster
        kinds, first = self._equal_rows(ignoring={"count", "cluster", "by"})
        marks = np.random.PCG64(0).random_raw(len(first))[kinds]
        checksums = np.zeros(self.cluster.max() + 1, dtype=np.uint64)
        np.add.at(checksums, self.cluster, marks * self.repeats.clip(0, 2**53).astype(np.uint64))
        return np.argsort(np.argsort(checksums, kind="stable"))[self.cluster]


@dataclass
class InputMetadata:
    """What a reader learns besides the cases. It is whole once the last chunk is read.

    Two codes may share a name or a start, and then mean the same slice or period.
    """

    slice_names: list[str] = field(default_factory=list)
    period_starts: list[str] | list[int] = field(default_factory=list)  # ISO, or period numbers
    every: str | None = None  # hour, day, week or month; None for period numbers
    last_chosen: str | int | None = None  # the start of the period that --choose-until names
    rows: int | None = None  # in the whole input, where that is known before they are read
    dropped: int = 0
    parts: int = 1
    positive_label: str = ""
    positive_was_named: bool = False
    has_blank_miss_costs: bool = False  # on negatives; they were read as 0
    warnings: list[tuple[str, dict[str, Any]]] = field(default_factory=list)  # code, and values


def _taken(column: NDArray[Any], index: NDArray[Any]) -> NDArray[Any]:
    """Along the stored order, or `take` would first copy the whole table."""
    return column.take(index, axis=0) if column.flags.c_contiguous else column.T.take(index, -1).T


def sums(groups: Ints, values: Floats, length: int = 0) -> Floats:
    """The total of the values in each numbered group."""
    return np.bincount(groups, values, length).astype(np.float64, copy=False)


def group_rows(columns: Sequence[NDArray[Any]]) -> tuple[Ints, Ints]:
    """Each row's rank among the distinct rows, and one row of each rank."""
    group, first = _ranks(columns[0])
    for column in columns[1:]:
        if len(first) == len(group):
            break
        if not np.array_equal(column, column[first][group]):
            ranks, distinct = _ranks(column)
            group, first = _ranks(group * len(distinct) + ranks)
    return group, first


def _ranks(column: NDArray[Any]) -> tuple[Ints, Ints]:
    values, order = sort_with_order(np.ascontiguousarray(column, dtype=np.float64))
    starts = run_starts(values)
    ranks = np.empty_like(order)
    ranks[order] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(order)))
    return ranks, order[starts]
