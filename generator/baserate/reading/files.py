"""Which files the input is made of, and their format."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from baserate.errors import InputError
from baserate.formats import printable
from baserate.reading.columns import Columns, fold

# A file's format, by its first bytes and otherwise by its suffix. Any other is text.
SIGNATURES = {
    rb"PAR1": "parquet",
    rb"\x1f\x8b": "gzip",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "workbook",
    rb"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    rb"\xfd7zXZ": "compressed with xz",
    rb"BZh\d1AY": "compressed with bzip2",
    rb"ARROW1": "an Arrow (Feather) file",
    rb"SQLite format": "an SQLite database",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"%PDF-": "a PDF document",
    rb"ORC[\x00-\x1f]": "an ORC file",
    rb"Obj\x01": "an Avro file",
}
SUFFIXES = {".parquet": "parquet", ".pq": "parquet"}
SUFFIXES |= {f".{codec}": f"compressed with {codec}" for codec in ("deflate", "snappy", "lz4")}
READABLE = ("text", "gzip", "parquet", "workbook")
PART_SUFFIXES = {".csv", ".tsv", ".gz", *SUFFIXES}
# Tables whose folders keep deleted and replaced rows, by what lies at their top.
TABLE_FORMATS = {
    "_delta_log": "a Delta",
    "metadata/[0-9v]*.metadata.json": "an Iceberg",
    ".hoodie": "a Hudi",
    "snapshot/snapshot-[0-9]*": "a Paimon",
}


@dataclass(frozen=True, eq=False)
class Part:
    path: Path
    name: str  # for messages
    format: str
    keys: dict[str, str] = field(default_factory=dict)  # from folders such as day=3, by folded name

    @classmethod
    def of(cls, path: Path, name: str, folders: tuple[str, ...] = ()) -> "Part":
        with path.open("rb") as stream:
            start = stream.read(16)
        signed = (kind for signature, kind in SIGNATURES.items() if re.match(signature, start))
        pairs = [map(unquote, folder.split("=", 1)) for folder in folders if "=" in folder]
        keys = {fold(k): v.replace("__HIVE_DEFAULT_PARTITION__", "") for k, v in pairs}
        return cls(path, name, next(signed, SUFFIXES.get(path.suffix.lower(), "text")), keys)

    def inside(self, columns: Columns, header: list[str]) -> Columns:
        """The columns to look for in the file. Its own come before those of its folders."""
        outside = self.keys.keys() - set(map(fold, header)) if self.keys else set()
        return {role: name for role, name in columns.items() if fold(name) not in outside}


def named(path: Path) -> str:
    return f"'{printable(str(path))}'"


def folder_parts(folder: Path) -> list[Part]:
    """In sorted order."""
    found = []
    _require_plain(folder, *folder.resolve().parents)
    for top, folders, names in os.walk(folder, onerror=_raise):
        here = Path(top)
        if "=" not in here.name:
            _require_plain(folder, here)
        # Bookkeeping, such as _SUCCESS and .part-0.crc, starts with one of these.
        folders[:] = [name for name in folders if not name.startswith(("_", "."))]
        paths = [here / name for name in names if not name.startswith(("_", "."))]
        within = here.relative_to(folder).parts
        found += [Part.of(p, named(p), within) for p in paths if p.suffix != ".crc" and p.is_file()]
    parts = list(filter(_is_part, found))
    parts = parts or [part for part in found if part.path.suffix in (".jsonl", ".ndjson")]
    if not parts:
        raise InputError(f"the folder {named(folder)} holds no Parquet or CSV parts. Name a file")
    if len({part.format == "parquet" for part in parts}) > 1:
        raise InputError(f"{named(folder)} holds both Parquet and text files. Name one file")
    return sorted(parts, key=lambda part: part.path.parts)


def require_readable(part: Part) -> None:
    if part.format.startswith("compressed"):
        raise InputError(
            f"{part.name} is {part.format}. Unpack it, or export it with gzip or no compression "
            '(in Spark, .option("compression", "gzip"))'
        )
    if part.format not in READABLE:
        raise InputError(f"{part.name} is {part.format}. Save its table as CSV or Parquet")


def _is_part(part: Part) -> bool:
    is_named_so = part.path.suffix.lower() in PART_SUFFIXES or part.path.name.startswith("part-")
    return is_named_so or part.format == "parquet"


def _require_plain(folder: Path, *places: Path) -> None:
    for place in places:
        for pattern, kind in TABLE_FORMATS.items():
            if any(place.glob(pattern)):
                raise InputError(
                    f"{named(folder)} holds parts of {kind} table, {named(place)}, which can keep "
                    "deleted rows. Export the table as plain Parquet"
                )


def _raise(error: OSError) -> None:
    raise error
