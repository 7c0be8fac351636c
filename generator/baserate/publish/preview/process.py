"""The state that scenarios share by running in one process, and who has changed it."""

import random
import re
import sys
from collections.abc import Collection
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from baserate.publish.preview.settings import LIBRARIES, Changes, Settings
from baserate.publish.preview.unseen import package
from baserate.publish.preview.use import Use

_GENERATORS = "random"  # stands for Python's and numpy's own, which any code may seed or draw from
# Each has a generator for all its users, which other libraries seed too.
_WITH_GENERATORS = ("keras", "tensorflow", "torch")
# What these set is put back, or else has no bearing on a number.
_HARMLESS = {*LIBRARIES, "baserate", "seaborn"}
_SETTER = re.compile(r"(set|enable|disable|use|configure)(_|$)")
_NO_BEARING = re.compile("cache|cpu|experiment|log|progress|thread|tracking|verbos|warn")
_CHANGES_A_DATABASE = re.compile(r"(^|;|\*/)\s*(attach|create|set|use)\b", re.I | re.M)


class Snapshot(NamedTuple):
    generators: int
    settings: Changes


class Process:
    def __init__(self) -> None:
        self.settings = Settings()
        self._with_state = set(_WITH_GENERATORS)  # libraries, whose users all share it
        self._setters: set[str] = set()  # that were ever called

    def snapshot(self) -> Snapshot:
        numpys: Any = np.random.get_state()  # noqa: NPY002
        generators = hash((random.getstate(), numpys[1].tobytes(), *numpys[2:]))
        return Snapshot(generators, self.settings.changes())

    def note_changes(self, use: Use, before: Snapshot) -> None:
        now = self.snapshot()
        use.draws |= now.generators != before.generators
        use.changes_settings |= now.settings != before.settings

    def note_call(self, use: Use, function: Any, arguments: list[Any]) -> None:
        """Of a library whose state cannot be looked at, only a function's name tells."""
        library, name = package(function), str(getattr(function, "__name__", ""))
        is_method = not isinstance(getattr(function, "__self__", None), ModuleType | type | None)
        if library.endswith("duckdb") and _changes_default_database(function, name, arguments):
            self._with_state.add("duckdb")
        elif is_method or name in use.entered:
            return
        elif "seed" in name:
            self._with_state.add(library)
        elif _SETTER.match(name) and not (library in _HARMLESS or _NO_BEARING.search(name)):
            self._with_state.add(library)
            self._setters.add(f"{library}.{name}")
            use.setters.add(f"{library}.{name}")

    def shared_by(self, use: Use) -> set[str]:
        """The state that cannot be put back, so that all who share it must run together."""
        libraries = use.libraries() | {name.partition(".")[0] for name in use.setters}
        return (libraries & self._with_state) | ({_GENERATORS} if use.draws else set())

    def reset(self, uses: list[Use]) -> None:
        """What they have changed becomes as in a new process, where it can."""
        shared = {name for use in uses for name in self.shared_by(use)}
        if _GENERATORS in shared:
            random.seed()
            np.random.seed()  # noqa: NPY002
        if "duckdb" in shared and (duckdb := sys.modules.get("duckdb")):
            duckdb.default_connection().close()  # and the next query opens an empty one
        if any(use.changes_settings for use in uses):
            self.settings.restore()

    def lingering(self, uses: Collection[Use]) -> set[str]:
        """The setters that none of them calls any longer, though their effect remains."""
        used = {library for use in uses for library in use.libraries()}
        gone = self._setters.difference(*(use.setters for use in uses))
        return {name for name in gone if name.partition(".")[0] in used}


def _changes_default_database(function: Any, name: str, arguments: list[Any]) -> bool:
    duckdb = sys.modules["duckdb"]
    if function in (duckdb.sql, duckdb.execute, duckdb.query):
        return any(isinstance(x, str) and _CHANGES_A_DATABASE.search(x) for x in arguments)
    stores_a_relation = name in ("create", "create_view", "to_table", "to_view")
    return stores_a_relation or function in (duckdb.register, duckdb.create_function)
