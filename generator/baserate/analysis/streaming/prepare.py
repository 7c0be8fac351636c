"""Reads the chunks once, and keeps them in the form that every later pass relies on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from baserate.analysis.options import Options
from baserate.analysis.streaming.merging import merged
from baserate.analysis.streaming.storage import Blocks, SpillStore, in_blocks
from baserate.arrays import Floats, Ints
from baserate.errors import InputError, flag
from baserate.reading.calendar import empty_periods
from baserate.reading.cases import Cases, InputMetadata

MAX_MODELS = 6
MAX_POSITIVE_SCORES = 10_000_000  # different ones, over all the models; each is held in memory


@dataclass(frozen=True)
class PreparedCases:
    """Scores are high for positives here, and slices and periods are numbered in order."""

    rows: Blocks[Cases]  # each weighs something
    cases: int  # in the input, weightless ones too
    weighed: int  # those that are not weightless
    positives: int
    options: Options
    slice_names: Sequence[str]
    starts: Sequence[str] | Sequence[int]
    chosen_periods: int | None  # how many of the first periods choose the thresholds
    partial_periods: tuple[int, ...] = ()  # the first or the last, if the data cuts it short
    empty_periods: int = 0  # on the calendar, between the first and the last


def require_models(names: Iterable[str]) -> None:
    listed = list(names)
    if not 1 <= len(listed) <= MAX_MODELS:
        raise InputError(
            f"{len(listed)} score columns were given, and the limit is 1 to {MAX_MODELS}. "
            "Compare them in several reports"
        )
    if len(set(listed)) < len(listed):
        raise InputError("the same score column is given twice. Name each one once")


def prepare(chunks: Iterable[Cases], metadata: InputMetadata, options: Options) -> PreparedCases:
    cases, weighed, positives, is_weighted = 0.0, 0.0, 0.0, False
    occurring: dict[str, set[int]] = {"by": set(), "period": set()}

    def weighing_something(chunk: Cases) -> Cases:
        nonlocal cases, weighed, positives, is_weighted
        cases += _counted(chunk)
        positives += chunk.take(chunk.labels).repeats.sum()
        for name in ("count", "weight"):
            if (column := getattr(chunk, name)) is not None and not column.all():
                chunk = chunk.take(column > 0)
        weighed += _counted(chunk)
        is_weighted |= chunk.weight is not None and bool(np.any(chunk.weight != 1))
        for name, codes in occurring.items():
            if (column := getattr(chunk, name)) is not None:
                codes.update(np.flatnonzero(np.bincount(column)).tolist())
        return chunk

    def normalised(block: Cases) -> Cases:
        return replace(
            block,
            scores=-block.scores if options.lower_is_positive else block.scores,
            weight=block.weight if is_weighted else None,
            by=None if block.by is None else slices[block.by],
            period=None if block.period is None else periods[block.period],
        )

    rows = SpillStore().keep(in_blocks(_within_limit(map(weighing_something, chunks), metadata)))
    _require_countable(cases, rows)
    if metadata.audit_weights is not None:
        rows, is_weighted = rows.map(metadata.weighted), is_weighted or metadata.unlabelled > 0
    slice_names, slices = _in_order(metadata.slice_names, occurring["by"])
    starts, periods = _in_order(metadata.period_starts, occurring["period"])
    rows = rows.map(normalised)
    # Where periods are the clusters, nothing is drawn for a row, and its order reaches only the
    # last bits of a sum. That spares a long file the sort.
    if len(rows) == 1 or not starts or next(iter(rows)).cluster is not None:
        ranges = merged(rows)
        del rows
        rows = SpillStore().keep(in_blocks(ranges))
    last = metadata.last_chosen
    chosen = None if last is None else sum(start <= last for start in starts)
    partial = tuple(starts.index(start) for start in metadata.partial_starts if start in starts)
    empty = empty_periods(starts, metadata.every)
    counts = int(cases), int(weighed), int(positives)
    return PreparedCases(rows, *counts, options, slice_names, starts, chosen, partial, empty)


def _counted(chunk: Cases) -> float:
    return len(chunk) if chunk.count is None else float(chunk.count.sum())


def _require_countable(cases: float, rows: Blocks[Cases]) -> None:
    if not rows:
        raise InputError(
            "no positive case has a count and a weight above zero. Both classes are needed"
        )
    if cases > 2**53:
        raise InputError(
            f"the counts add up to more than 2**53. For sampling weights, use {flag('weight')}"
        )


def _in_order(names: Sequence[Any], codes: set[int]) -> tuple[list[Any], Ints]:
    """The distinct names of the codes that occur, sorted, and each code's index among them."""
    ordered = sorted({names[code] for code in codes})
    indices = {name: index for index, name in enumerate(ordered)}
    return ordered, np.array([indices.get(name, 0) for name in names], dtype=np.intp)


def _within_limit(chunks: Iterable[Cases], metadata: InputMetadata) -> Iterator[Cases]:
    held: list[list[Floats]] = []  # for each chunk, each model's scores of positives
    rows, allowed = 0, MAX_POSITIVE_SCORES
    for chunk in chunks:
        rows += len(chunk)
        held.append(list(chunk.scores[chunk.labels].T))
        if sum(len(scores) for part in held for scores in part) > allowed:
            held = [[np.unique(np.concatenate(model)) for model in zip(*held, strict=True)]]
            distinct = sum(map(len, held[0]))
            if distinct > MAX_POSITIVE_SCORES:
                size = f" of {metadata.rows:,}" if metadata.rows else ""
                raise InputError(
                    f"in the first {rows:,} rows{size}, the positives have over "
                    f"{MAX_POSITIVE_SCORES:,} different scores, which is the limit for all the "
                    "models together. Round the scores: `baserate sql` prints a query that "
                    f"does, for a report with {flag('count')}"
                )
            allowed = max(MAX_POSITIVE_SCORES, distinct * 5 // 4)  # or each chunk would sort all
        yield chunk
