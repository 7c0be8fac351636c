"""The MkDocs plugin: it hands over generated files, and nothing is written into docs/."""

import contextlib
import html
import logging
from collections.abc import Iterator
from dataclasses import asdict, is_dataclass
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from jinja2 import Environment
from mkdocs.config import config_options as option
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from baserate.publish import links, output
from baserate.publish.checks import lint
from baserate.publish.diff import NUMBERS
from baserate.publish.editions import added, stored
from baserate.publish.editions.citation import CitedSite
from baserate.publish.errors import BuildError, not_utf8
from baserate.publish.markdown import FormulaError
from baserate.publish.mkdocs import kept_theme, page_tags, search, settings, theme_cache
from baserate.publish.mkdocs.built_pages import BuiltPages, add_anchors
from baserate.publish.mkdocs.sources import Sources, is_in_menu, is_published
from baserate.publish.pages.generate import generate
from baserate.publish.scenarios import Scenarios

if TYPE_CHECKING:
    from baserate.publish.preview.server import Preview

MOST_LISTED = 20  # of the files in a notice
log = get_plugin_logger("baserate")


class PluginSettings(Config):  # type: ignore[no-untyped-call]
    scenarios = option.Optional(option.Type(str))
    inputs = option.Optional(option.Type(str))
    published = option.Optional(option.Type((str, list)))
    keep_theme = option.Type(bool, default=False)
    typed_numbers = option.Choice(lint.MODES, default=lint.STRICT.mode)
    literals = option.ListOfItems(option.Type((str, int, float)), default=[])
    synonyms = option.ListOfItems(option.ListOfItems(option.Type(str)), default=[])


@contextlib.contextmanager
def _stopping() -> Iterator[None]:
    """MkDocs shows its own kind of error without a traceback."""
    try:
        yield
    except BuildError as error:
        raise PluginError(str(error)) from error


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - MOST_LISTED:,} more" * (len(names) > MOST_LISTED)
    return ", ".join(names[:MOST_LISTED]) + more


