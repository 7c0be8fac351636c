"""Reads the chunks once, and keeps them in a form that every later pass can rely on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from baserate.analysis.options import Options
from baserate.analysis.streaming import condensing, storage
from baserate.analysis.streaming.storage import Blocks, SpillStore
from baserate.arrays import Floats, Ints
from baserate.errors import InputError, flag
from baserate.reading.cases import Cases, InputMetadata

MAX_MODELS = 6
MAX_POSITIVE_SCORES = 10_000_000  # different ones, over all the models; each is held in memory
MERGED_SCORES = 10_000_000  # up to here, not even the folds depend on the order of the rows
CONDENSED_POSITIVES = 6_000_000  # rows


@dataclass(frozen=True)
class PreparedCases:
    """Scores are high for positives here, and slices and periods are numbered in order."""

    raw: Blocks[Cases]
    options: Options
    store: SpillStore
    slice_names: Sequence[str]
    starts: Sequence[str] | Sequence[int]
    chosen_periods: int | None  # how many of the first periods choose the thresholds

    def reduced(self, threshold: float | None) -> "tuple[Self, Blocks[Cases]]":
        """With its rows merged if they are few, and the fewest rows that give the same counts."""
        size = positives = 0
        for block in self.raw:
            size += len(block)
            positives += int(np.count_nonzero(block.labels))
        condenses = (
            condensing.can_condense(block)
            and self.options.rank_by == "score"
            and positives <= CONDENSED_POSITIVES
        )
        # Periods and condensed rows have an order of their own, and merging many rows is slow.
        is_ordered = condenses or (block.period is not None and block.cluster is None)
        raw = self.raw
        if size <= storage.BLOCK_ROWS // 4 or (
            not is_ordered and size * block.scores.shape[1] <= MERGED_SCORES
        ):
            raw = self.store.keep([Cases.join(list(raw)).merged()])
        rows = (
            self.store.keep([condensing.condensed(raw, threshold).merged()]) if condenses else raw
        )
        return replace(self, raw=raw), rows


def require_models(names: Iterable[str]) -> None:
    listed = list(names)
    if not 1 <= len(listed) <= MAX_MODELS:
        raise InputError(
            f"{len(listed)} score columns were given, and the limit is 1 to {MAX_MODELS}. "
            "Compare them in several reports"
        )
    if len(set(listed)) < len(listed):
        raise InputError("the same score column is given twice. Name each one once")


def prepare(
    chunks: Iterable[Cases], metadata: InputMetadata, options: Options, store: SpillStore
) -> PreparedCases:
    kept = store.keep(_within_limit((_occurring(chunk, options) for chunk in chunks), metadata))
    if not kept.loaders:
        raise InputError("no positive case has a count above zero. Both classes are needed")
    slice_names, slices = _in_order(metadata.slice_names)
    starts, periods = _in_order(metadata.period_starts)

    def renumbered(block: Cases) -> Cases:
        by = None if block.by is None else slices[block.by]
        return replace(block, by=by, period=None if block.period is None else periods[block.period])

    last = metadata.last_chosen
    chosen = None if last is None else sum(start <= last for start in starts)
    return PreparedCases(kept.map(renumbered), options, store, slice_names, starts, chosen)


def _in_order(names: Sequence[Any]) -> tuple[list[Any], Ints]:
    """The distinct names, sorted, and each code's place among them."""
    ordered = sorted(set(names))
    places = {name: place for place, name in enumerate(ordered)}
    return ordered, np.array([places[name] for name in names], dtype=np.intp)


def _occurring(chunk: Cases, options: Options) -> Cases:
    if chunk.count is not None and not chunk.count.all():
        chunk = chunk.take(chunk.count > 0)
    return replace(chunk, scores=-chunk.scores) if options.lower_is_positive else chunk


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
