"""A site's build, and the wait after an edit, against plain MkDocs and Quarto."""

import compileall
import contextlib
import os
import shutil
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.request import urlopen

import sites
from measure import Row, Usage, call, in_turns, python

ROOT = Path(__file__).parents[1]
PATIENCE = 120  # seconds
TABLE_ROWS, FEW_PAGES, MANY_PAGES, SLOW_SECONDS = 10_000, 20, 1000, 20


def ours(project: Path) -> Callable[[], Usage]:
    return python("-m", "baserate", "build", project)


def plain(project: Path) -> Callable[[], Usage]:
    return python("-m", "mkdocs", "build", "-q", "-f", project / "mkdocs.yml")


def wait_for(url: str, text: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError), urlopen(url, timeout=PATIENCE) as page:
            if text in page.read().decode():
                return
        time.sleep(0.05)
    raise TimeoutError(f"{url} never showed {text!r}")


@contextlib.contextmanager
def serving(project: Path, page: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    serve = [sys.executable, "-m", "mkdocs", "serve", "-q", "-a", address]
    env = os.environ | {"NO_MKDOCS_2_WARNING": "1"}
    with subprocess.Popen(serve, cwd=project, env=env) as server:
        try:
            wait_for(url := f"http://{address}/{page}", "</html>")
            yield url
        finally:
            server.terminate()


def edit_prose(template: Path, url: str) -> None:
    word = "x" * len(template.read_text())
    template.write_text(template.read_text().partition("\nxx")[0] + f"\n{word}\n")
    wait_for(url, word)


def edit_label(scenario: Path, url: str) -> None:
    scenario.write_text(text := scenario.read_text().replace("xx'", "xxx'"))
    wait_for(url, "x" * text.count("x"))


def lesson(folder: Path) -> Iterator[Row]:
    card, copy = folder / "card", folder / "copy"
    python("-m", "baserate", "new", card)()
    for name in ("docs", "published", "templates"):
        shutil.copytree(ROOT / name, copy / name)
    shutil.copy(ROOT / "mkdocs.yml", copy)
    builds = {
        "empty": plain(sites.empty(folder / "empty")),
        "whole": ours(copy),
        "card": ours(card),
    }
    with serving(copy, "lesson/costs.html") as url:
        editing = call(partial(edit_prose, copy / "templates" / "lesson" / "costs.md", url))
        times = in_turns(builds | {"edit": editing}, rounds=5).values()
    base, whole, one_page, edited = (usage.seconds for usage in times)
    work = "This site: time, as a multiple of an empty Material site"
    yield Row(work, f"{whole:.3g} s; empty {base:.3g} s", whole / base, "at most", 12)
    yield Row("…until an edit shows", f"{edited:.3g} s", edited / base, "at most", 4)
    work = "The one page of `baserate new`, likewise"
    yield Row(work, f"{one_page:.3g} s", one_page / base, "at most", 4)


def against_plain(work: str, computed: Path, typed: Path, rounds: int, target: float) -> Row:
    times = in_turns({"ours": ours(computed), "plain": plain(typed)}, rounds).values()
    mine, theirs = (usage.seconds for usage in times)
    return Row(work, f"{mine:.3g} s; plain {theirs:.3g} s", mine / theirs, "at most", target)


def long_tables(folder: Path) -> Iterator[Row]:
    works = {
        "bare": f"A table of {TABLE_ROWS:,} rows, as a multiple of plain MkDocs",
        "marked up": "…with Markdown in every cell",
        "linked": "…with another link in each row",
        "frame": "…from a pandas frame, with its CSV",
    }
    for kind, work in works.items():
        yield against_plain(work, *sites.long_table(folder / kind, TABLE_ROWS, kind), 5, 1.5)


def many_pages(folder: Path) -> Iterator[Row]:
    computed = sites.computed_pages(folder / "ours", MANY_PAGES, with_figures=False)
    typed = sites.typed_pages(folder / "plain", MANY_PAGES)
    yield against_plain(f"{MANY_PAGES:,} pages, all in the menu, likewise", computed, typed, 3, 1.2)


def against_quarto(folder: Path) -> Iterator[Row]:
    """Quarto takes over a minute, so it runs once, between runs of ours."""
    if not (quarto := shutil.which("quarto")):
        print("`quarto` is not on PATH, so its row is left out.", file=sys.stderr)
        return
    version = subprocess.check_output([quarto, "--version"], text=True).strip()
    build = ours(sites.computed_pages(folder / "ours", FEW_PAGES, with_figures=True))
    project = sites.quarto_pages(folder / "quarto", FEW_PAGES)
    env = {"QUARTO_PYTHON": sys.executable} | os.environ
    render = partial(
        subprocess.run, [quarto, "render", "--quiet"], cwd=project, env=env, check=True
    )
    before = [build().seconds for _ in range(3)]
    theirs = call(render)().seconds
    if len(list(project.glob("_site/**/figure-html/*.png"))) != FEW_PAGES:
        raise RuntimeError("Quarto did not draw a figure for each page")
    mine = statistics.median([*before, *(build().seconds for _ in range(2))])
    work = f"{FEW_PAGES} pages with a table and a matplotlib figure each: times as fast as Quarto"
    yield Row(
        work, f"{mine:.3g} s; Quarto {version}, {theirs:.3g} s", theirs / mine, "at least", 30
    )


def slow_scenario(folder: Path) -> Iterator[Row]:
    project = sites.with_a_slow_scenario(folder / "site", SLOW_SECONDS)
    with serving(project, "index.html") as url:
        editing = call(partial(edit_label, project / "scenarios" / "quick.py", url))
        seconds = in_turns({"edit": editing})["edit"].seconds
    again = len((folder / "runs").read_text().split()) - 1
    work = f"Runs of a {SLOW_SECONDS} s scenario in the preview, after three edits to another"
    yield Row(work, f"each edit shows in {seconds:.3g} s", again, "at most", 0)


def rows(folder: Path) -> Iterator[Row]:
    compileall.compile_dir(ROOT / "generator", quiet=1)  # as pip does, and did for MkDocs
    for part in (lesson, against_quarto, long_tables, many_pages, slow_scenario):
        yield from part(folder / part.__name__)
