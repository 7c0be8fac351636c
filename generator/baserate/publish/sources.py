"""Which of a project's files go into the site. MkDocs says which pages exist, and where they go."""

import copy
import html
import re
from contextlib import suppress
from fnmatch import fnmatch
from functools import lru_cache, partial
from pathlib import Path
from urllib.parse import unquote, urljoin

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel, get_files

from baserate.publish.errors import BuildError
from baserate.publish.pages import Generated

NUMBERS = "numbers.json"
PICTURES = ("*.png", "*.jpg", "*.jpeg", "*.gif", "*.svg", "*.webp", "*.avif", "*.ico")
# Styles, scripts and fonts, and then a host's own files. Any other needs a link.
ALWAYS_PUBLISHED = (
    *("*.css", "*.js", "*.mjs", "*.woff", "*.woff2", "*.ttf", "*.otf", "*.eot"),
    *("cname", "robots.txt", "_redirects", "_headers", "*.webmanifest", "404.html"),
    *("google????????????????.html", "bingsiteauth.xml"),
)
_SOURCES = (".jinja", "references.toml")
_UNUSED = ("assets/javascripts/lunr/", "assets/javascripts/workers/")  # of Material's own search
_TAG = re.compile(r"<[a-zA-Z][^<>]*\s(?:href|src|srcset|data|poster)\s*=[^<>]*>")
_ADDRESS = re.compile(
    r"""\s(href|src|srcset|data|poster)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"""
)


def is_published(file: File, with_drafts: bool = False) -> bool:
    least = InclusionLevel.DRAFT if with_drafts else InclusionLevel.NOT_IN_NAV
    return bool(file.inclusion.value >= least.value)