class BaseratePlugin(BasePlugin[PluginSettings]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self.only: tuple[str, ...] = ()
        self.notices: list[str] = []  # for the author, though the build goes on
        self.search_index: dict[str, str] = {}
        self._page: Page | None = None  # the one that Markdown is at work on
        self._is_serving = self._is_dirty = self._moves_pages = False
        self._preview: Preview | None = None

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this hook makes `mkdocs serve` keep the plugin, and so its results and charts."""
        self._is_serving, self._is_dirty = command == "serve", dirty

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        self._project = Path(config.config_file_path).resolve().parent
        self.notices, self._page = [], None
        if self._is_dirty:
            raise PluginError("--dirty would keep old numbers and lose pages from search; drop it")
        if self.config.keep_theme and self.config.synonyms:
            raise PluginError(
                "mkdocs.yml: `synonyms` would do nothing, since with `keep_theme` the site keeps "
                "its own search; remove one of the two"
            )
        if not self.config.keep_theme:
            with _stopping():
                own = settings.read(Path(config.config_file_path))
                self._moves_pages = "use_directory_urls" not in own
                settings.apply_defaults(config, own)
        theme_cache.speed_up(config.theme)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Runs before MkDocs empties the site, so a false claim leaves the last one whole."""
        names = self.config.published or []
        published = [self._project / str(x) for x in ([names] if isinstance(names, str) else names)]
        with _stopping():
            scenarios = self._scenarios(config)
            for file in published:
                if not file.is_file():
                    raise BuildError(f"mkdocs.yml, published: {file} does not exist")
            self._other_inputs = Path(self.config.inputs).name if self.config.inputs else None
            self._prepare_citing(scenarios, config)
            if self._other_inputs and not self.config.keep_theme:
                config.extra["other_inputs"] = self._other_inputs
            self._sources = found = Sources(
                config, self._project, self._is_serving, self.config.keep_theme
            )
            literals = tuple(map(str, self.config.literals))
            typed = lint.TypedNumbers(self.config.typed_numbers, literals, self._notice)
            build = partial(generate, scenarios, found.layout, published, self.only, typed)
            self.generated = self._preview.settled(build) if self._preview else build()
        if found.unread_docs():
            self._notice(
                "The pages in docs/ are not published. For that, drop `docs_dir` from mkdocs.yml."
            )
        if not (self.config.keep_theme or any(x.endswith("search") for x in config.plugins)):
            self._notice("The site has no search. To have it, list `search` among the plugins.")

    def _prepare_citing(self, scenarios: Scenarios, config: MkDocsConfig) -> None:
        edition: Any = scenarios.result("edition") if scenarios.has("edition") else None
        is_record = is_dataclass(edition) and not isinstance(edition, type)
        self._edition = asdict(edition) if is_record else edition
        self.work = CitedSite.of(config, self._edition)
        self.editions = stored.read_all(self._project, self._notice)
        self._source_links = page_tags.SourceLinks(config, self._project)
        if not self.config.keep_theme:
            config.extra |= {"edition": self._edition} if edition is not None else {}
            config.extra["baserate"] = {
                "sources": self._source_links.urls,
                "has_editions": bool(self.editions),
            }

    def _scenarios(self, config: MkDocsConfig) -> Scenarios:
        source = self.config.scenarios
        inputs = self._project / self.config.inputs if self.config.inputs else None
        if not self._is_serving:
            return Scenarios(self._project, source, inputs)
        from baserate.publish.preview.server import Preview  # which a build need not load

        self._preview = self._preview or Preview(self._project)
        return self._preview.current(source, inputs, Path(config.docs_dir), config.watch)

    def _notice(self, text: str) -> None:
        if text not in self.notices:
            self.notices.append(text)
            log.info(text)

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: object
    ) -> None:
        if self._preview:
            self._scratch = TemporaryDirectory(prefix="baserate-")
            covered = [
                Path(config.docs_dir),
                Path(config.config_file_path),
                *map(Path, config.watch),
            ]
            server.builder = self._preview.showing_errors(server.builder, Path(config.site_dir))
            server.watch(self._scratch.name)
            signal = Path(self._scratch.name, "changed")
            server.set_app(self._preview.rebuilding_for_pages(server.serve_request, signal))
            self._preview.follow(signal, covered)

    def on_shutdown(self) -> None:
        if self._preview:
            self._preview.stop()
        if hasattr(self, "_scratch"):
            self._scratch.cleanup()

    def _add_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        with _stopping():
            self._sources.add(self.generated, added.known_early(self.editions), files)
        if self._moves_pages and (moved := self._sources.moved_pages(files)):
            self._notice(
                f"The pages of docs/ get other addresses than in plain MkDocs: {moved[0]} ends in "
                ".html, with no folder of its own. To keep a site's addresses and look, set "
                "`keep_theme: true` under the plugin. To choose the addresses, set "
                "`use_directory_urls`."
            )

    @event_priority(-100)  # once other plugins have added their pages
    def _set_menu(self, files: Files, /, *, config: MkDocsConfig) -> None:
        self.files, self.menu = files, None
        if groups := self.generated.groups:
            config.nav = self.menu = self._sources.with_items(groups, files)

    on_files = CombinedEvent(_add_files, _set_menu)

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self.navigation = nav
        # Of two sections that match a search equally, the one that is read first leads.
        self._sections: dict[str, list[search.Section]] = {page.url: [] for page in nav.pages}
        absent = [
            x.src_uri
            for x in self._sources.computed
            if is_in_menu(x) and x.url not in self._sections
        ]
        if absent and self.config.keep_theme and not self.only:
            self._notice(f"Not in the menu, since `nav` does not list them: {_listed(absent)}")

    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        self._page = page
        self._source_links.add(page)
        if self.config.keep_theme:
            return
        # The sitemap is dated by this, and two builds of one edition must not differ.
        with contextlib.suppress(KeyError, TypeError, ValueError):  # no edition, or no date
            page.update_date = str(date.fromisoformat(str(config.extra["edition"]["released"])))

    def _needs_frame(self, page: Page) -> bool:
        """Whether it is computed, in a site that keeps its theme."""
        return bool(self.config.keep_theme and page.file.src_uri in self.generated.pages)

    @event_priority(-100)
    def on_page_markdown(
        self, text: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> None:
        if self._needs_frame(page):
            self._their_markdown = names, options = config.markdown_extensions, config.mdx_configs
            config.markdown_extensions, config.mdx_configs = kept_theme.extended(names, options)

    def on_build_error(self, *, error: Exception) -> None:
        name = self._page.file.src_uri if self._page else ""
        if name and isinstance(error, FormulaError):
            raise PluginError(
                error.located(self._project, self.generated.templates.get(name, name))
            ) from error
        if name and isinstance(error, UnicodeDecodeError):
            raise PluginError(not_utf8(f"docs/{name}")) from error

    def on_page_content(
        self, content: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> None:
        if self._needs_frame(page):
            config.markdown_extensions, config.mdx_configs = self._their_markdown
        add_anchors(page, content)
        if self.config.keep_theme:
            return
        if not (page.meta.get("search") or {}).get("exclude"):
            title = html.unescape(str(page.title))
            description = html.unescape(str(page.meta.get("description") or ""))
            self._sections[page.url] = search.sections(page.url, title, content, description)
        page.meta["search"] = {"exclude": True}  # from Material's own index, which is not used

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        """Every page is HTML by now, and nothing has been written yet."""
        for file in self._sources.computed if self.config.keep_theme else ():
            if file.page and config.validation.links.anchors < logging.WARNING:
                file.page.validate_anchor_links(files=files, log_level=logging.WARNING)
        if not self.config.keep_theme:
            env.context_class = theme_cache.context_class()
        pages = (file.page for file in files if file.page and is_published(file, self._is_serving))
        contents = {page.file.src_uri: (page, page.content or "") for page in pages}
        self.built = BuiltPages(
            contents, self._sources.computed, self.generated.subjects, self._other_inputs
        )
        index = files.get_file_from_path(NUMBERS)
        assert index
        with _stopping():
            index.content_string = self.built.index
        self._sources.hold_back()

    def _lasting(self) -> dict[str, str | Path]:
        """What keeps old links and citations working."""
        paths = {file.dest_uri for file in self.files if is_published(file, self._is_serving)}
        redirects = links.Redirects(self.built.as_site(paths))
        if not self.only:  # a draft lacks pages that are not gone
            moves = links.Moves(self.generated.moves)
            for page, _ in self.built.contents.values():
                if not self.config.keep_theme or self._needs_frame(page):
                    moves.read(page.file.src_uri, page.meta)
            redirects.add_stated(moves, self.generated.moved_downloads)
            redirects.add_earlier(self.editions, self.generated.published)
        return added.known_late(self.work, self.editions, redirects, self._other_inputs)

    @event_priority(1)  # just before the site's own search reads the page
    def _hide_from_search(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        if self._needs_frame(page):
            self._whole = page.content or ""
            page.content = self._searched = kept_theme.searchable(self._whole)

    @event_priority(-1)
    def _frame(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        if self._needs_frame(page):
            if page.content is self._searched:  # or else another plugin has rewritten it
                page.content = self._whole
            page.content = self.framed(page, page.content or "")

    def framed(self, page: Page, content: str, is_markdown: bool = False) -> str:
        """A computed page, with all that it needs under another theme."""
        source = self._source_links.urls.get(page.url)
        return kept_theme.framed(page, content, self._other_inputs, source, is_markdown)

    on_page_context = CombinedEvent(_hide_from_search, _frame)

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        self._sources.publish_linked(page.url, output)
        if self._needs_frame(page) and not self._other_inputs:
            return page_tags.with_citation_tags(
                output, config=config, page=page, edition=self._edition
            )
        return output

    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        site = Path(config.site_dir)
        sections = (each for page in self._sections.values() for each in page)
        if not self.config.keep_theme:
            self.search_index = search.index_files(sections, self.config.synonyms)
        output.write(site, self.search_index)
        with _stopping():
            self._sources.add_late(self._lasting(), self.files)
        output.write_manifest(site, [file.dest_uri for file in self.files if is_published(file)])
        with _stopping():
            self.built.require_numbers(site)
        if (left_out := self._sources.left_out()) and not self.only:
            self._notice(f"Left out, since no page links there: {_listed(left_out)}")
