"""A page's figures and tables: their numbers, captions and downloads."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from markupsafe import Markup

from baserate.publish.blocks.downloads import IsWritten, figure_csv, table_csv
from baserate.publish.blocks.tables import Table
from baserate.publish.checks import lint
from baserate.publish.checks.prose import without_comments
from baserate.publish.errors import BuildError
from baserate.publish.text import Written, decode, plain, without_date_ids
from baserate.publish.tracing.objects import original
from baserate.publish.tracing.values import slug

if TYPE_CHECKING:
    from baserate.charts.svg import Drawing

_CELL = re.compile(r"\|(?!$)((?:\\.|(`+).+?\2|[^|])*)")


@dataclass(frozen=True)
class CaptionedBlock:
    label: Markup
    caption: Markup
    parts: list[Markup]  # a figure's panels, or a table
    downloads: dict[Markup, Markup]  # link text -> address


def _cells(row: str) -> list[str]:
    """As in Markdown, a bar that is escaped or in code ends no cell."""
    return [cell[1].replace("\\|", "|") for cell in _CELL.finditer(row)]


def _check_if_drawn(given: Any, drawings: Sequence["Drawing"]) -> None:
    """Text that a template passes to a chart is prose if the chart writes it out."""
    if type(given) in (list, tuple, dict):
        for each in given.values() if isinstance(given, dict) else given:
            _check_if_drawn(each, drawings)
    elif isinstance(given, Written) and not given.isdigit():  # which would match a tick
        label = re.compile(f">[^<>]*{re.escape(html.escape(given, quote=False))}")
        if any(label.search(drawing.body) for drawing in drawings):
            lint.check_printed(given)


@dataclass
class CaptionedBlocks:
    """`folder` is where downloads go, relative to the page; a report has none."""

    draw: Callable[..., "Drawing"]  # given a chart's name, and any arguments for its function
    folder: str | None = None
    is_written: IsWritten = lambda key: False
    files: dict[str, str] = field(default_factory=dict)
    anchors: list[str] = field(default_factory=list)
    tables: dict[str, Table] = field(default_factory=dict)  # of data frames, by anchor

    def figure(
        self, anchor: str, charts: Sequence[str], body: str, arguments: dict[str, Any]
    ) -> CaptionedBlock:
        """`body` is the caption, then a paragraph that starts with "Alt:" for each chart."""
        anchor = decode(without_date_ids(anchor))
        if not charts:
            raise BuildError(
                'a figure needs a name and a chart, as in figure("name", "model.chart")'
            )
        caption, *alts = re.split(r"\n\s*Alt:", without_comments(body))
        if len(alts) != len(charts) or not caption.strip():
            raise BuildError('a figure needs a caption, then one "Alt:" paragraph for each chart')
        panels, files = [], {}
        drawings = [self.draw(chart, **original(arguments)) for chart in charts]
        for given in arguments.values():
            _check_if_drawn(given, drawings)
        for number, (drawing, alt) in enumerate(zip(drawings, alts, strict=True), start=1):
            panels.append(
                Markup(drawing.inline(f"{slug(anchor)}-{number}", " ".join(plain(alt).split("\n"))))
            )
            link, suffix = ("SVG", "") if len(charts) == 1 else (f"SVG {number}", f"-{number}")
            if self.folder:
                files[link] = (f"{anchor}{suffix}.svg", drawing.standalone(plain(alt)))
        if self.folder and any(drawing.data or drawing.columns for drawing in drawings):
            link = "CSV (sample)" if any(drawing.is_sampled for drawing in drawings) else "CSV"
            files[link] = (f"{anchor}.csv", figure_csv(drawings))
        return self._block("Figure", anchor, caption, panels, files)

    def table(self, anchor: str, body: str, frame: Any, **options: Any) -> CaptionedBlock:
        """`body` is the caption and, unless there is a `frame`, a Markdown table."""
        anchor, body = decode(without_date_ids(anchor)), without_comments(body)
        if frame is not None:
            if not body.strip() or re.search(r"^\s*\|", body, re.M):
                raise BuildError("a table of a data frame needs a caption, and no rows of its own")
            made = self.tables[anchor] = Table(frame, **options)
            files = {"CSV": (f"{anchor}.csv", made.csv)}
            return self._block("Table", anchor, body, [made.html], files)
        if any(option is not None for option in options.values()):
            raise BuildError('these settings need a data frame, as in table("name", s.frame, …)')
        lines = [line.strip() for line in body.splitlines() if line.strip()]
        rows = [line for line in lines if line.startswith("|")]
        caption = " ".join(line for line in lines if not line.startswith("|"))
        cells = [_cells(without_date_ids(row)) for row in rows]
        if not caption or len({len(row) for row in cells}) != 1:
            raise BuildError("a table needs a caption, then rows that all have the same length")
        files = {"CSV": (f"{anchor}.csv", table_csv([cells[0], *cells[2:]], self.is_written))}
        return self._block("Table", anchor, caption, [Markup("\n".join(rows))], files)

    def _block(
        self,
        kind: str,
        anchor: str,
        caption: str,
        parts: list[Markup],
        files: dict[str, tuple[str, str]],
    ) -> CaptionedBlock:
        if re.search(r"[/\\]", anchor):
            raise BuildError(f"{anchor!r} names a file too, so it can hold no slash")
        if anchor in self.anchors:
            raise BuildError(f"the anchor {anchor} is already in use on this page")
        self.anchors.append(anchor)
        number = sum(other.startswith(kind.lower()) for other in self.anchors)
        downloads = {}
        if self.folder:
            for link, (name, content) in files.items():
                self.files[name] = content
                downloads[Markup(link)] = Markup(f"{self.folder}/{quote(name)}")
        label = Markup(f"{kind} {number}")
        return CaptionedBlock(label, Markup(" ".join(caption.split())), parts, downloads)
