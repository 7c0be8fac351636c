"""One of the two builds of `freeze`, run as a program. It leaves a `Draft`, or else its error."""

import atexit
import gc
import json
import pickle
import sys
from collections.abc import Iterable, Iterator
from html import unescape
from pathlib import Path
from typing import Any

from markupsafe import Markup

from baserate.publish import build
from baserate.publish.editions import single_page, stored
from baserate.publish.editions.single_page import Draft, Page
from baserate.publish.errors import BuildError
from baserate.publish.mkdocs import settings
from baserate.publish.plugin import BaseratePlugin


def _text(title: object) -> str:
    return str(Markup(str(title)).striptags())


def _in_menu(items: Iterable[Any], sections: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    for item in items:
        if item.is_section:
            yield from _in_menu(item.children, (*sections, unescape(str(item.title))))
        elif item.is_page:
            yield item.file.src_uri, sections


def _order(plugin: BaseratePlugin) -> dict[str, tuple[str, ...]]:
    """Each page's sections. Items follow their index, and what the menu lacks comes last."""
    groups = plugin.generated.groups.values()
    order: dict[str, tuple[str, ...]] = {}
    for source, sections in _in_menu(plugin.navigation):
        items = (name for group in groups if group.index == source for name in group.pages)
        for name in (source, *items):
            order.setdefault(name, sections)
    for name in (*(x for group in groups for x in group.pages), *plugin.built.contents):
        order.setdefault(name, ())
    return {name: sections for name, sections in order.items() if name in plugin.built.contents}


def _pages(plugin: BaseratePlugin, shared_styles: list[str]) -> Iterator[Page]:
    for source, sections in _order(plugin).items():
        page, content = plugin.built.contents[source]
        if not isinstance(is_wanted := page.meta.get("edition", True), bool):
            raise BuildError(f"{source}: `edition` in the front matter must be true or false")
        if is_wanted:
            styles = [*shared_styles, *(page.meta.get("styles") or [])]
            yield Page(source, page.file.url, _text(page.title), sections, content, styles)


def draft(project: Path, name: str, site: Path) -> Draft:
    config, plugin = build.build_into(site, project)
    for place in (stored.PAGE, name) if not plugin.editions else (name,):
        if (site / stored.FOLDER / place).exists():
            raise BuildError(f"the site has its own {stored.FOLDER}/{place}; move it, to make room")
    ours = settings.read(settings.DEFAULTS)["extra_css"]
    pages = list(_pages(plugin, [x for x in config.extra_css if x not in ours]))
    index = json.loads(plugin.built.index_of({page.source for page in pages}))
    homes = {key: number["url"].partition("#")[0] for key, number in index["numbers"].items()}
    for key, number in index["numbers"].items():
        number["url"] = f"{stored.PAGE}#{key}"
    language = str(config.theme.get("language") or config.theme.locale.language)
    made = Draft(plugin.work, index, language, follows_dark_mode=not plugin.config.keep_theme)
    single_page.join(made, pages, site, homes)
    return made


if __name__ == "__main__":
    gc.set_threshold(100_000)  # as the command does
    atexit.register(gc.freeze)
    folder, name, file = sys.argv[1:]
    result: Draft | Exception
    try:
        result = draft(Path(folder), name, Path(file).with_name("site"))
    except BuildError as error:
        result = BuildError(str(error))
    except OSError as error:
        result = error
    Path(file).write_bytes(pickle.dumps(result))
