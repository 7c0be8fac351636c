"""What each of an author's modules has used: its source, its imports and its data."""

import ast
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from baserate.publish.preview import importing, named_paths, stamps, state, unseen
from baserate.publish.preview.process import Process, Snapshot
from baserate.publish.preview.use import Look, Use

WATCH = "WATCH"  # the variable in which a module lists what other programs read for it
# What is read beyond one of these, on the stack, is not read for the author's code.
_NOT_THEIRS = (
    *("importlib._bootstrap", "_frozen_importlib"),
    *("baserate.publish.", "mkdocs", "socketserver", "watchdog"),
)
# Python itself reports what these open.
_UNSEEN = ("concurrent", "ctypes", "dbm", "multiprocessing", "sqlite3", "subprocess")
_IN_PYTHON = {"matplotlib", "numpy"} | {
    name for name in sys.stdlib_module_names if name.lstrip("_") not in _UNSEEN
}
_ATTACH = re.compile(r"\battach\b", re.I)
_WRITES = re.compile("(write|sink|save|dump|to)(_|$)")
_REACHING_OUT = (*unseen.STARTING, *unseen.CONNECTING)
_SETTING = ("os.putenv", "os.unsetenv")
_EVENTS = {*_REACHING_OUT, "open", "os.listdir", "os.scandir", "sqlite3.connect", *_SETTING}


