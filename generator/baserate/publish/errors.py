"""What stops a build."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class BuildError(Exception):
    """A page cannot be published as written."""


class Faults(BuildError):
    """One or more faults, each of which already says where it lies."""

    def __init__(self, faults: Iterable[str]) -> None:
        self.faults = list(dict.fromkeys(faults))
        super().__init__("\n".join(self.faults))


def cause(error: BaseException) -> str:
    """Python's errors need their names to make sense, as in "KeyError: 'month'". Ours do not."""
    if type(error).__module__.startswith(("baserate", "jinja2")):
        return str(error)
    return f"{type(error).__name__}: {error}"


def not_utf8(file: object) -> str:
    return f"{file} is not UTF-8 text. Save it as UTF-8"


class _Held(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.getMessage() not in self.messages:
            self.messages.append(record.getMessage())


@contextmanager
def held_warnings() -> Iterator[list[str]]:
    """MkDocs says what went wrong through its log, and then only that it gave up."""
    log, held = logging.getLogger("mkdocs"), _Held()
    log.addHandler(held)
    try:
        yield held.messages
    finally:
        log.removeHandler(held)
