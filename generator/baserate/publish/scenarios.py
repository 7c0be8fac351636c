"""A site's Python: each module's result, charts and files, made when first needed and then kept.

A scenario is a module with a `run`. Each parameter of `run` names another scenario, or one of the
values that the build supplies: `inputs_file` and `pages`.
"""

import contextlib
import importlib
import inspect
import pkgutil
import re
import traceback
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from baserate.errors import InputError
from baserate.publish.errors import BuildError, Faults, cause, not_utf8
from baserate.publish.scenario_package import PACKAGE, import_folder, running

if TYPE_CHECKING:
    from baserate.charts.svg import Drawing

_RUN_OR_FILES = re.compile(
    rb"\A\xff\xfe|^(\xef\xbb\xbf)?(def |from \S+ import (\([^)]*\b|.*\b)|(?=\w+ =))(run|files)\b",
    re.M,
)


def _is_scenario(file: Path) -> bool:
    """Judged from its text, so that no other script is run by being imported."""
    return file.is_file() and bool(_RUN_OR_FILES.search(file.read_bytes()))


def _in_subfolders(folder: Path) -> Iterator[Path]:
    """The Python files below it, but not within a folder whose name is itself a module's."""
    for sub in sorted(folder.glob("[!_]*/")):
        is_module = sub.with_suffix(".py").exists() or _is_scenario(sub / "__init__.py")
        if "." not in sub.name and not is_module:
            yield from (file for file in sorted(sub.glob("[!_]*.py")) if "." not in file.stem)
            yield from _in_subfolders(sub)


def _find_modules(folder: Path) -> dict[str, list[Path]]:
    """By name, each module's path from the folder, or every path if several have that name."""
    modules = {each.name: [Path(each.name)] for each in pkgutil.iter_modules([str(folder)])}
    at_top = {x for x in modules if not (folder / x).is_dir() or (folder / f"{x}.py").exists()}
    at_top |= {x for x in modules if _is_scenario(folder / x / "__init__.py")}
    files = list(_in_subfolders(folder))
    scenarios = set(filter(_is_scenario, files))
    figures = {f"{name}_figures" for name in (*at_top, *(file.stem for file in scenarios))}
    nested: dict[str, list[Path]] = {}
    for file in files:
        if file in scenarios or file.stem in figures:
            found = nested.setdefault(file.stem, modules[file.stem] if file.stem in at_top else [])
            found.append(file.relative_to(folder).with_suffix(""))
    return modules | nested


