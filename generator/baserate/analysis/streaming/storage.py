"""Blocks of cases that can be read many times, in bounded memory."""

import mmap
import os
import weakref
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from tempfile import TemporaryFile
from typing import IO, Any, Generic, TypeVar

import numpy as np

from baserate.arrays import Bools
from baserate.reading.cases import Cases

BLOCK_ROWS = 1 << 19
IN_MEMORY = 1 << 26  # bytes for each store; later blocks go to a temporary file

Kind = TypeVar("Kind", bound=Cases, covariant=True)
New = TypeVar("New", bound=Cases)


@dataclass(frozen=True)
class Blocks(Generic[Kind]):
    loaders: tuple[Callable[[], Kind], ...] = ()

    def __iter__(self) -> Iterator[Kind]:
        return (load() for load in self.loaders)

    def __len__(self) -> int:
        return len(self.loaders)

    def map(self, change: Callable[[Kind], New]) -> "Blocks[New]":
        """The change is made again at each reading, so it should be cheap."""

        def changed(load: Callable[[], Kind]) -> Callable[[], New]:
            return lambda: change(load())

        return Blocks(tuple(map(changed, self.loaders)))

    def where(self, is_wanted: Callable[[Kind], Bools]) -> Iterator[Kind]:
        """Some of the rows, joined again into blocks of a useful size."""
        parts: list[Kind] = []
        size = 0
        for number, block in enumerate(self, 1):
            parts.append(block.take(is_wanted(block)))
            size += len(parts[-1])
            if number == len(self) or size > BLOCK_ROWS // 8:
                yield type(block).join(parts)
                parts, size = [], 0

    def __add__(self, other: "Blocks[Kind]") -> "Blocks[Kind]":
        return Blocks(self.loaders + other.loaders)


def in_blocks(chunks: Iterable[Cases]) -> Iterator[Cases]:
    """The same rows in blocks of one size, bar the last."""
    parts: list[Cases] = []
    for chunk in chunks:
        while len(chunk) >= (room := BLOCK_ROWS - sum(map(len, parts))):
            yield Cases.join([*parts, chunk.take(slice(room))])
            chunk, parts = chunk.take(slice(room, None)), []
        parts += [chunk] if len(chunk) else []
    if parts:
        yield Cases.join(parts)


class SpillStore:
    """Keeps blocks in memory while they fit, and the rest in a file that goes when they do."""

    def __init__(self) -> None:
        self.held = 0

    @cached_property
    def file(self) -> IO[bytes]:
        file = TemporaryFile()  # noqa: SIM115 (nameless, so it goes however the process ends)
        weakref.finalize(self, file.close)
        return file

    def keep(self, blocks: Iterable[New]) -> Blocks[New]:
        return Blocks(tuple(map(self._keep, blocks)))

    def _keep(self, block: New) -> Callable[[], New]:
        self.held += sum(column.nbytes for column in block.columns().values())
        if self.held <= IN_MEMORY:
            return lambda: block
        kind, start = type(block), self._aligned(mmap.ALLOCATIONGRANULARITY)
        layouts = {}
        for name, column in block.columns().items():
            layouts[name] = column.shape, column.dtype, self._aligned(64) - start
            self.file.write(np.ascontiguousarray(column.T).data)
        self.file.flush()
        size = self.file.tell() - start

        def load() -> New:
            # Mapped afresh each time: only the columns in use are read, and none stays in memory.
            data = mmap.mmap(self.file.fileno(), size, access=mmap.ACCESS_READ, offset=start)
            columns: dict[str, Any] = {
                name: np.ndarray(shape, dtype, data, offset, order="F")
                for name, (shape, dtype, offset) in layouts.items()
            }
            return kind(**columns)

        return load

    def _aligned(self, step: int) -> int:
        return self.file.seek(-self.file.tell() % step, os.SEEK_CUR)
