"""The error that users see, and how it names an option."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class InputError(ValueError):
    """The `ValueError` for input that cannot be used. It names the cause, and any remedy.

    Examples:
        >>> import baserate
        >>> try:
        ...     baserate.Curve.from_scores([1, 1], [0.2, 0.4])
        ... except baserate.InputError as error:
        ...     print(error)
        there is no negative case, and a curve needs both classes
    """


_FROM_PYTHON = ContextVar("from_python", default=False)


def dashed(name: str) -> str:
    return "--" + name.replace("_", "-")


def flag(name: str, value: object = None) -> str:
    """An option, with any value, as the caller would write it. For errors only."""
    if _FROM_PYTHON.get():
        return f"`{name}`" if value is None else f"`{name}={value!r}`"
    return dashed(name) if value is None or value is True else f"{dashed(name)} {value}"


@contextmanager
def called_from_python() -> Iterator[None]:
    """Within it, errors name arguments in place of flags."""
    token = _FROM_PYTHON.set(True)
    try:
        yield
    finally:
        _FROM_PYTHON.reset(token)
