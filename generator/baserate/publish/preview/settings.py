"""The settings that all code in a process shares, and that a preview can put back."""

import decimal
import locale
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

Values = dict[str, Any]
Changes = dict[str, Values]  # by library, what differs from a new process


def _names_in(group: Any) -> Iterator[str]:
    for name in dir(group):
        is_group = type(value := getattr(group, name)) is type(group)
        yield from (f"{name}.{below}" for below in _names_in(value)) if is_group else [name]


@cache
def _pandas_names(pandas: Any) -> list[str]:
    return list(_names_in(pandas.options))


def _pandas_options(pandas: Any) -> Values:
    return {name: pandas.get_option(name) for name in _pandas_names(pandas)}


def _set_pandas(pandas: Any, values: Values) -> None:
    now = _pandas_options(pandas)
    for name in (name for name, value in values.items() if value != now[name]):
        pandas.set_option(name, values[name])


def _set_numpy(numpy: Any, values: Values) -> None:
    numpy.set_printoptions(**values["printing"])
    numpy.seterr(**values["errors"])


def _set_decimal(_: Any, values: Values) -> None:
    context = decimal.getcontext()
    context.prec, context.rounding = values["prec"], values["rounding"]


# How to read each one's settings, and how to set them, given its module.
LIBRARIES: dict[str, tuple[Callable[[Any], Values], Callable[[Any, Values], object]]] = {
    "decimal": (
        lambda _: {name: getattr(decimal.getcontext(), name) for name in ("prec", "rounding")},
        _set_decimal,
    ),
    "locale": (
        lambda _: {"locale": locale.setlocale(locale.LC_ALL)},
        lambda _, values: locale.setlocale(locale.LC_ALL, **values),
    ),
    "numpy": (lambda np: {"printing": np.get_printoptions(), "errors": np.geterr()}, _set_numpy),
    "pandas": (_pandas_options, _set_pandas),
    "polars": (
        lambda pl: {"all": pl.Config.save()},
        lambda pl, values: pl.Config.load(values["all"]),
    ),
    "sklearn": (lambda sk: sk.get_config(), lambda sk, values: sk.set_config(**values)),
}


def _read(library: str) -> Values:
    with warnings.catch_warnings(action="ignore"):  # of options that are deprecated
        return LIBRARIES[library][0](sys.modules[library])


class Settings:
    def __init__(self) -> None:
        self._first = {name: _read(name) for name in LIBRARIES if name in sys.modules}
        self._environment: dict[str, str | None] = {}  # as it was, where their code has set it
        self._found: dict[object, Changes] = {}

    def loaded(self, library: str) -> None:
        self._first[library] = _read(library)

    def setting_variable(self, name: str) -> None:
        self._environment.setdefault(name, os.environ.get(name))

    def changes(self) -> Changes:
        now = {name: _read(name) for name in self._first}
        now["environment"] = {name: os.environ.get(name) for name in self._environment}
        first = self._first | {"environment": self._environment}
        found = {
            kind: {x: now[kind].get(x) for x, was in values.items() if now[kind].get(x) != was}
            for kind, values in first.items()
        }
        return {kind: values for kind, values in found.items() if values}

    def _apply(self, changes: Changes) -> None:
        for name, value in (self._environment | changes.get("environment", {})).items():
            os.environ.pop(name, None)
            os.environ.update({} if value is None else {name: value})
        with warnings.catch_warnings(action="ignore"):
            for name, values in self._first.items():
                LIBRARIES[name][1](sys.modules[name], values | changes.get(name, {}))

    def restore(self) -> None:
        self._apply({})
        self._found.clear()

    @contextmanager
    def as_first_found_by(self, step: object) -> Iterator[None]:
        """A step that runs again must not see what later steps have set."""
        now = self.changes()
        if (found := self._found.setdefault(step, now)) == now:
            yield
            return
        self._apply(found)
        try:
            yield
        finally:
            self._apply(now)
