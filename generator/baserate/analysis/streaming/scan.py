"""A first pass over the rows: whether they can be analysed, and how large the tables must be."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from baserate.analysis.options import LARGEST, SMALLEST
from baserate.arrays import Floats, Ints
from baserate.errors import InputError, flag
from baserate.reading.cases import COSTS, Cases


@dataclass(frozen=True, eq=False)
class ScanSummary:
    thresholds: list[Floats]  # of each column of scores, from the highest down
    clusters: Ints | None  # the codes that occur, in order
    periods: Ints | None


def scan(rows: Iterable[Cases], fixed: Sequence[float | None], where: str = "") -> ScanSummary:
    """`fixed` gives each column a threshold to count at exactly, besides its positives' scores."""
    thresholds = [np.array([] if at is None or np.isinf(at) else [at]) for at in fixed]
    heaviest = np.zeros(2)
    occurs = {name: np.zeros(0, dtype=bool) for name in ("cluster", "period")}
    pending: list[Floats] = []
    for block in rows:
        for side, rows_of in enumerate((block.labels, ~block.labels)):
            weights = rows_of if block.weight is None else block.weight * rows_of
            heaviest[side] = max(heaviest[side], weights.max(initial=0))
        _require_small_costs(block)
        for name, seen in occurs.items():
            if (codes := getattr(block, name)) is not None and len(codes):
                occurs[name] = np.pad(seen, (0, max(codes.max() + 1 - len(seen), 0)))
                occurs[name][codes] = True
        pending.append(block.scores[block.labels])
        if sum(map(len, pending)) > max(len(thresholds[0]), len(block)):
            thresholds, pending = _with(thresholds, pending), []
    _require_both_classes(heaviest, where)
    clusters, periods = (np.flatnonzero(seen) if len(seen) else None for seen in occurs.values())
    return ScanSummary(
        [column[::-1] + 0.0 for column in _with(thresholds, pending)], clusters, periods
    )


def _with(thresholds: list[Floats], scores: list[Floats]) -> list[Floats]:
    return [
        np.unique(np.concatenate([known, *(part[:, column] for part in scores)]))
        for column, known in enumerate(thresholds)
    ]


def _require_small_costs(block: Cases) -> None:
    for name, column in block.columns().items():
        if name in COSTS and column.max(initial=0) > LARGEST:
            raise InputError(f"{flag(name)} has a value above {LARGEST:g}. Use a larger unit")


def _require_both_classes(heaviest: Floats, where: str) -> None:
    for name, weight in zip(("positive", "negative"), heaviest, strict=True):
        if not weight and where:
            raise InputError(
                f"there is no {name} case {where} {flag('choose_until')}, and each part needs "
                "both classes. Name another date"
            )
        if not weight:
            raise InputError(
                f"no {name} case has a count and a weight above zero. Both classes are needed"
            )
        if not SMALLEST <= weight <= LARGEST:
            raise InputError(
                f"the largest weight of a {name} is {weight:g}, outside {SMALLEST:g} to "
                f"{LARGEST:g}. Multiply the weights by a constant"
            )
