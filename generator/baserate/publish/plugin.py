"""The thin MkDocs plugin: it hands over generated files, and nothing is written into docs/."""

import contextlib
from dataclasses import asdict, is_dataclass
from datetime import date
from pathlib import Path
from typing import Any

from jinja2 import BytecodeCache, Environment
from jinja2.bccache import Bucket
from mkdocs.config import config_options as option
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from baserate.publish import output, search, settings
from baserate.publish.errors import BuildError
from baserate.publish.pages import generate, page_names
from baserate.publish.scenarios import Scenarios

# Sources that lie among the pages, and the parts of Material's search that ours replaces.
_UNPUBLISHED = (".jinja", "references.toml")
_UNUSED = ("assets/javascripts/lunr/", "assets/javascripts/workers/")


class PluginSettings(Config):  # type: ignore[no-untyped-call]
    scenarios = option.Optional(option.Type(str))
    inputs = option.Optional(option.Type(str))
    published = option.Optional(option.Type((str, list)))


def _stamps(*paths: Path) -> dict[Path, int]:
    files = (file for path in paths for file in (path, *path.rglob("*")) if file.is_file())
    return {file: file.stat().st_mtime_ns for file in files if file.suffix != ".pyc"}


class _CompiledTheme(BytecodeCache):
    """Kept between the rebuilds of a preview. Jinja checks that a source is still the same."""

    def __init__(self) -> None:
        self._code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._code.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.bytecode_to_string()


class BaseratePlugin(BasePlugin[PluginSettings]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self.only: tuple[str, ...] = ()
        self.generated: dict[str, str] = {}
        self.page: Page | None = None  # the one that Markdown is at work on
        self._seen: dict[str, object] = {}
        self._theme = _CompiledTheme()

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this hook makes `mkdocs serve` keep the plugin, and so its results and charts."""

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        self._project = Path(config.config_file_path).resolve().parent
        try:
            settings.apply_defaults(config)
        except BuildError as error:
            raise PluginError(str(error)) from error

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Runs before MkDocs empties the site, so a false claim leaves the last one whole."""
        names = self.config.published or []
        published = [self._project / str(x) for x in ([names] if isinstance(names, str) else names)]
        for file in published:
            if not file.is_file():
                raise PluginError(f"mkdocs.yml, published: {file} does not exist")
        try:
            scenarios = self._current_scenarios(config)
            if scenarios.has("edition"):
                edition: Any = scenarios.result("edition")
                is_record = is_dataclass(edition) and not isinstance(edition, type)
                config.extra["edition"] = asdict(edition) if is_record else edition
            if self.config.inputs:
                config.extra["other_inputs"] = Path(self.config.inputs).name
            self.generated = generate(scenarios, published, self.only)
        except BuildError as error:
            raise PluginError(str(error)) from error

    def _sources(self, config: MkDocsConfig) -> list[Path]:
        """Where an edit calls for the scenarios to be run again."""
        names = [self.config.scenarios or "scenarios", "data", self.config.inputs, *config.watch]
        paths = {self._project / name for name in names if name} - {self._project / "templates"}
        return sorted(path for path in paths if path.exists())

    def _has_changed(self, what: str, now: object) -> bool:
        before, self._seen[what] = self._seen.get(what), now
        return before != now

    def _current_scenarios(self, config: MkDocsConfig) -> Scenarios:
        project, source, inputs = self._project, self.config.scenarios, self.config.inputs
        if self._has_changed("sources", (project, source, inputs, _stamps(*self._sources(config)))):
            try:
                self._scenarios = Scenarios(project, source, project / inputs if inputs else None)
            except BuildError:
                self._seen.clear()
                raise
        if self._has_changed("docs", _stamps(project / "docs")):
            self._scenarios.forget_files()
        return self._scenarios

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: object
    ) -> None:
        for path in (*self._sources(config), self._project / "templates"):
            server.watch(str(path))

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        written = {*self.generated, *page_names(self._project / "templates")}
        for file in list(files):
            path = file.src_uri
            if path in written or path.endswith(_UNPUBLISHED) or path.startswith(_UNUSED):
                files.remove(file)
        for path, text in self.generated.items():
            files.append(File.generated(config, path, content=text))

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        # Of two sections that match a search equally, the one that is read first leads.
        self._sections: dict[str, list[search.Section]] = {page.url: [] for page in nav.pages}

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        env.optimized = False  # it takes longer than it saves
        env.bytecode_cache = self._theme

    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        self.page = page
        # The sitemap is dated by this, and two builds of one edition must not differ.
        with contextlib.suppress(KeyError, TypeError, ValueError):  # no edition, or no date
            page.update_date = str(date.fromisoformat(str(config.extra["edition"]["released"])))

    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> None:
        if not (page.meta.get("search") or {}).get("exclude"):
            self._sections[page.url] = search.sections(page.url, str(page.title), html)
        page.meta["search"] = {"exclude": True}  # from Material's own index, which is not used

    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        index = search.index_files(each for page in self._sections.values() for each in page)
        self.generated |= index
        output.write(Path(config.site_dir), index)
        output.write_manifest(Path(config.site_dir))
