"""Templates and scenarios in; every generated file of a site out, as text."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import yaml
from jinja2 import StrictUndefined

from baserate.publish import links
from baserate.publish.captions import CaptionedBlocks
from baserate.publish.environment import LOOKUP, attempt
from baserate.publish.errors import BuildError, Faults
from baserate.publish.numbers import MARK, FormattedNumber, anchor_numbers
from baserate.publish.references import Bibliography
from baserate.publish.scenarios import Scenarios
from baserate.publish.tracing import MissingValue, TracedNumber, follow, trace
from baserate.version import __version__

HOME = "index.md"
NUMBERS = "numbers.json"
FRONT_MATTER = re.compile(r"--- *\n(.*?)^--- *$", re.S | re.M)


def page_names(templates: Path) -> list[str]:
    """Every Markdown template is a page."""
    names = [path.relative_to(templates).as_posix() for path in templates.rglob("[!.]*.md")]
    return sorted(names, key=lambda name: (name == HOME, name))


def _front_matter_faults(name: str, text: str) -> list[str]:
    """MkDocs would print settings that it cannot read at the top of the page."""
    found = FRONT_MATTER.match(MARK.sub(r"\g<text>", text))
    try:
        yaml.safe_load(found[1] if found else "")
    except yaml.MarkedYAMLError as error:
        return [
            f"templates/{name}: the front matter is not YAML: {error.problem}. "
            "Put quotes around a value that holds a colon"
        ]
    return []


class Pages(Mapping[str, str]):
    """Each page's Markdown, written when it is first asked for, since one may quote another."""

    def __init__(self, scenarios: Scenarios) -> None:
        self._scenarios, self._templates = scenarios, scenarios.project / "templates"
        self.names = page_names(self._templates)
        self.bibliography = Bibliography(self._templates / "references.toml")
        self.moves = links.Moves()
        self.numbers: dict[str, dict[str, FormattedNumber]] = {}
        self.downloads: dict[str, str] = {}
        self.faults: list[str] = []
        self._texts: dict[str, str] = {}
        self._unfinished: set[str] = set()
        scenarios.supply("pages", self)

    def __iter__(self) -> Iterator[str]:
        return iter([name for name in self.names if name not in self._unfinished])

    def __len__(self) -> int:
        return len(self.names) - len(self._unfinished)

    def __getitem__(self, name: str) -> str:
        if name not in self.names or name in self._unfinished:
            raise KeyError(name)
        if name not in self._texts:
            self._unfinished.add(name)
            self._texts[name], self.numbers[name] = anchor_numbers(self._render(name))
            self._unfinished.remove(name)
        return self._texts[name]

    def _render(self, name: str) -> str:
        folder = PurePosixPath(name).parent
        root = "../" * len(folder.parts)
        blocks = CaptionedBlocks(self._scenarios.draw, links.downloads(name))
        context = {
            LOOKUP: self._result,
            "captioned_blocks": blocks,
            "root": root,
            "cite": partial(self.bibliography.cite, root),
            "bibliography": self.bibliography.listing,
            "moved": partial(self.moves.moved, name),
        }
        text, faults = attempt(self._templates, name, context)
        self.faults += faults + _front_matter_faults(name, text)
        self.downloads |= {str(folder / path): file for path, file in blocks.files.items()}
        return text

    def _result(self, name: str) -> Any:
        if self._scenarios.has(name):
            return trace(self._scenarios.result(name), name)
        if name in self._scenarios.modules:
            return StrictUndefined(f"{self._scenarios.file(name)} has no `run`")
        return None

    def number(self, key: str) -> TracedNumber | MissingValue | None:
        scenario, *steps = key.split(".")
        return follow(self._result(scenario), steps)


def _index(inputs_file: Path | None, *layers: dict[str, dict[str, FormattedNumber]]) -> str:
    """numbers.json. An id in a later layer takes its address from there."""
    numbers: dict[str, dict[str, object]] = {}
    for layer in layers:
        placed = set()
        for name, shown in layer.items():
            page = PurePosixPath(name)
            for key, number in shown.items():
                # A number's address is in its own scenario's chapter, if that quotes it.
                if key not in placed or key.startswith(page.stem.replace("-", "_") + "."):
                    url = f"{page.with_suffix('.html')}#{key}"
                    numbers[key] = {"value": number.value, "text": number.text, "url": url}
                    placed.add(key)
    index: dict[str, object] = {"schema": 1, "version": __version__}
    if inputs_file:
        index["other_inputs"] = inputs_file.name
    index["numbers"] = dict(sorted(numbers.items()))
    return json.dumps(index, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def _chosen(names: list[str], only: Sequence[str]) -> list[str]:
    for part in only:
        if not any(part in name for name in names):
            raise BuildError(f'no template has "{part}" in its path')
    return [name for name in names if not only or any(part in name for part in only)]


def generate(
    scenarios: Scenarios, published: Sequence[Path] = (), only: Sequence[str] = ()
) -> dict[str, str]:
    """Given `only`, just the pages whose path holds one of those words: a draft."""
    pages = Pages(scenarios)
    if not pages.names:
        raise BuildError(f"{scenarios.project / 'templates'} holds no page, such as {HOME}")
    files = {name: pages[name] for name in _chosen(pages.names, only)}
    extra: dict[str, str] = {}
    try:
        extra = {} if only else scenarios.files()
    except Faults as error:
        pages.faults += error.faults
    if pages.faults:
        raise Faults(pages.faults)
    if not only:
        pages.bibliography.require_all_cited()
    quoted = {name: pages.numbers[name] for name in files}
    earlier, kept = links.Published(published), {}
    for name in quoted:
        files[name], kept[name] = earlier.keep_numbers(name, files[name], quoted, pages.number)
    files |= pages.moves.copies(pages.downloads) | pages.downloads
    files[NUMBERS] = _index(scenarios.inputs_file, kept, quoted)
    return files | earlier.lost_pictures(files) | extra
