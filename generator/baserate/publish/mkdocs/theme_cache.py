"""Work that a theme is spared: compiling again, listing icons, and rewriting the menu."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import BytecodeCache, Environment, FileSystemLoader
from jinja2.bccache import Bucket
from jinja2.runtime import Context, Macro
from mkdocs.theme import Theme

# An author's own copy may depend on anything, and is left alone.
_MATERIALS = str(files("material") / "templates" / "partials" / "nav-item.html")


class _Compiled(BytecodeCache):
    """Kept between the builds of a process. Jinja checks that a source is still the same."""

    def __init__(self) -> None:
        self._code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._code.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.bytecode_to_string()


_COMPILED = _Compiled()


class _Loader(FileSystemLoader):
    def list_templates(self) -> list[str]:
        """MkDocs drops the hidden ones, but only after listing Material's thousands of icons."""
        tops = (Path(top) for top in self.searchpath)
        shown = ((top, x) for top in tops for x in top.glob("[!.]*") if not _is_linked_folder(x))
        found = ((top, file) for top, x in shown for file in (x, *x.rglob("*")) if file.is_file())
        return sorted({file.relative_to(top).as_posix() for top, file in found})


def _is_linked_folder(path: Path) -> bool:
    """Which Jinja's own listing does not enter."""
    return path.is_symlink() and path.is_dir()


def speed_up(theme: Theme) -> None:
    """MkDocs and its plugins each ask the theme for an environment, with no hook between."""
    plain = theme.get_env

    def get_env() -> Environment:
        env = plain()
        env.optimized = False  # it takes longer than it saves
        env.bytecode_cache = _COMPILED
        if type(env.loader) is FileSystemLoader:
            env.loader = _Loader(env.loader.searchpath)
        return env

    theme.get_env = get_env  # type: ignore[method-assign]


def context_class() -> type[Context]:
    """For the theme's environment, in one build.

    Material writes the whole menu into every page, which is most of the time of a large site.
    An entry that does not lead to the page is the same throughout a folder, and so is written once.
    """
    written: dict[object, Any] = {}

    class KeepingEntries(Context):
        def call(self, function: Any, /, *arguments: Any, **options: Any) -> Any:
            if not _writes_an_entry(function) or not (page := self.parent.get("page")):
                return super().call(function, *arguments, **options)
            entry, place = arguments[:2]
            if entry.active or hasattr(entry, "pages"):  # as a blog has, of which this may be one
                return super().call(function, *arguments, **options)
            is_beside_the_page = bool(entry.parent and entry.parent.active)
            key = place, page.url.rpartition("/")[0], is_beside_the_page
            if key not in written:
                written[key] = super().call(function, *arguments, **options)
            return written[key]

    return KeepingEntries


def _writes_an_entry(function: Any) -> bool:
    is_render = type(function) is Macro and function.name == "render"
    return is_render and function._func.__code__.co_filename == _MATERIALS
