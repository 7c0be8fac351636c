"""Building a site, previewing it, and writing it out for another publisher."""

import errno
import logging
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from mkdocs.commands import build as mkdocs_build
from mkdocs.commands import serve as mkdocs_serve
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException

from baserate.publish import output, settings
from baserate.publish.errors import BuildError
from baserate.publish.markdown import FormulaError
from baserate.publish.plugin import BaseratePlugin

CONFIG = "mkdocs.yml"
OVERRIDES = "overrides"


def own_project(folder: Path | None) -> Path | None:
    """The user's site: the one named, or else any that the working folder is in."""
    if folder:
        if not (folder / CONFIG).is_file():
            raise BuildError(f"{folder} has no {CONFIG}; `baserate new` starts a project")
        return folder
    for parent in (Path.cwd(), *Path.cwd().parents):
        file = parent / CONFIG
        # Only a file that names us is parsed, since another tool's may need that tool's tags.
        is_ours = file.is_file() and b"baserate" in file.read_bytes()
        if is_ours and "baserate" in settings.by_name(settings.read(file).get("plugins")):
            return parent
    return None


def _options(project: Path, inputs: Path | None) -> dict[str, Any]:
    """What the command line adds to mkdocs.yml."""
    own = settings.read(project / CONFIG)
    plugins = settings.by_name(own.get("plugins"))
    if "baserate" not in plugins:
        raise BuildError(f"{project / CONFIG} does not list `baserate` among its plugins")
    if inputs:
        plugins["baserate"] |= {"inputs": str(inputs.absolute())}
    has_docs = "docs_dir" in own or (project / "docs").is_dir()
    return {"plugins": plugins} | ({} if has_docs else {"docs_dir": "templates"})


class _Held(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def _build(
    site: Path, project: Path, inputs: Path | None, only: tuple[str, ...]
) -> tuple[MkDocsConfig, dict[str, str]]:
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    options = _options(project, inputs)
    # MkDocs says what went wrong through its log, and then only that it gave up.
    log, held = logging.getLogger("mkdocs"), _Held()
    log.addHandler(held)
    try:
        config = load_config(str(project / CONFIG), site_dir=str(site), strict=not only, **options)
        plugin = config.plugins["baserate"]
        assert isinstance(plugin, BaseratePlugin)
        plugin.only = only
        config.plugins.on_startup(command="build", dirty=False)
        mkdocs_build.build(config)
    except FormulaError as error:
        assert isinstance(plugin, BaseratePlugin) and plugin.page
        raise BuildError(error.located(project, plugin.page.file.src_uri)) from error
    except MkDocsException as error:
        raise BuildError("\n".join(held.messages) or error.message.strip()) from error
    finally:
        log.removeHandler(held)
    return config, plugin.generated


def build_site(
    folder: Path, project: Path, inputs: Path | None = None, only: tuple[str, ...] = ()
) -> None:
    with output.replacing(folder) as new:
        _build(new, project, inputs, only)


def build_markdown(
    folder: Path, project: Path, inputs: Path | None = None, only: tuple[str, ...] = ()
) -> None:
    """A project that needs no plugin. The site is built first, to check it and to index it."""
    with output.replacing(folder) as new, TemporaryDirectory() as site:
        config, generated = _build(Path(site), project, inputs, only)
        for theme in (settings.THEME, Path(config.theme.custom_dir or settings.THEME)):
            _copy(theme, new / OVERRIDES, "assets")
            _copy(theme / "assets", new / "assets")
        _copy(Path(config.docs_dir), new, "*.jinja", "references.toml", ".*")
        own = settings.with_defaults(project / CONFIG)
        exported = {name: value for name, value in own.items() if name != "watch"} | {
            "docs_dir": ".",
            "exclude_docs": f"/{OVERRIDES}/\n/{CONFIG}\n{own.get('exclude_docs', '')}",
            "theme": own["theme"] | {"custom_dir": OVERRIDES, "variant": "classic"},
            "markdown_extensions": [{name: it} for name, it in own["markdown_extensions"].items()],
            "plugins": ["search"],
            "extra": dict(config.extra),
        }
        text = yaml.dump(exported, sort_keys=False, allow_unicode=True)
        output.write(new, generated | {CONFIG: text})


def _copy(source: Path, target: Path, *but: str) -> None:
    if source.is_dir():
        ignore = shutil.ignore_patterns(*but)
        shutil.copytree(source, target, False, ignore, shutil.copyfile, dirs_exist_ok=True)


def preview(project: Path, inputs: Path | None, port: int) -> None:
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    options = _options(project, inputs)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("mkdocs").setLevel(logging.INFO)
    try:
        mkdocs_serve.serve(str(project / CONFIG), dev_addr=f"127.0.0.1:{port}", **options)
    except MkDocsException as error:
        raise BuildError(error.message.strip()) from error
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise BuildError(f"port {port} is in use; choose another with --port") from error
