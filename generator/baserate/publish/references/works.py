"""A cited work, and how it is written."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from baserate.publish.text import decode, encode


def _link(text: str, address: str) -> str:
    if not re.match(r"(?i)(https?|ftp)://", address):
        return f" {encode(text)}"
    return f" [{encode(text)}]({quote(address, safe=':/?#&=%+,;@~')})"


@dataclass(frozen=True)
class Work:
    families: list[str]  # the authors' names in a citation
    authors: list[str]
    year: str
    title: str  # as Markdown, since it may hold a formula
    venue: str
    doi: str = ""
    arxiv: str = ""
    url: str = ""
    see: str = ""  # a page of the site, such as one that reproduces the work, for citations to link
    has_more: bool = False  # authors than are named

    @property
    def short_authors(self) -> str:
        is_few = len(self.families) <= 2 and not self.has_more
        return " and ".join(self.families) if is_few else f"{self.families[0]} et al."

    @property
    def entry(self) -> str:
        authors = ", ".join(self.authors) + " et al." * self.has_more
        stop = "" if decode(self.title).endswith(("?", "!", ".")) else "."
        text = f"{encode(authors)} ({encode(self.year)}). {self.title}{stop}"
        if self.venue:
            text += f" *{encode(self.venue.removesuffix('.'))}*."
        if self.doi:
            text += _link(f"doi:{self.doi}", f"https://doi.org/{quote(self.doi, safe='/:;')}")
        if self.arxiv:
            text += _link(f"arXiv:{self.arxiv}", f"https://arxiv.org/abs/{self.arxiv}")
        if self.url:
            text += _link(re.sub("^https?://", "", self.url), self.url)
        return text
