"""A column of a table: its format, and its cells as HTML and as data."""

import math
import re
from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from functools import cached_property
from numbers import Integral
from typing import Any
from urllib.parse import quote

import jinja2
from jinja2 import nodes
from markupsafe import Markup

from baserate import formats
from baserate.formats import as_date, is_missing
from baserate.publish.blocks.downloads import unrounded
from baserate.publish.blocks.table_rows import Row
from baserate.publish.errors import BuildError
from baserate.publish.templating.filters import FILTERS
from baserate.publish.templating.numbers import FormattedNumber
from baserate.publish.text import Written, encode
from baserate.publish.tracing.frames import fields_of, name_of
from baserate.publish.tracing.results import trace
from baserate.publish.tracing.values import Category, Origin, is_number, slug

MOST_PLACES = 6
SHORT_KEY = 6  # significant digits, past which a key is taken to be computed, and is rounded
_PLAIN_DIGITS = re.compile(r"(?:^|[\W_])(?:year|yr|id|code|zip)$", re.I)
_WITH_PLACES = {x: x for x in ("pct", "num", "compact", "money", "compact_money")}
_WITH_PLACES |= {"fine_pct": "pct", "fine": "num"}
RIGHT = ' style="text-align: right"'
AS_MARKDOWN = ' markdown="span"'
Format = list[tuple[str, list[Any], dict[str, Any]]]  # each filter, with its arguments


def _places(size: float, digits: int) -> int:
    return max(digits - 1 - math.floor(math.log10(size)), 0) if size else 0


