"""A preview's rebuilds: it follows every file that a page depends on, and shows errors."""

import html
import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from baserate.publish.errors import BuildError, held_warnings
from baserate.publish.preview import stamps
from baserate.publish.preview.results import KeptScenarios
from baserate.publish.preview.usage import WATCH, Usage

POLL_SECONDS, PAUSE_SECONDS = 0.3, 2
RELOAD_SECONDS = 2  # in which a browser asks again for its page, once a build has ended
PROSE = (".md", ".markdown", ".jinja", ".css", ".js", ".bib")
# Unless a scenario is seen to read one, these are taken for no data.
NO_DATA = ("~", "#", "/mkdocs.yml", "/mkdocs.yaml")
# Likewise for these, and for prose, if they lie among the pages.
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
ERROR_PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>The build stopped</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
</head><body style="font-family: sans-serif; margin: 1.5em"><h1>The build stopped</h1>
<pre style="white-space: pre-wrap; overflow-wrap: anywhere">{}</pre>
<p>This page comes back when that is mended.</p></body></html>"""

Stamps = dict[Path, object]
_Made = TypeVar("_Made")
log = logging.getLogger("mkdocs")


class Preview:
    def __init__(self, project: Path) -> None:
        self.project = project
        self._usage = Usage(project)
        self._scenarios: KeptScenarios | None = None
        self._settings: object = None
        self._roots = {project}
        self._stamps: Stamps = {}  # of the files below the roots, at the last build
        self._rewritten: dict[Path, tuple[int, object]] = {}  # in how many builds in a row
        self._output: Stamps = {}  # the files that only builds change
        self._during: set[Path] = set()  # the files that changed while the last build ran
        self._created: set[Path] = set()  # of those
        self._put_off: set[Path] = set()
        self._new_files_in_a_row = 0  # builds that only new files set off
        self._has_written = self._is_page_waiting = False
        self._building = threading.Condition()
        self._built_at = -math.inf  # when the last rebuild ended
        self._told_of: set[str] = set()
        self._stopped = threading.Event()

    def stop(self) -> None:
        self._stopped.set()
        self._usage.stop()

    def _look(self) -> Stamps:
        return {file: stamps.of_file(file) for root in self._roots for file in stamps.files(root)}

    def _edited(self, now: Stamps) -> set[Path]:
        return {x for x in self._stamps.keys() | now.keys() if self._stamps.get(x) != now.get(x)}

    def current(
        self, source: str | None, inputs: Path | None, docs: Path, watched: list[str]
    ) -> KeptScenarios:
        """The scenarios of the last build, less the results that may have changed."""
        self._roots = {self.project, *map(Path, watched)}
        if source and not (folder := (self.project / source).resolve()).is_relative_to(
            self.project
        ):
            self._roots.add(folder)
        edited = self._edited(now := self._look())
        edited, self._stamps = self._not_by_builds(edited), now
        if self._scenarios is None or self._settings != (source, inputs):
            self._scenarios, self._settings = None, (source, inputs)
            self._scenarios = KeptScenarios(self._usage, self.project, source, inputs)
        else:
            # Or else a build would set off the next, by what it writes.
            asks_again = bool(edited) or self._is_page_waiting or not self._has_written
            pages = (self.project / "templates", docs)
            edited -= {
                x
                for x in edited
                if x.as_posix().endswith(NO_DATA)
                or (x.suffix in (*PROSE, *PICTURES) and any(map(x.is_relative_to, pages)))
            }
            self._scenarios.refresh(
                edited,
                data={x for x in edited if x.suffix not in PROSE},
                watched={x for x in edited if any(map(x.is_relative_to, watched))},
                asks_again=asks_again,
            )
        return self._scenarios

    def _not_by_builds(self, edited: set[Path]) -> set[Path]:
        """A program may write a page, or a file with a new name each time.

        New files may be the author's all the same, and so count again once a page is loaded.
        """
        edited = edited - self._output.keys()
        is_new = edited <= self._during and not edited.isdisjoint(self._created)
        self._new_files_in_a_row = (self._new_files_in_a_row + 1) * is_new
        if self._is_page_waiting or (edited and self._new_files_in_a_row < 2):
            edited, self._put_off = edited | self._put_off, set()
            return edited
        self._put_off |= edited
        return set()

    def settled(self, build: Callable[[], _Made]) -> _Made:
        """Once more, if the scenarios that ran turn out to have outdated one that was kept."""
        assert self._scenarios
        try:
            made = build()
        except BuildError:
            if not self._scenarios.drop_outdated():
                raise
            made = build()
        else:
            made = build() if self._scenarios.drop_outdated() else made
        if setters := sorted(self._usage.process.lingering(self._usage.modules.values())):
            raise BuildError(
                f"`{setters[0]}` is no longer called, and a preview cannot undo it; start it again"
            )
        for file in set(self._scenarios.never_kept()) - self._told_of:
            self._told_of.add(file)
            log.info(
                f"{file} uses another process or a server, so it runs again for each page that "
                f"you load. To spare that, list the existing outside paths that it depends on, "
                f'as in {WATCH} = ["../data"], or [] for none.'
            )
        return made

    def _changes(self) -> tuple[set[Path], int]:
        """Since the last build, and a number that differs with each further change."""
        now, followed = self._look(), self._usage.looks()
        changed = self._edited(now).union(*self._usage.changed(followed).values())
        return changed, hash((frozenset(now.items()), frozenset(followed.items())))

    def follow(self, signal: Path, covered: list[Path]) -> None:
        """Touch `signal` at each change, other than to what MkDocs has `covered` itself."""

        def poll() -> None:
            told, seconds = None, 0.0
            while not self._stopped.wait(max(POLL_SECONDS, 4 * seconds)):  # a big folder is slow
                with self._building:
                    start = time.thread_time()
                    changed, state = self._changes()
                    seconds = time.thread_time() - start
                if state != told and not all(any(map(x.is_relative_to, covered)) for x in changed):
                    told = state
                    signal.write_text(str(state))

        threading.Thread(target=poll, name="baserate-preview", daemon=True).start()

    def rebuilding_for_pages(self, app: WSGIApplication, signal: Path) -> WSGIApplication:
        """Where no change can be seen, a page waits for a build of its own."""

        def serve(request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
            is_page = request.get("HTTP_SEC_FETCH_DEST") != "iframe"
            if (
                is_page
                and request["PATH_INFO"].endswith(("/", ".html"))
                and (self._put_off or self._usage.never_kept())
            ):
                with self._building:
                    if (last := self._built_at) < time.monotonic() - RELOAD_SECONDS:
                        self._is_page_waiting = True
                        signal.write_text(str(last))
                        self._building.wait_for(lambda: self._built_at > last)
            return app(request, respond)

        return serve

    def _accept(self, paths: set[Path]) -> None:
        """As they now are, since the build itself wrote them. A later change counts again."""
        known = self._look() if paths - self._stamps.keys() else self._stamps  # some may be new
        self._stamps |= {path: stamps.of_file(path) for path in paths if path in known}
        self._usage.accept(paths)

    @contextmanager
    def _one_build(self) -> Iterator[None]:
        """A library may write without Python's `open`, and so set off build after build.

        A file is taken for its output if it changes in every build, but not in a pause.
        """
        with self._building:
            suspects = {x: stamp for x, (builds, stamp) in self._rewritten.items() if builds > 1}
            time.sleep(PAUSE_SECONDS if suspects else 0)
            known = (self._output | suspects).items()
            self._output = {x: stamp for x, stamp in known if stamps.of_contents(x) == stamp}
            try:
                yield
                self._note_output()
            finally:
                self._built_at, self._is_page_waiting = time.monotonic(), False
                self._building.notify_all()

    def _note_output(self) -> None:
        """Of the files that changed while the build ran, the author may have edited some."""
        written = self._usage.written
        during = self._changes()[0] - written if self._usage.active else set()
        own = during & self._output.keys()
        self._output |= {path: stamps.of_contents(path) for path in own}
        self._rewritten = {
            path: (self._rewritten.get(path, (0, None))[0] + 1, stamps.of_contents(path))
            for path in during - own
        }
        self._during, self._created = during, during - self._stamps.keys()
        self._has_written = bool(written or own or self._created)
        # The author may have saved a page or a source, so those still set off a build.
        sources = {path: self._stamps.get(path) for path in own if path.suffix in (".py", *PROSE)}
        self._accept(written | own)
        self._stamps |= sources

    def showing_errors(self, build: Callable[[], None], site: Path) -> Callable[[], None]:
        """A build that fails leaves its message in place of every page, and no stale file."""
        pages = {site / "index.html"}
        self._accept(self._usage.written)  # of the first build

        def rebuild() -> None:
            pages.update(site.rglob("*.html"))
            with self._one_build(), held_warnings() as held:
                try:
                    build()
                except Exception as error:
                    if not held:
                        log.error(error)
                    for file in (file for file in site.rglob("*") if file.is_file()):
                        file.unlink()
                    for page in pages:
                        page.parent.mkdir(parents=True, exist_ok=True)
                        page.write_text(ERROR_PAGE.format(html.escape("\n".join(held))), "utf-8")

        return rebuild
