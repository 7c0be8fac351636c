"""`slider`: a block that is built once for each item, for the reader to move among.

The starting position stands in the page and the others in a fold, which is all that a reader
without scripts needs. `positions` keeps their ids apart, and slider.js moves among them.
"""

import posixpath
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any
from urllib.parse import quote

import jinja2
from jinja2.runtime import Context, Macro
from markupsafe import Markup

from baserate.publish.blocks.captions import CaptionedBlocks
from baserate.publish.blocks.table_columns import applied, for_keys, is_shown_whole, parsed_format
from baserate.publish.blocks.tables import Table, share_places
from baserate.publish.checks import claims
from baserate.publish.errors import BuildError
from baserate.publish.markdown.positions import POSITION, SLIDER
from baserate.publish.pages import items
from baserate.publish.templating.printing import printed
from baserate.publish.templating.private_ids import Phrases
from baserate.publish.text import Captured, Written, decode, encode
from baserate.publish.tracing.objects import as_key, require_defined, untraced
from baserate.publish.tracing.results import trace
from baserate.publish.tracing.values import is_number, slug

MOST_POSITIONS = 200
LONGEST_KEY = 120  # in bytes, since it becomes part of a file's name
_USAGE = 'write {% call(step) slider("id", scenario.items, "Label") %} … {% endcall %}'
_CODE = r"(?P<code>^[ >]*(?P<fence>`{3,}|~{3,}).*?^[ >]*(?P=fence)|(?P<ticks>`+)[^\n]+?(?P=ticks))"
_DEFINITION = re.compile(rf"{_CODE}|^[ >]*\[(?P<label>[^\[\]\n]+)\]:", re.S | re.M)
_LABEL = re.compile(
    rf"{_CODE}|(?P<text>\[(?!\^)[^\[\]]*\](?=\[(?![\]^])))?"
    r"\[(?P<label>[^\[\]\n]+)\](?:\[\])?(?!\()",
    re.S | re.M,
)


@dataclass(frozen=True)
class _Position:
    item: Any
    key: Any
    name: str  # in ids and addresses
    reading: str  # beside the label
    shows_key: bool


def _shows(key: Any, format: str, reading: str) -> bool:
    """A format may hide part of a date or a name. A number is published unrounded, as any is."""
    if format.startswith("date"):
        return is_shown_whole([untraced(key)], parsed_format("of keys", format))
    return isinstance(untraced(key), Real | Decimal) or Phrases(reading).holds(str(key))


def _reading(key: Any, format: str, written: Callable[..., Any]) -> str:
    if is_number(key):
        with suppress(BuildError):  # it may hold other filters than the formats
            return str(applied(for_keys(parsed_format("of keys", format), [key]), key))
    return str(written(key=key))


def _positions(things: Any, format: str | None, env: jinja2.Environment) -> list[_Position]:
    require_defined(things)
    whose = items.id_of(things) or "what the slider was given"
    if isinstance(things, str) or not isinstance(things, Iterable):
        raise BuildError(f"{whose} is no list and no mapping; {_USAGE}")
    pairs = list(islice(items.keyed(things), MOST_POSITIONS + 1))
    if not 0 < len(pairs) <= MOST_POSITIONS:
        has = "more" if pairs else "none"
        raise BuildError(f"a slider takes 1 to {MOST_POSITIONS} items, and {whose} has {has}")
    found: dict[str, _Position] = {}
    written = env.compile_expression(f"key | {format}") if format else None
    for at, (key, item) in enumerate(pairs):
        if written:
            value = item if key is None else trace(untraced(key), f"a key of {whose}")
            reading = _reading(value, str(format), written)
        else:
            reading = f"{at + 1} of {len(pairs)}" if key is None else str(key)
        if isinstance(item, Written):
            printed(item)  # which refuses a typed result
        is_shown = key is not None and (not format or _shows(key, format, reading))
        name = slug(key if is_shown else at)
        if len(name.encode()) > LONGEST_KEY:
            raise BuildError(f'"{key}" is too long to name a position; give it a short key')
        position = _Position(item, at if key is None else key, name, reading, is_shown)
        # Some disks take two names that differ only in case for one file.
        if (other := found.setdefault(name.casefold(), position)) is not position:
            raise BuildError(f'"{other.key}" and "{position.key}" name one position; rename one')
    return list(found.values())


def _start(positions: list[_Position], key: Any) -> _Position:
    require_defined(key)
    if key is None:
        return positions[0]
    plain = key if isinstance(key, str) else as_key(key)
    for position in positions:
        if position.item is key or (
            isinstance(plain, str | Real | tuple) and position.key == plain
        ):
            return position
    raise BuildError(f"`start` must be one of the items, or its key, such as {positions[0].key}")


