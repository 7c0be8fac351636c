"""What keeps a preview true: it follows every file that a scenario could read, and shows errors."""

import html
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from baserate.publish.errors import held_warnings
from baserate.publish.output import MANIFEST
from baserate.publish.scenarios import Scenarios

POLL_SECONDS, PAUSE_SECONDS = 0.3, 2
SKIPPED = ("__pycache__", "node_modules")
PROSE = (".md", ".markdown", ".jinja", ".css", ".js")  # among the pages, these change no result
ERROR_PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>The build stopped</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
</head><body style="font-family: sans-serif; margin: 1.5em"><h1>The build stopped</h1>
<pre style="white-space: pre-wrap; overflow-wrap: anywhere">{}</pre>
<p>This page comes back when that is mended.</p></body></html>"""

Stamp = tuple[int, int] | None
Stamps = dict[Path, Stamp]


def _stamp(file: Path) -> Stamp:
    try:
        found = file.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size


def _files(root: Path) -> Iterator[Path]:
    """Not those of hidden folders, virtual environments or built sites."""
    seen = set()
    yield root
    for folder, below, names in os.walk(root, followlinks=True):
        is_ours = not {"pyvenv.cfg", "conda-meta", MANIFEST} & {*names, *below}
        is_ours &= (real := os.path.realpath(folder)) not in seen
        seen.add(real)
        below[:] = [x for x in below if is_ours and x[0] != "." and x not in SKIPPED]
        yield from (Path(folder, name) for name in names if is_ours and name[0] != ".")


class Preview:
    def __init__(self, project: Path) -> None:
        self.project = project
        self.scenarios: Scenarios | None = None
        self._roots = {project}
        self._page_folders: list[Path] = []
        self._stamps: Stamps = {}
        self._read: Stamps = {}  # by scenarios, wherever those files lie
        self._written: set[Path] = set()  # by scenarios, in this build
        self._rewritten: dict[Path, tuple[int, Stamp]] = {}  # in how many builds in a row
        self._databases: set[Path] = set()
        self._is_loading = False
        self._building = threading.Lock()
        self.stopped = threading.Event()
        sys.dont_write_bytecode = True  # it is matched to its source by the second
        sys.addaudithook(self._on_open)

    def _on_open(self, event: str, arguments: tuple[Any, ...]) -> None:
        is_theirs = self._is_loading or (self.scenarios and self.scenarios.depth)
        if event == "sqlite3.connect" and is_theirs:  # which does not say whether it writes
            name = os.fsdecode(arguments[0]).removeprefix("file:").partition("?")[0]
            for file in (Path(name).resolve(), Path(f"{name}-wal").resolve()):
                self._databases.add(file)
                self._stamps.setdefault(file, _stamp(file))
        elif event == "open" and is_theirs:
            path, _, flags = arguments
            if isinstance(path, int) or threading.current_thread().name == "baserate-preview":
                return
            file = Path(os.path.abspath(os.fsdecode(path)))  # noqa: PTH100
            is_template = file.is_relative_to(self.project / "templates") and file.suffix in PROSE
            if flags & (os.O_WRONLY | os.O_RDWR):
                self._written.add(file)
            elif not (
                is_template
                or str(file).startswith((sys.prefix, sys.base_prefix, "/proc/", "/sys/", "/dev/"))
            ):
                self._read.setdefault(file, _stamp(file))

    def _look(self) -> Stamps:
        files = {file for root in list(self._roots) for file in _files(root) if not file.is_dir()}
        return {file: _stamp(file) for file in files | set(self._read) | self._databases}

    def _changed(self, now: Stamps) -> set[Path]:
        before = self._read | self._stamps
        return {x for x in before.keys() | now.keys() if before.get(x) != now.get(x)}

    def current(self, load: Callable[[], Scenarios], docs: Path, watched: list[str]) -> Scenarios:
        """The scenarios of the last build, unless something that they might read has changed."""
        self._page_folders = [self.project / "templates", docs]
        self._roots |= {Path(path) for path in watched}
        changed = self._changed(now := self._look())
        self._stamps = now
        if self.scenarios is None or not all(map(self._is_prose, changed)):
            self._forget_modules()
            self.scenarios, self._read = None, {}
            try:
                self._is_loading = True  # with other inputs, some scenarios run at once
                self.scenarios = load()
            finally:
                self._is_loading = False
            self._roots.add(self.scenarios.folder)
            self._stamps = self._look() | self._stamps
        return self.scenarios

    def _is_prose(self, file: Path) -> bool:
        among_pages = any(map(file.is_relative_to, self._page_folders))
        return among_pages and file.suffix in PROSE and file not in self._read

    def _forget_modules(self) -> None:
        """The author's own, so that they are imported again. The rest of baserate stays."""
        package = self.scenarios.folder if self.scenarios else self.project / "scenarios"
        for name, module in list(sys.modules.items()):
            file = Path(vars(module).get("__file__") or os.devnull) if module else Path(os.devnull)
            is_theirs = file in self._stamps and file.suffix == ".py"
            if is_theirs and (
                file.is_relative_to(package) or not name.startswith(("baserate", "__"))
            ):
                del sys.modules[name]

    def follow(self, signal: Path, covered: list[Path]) -> None:
        """Touch `signal` at each change, other than to what MkDocs has `covered` itself."""

        def poll() -> None:
            told: Stamps = {}
            while not self.stopped.wait(POLL_SECONDS):
                with self._building:
                    changed = self._changed(now := self._look())
                if now != told and not all(any(map(x.is_relative_to, covered)) for x in changed):
                    told = now
                    signal.write_text(str(hash(frozenset(now.items()))))

        threading.Thread(target=poll, name="baserate-preview", daemon=True).start()

    def _accept(self, files: set[Path]) -> None:
        """As they now are, since the build itself wrote them. A later change counts again."""
        now = self._look()
        for stamps in (self._stamps, self._read):
            stamps |= {x: now.get(x) for x in files if x in now or x in stamps}
        self._written.clear()

    @contextmanager
    def _one_build(self) -> Iterator[None]:
        """A library may write without Python's `open`, and so set off build after build.

        A file is taken for its output if it changes in every build, but not in a pause.
        """
        with self._building:
            suspects = {x: stamp for x, (builds, stamp) in self._rewritten.items() if builds > 1}
            time.sleep(PAUSE_SECONDS if suspects else 0)
            quiet = {file for file, stamp in suspects.items() if _stamp(file) == stamp}
            yield
            during = self._changed(self._look()) - self._written - self._read.keys()
            self._rewritten = {
                file: (self._rewritten.get(file, (0, None))[0] + 1, _stamp(file))
                for file in during
                if file.suffix not in (".py", *PROSE)
            }
            self._accept(self._written | (during & quiet))

    def showing_errors(self, build: Callable[[], None], site: Path) -> Callable[[], None]:
        """A build that fails leaves its message in place of every page, and no stale file."""
        pages = {site / "index.html"}
        self._accept(self._written)  # of the first build

        def rebuild() -> None:
            pages.update(site.rglob("*.html"))
            with self._one_build(), held_warnings() as held:
                try:
                    build()
                except Exception as error:
                    if not held:
                        logging.getLogger("mkdocs").error(error)
                    for file in (file for file in site.rglob("*") if file.is_file()):
                        file.unlink()
                    for page in pages:
                        page.parent.mkdir(parents=True, exist_ok=True)
                        page.write_text(ERROR_PAGE.format(html.escape("\n".join(held))), "utf-8")

        return rebuild
