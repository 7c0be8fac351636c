"""Imports an author's modules so that the preview sees the arguments of their calls.

Python reports each file that it opens, but a library in C or Rust, such as DuckDB, reports none.
So `f(x)` is compiled as `_noted(f, x)()`. That adds no frame, and DuckDB and pandas still find
the caller's variables. `build` does none of this.
"""

import ast
import builtins
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, Protocol

from baserate.publish.preview.settings import LIBRARIES

ENGINES = ("duckdb", "polars", "pyarrow", "h5py", "netCDF4", "fastexcel", "python_calamine")
# They read only what their callers name.
GIVEN_PATHS = ("baserate", "matplotlib", "narwhals", "numpy", "pandas", "scipy", "sklearn")
ASKING_OF_A_PATH = ("exists", "is_file", "is_dir", "isfile", "isdir", "stat", "getmtime", "getsize")
_USES_AN_ENGINE = re.compile(rf"^\s*(?:import|from) (?:{'|'.join(ENGINES)})\b".encode(), re.M)
# Left as they are, so that a tight loop stays quick.
_PLAIN_FUNCTIONS = set(vars(builtins)) - {"map", "filter"}
_PLAIN_METHODS = {*dir(list), *dir(set), *dir(str)}
_PLAIN_MODULES = ("math", "np", "random", "rng")


class Listener(Protocol):
    def is_own(self, name: str, file: Path) -> bool: ...
    def loaded_library(self, name: str) -> None: ...
    def reading_source(self, name: str, file: Path) -> None: ...
    def parsed(self, name: str, imports: set[str], tree: ast.Module) -> None: ...
    def imported(self, module: ModuleType) -> None: ...
    def calling(self, function: Any, arguments: list[Any], caller: FrameType) -> None: ...


listener: Listener | None = None


def noted(function: Any, /, *arguments: Any, **options: Any) -> Callable[[], Any]:
    if listener:
        listener.calling(function, [*arguments, *options.values()], sys._getframe(1))
    return partial(function, *arguments, **options) if callable(function) else function


class _NotingCalls(ast.NodeTransformer):
    def __init__(self, tree: ast.Module) -> None:
        own = {node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        imported = {x.asname or x.name for x in ast.walk(tree) if isinstance(x, ast.alias)}
        self._plain = (_PLAIN_FUNCTIONS | own) - imported

    def _is_plain(self, call: ast.Call) -> bool:
        match call.func:
            case ast.Attribute(attr=name) if name in ASKING_OF_A_PATH:
                return False
            case ast.Attribute(value=ast.Name(id=owner)) if owner in _PLAIN_MODULES:
                return True
            case ast.Attribute(attr=name) if name in _PLAIN_METHODS:
                return True
            case ast.Name(id=name) if name in self._plain:
                return True
        return not (call.args or call.keywords)

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if self._is_plain(node):
            return node
        noting = ast.Call(ast.Name("_noted", ast.Load()), [node.func, *node.args], node.keywords)
        return ast.copy_location(ast.Call(noting, [], []), node)


def _imports(tree: ast.Module, package: str) -> Iterator[str]:
    """Wherever in the module they stand. A name that is imported from one may be a module too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (module, *(f"{module}.{alias.name}" for alias in node.names))


class _Loader(SourceFileLoader):
    def __init__(self, spec: ModuleSpec, told: Listener | None) -> None:
        super().__init__(spec.name, spec.origin or "")
        self._package, self._told = spec.parent or "", told

    def get_code(self, fullname: str) -> CodeType:
        if self._told:
            self._told.reading_source(self.name, Path(self.path))
        tree = ast.parse(self.get_data(self.path), self.path)
        imports = set(_imports(tree, self._package))
        if self._told:
            self._told.parsed(self.name, imports, tree)
        if "numba" not in imports:  # which could not compile the calls
            tree = ast.fix_missing_locations(_NotingCalls(tree).visit(tree))
        return compile(tree, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["_noted"] = noted
        super().exec_module(module)
        if self._told:
            self._told.imported(module)


class _LibraryLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        if listener:
            listener.loaded_library(self.name)


class Finder:
    """Also for an installed module that uses an engine, since it may have paths of its own."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if listener and spec and spec.origin and type(spec.loader) is SourceFileLoader:
            file, package = Path(spec.origin), name.partition(".")[0]
            if listener.is_own(name, file):
                spec.loader = _Loader(spec, listener)
            elif name in LIBRARIES:
                spec.loader = _LibraryLoader(name, spec.origin)
            elif package not in (*ENGINES, *GIVEN_PATHS) and _uses_an_engine(file):
                spec.loader = _Loader(spec, None)
        return spec


def _uses_an_engine(file: Path) -> bool:
    return bool(_USES_AN_ENGINE.search(file.read_bytes()))