def _with_own_labels(body: str, suffix: str) -> str:
    """Or the last position's footnotes, and links by reference, would stand for them all."""
    own = {found["label"].lower() for found in _DEFINITION.finditer(body) if found["label"]}

    def renamed(found: re.Match[str]) -> str:
        label = found["label"]
        if not label or label.lower() not in own:
            return found[0]
        starts_line = not body[body.rfind("\n", 0, found.start()) + 1 : found.start()].strip(" >")
        is_bare = label[0] == "^" or (starts_line and body.startswith(":", found.end()))
        return f"{found['text'] or ('' if is_bare else f'[{label}]')}[{label}{suffix}]"

    return _LABEL.sub(renamed, body) if own else body


def _with_same_places(bodies: list[str], tables: list[dict[str, Table]]) -> list[str]:
    """So that a table's columns keep their form as the slider moves."""
    bodies = list(bodies)
    for anchor in {anchor: None for own in tables for anchor in own}:
        same = {at: own[anchor] for at, own in enumerate(tables) if anchor in own}
        first = {at: table.html for at, table in same.items()}
        share_places(list(same.values()))
        for at, table in same.items():
            bodies[at] = bodies[at].replace(first[at], table.html)
    return bodies


@dataclass
class Sliders:
    """Those of one page."""

    blocks: CaptionedBlocks
    files: dict[str, str] = field(default_factory=dict)  # the downloads of every position
    faults: list[str] = field(default_factory=list)  # the false claims
    keys: set[str] = field(default_factory=set)  # that a position shows, in whatever format
    _names: set[str] = field(default_factory=set)
    _is_inside: bool = False

    @jinja2.pass_context
    def slider(
        self,
        context: Context,
        name: Any = None,
        things: Any = None,
        label: Any = None,
        /,
        *,
        start: Any = None,
        format: str | None = None,
        caller: Macro | None = None,
        **others: Any,
    ) -> Markup:
        label = others.pop("label", label)
        if others:
            raise BuildError(f"a slider has no `{min(others)}`; it takes `start` and `format`")
        if not (name and isinstance(name, str) and label and caller and len(caller.arguments) == 1):
            raise BuildError(_USAGE)
        if self._is_inside:
            raise BuildError("a slider cannot hold another; put them one after the other")
        name = slug(decode(name))
        if name in self._names:
            raise BuildError(f"the anchor slider-{name} is already in use on this page")
        self._names.add(name)
        positions = _positions(things, format, context.environment)
        self.keys |= {str(each.key) for each in positions if each.shows_key}
        first, label = _start(positions, start), printed(label)
        texts = {
            position.name: f'<div class="{POSITION}" id="slider-{name}_{position.name}" '
            f'data-key="{position.name}" data-index="{at}" markdown="block">\n'
            f'<p class="baserate-reading">{label}: <b>{encode(position.reading)}</b></p>\n\n'
            f"{body}\n\n</div>\n"
            for at, (position, body) in enumerate(self._bodies(name, positions, caller))
        }
        page = (
            f'\n\n<div class="{SLIDER}" id="slider-{name}" data-name="{name}" markdown="block">\n'
            f'<div class="baserate-control" data-search-exclude="true" hidden><label>{label} '
            f'<input type="range" min="0" max="{len(positions) - 1}" '
            f'value="{list(texts).index(first.name)}" autocomplete="off"></label></div>\n'
            f"{texts.pop(first.name)}"
        )
        if texts:
            page += '<details data-search-exclude="true" markdown="block">\n'
            page += f"<summary>Other positions</summary>\n{''.join(texts.values())}</details>\n"
        return Captured(f"{page}</div>\n\n")

    def _bodies(
        self, name: str, positions: list[_Position], caller: Macro
    ) -> list[tuple[_Position, str]]:
        """Each position numbers its figures and tables from where the page had got to."""
        blocks, bodies, tables = self.blocks, [], []
        before, files, used = blocks.anchors, blocks.files, dict[str, None]()
        self._is_inside = True
        for position in positions:
            blocks.anchors, blocks.files, blocks.tables = list(before), {}, {}
            body = self._checked(name, position, caller)
            tables.append(blocks.tables)
            used |= dict.fromkeys(blocks.anchors)
            for file, content in blocks.files.items():
                stem, ending = posixpath.splitext(file)
                own = f"slider-{name}/{stem}_{position.name}{ending}"
                self.files[own] = content
                old, new = (f'href="{blocks.folder}/{quote(each)}"' for each in (file, own))
                body = body.replace(old, new)
            bodies.append(body)
        blocks.anchors, blocks.files, self._is_inside = list(used), files, False
        return [
            (position, _with_own_labels(body, f"_{name}_{position.name}"))
            for position, body in zip(positions, _with_same_places(bodies, tables), strict=True)
        ]

    def _checked(self, name: str, position: _Position, caller: Macro) -> str:
        with claims.collecting() as faults:
            try:
                return str.__str__(caller(position.item)).strip("\n")
            finally:
                self.faults += [f"{fault} (at {name} = {position.key})" for fault in faults]
