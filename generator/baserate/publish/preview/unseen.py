"""Signs that an author's code has used another program or a server, whose reading is unseen."""

import re
import sys
from collections.abc import Container, Iterable
from functools import cache
from itertools import islice
from multiprocessing import active_children
from multiprocessing.process import BaseProcess
from types import FrameType, FunctionType
from typing import Any

from baserate.publish.preview.named_paths import MOST_ITEMS

WORKER = "baserate.worker"
STARTING = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.fork", WORKER)
CONNECTING = ("socket.connect", "http.client.send")
# They run code that is not Python's, within the process.
RUNTIMES = {"cffi", "ctypes", "jpype", "juliacall", "matlab", "rpy2"}
# Their workers compute on what they are given.
_OWN_WORKERS = ("baserate", "matplotlib", "platform", "scipy", "sklearn")
_URL = r"(?!file|sqlite|duckdb)[a-z][\w+]*://\w|md:"
_READER = re.compile("read|scan|open|load|dataset|engine|uri|url", re.I)
_REMOTE_SQL = re.compile(
    rf"(\b(from|join|attach)\s|\w\()[\s\[]*'({_URL})|\btype\s+(postgres|mysql)\b", re.I
)


def package(function: Any) -> str:
    name = getattr(function, "__module__", None)
    if not isinstance(name, str):  # a method that is written in C
        name = type(getattr(function, "__self__", function)).__module__
    return name.partition(".")[0]


@cache
def report_workers() -> None:
    """Python has no audit event for one that joblib starts, or multiprocessing without a fork."""
    start = BaseProcess.start

    def reporting(process: BaseProcess) -> None:
        sys.audit(WORKER)
        start(process)

    BaseProcess.start = reporting  # type: ignore[assignment, method-assign]


def end_idle_workers() -> None:
    """joblib would use them again with no sign, and with the old code."""
    if (loky := sys.modules.get("joblib.externals.loky")) and active_children():
        loky.get_reusable_executor(reuse=True).shutdown()


def hands_over_code(function: Any, values: Iterable[Any], authors: Container[str]) -> bool:
    """Whether a library with workers of its own is given the author's function or estimator."""

    def is_theirs(value: Any, depth: int) -> bool:
        if depth and isinstance(value, list | tuple | dict):
            items = islice(value.values() if isinstance(value, dict) else value, MOST_ITEMS)
            return any(is_theirs(item, depth - 1) for item in items)
        return (
            value if isinstance(value, type | FunctionType) else type(value)
        ).__module__ in authors

    return package(function) in ("scipy", "sklearn") and any(is_theirs(x, 3) for x in values)


def called_by(authors: Container[str], frame: FrameType | None) -> list[str]:
    """The modules on this stack, from the one that the author's code called."""
    called = []
    while frame and (name := str(frame.f_globals.get("__name__"))) not in authors:
        called.append(name)
        frame = frame.f_back
    return called[::-1]


def is_librarys_own_work(called: list[str]) -> bool:
    return bool(called) and called[0].partition(".")[0] in _OWN_WORKERS


def may_last(event: str, called: list[str]) -> bool:
    """As a pool or a connection does, to be used again with no sign. `http.client` gives one."""
    return not (
        event in ("os.system", WORKER) or "http.client" in called or is_librarys_own_work(called)
    )


def asks_a_server(function: Any, arguments: list[Any]) -> bool:
    """A client that is written in C makes no connection that Python would report."""
    name, texts = (
        str(getattr(function, "__name__", "")),
        [x for x in arguments if isinstance(x, str)],
    )
    if name == "connect" and package(function).lstrip("_") not in ("duckdb", "sqlite3"):
        return True
    takes_urls = name == "connect" or _READER.search(name)
    return any(_REMOTE_SQL.search(x) or (takes_urls and re.match(_URL, x)) for x in texts)
