"""The bibliography: kept once as data, cited by key."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from baserate.publish.errors import BuildError, not_utf8
from baserate.publish.text import encode

PAGE = "reference/references.md"


@dataclass(frozen=True)
class Work:
    authors: list[str]
    year: int
    title: str
    venue: str
    doi: str = ""
    arxiv: str = ""
    url: str = ""
    see: str = ""  # a page of the site, such as one that reproduces the work, for citations to link

    @property
    def short_authors(self) -> str:
        names = [author.partition(",")[0] for author in self.authors]
        return " and ".join(names) if len(names) <= 2 else f"{names[0]} et al."

    @property
    def entry(self) -> str:
        stop = "" if self.title.endswith("?") else "."
        text = f"{encode(', '.join(self.authors))} ({self.year}). {encode(self.title)}{stop}"
        text += f" *{encode(self.venue)}*."
        if self.doi:
            text += f" [doi:{encode(self.doi)}](https://doi.org/{self.doi})"
        if self.arxiv:
            text += f" [arXiv:{self.arxiv}](https://arxiv.org/abs/{self.arxiv})"
        if self.url:
            text += f" [{encode(self.url.partition('://')[2])}]({self.url})"
        return text


class Bibliography:
    def __init__(self, file: Path) -> None:
        try:
            entries = tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}
            self._works = {key: Work(**entry) for key, entry in entries.items()}
        except UnicodeDecodeError:
            raise BuildError(not_utf8("templates/references.toml")) from None
        except (TypeError, ValueError) as error:
            raise BuildError(f"templates/references.toml: {error}") from error
        self._has_page = (file.parent / PAGE).exists()
        self._cited: set[str] = set()

    def cite(self, root: str, key: str, aside: bool = False, entry: bool = False) -> Markup:
        """ "Elkan (2001)", or as an aside "Elkan 2001". `root` leads from the page to the top."""
        if key not in self._works:
            raise BuildError(f'"{key}" is not in templates/references.toml')
        self._cited.add(key)
        work = self._works[key]
        year = work.year if aside else f"({work.year})"
        address = work.see if work.see and not entry else f"{PAGE}#{key}"
        if address.startswith(PAGE) and not self._has_page:
            raise BuildError(f"a citation needs templates/{PAGE}, with {{{{ bibliography() }}}}")
        return Markup(f"[{encode(work.short_authors)} {year}]({root}{address})")

    def listing(self) -> Markup:
        works = sorted(
            self._works.items(), key=lambda item: (item[1].authors[0].casefold(), item[1].year)
        )
        return Markup("\n\n".join(f"{work.entry}\n{{ #{key} .work }}" for key, work in works))

    def require_all_cited(self, drafts: str = "") -> None:
        """`drafts` is the text of the templates that are not published."""
        unused = self._works.keys() - self._cited
        if uncited := sorted(
            x for x in unused if not re.search(f"[\"']{re.escape(x)}[\"']", drafts)
        ):
            raise BuildError(f"templates/references.toml: no page cites {', '.join(uncited)}")
