"""Whether a result or a module's variables have been changed in place."""

import hashlib
import pickle
from functools import cached_property, lru_cache
from pathlib import PurePath
from types import FunctionType, ModuleType, NoneType, SimpleNamespace
from typing import Any

_CONSTANT = (str, bytes, int, float, NoneType, PurePath)


@lru_cache(1024)
def _cached_names(kind: type) -> set[str]:
    members = (item for each in kind.__mro__ for item in vars(each).items())
    return {name for name, member in members if isinstance(member, cached_property)}


class _Pickler(pickle.Pickler):
    """Never loaded. Code goes by its identity, and cached properties are left out."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType | ModuleType) and value is not int:
            return int, (id(value),)
        kind: Any = type(value)
        if (cached := _cached_names(kind)) and kind.__reduce__ is object.__reduce__:
            return int, (), {name: x for name, x in vars(value).items() if name not in cached}
        return NotImplemented


def fingerprint(value: object) -> object:
    """Of what cannot be pickled, such as a connection, no two are equal."""
    digest = hashlib.sha1(usedforsecurity=False)
    try:
        _Pickler(SimpleNamespace(write=digest.update), protocol=4).dump(value)
    except Exception:
        return object()
    return digest.digest()


def variables(module: ModuleType) -> dict[str, Any]:
    """Not its modules, which a package gains as they are imported."""
    named = {name: value for name, value in vars(module).items() if not name.startswith("__")}
    return {name: value for name, value in named.items() if not isinstance(value, ModuleType)}


def could_keep_data(module: ModuleType) -> bool:
    """In a cache, a class or any other variable that is no constant."""

    def is_constant(value: Any) -> bool:
        if isinstance(value, tuple | frozenset):
            return all(map(is_constant, value))
        if isinstance(value, FunctionType):
            is_bare = not (value.__closure__ or vars(value))
            return is_bare and is_constant(value.__defaults__)
        is_anothers = isinstance(value, type) and value.__module__ != module.__name__
        return is_anothers or isinstance(value, _CONSTANT)

    return not all(map(is_constant, variables(module).values()))
