"""What a citation needs to know about this build."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from markupsafe import Markup

from baserate import __version__
from baserate.lesson.source import EDITED, PROJECT, commit

WATCH: list[str] = []  # the program that it runs reads nothing outside the project
TITLE = "baserate: how to evaluate a classifier on imbalanced data"
AUTHOR = "The baserate project"
RELEASED = "2026-12-31"


@dataclass(frozen=True)
class Edition:
    title: str = TITLE
    author: str = AUTHOR
    version: str = __version__
    released: str = RELEASED
    commit: str = field(default_factory=commit)
    url: str = field(default_factory=lambda: os.environ.get("SITE_URL", ""))
    has_other_inputs: bool = False
    is_frozen: bool = False  # whether this version has its edition yet
    # The theme shows these.
    licence: str = "MIT"
    citing: str = "reference/cite.html"
    picture: str = "assets/card.png"

    @property
    def note(self) -> str:
        changed = ", with other inputs: not the published edition" if self.has_other_inputs else ""
        return f"Version {self.version}, commit {self.commit}{changed}"

    @property
    def year(self) -> str:
        return self.released[:4]

    @property
    def plain_citation(self) -> Markup:
        text = f"{self.author} ({self.year}). {self.title}."
        return Markup(f"{text} {self.note}. {self.url}".strip())

    @property
    def bibtex(self) -> Markup:
        fields = {
            "author": f"{{{self.author}}}",
            "title": self.title,
            "year": self.year,
            "note": self.note,
            "url": self.url,
        }
        lines = [f"  {name} = {{{value}}}" for name, value in fields.items() if value]
        return Markup("@misc{baserate,\n" + ",\n".join(lines) + "\n}")


def _pages(project: Path) -> dict[Path, bytes]:
    files = (file for name in ("docs", "templates") for file in (project / name).rglob("[!.]*"))
    return {file.relative_to(project): file.read_bytes() for file in files if file.is_file()}


def run(inputs_file: Path | None) -> Edition:
    # A scenario runs in its site's folder, which may be an edited copy of the package's pages.
    is_edited_copy = Path.cwd() != PROJECT and _pages(Path.cwd()) != _pages(PROJECT)
    source = commit().removesuffix(EDITED) + EDITED if is_edited_copy else commit()
    is_frozen = Path("editions", __version__).is_dir()
    return Edition(commit=source, has_other_inputs=inputs_file is not None, is_frozen=is_frozen)
