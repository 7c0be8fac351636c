"""Templates and scenarios in; the Markdown of each page and its downloads out, as text."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from jinja2 import StrictUndefined

from baserate.publish import finishing, links
from baserate.publish.captions import CaptionedBlocks
from baserate.publish.environment import LOOKUP, STANDARD_MACROS, attempt
from baserate.publish.errors import BuildError, Faults
from baserate.publish.numbers import FormattedNumber
from baserate.publish.references import Bibliography
from baserate.publish.scenarios import Scenarios
from baserate.publish.text import as_references
from baserate.publish.tracing import follow, trace
from baserate.publish.values import MissingValue, TracedNumber

HOME = "index.md"


@dataclass(frozen=True)
class Generated:
    """Each text is under its path in the site."""

    pages: dict[str, str]
    downloads: dict[str, str]  # to publish if a page links to them
    old_downloads: dict[str, str]  # copies under the names that earlier editions gave out
    files: dict[str, tuple[str, str | bytes]]  # from scenarios' `files`: which one, and what


class Pages(Mapping[str, str]):
    """Each page's Markdown, written when it is first asked for, since one may quote another."""

    def __init__(
        self, scenarios: Scenarios, addresses: Mapping[str, str], published: links.Published
    ) -> None:
        self._scenarios, self._templates = scenarios, scenarios.project / "templates"
        self._addresses, self._published = addresses, published
        self.names = sorted(addresses, key=lambda name: (name == HOME, name))
        self.bibliography = Bibliography(self._templates / "references.toml")
        self.moves = links.Moves()
        self.numbers: dict[str, dict[str, FormattedNumber]] = {}
        self.downloads: dict[str, str] = {}
        self.faults: list[str] = []
        self._texts: dict[str, str] = {}
        self._results: dict[str, Any] = {}
        self._unfinished: set[str] = set()
        scenarios.supply("pages", self)

    def __iter__(self) -> Iterator[str]:
        return iter([name for name in self.names if name not in self._unfinished])

    def __len__(self) -> int:
        return len(self.names) - len(self._unfinished)

    def __getitem__(self, name: str) -> str:
        """As a scenario sees it."""
        return as_references(self.text(name))

    def text(self, name: str) -> str:
        if name not in self._addresses or name in self._unfinished:
            raise KeyError(name)
        if name not in self._texts:
            self._unfinished.add(name)
            self._texts[name] = self._finished(name, self._render(name))
            self._unfinished.remove(name)
        return self._texts[name]

    def _render(self, name: str) -> str:
        root, folder = "../" * name.count("/"), links.downloads(name)
        here = posixpath.dirname(unquote(self._addresses[name])) or "."
        downloads = quote(posixpath.relpath(folder, here))
        blocks = CaptionedBlocks(self._scenarios.draw, downloads, self._is_written)
        context = {
            LOOKUP: self._result,
            "captioned_blocks": blocks,
            "root": root,
            "cite": partial(self.bibliography.cite, root),
            "bibliography": self.bibliography.listing,
            "moved": partial(self.moves.moved, name),
        }
        text, faults = attempt(self._templates, name, context)
        self.faults += faults
        self.downloads |= {f"{folder}/{file}": content for file, content in blocks.files.items()}
        return text

    def _finished(self, name: str, text: str) -> str:
        try:
            text = finishing.finish(text)
            text = finishing.without_private_ids(text, self._is_written, self._published.ids)
            self.numbers[name] = finishing.quoted_numbers(text)
        except BuildError as error:
            self.faults.append(f"templates/{name}: {error}")
        return text

    def _is_written(self, key: str) -> bool:
        return self._source.holds(key)

    @cached_property
    def _source(self) -> finishing.Phrases:
        code = (x for x in self._scenarios.folder.rglob("*") if x.suffix in (".py", ".toml"))
        pages = (self._templates / name for name in self.names)
        files = [*code, *pages, *self._templates.rglob("*.jinja"), STANDARD_MACROS]
        return finishing.Phrases(_joined(files))

    def _result(self, name: str) -> Any:
        if name not in self._results and self._scenarios.has(name):
            self._results[name] = trace(self._scenarios.result(name), name)
        if name not in self._results and name in self._scenarios.modules:
            return StrictUndefined(f"{self._scenarios.file(name)} has no `run`")
        return self._results.get(name)

    def number(self, key: str) -> TracedNumber | MissingValue | None:
        scenario, *steps = key.split(".")
        return follow(self._result(scenario), steps)


def _joined(files: Sequence[Path]) -> str:
    return "\n".join(file.read_text("utf-8", errors="replace") for file in files if file.is_file())


def _chosen(names: list[str], only: Sequence[str]) -> list[str]:
    for part in only:
        if not any(part in name for name in names):
            raise BuildError(f'no template has "{part}" in its path')
    return [name for name in names if not only or any(part in name for part in only)]


def generate(
    scenarios: Scenarios,
    addresses: Mapping[str, str],
    published: Sequence[Path] = (),
    only: Sequence[str] = (),
    drafts: Sequence[Path] = (),
) -> Generated:
    """`addresses` has each page's template and its URL. `drafts` are the templates left out.

    Given `only`, just the pages whose path holds one of those words are made.
    """
    earlier = links.Published(published)
    pages = Pages(scenarios, addresses, earlier)
    if not pages.names:
        raise BuildError(f"{scenarios.project / 'templates'} holds no page, such as {HOME}")
    texts = {name: pages.text(name) for name in _chosen(pages.names, only)}
    files: dict[str, tuple[str, str | bytes]] = {}
    try:
        files = {} if only else scenarios.files()
    except Faults as error:
        pages.faults += error.faults
    if pages.faults:
        raise Faults(pages.faults)
    if not only:
        pages.bibliography.require_all_cited(_joined(drafts))
    quoted = {name: pages.numbers[name] for name in texts}
    for name, text in texts.items():
        texts[name] = earlier.with_lost_numbers(name, addresses[name], text, quoted, pages.number)
    old = {
        x: text
        for x, text in pages.moves.copies(pages.downloads).items()
        if x not in pages.downloads
    }
    return Generated(
        texts, pages.downloads, old | earlier.lost_pictures(old | pages.downloads), files
    )