def _suited(name: Any, numbers: Sequence[Any], is_key: bool) -> Format:
    """One number of places for all: enough for the typical value, the small ones and the spread."""
    values = [float(x) for x in numbers if math.isfinite(x)]
    sizes = sorted(abs(x) for x in values if x)
    if all(x.is_integer() for x in values) and (not sizes or sizes[-1] < 1e15):
        are_years = all(isinstance(x, Integral) and 1800 <= int(x) <= 2100 for x in numbers)
        is_label = is_key or are_years or _PLAIN_DIGITS.search(name_of(name))
        return [("exact" if is_label else "whole", [], {})]
    small = _places(sizes[len(sizes) // 10], 2)
    if small > MOST_PLACES or sizes[-1] >= 1e15:
        return [("scientific", [2], {})]
    needs = _places(sizes[len(sizes) // 2], 3), small, _places(max(values) - min(values), 2)
    enough = min(max(needs), MOST_PLACES)
    cents = 2 if sizes[-1] < 1e9 else 0  # past which any number would seem to be in cents
    for places in range(max(enough, cents) + 1):  # prices keep theirs, and halves gain no zeros
        if all(math.isclose(x, round(x, places), rel_tol=1e-12) for x in values):
            return [("decimals", [places], {})]
    return [("decimals", [enough], {})]


def _open_step(chain: Format) -> int | None:
    """Where in the chain a format is left to pick its own places."""
    for at, (name, arguments, options) in enumerate(chain):
        takes = 1 if name.endswith("money") else 0  # its currency
        if name in _WITH_PLACES and len(arguments) + len(options) == takes:
            return at
    return None


def _with_places(chain: Format, at: int, places: int) -> Format:
    name, arguments, options = chain[at]
    step = _WITH_PLACES[name], arguments, options | {"places": places}
    return [*chain[:at], step, *chain[at + 1 :]]


def applied(chain: Format, value: Any) -> Any:
    for name, arguments, options in chain:
        value = FILTERS[name](value, *arguments, **options)
    return value


def for_keys(chain: Format, keys: Sequence[Any]) -> Format:
    """With the places that the keys need, if they are short: 0.125 is 12.5%, and not 13%."""
    sizes = [Decimal(f"{abs(float(x)):.12g}").normalize() for x in keys if math.isfinite(x)]
    at = _open_step(chain)
    if at is None or any(len(x.as_tuple().digits) > SHORT_KEY for x in sizes):
        return chain
    for each in (chain, *(_with_places(chain, at, x) for x in range(MOST_PLACES + 1))):
        texts = (applied([each[at]], trace(x, "")).text for x in sizes)
        if list(map(formats.as_read, texts)) == sizes:
            return each
    return chain


def _aligned(chain: Format, numbers: Sequence[Any]) -> Format:
    """A format that picks its places gives all the column the most that any of it needs."""
    if (at := _open_step(chain)) is None or (name := chain[at][0]) == "money":
        return chain
    sizes = {abs(float(x)) for x in numbers if math.isfinite(x) and not _is_too_small(name, x)}
    write = formats.FORMATS[name.removesuffix("_money")]
    places = max((len(x) for size in sizes for x in re.findall(r"\.(\d+)", write(size))), default=0)
    if name.startswith("compact"):  # and those that tell its cells apart, or a long column's
        step = len(sizes) // 20 + 1
        some = sorted(sizes)[::step]
        places = max(
            range(places, max(places, 3) + 1), key=lambda n: len({write(x, n) for x in some})
        )
    return _with_places(chain, at, places) if places <= MOST_PLACES else chain


def _is_too_small(style: str, number: Any) -> bool:
    """To be shortened, so that the places of "$1.9B" would make it "$4.5"."""
    return style.startswith("compact") and abs(number) < 1000


def _constant(node: nodes.Expr) -> Any:
    """A string in a format is the template's own, like any other that it spells out."""
    value = node.as_const()
    return Written(value) if isinstance(value, str) else value


def parsed_format(name: Any, written: Any) -> Format:
    """From "pct(1) | signed"."""
    chain: Format = []
    try:
        (output,) = jinja2.Environment().parse(f"{{{{ value | {written} }}}}").body
        (node,) = output.iter_child_nodes()
        while isinstance(node, nodes.Filter) and node.name in (*FILTERS, "abs") and node.node:
            style = "size" if node.name == "abs" else node.name
            options = {str(each.key): _constant(each.value) for each in node.kwargs}
            chain.insert(0, (style, [_constant(each) for each in node.args], options))
            node = node.node
        if isinstance(node, nodes.Name):
            return chain
    except (jinja2.TemplateSyntaxError, nodes.Impossible, ValueError):
        pass
    raise BuildError(
        f'"{written}", for the column {name_of(name)}, is no format such as "pct(1)". '
        f"The formats are {', '.join(FILTERS)}"
    )


def _can_be_told(day: date, letters: set[str]) -> bool:
    """From these fields of it. The first or the last day stands for its month, quarter or year."""
    if isinstance(day, datetime):
        parts = {"HhKk": day.hour, "m": day.minute, "s": day.second, "S": day.microsecond}
        if any(part and letters.isdisjoint(fields) for fields, part in parts.items()):
            return False
    months = 1 if letters & set("ML") else 3 if letters & set("Qq") else 12
    is_edge = any(x.day == 1 and (x.month - 1) % months == 0 for x in (day, day + timedelta(1)))
    return "y" in letters and (is_edge or (months == 1 and "d" in letters))


def is_shown_whole(values: Sequence[Any], chain: Format) -> bool:
    """Whether a reader can tell each date from what the format shows of it."""
    if not chain or chain[0][0] not in ("date", "year"):
        return True
    _, arguments, options = chain[0] if chain[0][0] == "date" else ("date", ["y"], {})
    pattern = next(iter([*arguments, *options.values()]), None) or formats.DATE
    letters = set("yMd" if pattern in formats.DATE_LENGTHS else re.sub(r"'[^']*'", "", pattern))
    days = (datetime.fromisoformat(x) if isinstance(x, str) else as_date(x) for x in values)
    # A period goes by its start.
    return all(_can_be_told(getattr(x, "start_time", x), letters) for x in days if x)


class Column:
    def __init__(self, name: Any, rows: Sequence[Row], heading: Any, written: Any) -> None:
        self.name, self.heading = name, heading
        self.values = [None if is_missing(x := row.fields.get(name)) else x for row in rows]
        self._present = [value for value in self.values if value is not None]
        numbers = list(filter(is_number, self._present))
        self.is_numeric = bool(numbers) and len(numbers) == len(self._present)
        self.written, self._is_stated = written, written is not None
        is_key = bool(rows) and name in rows[0].named_by
        self._format = (
            parsed_format(name, written) if self._is_stated else _suited(name, numbers, is_key)
        )
        if is_key and numbers:
            self._format = for_keys(self._format, numbers)
        self._aligned = _aligned(self._format, numbers)

    @property
    def places(self) -> int | None:
        """Those that were chosen for it, if any were."""
        for name, arguments, options in self._aligned if self.is_numeric else ():
            if not self._is_stated and name in ("whole", "decimals"):
                return int(arguments[0]) if arguments else 0
            if isinstance(places := options.get("places"), int):
                return places
        return None

    def write_as(self, other: "Column") -> None:
        self._format, self._aligned = other._format, other._aligned

    @cached_property
    def is_shown_whole(self) -> bool:
        return is_shown_whole(self._present, self._format)

    def _shown(self, value: Any, origin: Origin) -> Any:
        if is_number(value) or (self._is_stated if value is not None else self.is_numeric):
            is_small = is_number(value) and any(_is_too_small(x, value) for x, *_ in self._format)
            return applied(self._format if is_small else self._aligned, trace(value, origin))
        if value is None:
            return formats.UNDEFINED
        if isinstance(value, str):
            return value
        if isinstance(value, Enum):
            return value.value if isinstance(value.value, str) else value.name
        has_parts = isinstance(value, Collection) and not isinstance(value, tuple)
        if has_parts or fields_of(value) or " at 0x" in str(value):
            raise BuildError(
                f"{origin.id} is no number, text or date; pick the others with `columns`"
            )
        return name_of(value)

    @cached_property
    def _ranks(self) -> dict[Any, int]:
        """For a script to sort by, where neither the text nor a number gives the order."""
        is_text = all(isinstance(x, str) and not isinstance(x, Category) for x in self._present)
        if self.is_numeric or (is_text and not self._is_stated):
            return {}
        try:
            return {value: rank for rank, value in enumerate(sorted(set(self._present)))}
        except TypeError:  # of mixed kinds
            return {}

    def cells(self, rows: Sequence[Row], tag: str) -> tuple[list[str], list[str]]:
        """As HTML, and for the CSV."""
        name = name_of(self.name)
        # Under another heading, the name is as private as any key.
        keys = () if self.heading == encode(name) else (quote(name, safe=""),)
        step = slug(name)
        origins = [row.origin_of(self.name, step, keys) for row in rows]
        try:
            shown = list(map(self._shown, self.values, origins))
        except (BuildError, TypeError, ValueError) as error:
            raise BuildError(f"in the column {name_of(self.name)}, {error}") from error
        start = f"<{tag}" + ' scope="row"' * (tag == "th") + RIGHT * self.is_numeric
        made = list(map(self._cell, self.values, shown))
        return [f"{start}{more}>{text}</{tag}>" for more, text, _ in made], [x for *_, x in made]

    def _cell(self, value: Any, shown: Any) -> tuple[str, str, str]:
        """Its further attributes, its HTML, and its entry in the CSV."""
        if isinstance(shown, FormattedNumber):
            return "", shown.__html__(), shown.exact
        if isinstance(shown, Markup):
            return AS_MARKDOWN, " ".join(str(shown).split()), unrounded(shown)
        if value is None:
            return ' data-sort=""', shown, ""
        more = f' data-sort="{self._ranks[value]}"' if self._ranks else ""
        more += ' style="white-space: nowrap"' if as_date(value) else ""
        return (
            more,
            encode(shown),
            name_of(value if self._is_stated and self.is_shown_whole else shown),
        )
