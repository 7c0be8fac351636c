"""Signs that an author's code has used another program or a server, whose reading is unseen."""

import re
from collections.abc import Iterable
from types import FrameType
from typing import Any

STARTING = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.fork")
CONNECTING = ("socket.connect", "http.client.send")
# They run code that is not Python's, within the process.
RUNTIMES = {"cffi", "ctypes", "jpype", "juliacall", "matlab", "rpy2"}
# Their workers compute on what they are given.
_OWN_WORKERS = ("baserate", "matplotlib", "platform", "scipy", "sklearn")
_SERVER = re.compile(
    r"\b(?!file|sqlite|duckdb)[a-z][\w+]*://\w|\btype\s+(postgres|mysql)\b|(\A|')md:", re.I
)


def package(function: Any) -> str:
    name = getattr(function, "__module__", None)
    if not isinstance(name, str):  # a method that is written in C
        name = type(getattr(function, "__self__", function)).__module__
    return name.partition(".")[0]


def is_librarys_own_work(frame: FrameType | None, authors: Iterable[str]) -> bool:
    """Whether the author's code, on this stack, has only called a library that starts workers."""
    called = ""
    while frame and (name := str(frame.f_globals.get("__name__"))) not in authors:
        called, frame = name, frame.f_back
    return called.partition(".")[0] in _OWN_WORKERS


def asks_a_server(function: Any, arguments: list[Any]) -> bool:
    """A client that is written in C makes no connection that Python would report."""
    library = package(function).lstrip("_")
    if getattr(function, "__name__", "") == "connect" and library not in ("duckdb", "sqlite3"):
        return True
    texts = (x for x in arguments if isinstance(x, str))
    return library != "baserate" and any(map(_SERVER.search, texts))