class Usage:
    def __init__(self, project: Path) -> None:
        self._too_large = project, Path.home(), Path(tempfile.gettempdir())  # to follow whole
        self.package = ""  # of the scenarios, whose modules are the author's wherever they lie
        self.modules: dict[str, Use] = {}
        self.running = ""  # the module that answers for what a pool of threads reads
        self.active: set[str] = set()  # in this build
        self.written: set[Path] = set()  # likewise
        self._with_known_views: set[tuple[str, int]] = set()
        self.process = Process()
        self._importing: dict[str, Snapshot] = {}  # as each import found it
        self._once_unseen: dict[str, set[str]] = {}  # by module, its imports when it began a pool
        self._workers_run_their_code = False  # those of scikit-learn or scipy
        unseen.report_workers()
        importing.listener = self
        sys.meta_path.insert(sys.meta_path.index(PathFinder), importing.Finder)
        sys.addaudithook(self._on_event)

    def stop(self) -> None:
        if importing.listener is self:
            importing.listener = None
            sys.meta_path.remove(importing.Finder)

    def is_own(self, name: str, file: Path) -> bool:
        if f"{name}.".startswith(f"{self.package}."):
            return True
        return not (name.partition(".")[0] == "baserate" or stamps.is_installed(file))

    def loaded_library(self, name: str) -> None:
        self.process.settings.loaded(name)

    def reading_source(self, name: str, file: Path) -> None:
        self.modules[name] = Use({(file, stamps.of_file): stamps.of_file(file)})
        self._importing[name] = self.process.snapshot()

    def never_kept(self) -> set[str]:
        """The modules of which nothing shows whether their data has changed."""
        uses = list(self.modules.items())
        return {name for name, use in uses if use.reads_unseen and not use.has_watch}

    def parsed(self, name: str, imports: set[str], tree: ast.Module) -> None:
        use, nodes = self.modules[name], list(ast.walk(tree))
        use.imports = imports | {name.rpartition(".")[0]} - {""}
        use.strings = [
            x.value for x in nodes if isinstance(x, ast.Constant) and isinstance(x.value, str)
        ]
        entered = (x.context_expr for x in nodes if isinstance(x, ast.withitem))
        use.entered = {
            ast.unparse(x.func).rpartition(".")[2] for x in entered if isinstance(x, ast.Call)
        }
        use.sets_globals = any(isinstance(node, ast.Global) for node in nodes)
        names = {getattr(node, "attr", None) or getattr(node, "id", None) for node in nodes}
        use.imports_anything = not names.isdisjoint({"import_module", "__import__"})
        if self._once_unseen.get(name) == use.imports or use.libraries() & unseen.RUNTIMES:
            use.reads_unseen = True

    def imported(self, module: ModuleType) -> None:
        use = self.modules[module.__name__]
        self.process.note_changes(use, self._importing.pop(module.__name__))
        use.variables = state.fingerprint(state.variables(module))
        if (watched := named_paths.listed(vars(module).get(WATCH))) is not None:
            found = {(path, stamps.of_contents): stamps.of_contents(path) for path in watched}
            use.paths |= found
            use.has_watch = all(found.values())  # or else one may be mistyped
        if use.reads_unseen:
            self._reach_out([module.__name__], is_unseen=True)
        if "numba" in use.imports:  # and so its calls go unseen
            self._follow_all_named(module.__name__)

    def calling(self, function: Any, arguments: list[Any], caller: FrameType) -> None:
        name, subject = str(getattr(function, "__name__", "")), getattr(function, "__self__", None)
        if name in importing.ASKING_OF_A_PATH and unseen.package(function) in _IN_PYTHON:
            asked = [x for x in (subject, *arguments) if isinstance(x, str | os.PathLike)]
            look = stamps.of_existence if name.startswith(("is", "exists")) else stamps.of_file
            self._follow(map(named_paths.absolute, asked), look, self._owners(caller))
        elif any(map(self._is_foreign, (function, *arguments[:1]))):
            if _WRITES.match(name):
                self.written.update(named_paths.named(arguments))
            elif paths := list(named_paths.named(arguments)):
                self._follow(paths, stamps.of_contents, self._owners(caller))
            if any(isinstance(each, Iterator) for each in arguments):
                self._follow_listed(self._owners(caller))
            if "duckdb" in sys.modules:
                self._follow_views(function, [subject, *arguments], caller)
            if self._is_foreign(function) and (owners := self._owners(caller)):
                self.process.note_call(self.modules[owners[-1]], function, arguments)
                self._workers_run_their_code |= unseen.hands_over_code(
                    function, arguments, self.modules
                )
                if unseen.asks_a_server(function, arguments):
                    self._reach_out(owners, is_unseen=True)

    def _reach_out(self, owners: list[str], is_unseen: bool) -> None:
        for name in owners:
            use = self.modules[name]
            if not use.reaches_out:
                use.reaches_out = True
                self._follow_all_named(name)
            use.reads_unseen |= is_unseen

    def _follow_listed(self, owners: list[str]) -> None:
        """An iterator cannot be looked into. Its paths may come from any folder that is listed."""
        for name in owners:
            use = self.modules[name]
            use.listing = stamps.of_contents
            listed = [path for path, look in list(use.paths) if look is stamps.of_names]
            self._follow(listed, use.listing, [name])

    def _is_foreign(self, function: Any) -> bool:
        """Whether it could open a file unseen. It may be an argument, as of `map`."""
        if not callable(function) or unseen.package(function) in _IN_PYTHON:
            return False
        return getattr(function, "__module__", None) not in self.modules

    def _follow_views(self, function: Any, arguments: list[Any], caller: FrameType) -> None:
        """A view that is stored in a DuckDB database names files that no argument does."""
        duckdb = sys.modules["duckdb"]
        connections = [x for x in arguments if isinstance(x, duckdb.DuckDBPyConnection)]
        if function is duckdb.connect or any(
            isinstance(x, str) and _ATTACH.search(x) for x in arguments
        ):
            self._with_known_views.clear()
        elif connections or function in (duckdb.sql, duckdb.execute, duckdb.query, duckdb.table):
            owners, connection = self._owners(caller), (connections or [duckdb])[0]
            if owners and (key := (owners[-1], id(connection))) not in self._with_known_views:
                self._with_known_views.add(key)
                self._follow(named_paths.in_views(connection), stamps.of_contents, owners)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or importing.listener is not self:
            return
        if not (owners := self._owners(sys._getframe().f_back)):
            return
        if event in _SETTING:
            self.process.settings.setting_variable(os.fsdecode(arguments[0]))
        elif event in _REACHING_OUT:
            command = arguments[:3] if event in unseen.STARTING else ()
            words = [x for part in command for x in (part if type(part) is list else [part])]
            self._follow(named_paths.in_command(words), stamps.of_contents, owners)
            called = unseen.called_by(self.modules, sys._getframe().f_back)
            self._reach_out(
                owners,
                is_unseen=self._workers_run_their_code or not unseen.is_librarys_own_work(called),
            )
            if unseen.may_last(event, called):
                self._once_unseen |= {name: self.modules[name].imports for name in owners}
        elif event == "sqlite3.connect":  # which does not say whether it writes
            self._follow(named_paths.named(arguments[:1]), stamps.of_contents, owners)
        elif not isinstance(arguments[0], int):
            path = named_paths.absolute(arguments[0] or ".")
            if event != "open":
                self._follow([path], stamps.of_names, owners)
                self._follow([path], self.modules[owners[-1]].listing, owners)
                return
            if arguments[2] & (os.O_WRONLY | os.O_RDWR):
                self.written.add(path)
            if not arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
                self._follow([path], stamps.of_file, owners)

    def _follow_all_named(self, name: str) -> None:
        """For want of better, every path in the module's strings and variables."""
        values = state.variables(sys.modules[name]).values() if name in sys.modules else ()
        paths = named_paths.named([*self.modules[name].strings, *values])
        self._follow(paths, stamps.of_contents, [name])

    def _owners(self, frame: FrameType | None) -> list[str]:
        """The module whose work this is, after each helper on the way that could keep the data."""
        found = []
        while frame:
            name = str(frame.f_globals.get("__name__"))
            if name.startswith(_NOT_THEIRS) and name != unseen.__name__:  # which starts workers
                break
            found += [name] if name in self.modules else []
            frame = frame.f_back
        if not frame and self.running in self.modules:
            found.append(self.running)
        return [name for name in found[:-1] if self._could_keep_data(name)] + found[-1:]

    def _could_keep_data(self, name: str) -> bool:
        module = sys.modules.get(name)
        return not module or self.modules[name].sets_globals or state.could_keep_data(module)

    def _follow(self, paths: Iterable[Path], look: Look, owners: list[str]) -> None:
        self.active.update(owners)
        for path in paths:
            is_everything = look is stamps.of_contents and any(
                each.is_relative_to(path) for each in self._too_large
            )
            for use in (
                () if is_everything or stamps.is_installed(path) else map(self.modules.get, owners)
            ):
                if use and (path, look) not in use.paths:
                    use.paths[path, look] = look(path)

    def looks(self) -> dict[tuple[Path, Look], object]:
        """Every path that is followed, as it is now."""
        followed = {key for use in list(self.modules.values()) for key in list(use.paths)}
        return {(path, look): look(path) for path, look in followed}

    def changed(self, now: dict[tuple[Path, Look], object]) -> dict[str, set[Path]]:
        """By module, the paths that no longer look as they did."""
        found = {
            name: {key[0] for key, was in list(use.paths.items()) if now.get(key, was) != was}
            for name, use in list(self.modules.items())
        }
        return {name: paths for name, paths in found.items() if paths}

    def accept(self, paths: set[Path]) -> None:
        """As they now are, for the modules that wrote them or ran beside those.

        Not for one that Python saw open a file before a library wrote to it.
        """
        for use in (self.modules[name] for name in self.active if name in self.modules):
            use.paths |= {
                (path, look): look(path)
                for path, look in use.paths
                if path in paths and (look is not stamps.of_file or path in self.written)
            }
        self.written.clear()
        self.active.clear()
        self._with_known_views.clear()
