"""The paths that a call's arguments name: by themselves, in a URI, in SQL or in a command."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

LONGEST_PATH, LONGEST_TEXT = 4096, 100_000
MOST_ITEMS = 100  # of a list that does not start with a path, and so is data
_QUOTED = re.compile(r"""'((?:[^'\n]|'')+)'|"([^"\n]+)["]""")
_BARE = re.compile(r"""[^\s'"(),;=<>|]*[./\\][^\s'"(),;=<>|]+""")
_SCHEME = re.compile(r"\A(?:file://|[\w+]{2,}:///|[\w+]{2,}:(?!//))([^?]+).*")  # not a drive
_MODULE = re.compile(r" -m ([\w.]+)")
SCRIPTS = (".sh", ".bash", ".bat", ".ps1", ".py", ".r", ".jl", ".js", ".rb", ".pl", ".sql", ".do")
_WILDCARD = re.compile(r"[*?\[]")


def absolute(path: Any) -> Path:
    whole = os.path.abspath(os.fsdecode(path))  # noqa: PTH100 (a link is not resolved)
    return Path(whole.replace("//", "/"))  # which POSIX keeps at the start, as another root


def _could_be_read(text: str) -> bool:
    """A file that is missing counts too, since its coming will change the result."""
    if os.path.lexists(text):
        return True
    start, *wild = _WILDCARD.split(text, maxsplit=1)
    folder = os.path.dirname(start)  # noqa: PTH120
    is_in_a_folder = bool(folder.strip("/\\")) and os.path.isdir(folder)  # noqa: PTH112
    return is_in_a_folder or bool(wild and not folder and re.search(r"\.\w+\Z", text))


def _in_text(text: str) -> Iterator[Path]:
    parts = {text}
    if len(text) < LONGEST_TEXT:
        parts |= {single.replace("''", "'") or double for single, double in _QUOTED.findall(text)}
        parts |= set(_BARE.findall(text)) if re.search(r"\s", text) else set()
    for part in parts | {_SCHEME.sub(r"\1", part) for part in parts}:
        if 0 < len(part) < LONGEST_PATH and not re.search("[\0\n]", part):
            path = os.path.expanduser(part)  # noqa: PTH111 (which never raises)
            yield from [absolute(path)] if _could_be_read(path) else []


def _own_values(mapping: dict[Any, Any]) -> Collection[Any]:
    """A command's environment names many folders, such as HOME, that it only inherits."""
    if "PATH" not in mapping:
        return mapping.values()
    return [value for name, value in mapping.items() if os.environ.get(str(name)) != value]


def named(values: Iterable[Any], depth: int = 2) -> Iterator[Path]:
    for value in values:
        if isinstance(value, os.PathLike):
            yield absolute(value)
        elif isinstance(value, str):
            yield from _in_text(value)
        elif isinstance(value, bytes) and len(value) < LONGEST_PATH:  # as ctypes takes a path
            yield from _in_text(value.decode(errors="replace"))
        elif depth and isinstance(value, list | tuple | set | dict):
            items = _own_values(value) if isinstance(value, dict) else value
            if len(items) <= MOST_ITEMS or any(named(islice(items, 1), 0)):
                yield from named(items, depth - 1)


def listed(given: Any) -> list[Path] | None:
    """By the author, who may give one alone. `None` if it is anything but paths."""
    paths = given if isinstance(given, list | tuple | set) else [given]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        return None
    return [absolute(os.path.expanduser(path)) for path in paths]  # noqa: PTH111 (never raises)


def in_command(words: Iterable[Any]) -> Iterator[Path]:
    """With variables expanded, and with those that its scripts name in their turn."""
    words = [os.path.expandvars(x) if isinstance(x, str) else x for x in words]
    words += [f"{name.replace('.', '/')}.py" for name in _MODULE.findall(" ".join(map(str, words)))]
    found, pending = set[Path](), list(named(words))
    while pending:
        if (path := pending.pop()) not in found:
            found.add(path)
            yield path
            pending += _in_script(path)


def _in_script(file: Path) -> Iterator[Path]:
    with suppress(OSError, UnicodeError):
        if not file.is_file() or file.stat().st_size > LONGEST_TEXT:
            return
        if file.suffix.lower() in SCRIPTS or (not file.suffix and os.access(file, os.X_OK)):
            for line in os.path.expandvars(file.read_text("utf-8")).splitlines():
                yield from _in_text(line)


def in_views(duckdb: Any) -> Iterator[Path]:
    """Those that the views and macros of a DuckDB connection's databases read."""
    query = """SELECT sql FROM duckdb_views() WHERE NOT internal UNION ALL
        SELECT macro_definition FROM duckdb_functions() WHERE NOT internal"""
    with suppress(Exception), duckdb.cursor() as cursor:  # the author's own call will say why
        yield from named(sql for (sql,) in cursor.execute(query).fetchall())