class Sources:
    """The files of templates/ and of the folder that MkDocs takes its pages from."""

    def __init__(self, config: MkDocsConfig, project: Path, with_drafts: bool) -> None:
        self._config, self._project, self._folder = config, project, project / "templates"
        self._is_wanted = partial(is_published, with_drafts=with_drafts)
        there = copy.copy(config)
        there["docs_dir"] = str(self._folder)
        themes = [Path(folder).resolve() for folder in config.theme.dirs]
        found = [
            file
            for file in get_files(there)
            if not any(map((self._folder / file.src_uri).is_relative_to, themes))
        ]
        self._templates = [file for file in found if self._is_wanted(file)]
        pages = [file for file in found if file.is_documentation_page()]
        self.addresses = {x.src_uri: x.url for x in pages if self._is_wanted(x)}
        self.drafts = [self._folder / x.src_uri for x in pages if x.src_uri not in self.addresses]
        self._optional: list[File] = []  # published only if a page links to them
        self._unlinked: dict[str, File] = {}
        self._in_drafts = ""  # their text
        self.computed: list[File] = []  # the pages that were generated

    def add(self, generated: Generated, files: Files) -> None:
        """Put the generated files among MkDocs' own, and refuse two sources for one place."""
        config, owners = self._config, dict[str, str]()

        def claim(file: File, owner: str) -> None:
            if (other := owners.setdefault(file.dest_uri, owner)) != owner:
                raise BuildError(f"{other} and {owner} both make {file.dest_uri}; remove one")
            if earlier := files.get_file_from_path(file.src_uri):  # a theme's, or one left out
                files.remove(earlier)
            files.append(file)

        def made(path: str, content: str | bytes, inclusion: InclusionLevel) -> File:
            return File.generated(config, path, content=content, inclusion=inclusion)

        hidden = [
            x.abs_src_path
            for x in files.documentation_pages(inclusion=lambda _: True)
            if not self._is_wanted(x)
        ]
        drafts = {*self.drafts, *(Path(path) for path in hidden if path)}
        self._in_drafts = unquote("".join(x.read_text("utf-8", errors="replace") for x in drafts))
        for file in list(files):
            folder = Path(file.src_dir or "").resolve()
            is_own = file.src_dir in (config.docs_dir, config.theme.custom_dir)
            if folder == self._folder.resolve() or file.src_uri.startswith(_UNUSED):
                files.remove(file)
            elif is_own and self._is_wanted(file):
                self._optional += [] if file.is_documentation_page() else [file]
                if file.src_dir == config.docs_dir:
                    owners[file.dest_uri] = self._shown(file)
        for file in self._templates:
            if file.src_uri in generated.pages:
                self.computed.append(
                    made(file.src_uri, generated.pages[file.src_uri], file.inclusion)
                )
                claim(self.computed[-1], self._shown(file))
            elif not file.is_documentation_page() and not file.src_uri.endswith(_SOURCES):
                self._optional.append(file)
                claim(file, self._shown(file))
        for path, (scenario, content) in generated.files.items():
            is_unlisted = config.not_in_nav and config.not_in_nav.match_file(path)
            level = InclusionLevel.NOT_IN_NAV if is_unlisted else InclusionLevel.INCLUDED
            claim(made(path, content, level), scenario)
        for path, text in (generated.downloads | generated.old_downloads).items():
            file = made(path, text, InclusionLevel.INCLUDED)
            claim(file, "a figure's or a table's download")
            self._optional += [file] if path in generated.downloads else []
        claim(made(NUMBERS, "", InclusionLevel.INCLUDED), "baserate")

    def hold_back(self) -> None:
        """Keep MkDocs from copying the files that need a link, until a built page has one."""
        self._unlinked = {x.dest_uri: x for x in self._optional if not self._is_always(x)}
        for file in self._unlinked.values():
            file.inclusion = InclusionLevel.EXCLUDED

    def publish_linked(self, address: str, page: str) -> None:
        root = (self._config.site_url or "").rstrip("/") + "/"
        folder = address[: address.rfind("/") + 1]
        for path in {x for tag in _TAG.findall(page) for x in _targets(tag, folder, root)}:
            file = self._unlinked.pop(path, None) or self._unlinked.pop(f"{path}index.html", None)
            if file:
                file.inclusion = InclusionLevel.INCLUDED
                file.copy_file()
                if file.src_uri.endswith((".html", ".htm")):
                    self.publish_linked(file.url, file.content_bytes.decode(errors="replace"))

    def left_out(self) -> list[str]:
        """Of the author's own files."""
        return sorted(self._shown(file) for file in self._unlinked.values() if file.abs_src_path)

    def _is_always(self, file: File) -> bool:
        """A draft's picture needs a link too. `exclude_docs` can insist on any file, with `!`."""
        rules, name = self._config.exclude_docs, Path(file.src_uri).name
        patterns = ALWAYS_PUBLISHED + (() if name in self._in_drafts else PICTURES)
        return bool(file.abs_src_path) and (
            any(fnmatch(name.lower(), pattern) for pattern in patterns)
            or bool(rules and rules.check_file(file.src_uri).include is False)
        )

    def _shown(self, file: File) -> str:
        path = Path(file.abs_src_path or file.src_uri).absolute()
        return (
            path.relative_to(self._project).as_posix()
            if path.is_relative_to(self._project)
            else str(path)
        )

    def unread_docs(self) -> bool:
        """Whether docs/ holds pages that MkDocs was told not to look at."""
        docs = self._project / "docs"
        return Path(self._config.docs_dir).resolve() != docs and any(docs.rglob("*.md"))


@lru_cache(2**14)  # every page of a folder repeats the menu
def _targets(tag: str, folder: str, root: str) -> list[str]:
    """The paths within the site that a tag links to or embeds."""
    targets = []
    for name, *spellings in _ADDRESS.findall(tag):
        value = html.unescape("".join(spellings))
        for link in re.findall(r"(?:^|,)\s*(\S+)", value) if name == "srcset" else [value]:
            with suppress(ValueError):  # not an address at all
                targets.append(urljoin(root + folder, re.split("[?#]", link)[0]))
    return [unquote(target.removeprefix(root)) for target in targets if target.startswith(root)]
