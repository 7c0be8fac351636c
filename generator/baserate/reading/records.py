"""JSON Lines and workbooks, whose libraries give a row at a time, as batches."""

import json
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    PasswordError,
    SheetVisibleEnum,
    load_workbook,
)

from baserate.errors import InputError, flag
from baserate.reading import batches
from baserate.reading.batches import Batch, from_objects
from baserate.reading.columns import Columns, find_columns, fold, listed, shown
from baserate.reading.files import Part
from baserate.reading.header import LINES_SEARCHED, Row, find_header
from baserate.reading.text import text_blocks

MAX_UNPACKED_MB = 500
Record = tuple[Any, ...]  # a place, a line or row number, and then a cell for each role


def record_batches(records: Iterator[Record], columns: Columns) -> Iterator[Batch]:
    titles = {role: f"column {shown(name)}" for role, name in columns.items()}
    while rows := list(islice(records, batches.BATCH_ROWS)):

        def locate(row: int, rows: list[Record] = rows) -> str:
            return f"{rows[row][0]} {rows[row][1]}"

        cells = {role: [row[index] for row in rows] for index, role in enumerate(columns, 2)}
        yield Batch({role: from_objects(cells[role], role) for role in cells}, titles, locate)


def json_records(parts: Sequence[Part], columns: Columns, encoding: str) -> Iterator[Record]:
    """A key that a line lacks is a missing value, since Spark leaves out nulls."""
    seen: dict[str, None] = {}
    places: dict[tuple[str, ...], list[int | None]] = {}
    for count, (part, number, record) in enumerate(_objects(parts, encoding), 1):
        keys, cells = zip(*record, *part.keys.items(), strict=True)
        if keys not in places:
            seen |= dict.fromkeys(keys)
            own, folded = keys[: len(record)], list(map(fold, keys))
            inside = {
                role: name for role, name in columns.items() if fold(name) in folded[: len(own)]
            }
            find_columns(inside, own, f"{part.name}, line {number}")
            places[keys] = [
                folded.index(n) if n in folded else None for n in map(fold, columns.values())
            ]
        if count == batches.BATCH_ROWS:
            find_columns(columns, list({fold(key): key for key in seen}.values()), part.name)
        yield (
            f"{part.name}, line",
            number,
            *[None if at is None else cells[at] for at in places[keys]],
        )
    find_columns(columns, list({fold(key): key for key in seen}.values()), parts[0].name)


def _objects(parts: Sequence[Part], encoding: str) -> Iterator[tuple[Part, int, Any]]:
    decode = json.JSONDecoder(object_pairs_hook=tuple).decode  # pairs, so that no duplicate hides
    for part in parts:
        for lines, block in text_blocks(part, encoding):
            for number, line in enumerate(block.split("\n"), lines.start):
                try:
                    record = decode(line.lstrip("\ufeff")) if line.strip() else ()
                except (ValueError, RecursionError):
                    record = None
                if not isinstance(record, tuple):
                    raise InputError(
                        f"{part.name}, line {number}: this is not one whole JSON object, or it is "
                        "cut off. Write JSON Lines: an object on each line, and no list around them"
                    )
                if record:
                    yield part, number, record


def sheet_records(part: Part, columns: Columns, name: str | None) -> Iterator[Record]:
    sheet = _sheet(part, columns, name)
    place = f"{part.name}, sheet {shown(sheet.name)}, row"
    if found := find_header(_top(sheet), part, columns, place):
        header, positions = found
        for number, cells in islice(enumerate(sheet.iter_rows(), 1), header.last_line, None):
            if any(not isinstance(cell, str) or cell.strip() for cell in cells):
                chosen = (cells[positions[role]] for role in columns)
                yield place, number, *(None if cell == "" else _whole(cell) for cell in chosen)


def _top(sheet: CalamineSheet) -> Iterator[Row]:
    for number, cells in enumerate(
        islice(sheet.iter_rows(), LINES_SEARCHED) if sheet.height else [], 1
    ):
        yield Row([str(_whole(cell)) for cell in cells], "", number, number)


def _whole(cell: Any) -> Any:
    """A workbook holds 3 as 3.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _sheet(part: Part, columns: Columns, name: str | None) -> CalamineSheet:
    """The one named, or else the only visible one that has the columns."""
    try:
        if zipfile.is_zipfile(part.path):
            _require_small_workbook(part)
        with part.path.open("rb") as stream, load_workbook(stream) as book:
            found = book.sheet_names
            names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            names = names if name is None else [each for each in found if fold(each) == fold(name)]
            sheets = list(map(book.get_sheet_by_name, names))
    except PasswordError:
        raise InputError(f"{part.name} has a password. Save a copy without one") from None
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        if "limit" in str(error):
            raise InputError(
                f"{part.name} has a sheet that spans too many cells. Delete any stray ones far "
                "from the table, or save it as CSV"
            ) from None
        raise InputError(
            f"{part.name} is not a whole workbook: it is cut off, damaged or another kind of "
            "document. Save it again, as a workbook or as CSV"
        ) from None
    wanted = set(map(fold, columns.values()))
    fitting = [sheet for sheet in sheets if any(wanted <= row.names() for row in _top(sheet))]
    sheets = fitting or [sheet for sheet in sheets if sheet.height] or sheets[:1]
    if len(sheets) != 1:
        problem = "has several sheets" if name is None else f"has no sheet {shown(name)}"
        raise InputError(
            f"{part.name} {problem} (found {listed(found)}). Name one with {flag('sheet')}"
        )
    return sheets[0]


def _require_small_workbook(part: Part) -> None:
    with zipfile.ZipFile(part.path) as archive:
        members = archive.infolist()
    if not any(each.filename.lower().startswith(("xl", "content.xml")) for each in members):
        raise InputError(f"{part.name} is a zip archive that is no workbook. Unpack it first")
    if (size := sum(each.file_size for each in members) / 1e6) > MAX_UNPACKED_MB:
        raise InputError(
            f"{part.name} unpacks to {size:,.0f} MB, and the limit for a workbook is "
            f"{MAX_UNPACKED_MB} MB. Save its table as CSV, which has no limit"
        )
