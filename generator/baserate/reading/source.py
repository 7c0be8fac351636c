"""The input of a report: a file, a folder of parts, or a pipe."""

import hashlib
import re
import shutil
import sys
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

import duckdb

from baserate.errors import InputError, flag
from baserate.reading.batches import Batch
from baserate.reading.columns import Columns
from baserate.reading.database import connect
from baserate.reading.delimited import delimited_batches
from baserate.reading.files import Part, folder_parts, named, require_readable
from baserate.reading.parquet import parquet_batches
from baserate.reading.records import json_records, record_batches, sheet_records
from baserate.reading.text import require_known_encoding, text_blocks

STANDARD_INPUT = Path("-")


class Source:
    """`scratch` is a folder for temporary files, such as the copy of a pipe."""

    def __init__(
        self, path: Path, scratch: Path, encoding: str = "utf-8", sheet: str | None = None
    ) -> None:
        require_known_encoding(encoding)
        self.scratch, self.encoding, self.sheet = scratch, encoding, sheet
        self.name = "standard input" if path == STANDARD_INPUT else named(path)
        with self._explained_failures():
            self.parts = self._parts(path)
        for part in self.parts:
            require_readable(part)
        if sheet is not None and self.parts[0].format != "workbook":
            raise InputError(f"{self.name} is not a workbook. Leave out {flag('sheet')}")

    def _parts(self, path: Path) -> list[Part]:
        if path == STANDARD_INPUT and (sys.stdin is None or sys.stdin.isatty()):
            raise InputError("nothing is piped to standard input. Pipe a file in, or give its path")
        if path == STANDARD_INPUT:
            return [self._copied(sys.stdin.buffer)]
        if path.is_fifo():
            with path.open("rb") as pipe:
                return [self._copied(pipe)]
        if not path.exists():
            raise InputError(f"{self.name} does not exist. Give the path of a local file or folder")
        if not (path.is_dir() or path.is_file()):
            raise InputError(f"{self.name} is not an ordinary file. Save the data to a file first")
        return folder_parts(path) if path.is_dir() else [Part.of(path, self.name)]

    def _copied(self, pipe: BinaryIO) -> Part:
        with (self.scratch / "piped").open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
        return Part.of(self.scratch / "piped", self.name)

    def batches(self, columns: Columns) -> Generator[Batch, None, None]:
        """Close it when done, since a thread may be reading ahead."""
        is_empty = True
        with self._explained_failures(), closing(self._batches(columns)) as batches:
            for batch in batches:
                is_empty = False
                yield batch
        if is_empty:
            raise InputError(f"{self.name} is empty, or has a header but no rows. Export it again")

    def _batches(self, columns: Columns) -> Generator[Batch, None, None]:
        parts = self.parts
        if parts[0].format == "workbook":
            records = (each for part in parts for each in sheet_records(part, columns, self.sheet))
            yield from record_batches(records, columns)
        elif parts[0].format != "parquet" and self._is_json():
            yield from record_batches(json_records(parts, columns, self.encoding), columns)
        else:
            with connect(self.scratch, columns) as database:
                if parts[0].format == "parquet":
                    batches = parquet_batches(database, parts, self.scratch)
                else:
                    batches = delimited_batches(database, parts, self.encoding, self.scratch)
                yield from database.ahead(batches)

    def _is_json(self) -> bool:
        for part in self.parts:
            with closing(text_blocks(part, self.encoding)) as blocks:
                for _, block in blocks:
                    is_named_so = {".jsonl", ".ndjson"} & {*part.path.suffixes}
                    return bool(is_named_so or re.match(r'\s*(\[\s*)?\{\s*"', block))
        return False

    def sha256(self) -> str:
        digest = hashlib.sha256()
        with self._explained_failures():
            for part in self.parts:
                with part.path.open("rb") as stream:
                    while block := stream.read(1 << 20):
                        digest.update(block)
        return digest.hexdigest()

    @contextmanager
    def _explained_failures(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"{self.name} could not be read: {error.strerror}. Check its permissions, and "
                "that the temporary folder (TMPDIR) has room"
            ) from error
        except duckdb.OutOfMemoryException as error:
            raise InputError(f"{self.name} does not fit in memory. Export fewer columns") from error
        except duckdb.Error as error:
            cause = str(error).partition("\n")[0][:200]
            raise InputError(f"{self.name} seems damaged ({cause}). Export it again") from error