class Scenarios:
    def __init__(self, project: Path, source: str | None, inputs_file: Path | None = None) -> None:
        """`source` is a folder of the project, or else the name of an installed package.

        By default it is the folder `scenarios`, which a site need not have.
        """
        self.project = project
        if source is None or source == PACKAGE or (project / source).is_dir():
            self._package = import_folder(project / (source or PACKAGE))
        else:
            try:
                self._package = importlib.import_module(source)
            except (ImportError, TypeError, ValueError):
                raise BuildError(
                    f'mkdocs.yml: scenarios is "{source}", which is no folder and no package'
                ) from None
        self.folder = Path(self._package.__path__[0])
        self.find_modules()
        self._results: dict[str, Any] = {"inputs_file": inputs_file}
        self._users: dict[str, set[str]] = {}
        self._running: list[str] = []
        self._drawings: dict[tuple[str, object], tuple[Drawing, object]] = {}
        self.inputs_file = inputs_file
        self.read_inputs()

    def find_modules(self) -> None:
        importlib.invalidate_caches()
        self.modules = _find_modules(self.folder)

    def read_inputs(self) -> None:
        """At once, so that a file is never ignored, and a fault in it is the only one named."""
        if not (file := self.inputs_file):
            return
        runs = {name: self._function(name, "run") for name in self.modules}
        readers = [name for name, run in runs.items() if run and "inputs_file" in _parameters(run)]
        if not readers:
            raise BuildError(
                f"{file} would change nothing: no scenario's `run` takes `inputs_file`"
            )
        for name in readers:
            self.result(name)

    def supply(self, name: str, value: object) -> None:
        """Whatever was computed from the last such value will be computed again."""
        self.forget(name)
        self._results[name] = value

    def forget(self, name: str) -> None:
        """Its result, files and charts, and all that was computed from them."""
        self._results.pop(name, None)
        self._results.pop(f"{name}.files", None)
        charts = f"{name}.", f"{name.removesuffix('_figures')}."
        for key in [key for key in self._drawings if key[0].startswith(charts)]:
            del self._drawings[key]
        for user in self._users.pop(name, ()):
            self.forget(user)

    def has(self, name: str) -> bool:
        return self._function(name, "run") is not None

    def result(self, name: str) -> Any:
        if name not in self._results:
            self._results[name] = self._call(name, "run")
        return self._results[name]

    def files(self) -> dict[str, tuple[str, str | bytes]]:
        """What the modules that have a `files` add to the site: by path, which one, and what."""
        made: dict[str, tuple[str, str | bytes]] = {}
        for name in filter(lambda name: self._function(name, "files"), self.modules):
            if (key := f"{name}.files") not in self._results:
                self._results[key] = self._call(name, "files")
            file, given = self.file(name), self._results[key]
            if not isinstance(given, Mapping):
                raise Faults([f"{file}: `files` must return a mapping from paths to text"])
            for written, content in given.items():
                path = PurePosixPath(str(written).replace("\\", "/"))
                if path.is_absolute() or ".." in path.parts or not path.parts:
                    raise Faults([f"{file}: `files` gives {written}, which is not within the site"])
                if not isinstance(content, str | bytes):
                    raise Faults([f"{file}: `files` gives no text for {path}"])
                if str(path) in made:
                    raise Faults([f"{made[str(path)][0]} and {file} both make {path}"])
                made[str(path)] = file, content
        return made

    def draw(self, chart: str, /, **arguments: Any) -> "Drawing":
        """`costs.risks` is `risks` in costs.py or costs_figures.py, given the result of costs."""
        from baserate.publish.blocks import figures  # a site without any need not import matplotlib

        # A kept drawing holds on to its arguments, so that their ids are not given out again.
        key = chart, tuple((name, _identity(value)) for name, value in arguments.items())
        if key not in self._drawings:
            scenario, _, name = chart.partition(".")
            if not name:
                raise BuildError(f'name the scenario of the chart too, as in "model.{chart}"')
            function = self._function(f"{scenario}_figures", name) or self._function(scenario, name)
            if not function or not self.has(scenario):
                file = self.file(scenario)
                raise BuildError(f'the chart "{chart}" needs `run` and `{name}` in {file}')
            result = self.result(scenario)
            with self._as_their_code(scenario, function):
                self._drawings[key] = figures.draw(function, result, **arguments), arguments
        return self._drawings[key][0]

    def _function(self, module: str, name: str) -> Callable[..., Any] | None:
        if module not in self.modules:
            return None
        if others := self.modules[module][1:]:
            twin = self._shown(self.folder / f"{others[0]}.py")
            raise Faults([f"{self.file(module)} and {twin} have the same name; rename one"])
        with self._as_their_code(module):
            found = getattr(importlib.import_module(self._dotted(module)), name, None)
        return found if callable(found) else None

    def _dotted(self, module: str) -> str:
        return ".".join(
            [self._package.__name__, *self.modules.get(module, [Path(module)])[0].parts]
        )

    def _call(self, module: str, name: str) -> Any:
        function, file = self._function(module, name), self.file(module)
        assert function
        key = module if name == "run" else f"{module}.{name}"
        if key in self._running:
            raise Faults([f"{file} needs its own result: {' -> '.join([*self._running, key])}"])
        self._running.append(key)
        try:
            arguments = {}
            for other, parameter in _parameters(function).items():
                self._users.setdefault(other, set()).add(key)
                if other in self._results or self.has(other):
                    arguments[other] = self.result(other)
                elif parameter.default is parameter.empty:
                    raise Faults([f"{file}: `{name}` takes `{other}`, which is no scenario"])
            with self._as_their_code(module, about_inputs="inputs_file" in arguments):
                result = function(**arguments)
        finally:
            self._running.pop()
        if result is None:
            raise Faults([f"{file}: `{name}` returns nothing"])
        return result

    @contextlib.contextmanager
    def _as_their_code(
        self, module: str, function: object = None, about_inputs: bool = False
    ) -> Iterator[None]:
        """Paths start at the project, and an error names the last line of theirs that ran.

        If none was running, it names the line where their `function` starts.
        """
        try:
            with contextlib.chdir(self.project), running(self._package):
                yield
        except Faults:
            raise
        except (Exception, SystemExit) as error:
            if about_inputs and isinstance(error, InputError):
                raise Faults([str(error)]) from error
            raise Faults([self._located(error, module, function)]) from error

    def _located(self, error: BaseException, module: str, function: object) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        places, why = [(frame.filename, frame.lineno) for frame in frames], cause(error)
        if inspect.isfunction(function):
            places.insert(0, (function.__code__.co_filename, function.__code__.co_firstlineno))
        if isinstance(error, SyntaxError) and error.filename:
            places, why = [*places, (error.filename, error.lineno)], error.msg
        if isinstance(error, SyntaxError) or "null bytes" in why:
            source = Path(getattr(error, "filename", None) or self.project / self.file(module))
            try:
                source.read_text(encoding="utf-8")
            except UnicodeDecodeError:
                return not_utf8(self._shown(source))
            except OSError:  # code that came from a string
                pass
        for file, line in reversed(places):
            if Path(file).is_relative_to(self.folder):
                return f"{self._shown(Path(file))}, line {line}: {why}"
        return f"{self.file(module)}: {why}"

    def file(self, module: str) -> str:
        return self._shown(self.folder / f"{self.modules.get(module, [module])[0]}.py")

    def _shown(self, file: Path) -> str:
        inside = file.is_relative_to(self.project)
        return (file.relative_to(self.project) if inside else file).as_posix()


def _identity(value: object) -> object:
    return (type(value), repr(value)) if type(value) in (str, int, float, bool) else id(value)


def _parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    return dict(inspect.signature(function).parameters)
