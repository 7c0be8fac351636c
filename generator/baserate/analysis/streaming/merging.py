"""Rows in a canonical form: distinct, counted and sorted, by an external merge sort.

The same cases give the same blocks, whatever their order, their number, the way that repeats were
written or the spelling of clusters. So none of these changes a result, the random parts included.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baserate.analysis.streaming import storage
from baserate.analysis.streaming.storage import Blocks, SpillStore
from baserate.arrays import Ints
from baserate.metrics.sorting import sort_rows
from baserate.reading.cases import Cases

SAMPLES_PER_RUN = 128


def merged(blocks: Blocks[Cases]) -> Iterator[Cases]:
    """Sort each block into a run, cut the runs at the same sampled rows, and sort each range."""
    codes = _cluster_codes(blocks)
    if codes is not None:
        blocks = blocks.map(lambda block: replace(block, cluster=codes[block.cluster]))
    runs = SpillStore().keep(map(_merged, blocks))
    del blocks  # which frees their file
    if len(runs) == 1:
        yield from runs
        return
    random, step = np.random.default_rng(0), max(storage.BLOCK_ROWS // SAMPLES_PER_RUN, 1)
    samples = [run.take(random.integers(len(run), size=len(run) // step + 1)) for run in runs]
    splitters = _merged(Cases.join(samples)).take(slice(SAMPLES_PER_RUN, None, SAMPLES_PER_RUN))
    bounds = np.array([[0, *_positions(splitters, run), len(run)] for run in runs])
    for starts, ends in zip(bounds.T, bounds.T[1:], strict=False):
        # By index, which copies, so that only one run at a time is mapped from disk.
        parts = map(Cases.take, runs, map(np.arange, starts, ends))
        yield _merged(Cases.join(list(parts)))


def _keys(cases: Cases) -> list[NDArray[Any]]:
    others = (column for name, column in cases.columns().items() if name not in ("scores", "count"))
    return [*cases.scores.T, *others]


def _merged(cases: Cases) -> Cases:
    order, starts = sort_rows(_keys(cases))
    if len(starts) == len(order):
        return cases.take(order)
    return replace(cases.take(order[starts]), count=np.add.reduceat(cases.repeats[order], starts))


def _positions(rows: Cases, run: Cases) -> Iterator[int]:
    """Where each of the rows would go in a sorted run."""
    keys, wanted = _keys(run), _keys(rows)
    ties = (np.searchsorted(keys[0], wanted[0], side).tolist() for side in ("left", "right"))
    for row, low, high in zip(zip(*wanted, strict=True), *ties, strict=True):
        yield bisect_left(range(high), row, low, key=lambda at: tuple(key[at] for key in keys))


def _cluster_codes(blocks: Iterable[Cases]) -> Ints | None:
    """New codes, in the order of a checksum of each cluster's cases, so that its name is ignored.

    Slices only break ties, so that asking for them does not move the folds.
    """
    checksums = np.zeros((2, 0), dtype=np.uint64)  # with the slices, and without
    for block in blocks:
        if block.cluster is None:
            return None
        lacking = block.cluster.max(initial=-1) + 1 - checksums.shape[1]
        checksums = np.pad(checksums, ((0, 0), (0, max(lacking, 0))))
        hashes = _hashes(_keys(replace(block, cluster=None, by=None)))
        sliced = hashes if block.by is None else _hashes([hashes >> 11, block.by])
        for row, values in zip(checksums, (sliced, hashes), strict=True):
            np.add.at(row, block.cluster, values * block.repeats.astype(np.uint64))
    # Complemented, so that a cluster with no cases comes last.
    return np.argsort(np.lexsort(~checksums))


def _hashes(columns: list[NDArray[Any]]) -> NDArray[np.uint64]:
    hashes = np.ones(len(columns[0]), dtype=np.uint64)
    for column in columns:
        hashes ^= np.add(column, 0.0, dtype=np.float64).view(np.uint64)  # and so never minus zero
        for _ in range(2):
            hashes ^= hashes >> 32
            hashes *= 0x9E37_79B9_7F4A_7C15
    return hashes
