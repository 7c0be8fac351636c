"""A BibTeX file's entries as works. Only one that is cited has to make sense."""

import calendar
import codecs
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import latexcodec  # noqa: F401  it registers "ulatex"
from pybtex.bibtex.utils import split_name_list
from pybtex.database import Person
from pybtex.database.input.bibtex import LowLevelParser, month_names
from pybtex.exceptions import PybtexError
from pybtex.utils import CaseInsensitiveDict

from baserate.publish.errors import BuildError, not_utf8
from baserate.publish.references.works import Work
from baserate.publish.text import encode

NAME = "templates/references.bib"
# Publishers' exports write `month = June`, which BibTeX's own short names do not cover.
_MONTHS = month_names | {month: month for month in (*calendar.month_name[1:], "Sept")}
_VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "publisher")
_FORMULA = re.compile(r"(?<!\\)(\$(?!\s)[^$]+(?<![\s\\])\$(?!\d))")
_URL = re.compile(r"\\url\{([^{}]*)\}")
# A change of font goes, and its words stay.
_FONT = re.compile(r"\\(?:emph|text(?:it|bf|sc|tt|rm|sf|sl)|mbox|em|it|bf|sc|tt|rm|relax)\b *")
_SIGNS = {"textless": "<", "textgreater": ">", "textquotesingle": "'", "textbar": "|"}


def _text(latex: str) -> str:
    latex = _URL.sub(lambda url: url[1].replace("~", r"\textasciitilde{}"), latex)
    latex = re.sub(r"(?<!\\)%", r"\\%", _FONT.sub("", latex))  # or the rest would be a comment
    latex = re.sub(r"""(\\['"`^~=])\{\\i\}""", r"{\1\\i}", latex)
    text = codecs.decode(latex, "ulatex")  # type: ignore[call-overload]
    text = re.sub(
        r"\\([a-zA-Z]+) ?|\\(.)|[{}]", lambda x: _SIGNS.get(x[1], x[1]) or x[2] or "", text
    )
    return unicodedata.normalize("NFC", text)


def _markdown(latex: str) -> str:
    """Text, but for its formulas."""
    parts = _FORMULA.split(latex)
    # The decoder drops spaces at the ends, unless braces keep them.
    parts[::2] = (encode(_text(f"{{}}{part}{{}}")) for part in parts[::2])
    parts[1::2] = (part.replace("<", r"\lt ").replace(">", r"\gt ") for part in parts[1::2])
    return "".join(parts)


def _author(name: str) -> tuple[str, str]:
    """The family name, and the name as it is listed. One in braces is a body's, and stays whole."""
    person = Person(name)
    family = _text(" ".join(person.prelast_names + person.last_names))
    given = _text(" ".join(person.first_names + person.middle_names))
    initials = " ".join(
        "-".join(f"{part[0]}." for part in word.split("-") if part)
        for word in re.findall(r"(?:[^\s.]|\.(?=-))+", given)
    )
    return family, ", ".join(filter(None, (family, initials, *map(_text, person.lineage_names))))


def _address(latex: str) -> str:
    return re.sub(r"\\(?=[_%&#~$])|[{}]", "", _URL.sub(r"\1", latex)).strip()


def _edition(given: str) -> str:
    """From "2", "2nd", "Second" or "Second edition"."""
    if given.isdecimal():
        endings = {} if int(given) % 100 in (11, 12, 13) else {"1": "st", "2": "nd", "3": "rd"}
        given += endings.get(given[-1], "th")
    is_whole = not given or re.search(r"(?i)\b([eé]d|aufl)", given)
    return given if is_whole else f"{given.removesuffix('.')} edition"


def _work(fields: dict[str, str]) -> Work:
    def first(*names: str) -> str:
        return next((fields[name] for name in names if fields.get(name)), "")

    body = first("organization", "institution", "publisher")
    names = split_name_list(first("author", "editor") or (body and f"{{{body}}}"))
    authors = [_author(name) for name in names if name not in ("", "others")]
    if not authors or not first("title"):
        raise BuildError("it needs a title, and an author, an editor or an organization")
    how = fields.get("howpublished", "")
    link = _URL.search(how) or re.match(r"(https?://\S+)", how)
    url = _address(first("url") or (link[1] if link else ""))
    place = _text(first("volume")) + (f"({_text(first('number'))})" if first("number") else "")
    is_article = bool(first("journal", "journaltitle"))
    if first("series") and not is_article:
        number = place if first("volume") else _text(first("number"))
        place = f"{_text(first('series'))} {number}".strip()
    elif first("edition") and first("volume"):
        place = f"volume {place}"
    venue = _text(first(*_VENUES) or ("" if link else how))
    publisher = _text(first("publisher")) if first("booktitle") and not is_article else ""
    details = venue, _edition(_text(first("edition"))), place, _text(first("pages")), publisher
    doi = _address(first("doi"))
    doi = unquote(doi.partition("doi.org/")[2]) or re.sub(r"(?i)^doi: *", "", doi)
    return Work(
        families=[family for family, _ in authors],
        authors=[listed for _, listed in authors],
        has_more="others" in names,
        year=_text(first("year")) or first("date")[:4] or "n.d.",
        title=_markdown(first("title")),
        venue=", ".join(filter(None, details)),
        doi=doi,
        arxiv=first("eprint") if first("archiveprefix", "eprinttype").lower() == "arxiv" else "",
        url="" if doi and "doi.org/" in url else url,
    )


@dataclass(frozen=True)
class _Entry:
    key: str
    line: int
    fields: dict[str, str]


class BibFile:
    def __init__(self, file: Path) -> None:
        try:
            text = file.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise BuildError(not_utf8(NAME)) from None
        text = re.sub(r"(?m)^[ \t]*%.*", "", text)  # as Biber does, and unlike BibTeX
        parser = LowLevelParser(text, macros=CaseInsensitiveDict(_MONTHS))
        self._entries: dict[str, list[_Entry]] = {}
        line, counted = 1, 0
        try:
            for kind, parts in parser:
                line += text.count("\n", counted, parser.command_start)
                counted = parser.command_start
                if kind.lower() not in ("string", "preamble"):
                    key, pairs = parts
                    fields = {name.lower(): " ".join("".join(x).split()) for name, x in pairs[::-1]}
                    self._entries.setdefault(key.lower(), []).append(_Entry(key, line, fields))
        except PybtexError as error:
            line += text.count("\n", counted, parser.command_start)
            raise BuildError(f"{NAME}, line {line}: in this entry, {error}") from None

    def find(self, key: str) -> tuple[str, Work] | None:
        """The key as the file spells it, since BibTeX ignores letter case, and its work."""
        if key.lower() not in self._entries:
            return None
        entry, *others = self._entries[key.lower()]
        where = f"{NAME}, line {entry.line}"
        if other := next((x for x in others if x.fields != entry.fields), None):
            raise BuildError(f'{where}: "{key}" names another work too, on line {other.line}')
        parents = self._entries.get(entry.fields.get("crossref", "").lower())
        inherited = parents[0].fields if parents else {}
        whole = {"booktitle": inherited.get("title", "")}
        try:
            return entry.key, _work(whole | inherited | entry.fields)
        except (BuildError, PybtexError, UnicodeError) as error:
            raise BuildError(f'{where}: "{key}" cannot be cited: {error}') from None
