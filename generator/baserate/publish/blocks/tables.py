"""A data frame, or a list of records, as a table's HTML and its CSV."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from baserate.publish.blocks.downloads import csv_text
from baserate.publish.blocks.table_columns import AS_MARKDOWN, RIGHT, Column
from baserate.publish.blocks.table_rows import Row, rows_of
from baserate.publish.errors import BuildError
from baserate.publish.templating import printing
from baserate.publish.text import Text, Written, encode, plain
from baserate.publish.tracing.containers import TracedMapping
from baserate.publish.tracing.frames import name_of
from baserate.publish.tracing.objects import original
from baserate.publish.tracing.traced_frames import TracedFrame
from baserate.publish.tracing.values import Origin

LONG = 20  # rows, past which a table scrolls under its heading
MOST_ADDED = 3  # decimal places, to match another table


def _by_column(given: Any, what: str, names: Sequence[Any]) -> dict[Any, Any]:
    """A column may be named by its text, as a year or a date is."""
    if not isinstance(given, Mapping | TracedMapping):
        raise BuildError(f'give `{what}` by column, as in {what}={{"rate": "…"}}')
    return {_named(key, what, names): value for key, value in given.items()}


def _named(key: Any, what: str, names: Sequence[Any]) -> Any:
    by_text = {name_of(name): name for name in names}
    if (text := name_of(original(key))) not in by_text and names:
        raise BuildError(f'`{what}` names "{text}", but the columns are {", ".join(by_text)}')
    return by_text.get(text, text)


def _heading(heading: Any) -> Markup:
    """Text, though it may hold a formatted number."""
    if isinstance(heading, Written):
        printing.printed(heading)  # which refuses a typed result
        return encode(heading)
    return printing.printed(heading)


def _columns(
    data: Any, rows: Sequence[Row], formats: Any, headings: Any, chosen: Any
) -> list[Column]:
    names = list({name: None for row in rows for name in row.fields})
    if isinstance(data, TracedFrame):  # which has columns even if it has no row
        names = list(data._frame.values)
    formats = _by_column(formats or {}, "formats", names)
    headings = {x: Text(name_of(x)) for x in names} | _by_column(headings or {}, "headings", names)
    if chosen is not None:
        names = [
            _named(x, "columns", names) for x in ([chosen] if isinstance(chosen, str) else chosen)
        ]
    return [Column(x, rows, _heading(headings.get(x, Text(x))), formats.get(x)) for x in names]


def _with_public_key(row: Row, shown: set[Any]) -> Row:
    """A key that the table shows is no secret, in whatever format it shows it."""
    if not (row.named_by and shown.issuperset(row.named_by) and row.origin.last_key is not None):
        return row
    return row._replace(origin=Origin(row.origin.id, row.origin.keys[:-1]))


class Table:
    def __init__(
        self, data: Any, formats: Any = None, headings: Any = None, columns: Any = None
    ) -> None:
        rows = rows_of(data)
        self.columns = _columns(data, rows, formats, headings, columns)
        shown = {column.name for column in self.columns if column.is_shown_whole}
        self._rows = [_with_public_key(row, shown) for row in rows]
        self.write()

    def write(self) -> None:
        cells = [x.cells(self._rows, "td" if at else "th") for at, x in enumerate(self.columns)]
        html = zip(*(each for each, _ in cells), strict=True)
        values = zip(*(each for _, each in cells), strict=True)
        self.html = _markup(self.columns, list(html))
        self.csv = csv_text([[plain(x.heading) for x in self.columns], *values])


def share_places(tables: Sequence[Table]) -> None:
    """Each column takes the most places that it has in any of them, unless that is far more."""
    alike: dict[Any, list[Column]] = {}
    for column in (x for table in tables for x in table.columns if x.places is not None):
        alike.setdefault((column.name, str(column.written)), []).append(column)
    changed = set()
    for columns in alike.values():
        while columns:  # from the coarsest, in groups of like size
            most = min(column.places or 0 for column in columns) + MOST_ADDED
            near = [column for column in columns if (column.places or 0) <= most]
            columns = [column for column in columns if (column.places or 0) > most]
            finest = max(near, key=lambda column: column.places or 0)
            for column in (column for column in near if column.places != finest.places):
                column.write_as(finest)
                changed.add(column)
    for table in tables:
        if not changed.isdisjoint(table.columns):
            table.write()


def _markup(columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> Markup:
    """On one line, which Markdown sets aside unread, unless a cell holds Markdown."""
    has_markdown = any(AS_MARKDOWN in cell for row in rows for cell in row)
    inside = ' markdown="block"' * has_markdown
    head = "".join(f'<th scope="col"{RIGHT * x.is_numeric}>{x.heading}</th>' for x in columns)
    body = "".join(f"<tr{inside}>{''.join(row)}</tr>" for row in rows)
    return Markup(
        f'<div class="scroll{" long" * (len(rows) > LONG)}" tabindex="0"{inside}>'
        f'<table class="data frame"{inside}><thead><tr>{head}</tr></thead>'
        f"<tbody{inside}>{body}</tbody></table></div>"
    )
