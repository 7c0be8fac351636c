"""The scenarios of a preview. A result is kept for as long as a build would give the same."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from baserate.publish.preview import importing, state, unseen
from baserate.publish.preview.usage import Usage
from baserate.publish.preview.use import Use
from baserate.publish.scenario_package import PACKAGE
from baserate.publish.scenarios import Scenarios

if TYPE_CHECKING:
    from baserate.charts.svg import Drawing

_KNOWN = {*sys.stdlib_module_names, *importing.GIVEN_PATHS, PACKAGE}


class KeptScenarios(Scenarios):
    def __init__(self, usage: Usage, project: Path, source: str | None, inputs: Path | None):
        self._usage, self._fingerprints = usage, dict[str, object]()
        self._ran: set[str] = set()  # the scenarios that this build has not taken as they were
        self._still_loaded: set[str] = set()  # the modules of an earlier build
        self._order: dict[str, None] = {}  # in which this build asks for results and charts
        self._earlier_order: list[str] = []
        _unload(usage, set(usage.modules))
        usage.package = source if source and not (project / source).is_dir() else PACKAGE
        super().__init__(project, source, inputs)

    def result(self, name: str) -> Any:
        if not self._running:
            self._order[name] = None
        if is_new := name not in self._results:
            self._usage.active.add(self._dotted(name))
            self._ran.add(name)
        result = super().result(name)
        if is_new:
            self._fingerprints[name] = state.fingerprint(result)
        return result

    def draw(self, chart: str, /, **arguments: Any) -> "Drawing":
        self._order |= {chart.partition(".")[0]: None, chart: None}
        return super().draw(chart, **arguments)

    @contextmanager
    def _as_their_code(
        self, module: str, function: object = None, about_inputs: bool = False
    ) -> Iterator[None]:
        usage, dotted = self._usage, self._dotted(module)
        step = module, dotted in sys.modules, *self._running[-1:], getattr(function, "__name__", "")
        with usage.process.settings.as_first_found_by(step):
            outer, usage.running, before = usage.running, dotted, usage.process.snapshot()
            try:
                with super()._as_their_code(module, function, about_inputs):
                    yield
            finally:
                usage.running = outer
                if not outer:
                    unseen.end_idle_workers()
                if use := usage.modules.get(dotted):
                    usage.process.note_changes(use, before)

    def refresh(
        self, edited: set[Path], data: set[Path], watched: set[Path], asks_again: bool
    ) -> None:
        """Forgets what is stale, given the changed files other than the pages.

        Of those, `data` is no prose, and the author has said that the `watched` may be read.
        With `asks_again`, what other programs and servers gave is stale too.
        """
        usage, now = self._usage, self._usage.looks()
        self._earlier_order = list(self._order)
        unread = data - {path for path, _ in now}
        sources = {Path(x.__file__ or "") for x in map(sys.modules.get, usage.modules) if x}
        stale = {*usage.changed(now), *(usage.never_kept() if asks_again else ())}
        stale |= {*(usage.modules if watched - sources else ())}
        stale |= {name for name, use in usage.modules.items() if self._may_use(use, edited, unread)}
        before, names = self.modules, self._names()
        self.find_modules()
        moved = {
            x for x in before.keys() | self.modules.keys() if before.get(x) != self.modules.get(x)
        }
        stale |= {module for module, name in names.items() if name in moved}
        stale |= {self._dotted(user) for name in moved for user in self._users_of(name)}
        for name in moved:
            self.forget(name)
        self._drop(self._with_dependents(stale, names), names)

    def drop_outdated(self) -> bool:
        """After a build, in which edited code may have begun to change what a kept result used."""
        names = self._names()
        kept = {x for x, name in names.items() if name in self._results and name not in self._ran}
        new = self._usage.modules.keys() - self._still_loaded
        sets_anew = self._still_loaded and any(self._usage.modules[x].changes_settings for x in new)
        is_affected = kept and (
            kept & self._affected_by(new, names) or self._is_reordered(kept, names)
        )
        if not (sets_anew or is_affected):
            return False
        # All, so that nothing is kept and no third build can be needed.
        self._drop(set(self._usage.modules), names)
        return True

    def _is_reordered(self, kept: set[str], names: dict[str, str]) -> bool:
        """Scenarios run as the pages ask for them, which matters to those that share state."""
        orders = self._earlier_order, list(self._order)
        if orders[0] == orders[1]:
            return False
        if any(use.changes_settings for use in self._usage.modules.values()):
            return True
        sharing = self._affected_by(set(self._usage.modules), names)
        scenarios = {names[module] for module in sharing & names.keys()}
        then, now = ([name for name in order if name in scenarios] for order in orders)
        return then != now and bool(kept & sharing)

    def _affected_by(self, modules: set[str], names: dict[str, str]) -> set[str]:
        changed = {x for module in modules for x in self._changed_by(module, names.get(module))}
        return self._with_dependents(changed, names)

    def never_kept(self) -> list[str]:
        """The files of the modules that run again for every page that is loaded."""
        modules = (sys.modules.get(name) for name in sorted(self._usage.never_kept()))
        return [self._shown(Path(x.__file__ or "")) for x in modules if x]

    def _names(self) -> dict[str, str]:
        return {self._dotted(name): name for name in self.modules}

    def _with_dependents(self, stale: set[str], names: dict[str, str]) -> set[str]:
        pending = list(stale)
        while pending:
            module = pending.pop()
            name = names.get(module)
            found = {*self._depending_on(module, name), *self._changed_by(module, name)} - stale
            stale = stale | found
            pending += found
        return stale

    def _drop(self, stale: set[str], names: dict[str, str]) -> None:
        for module in stale & names.keys():
            self.forget(names[module])
        _unload(self._usage, stale)
        self._ran, self._still_loaded, self._order = set(), set(self._usage.modules), {}
        self.read_inputs()

    def _may_use(self, use: Use, edited: set[Path], unread: set[Path]) -> bool:
        """In doubt, it runs again."""
        if use.reaches_out and edited:
            return True
        code = {file for file in unread if file.suffix == ".py"}
        imported = {name.rpartition(".")[2] for name in use.imports}
        if any(file.stem in imported for file in code):  # it was missing
            return True
        if all(x.partition(".")[0] in _KNOWN or self._is_own(x) for x in use.imports):
            return False
        return bool(unread - code)  # a library may know of a file that no call names

    def _is_own(self, name: str) -> bool:
        return name.partition(".")[0] in self._usage.modules

    def _users_of(self, name: str) -> set[str]:
        return {user.partition(".")[0] for user in self._users.get(name, ())}

    def _depending_on(self, module: str, name: str | None) -> Iterator[str]:
        modules = self._usage.modules
        yield from (
            x for x, use in modules.items() if module in use.imports or use.imports_anything
        )
        yield from map(self._dotted, self._users_of(name) if name else ())

    def _changed_by(self, module: str, name: str | None) -> Iterator[str]:
        """What it may have changed in place, and those who share the process's state with it."""
        modules, shared_by = self._usage.modules, self._usage.process.shared_by
        if (own := modules.get(module)) and own.changes_settings:
            yield from modules
        elif own and (shared := shared_by(own)):
            yield from (x for x, use in modules.items() if shared & shared_by(use))
        for other in self._imported_by(module):
            variables = state.variables(sys.modules[other]) if other in sys.modules else None
            if state.fingerprint(variables) != modules[other].variables:
                yield other
        if name:
            given = {x for x in self._users if name in self._users_of(x)}
            for other in (given | {name.removesuffix("_figures")}) - {name}:
                is_kept = other in self._fingerprints and other in self._results
                if is_kept and state.fingerprint(self._results[other]) != self._fingerprints[other]:
                    yield self._dotted(other)

    def _imported_by(self, module: str) -> set[str]:
        """Directly or not."""
        modules, found, pending = self._usage.modules, set[str](), [module]
        while pending:
            use = modules.get(pending.pop())
            new = (use.imports & modules.keys()) - found if use else set()
            found |= new
            pending += new
        return found


def _unload(usage: Usage, modules: set[str]) -> None:
    usage.process.reset([use for name, use in usage.modules.items() if name in modules])
    for name in modules:
        usage.modules.pop(name, None)
        module = sys.modules.pop(name, None)
        package, _, last = name.rpartition(".")
        if module and getattr(sys.modules.get(package), last, None) is module:
            delattr(sys.modules[package], last)  # or else `from package import` would find it
    if not usage.modules:  # and so no step need find things as it first did
        usage.process.settings.restore()
