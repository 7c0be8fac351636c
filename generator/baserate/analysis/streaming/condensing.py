"""One model's negatives as a few counted rows.

The negatives between two neighbouring positives are interchangeable, so they become one row with a
count. That is exact.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from baserate.analysis.streaming.lookup import BinLookup
from baserate.arrays import Floats
from baserate.reading.cases import Cases

COLUMNS = {"labels", "scores", "count", "miss_cost"}  # any other tells negatives apart
EVEN_CUTS = 31  # they fix which rows there are, and so which folds a seed has always drawn


def can_condense(cases: Cases) -> bool:
    return cases.scores.shape[1] == 1 and cases.columns().keys() <= COLUMNS


def condensed(rows: Iterable[Cases], threshold: float | None) -> Cases:
    """`threshold` is one at which the counts must stay exact, besides the positives' scores."""
    parts, extremes = [], []
    for block in rows:
        parts.append(block.take(block.labels))
        extremes += [block.scores.min(), block.scores.max()]
    positives = Cases.join(parts)
    lowest, highest, share = min(extremes), max(extremes), np.linspace(0, 1, EVEN_CUTS)
    even = np.clip(lowest * (1 - share) + highest * share, lowest, highest)
    thresholds = np.unique(
        np.r_[positives.scores[:, 0], even, [] if threshold is None else threshold]
    )
    scores, counts = _between(thresholds, rows)
    negatives = Cases(
        np.zeros(len(scores), dtype=bool),
        scores[:, np.newaxis],
        counts,
        miss_cost=None if positives.miss_cost is None else np.zeros(len(scores)),
    )
    return Cases.join([replace(positives, count=positives.repeats), negatives])


def _between(thresholds: Floats, rows: Iterable[Cases]) -> tuple[Floats, Floats]:
    """The highest score and the count, for each cut that negatives equal and each gap they fill."""
    lookup = BinLookup(thresholds)
    counts, highest = np.zeros(2 * len(thresholds) + 1), np.full(2 * len(thresholds) + 1, -np.inf)
    for block in rows:
        places = lookup.bin_index(block.scores[:, 0]).astype(np.intp)
        places[block.labels] = 0  # below the lowest score, where no negative is
        np.add.at(counts, places, 1.0 if block.count is None else block.count)
        np.maximum.at(highest, places, block.scores[:, 0])
    filled = np.flatnonzero(counts[1:]) + 1
    return highest[filled], counts[filled]
