"""Results as templates see them: every number remembers the path that led to it.

That path, such as `prevalence.rare.point.precision`, is the number's public id. A number that
was typed or calculated in a template has no path, so no format accepts it.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from markupsafe import Markup

from baserate.publish.errors import BuildError
from baserate.publish.text import Text


class TracedNumber(float):
    id: str

    def __str__(self) -> NoReturn:
        raise BuildError(f"{self.id} is printed without a format, such as `| pct`")


class _NoNumber:
    """Says what it is, where a template takes it for a number."""

    def _refuse(self, *_: object) -> NoReturn:
        raise BuildError(not_a_number(self))

    __lt__ = __le__ = __gt__ = __ge__ = __float__ = _refuse


@dataclass(frozen=True)
class MissingValue(_NoNumber):
    """A result of None: a number that is undefined, or a part that is absent."""

    id: str

    def __bool__(self) -> bool:
        return False


def _slug(key: object) -> str:
    """Safe in an address and in an attribute, with "<50" and ">50" still apart."""
    return re.sub(r"[^\w-]", lambda sign: f"-{ord(sign[0]):x}-", str(key).replace(" ", "-"))


def _own_name(item: object) -> str | None:
    """An item of a list goes by it, so that its id survives a change of order."""
    name = getattr(item, "name", None)
    return name if isinstance(name, str) else None


class Traced(_NoNumber):
    """A dataclass, mapping or sequence whose parts are traced in turn."""

    def __init__(self, value: Any, path: str, text: Callable[[str], str]) -> None:
        self._value, self._path, self._text = value, path, text

    def _part(self, value: Any, name: object) -> Any:
        return trace(value, f"{self._path}.{_slug(name)}", self._text)

    def _keys(self) -> list[Any]:
        return list(self._value.keys() if hasattr(self._value, "keys") else range(len(self)))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if hasattr(self._value, "keys"):
            if name in self._keys():
                return self[name]
            if name == "items":
                return lambda: [(self._text(str(key)), self[key]) for key in self._keys()]
        return self._part(getattr(self._value, name), name)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(self._value, list | tuple):
            return self._part(self._value[key], key)
        if isinstance(key, slice):
            return [self[index] for index in range(len(self))[key]]
        names = [_own_name(item) for item in self._value]
        index = range(len(self))[names.index(key) if key in names else key]
        is_named = names[index] and names.count(names[index]) == 1
        return self._part(self._value[index], names[index] if is_named else index)

    def __call__(self, *arguments: object, **options: object) -> NoReturn:
        raise BuildError(f"{self._path} cannot be called in a template; call it in the scenario")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Real):  # or else `!=` would be a claim that cannot fail
            self._refuse()
        return self is other

    __hash__ = object.__hash__

    def __contains__(self, key: object) -> bool:
        return key in self._value

    def __add__(self, other: Iterable[Any]) -> list[Any]:
        return [*self, *other]

    def __radd__(self, other: Iterable[Any]) -> list[Any]:
        return [*other, *self]

    def __len__(self) -> int:
        return len(self._value)

    def __bool__(self) -> bool:
        return bool(self._value)

    def __iter__(self) -> Iterator[Any]:
        """The values, of a mapping too: its keys are there to name the ids."""
        return (self[key] for key in self._keys())


def trace(value: Any, path: str, text: Callable[[str], str] = Text) -> Any:
    """`text` is applied to every string, which is how a user's names get escaped."""
    if value is None:
        return MissingValue(path)
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Markup):
        return value
    if isinstance(value, str | date):
        return text(str(value))
    if isinstance(value, Real | Decimal):
        number = TracedNumber(value)
        number.id = path
        return number
    return Traced(value, path, text)


def _parts(traced: Traced) -> str:
    value = traced._value
    parts = value.keys() if hasattr(value, "keys") else getattr(value, "__dict__", ())
    known = ", ".join(str(part) for part in parts if not str(part).startswith("_"))
    return f"; it has {known}" if known else ""


def missing(result: Traced | TracedNumber | MissingValue, name: object) -> str:
    """What to say when a template asks for a part that is not there."""
    if isinstance(result, Traced):
        return f"{result._path} has no {name!r}{_parts(result)}"
    kind = "None" if isinstance(result, MissingValue) else "a number"
    return f"{result.id} is {kind}, so it has no {name!r}"


def not_a_number(value: object) -> str:
    """What to say when a template formats or compares something that is no traced number."""
    if isinstance(value, Traced):
        return f"{value._path} is not a number{_parts(value)}"
    if isinstance(value, MissingValue):
        return f"{value.id} is None, not a number"
    if isinstance(value, str):
        return f'"{value}" is text, not a number'
    return f"{value!r} is not a scenario's result; compute it in the scenario"


def follow(result: Any, steps: list[str]) -> TracedNumber | MissingValue | None:
    """The number at the end of an id's path, if it is still there."""
    for step in steps:
        if not isinstance(result, Traced):
            return None
        if hasattr(result._value, "keys"):
            keys = {_slug(key): key for key in result._keys()}
        elif isinstance(result._value, list | tuple | np.ndarray):
            keys = {str(index): index for index in range(len(result))}
            keys |= {_slug(_own_name(result._value[index])): index for index in keys.values()}
        else:
            keys = {}
        result = result[keys[step]] if step in keys else getattr(result, step, None)
    return result if isinstance(result, TracedNumber | MissingValue) else None
