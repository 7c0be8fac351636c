"""The site's build, and the wait after an edit, against an empty Material site."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.request import urlopen

from measure import Row, call, in_turns, python

ROOT = Path(__file__).parents[1]
PATIENCE = 120  # seconds
TABLE_ROWS = 10_000


def wait_for(url: str, text: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError), urlopen(url) as page:
            if text in page.read().decode():
                return
        time.sleep(0.05)
    raise TimeoutError(f"{url} never showed {text!r}")


def edit(template: Path, url: str) -> None:
    word = "x" * len(template.read_text())
    template.write_text(template.read_text().partition("\nxx")[0] + f"\n{word}\n")
    wait_for(url, word)


def long_table(folder: Path) -> Row:
    """The same rows, computed and typed."""
    head = "# Table\n\n| Name | Cases | Share |\n|---|---|---|\n"
    loop = "{% for row in t %}| {{ row.name }} | {{ row.n | whole }} | {{ row.share | pct }} |\n"
    typed = (f"| item {n} | {n:,} | {n / TABLE_ROWS:.0%} |\n" for n in range(TABLE_ROWS))
    item = f"{{'name': f'item {{n}}', 'n': n, 'share': n / {TABLE_ROWS}}}"
    settings = "site_name: table\ntheme: {name: material}\n"
    files = {
        "plain/mkdocs.yml": settings,
        "plain/docs/index.md": head + "".join(typed),
        "ours/mkdocs.yml": settings + "plugins: [search, baserate]\n",
        "ours/templates/index.md": head + loop + "{% endfor %}",
        "ours/scenarios/t.py": f"def run(): return [{item} for n in range({TABLE_ROWS})]",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    builds = {
        "plain": python("-m", "mkdocs", "build", "-q", "-f", folder / "plain" / "mkdocs.yml"),
        "ours": python("-m", "baserate", "build", folder / "ours"),
    }
    plain, ours = (usage.seconds for usage in in_turns(builds, rounds=7).values())
    work = f"A table of {TABLE_ROWS:,} rows, as a multiple of plain MkDocs"
    return Row(work, f"{ours:.3g} s; plain {plain:.3g} s", ours / plain, "at most", 1.5)


def rows(folder: Path) -> Iterator[Row]:
    empty, copy = folder / "empty", folder / "copy"
    (empty / "docs").mkdir(parents=True)
    (empty / "docs" / "index.md").write_text("# Empty\n")
    (empty / "mkdocs.yml").write_text("site_name: empty\ntheme: {name: material}\n")
    card = folder / "card"
    python("-m", "baserate", "new", card)()
    for name in ("docs", "published", "templates"):
        shutil.copytree(ROOT / name, copy / name)
    shutil.copy(ROOT / "mkdocs.yml", copy)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    url = f"http://{address}/lesson/costs.html"
    serve = [sys.executable, "-m", "mkdocs", "serve", "-q", "-a", address]
    with subprocess.Popen(serve, cwd=copy, env=os.environ | {"NO_MKDOCS_2_WARNING": "1"}) as server:
        try:
            wait_for(url, "</html>")
            builds = {
                "empty": python("-m", "mkdocs", "build", "-q", "-f", empty / "mkdocs.yml"),
                "whole": python("-m", "baserate", "build", copy),
                "card": python("-m", "baserate", "build", card),
            }
            editing = call(partial(edit, copy / "templates" / "lesson" / "costs.md", url))
            base, whole, one_page, edited = in_turns(builds | {"edit": editing}, rounds=5).values()
        finally:
            server.terminate()
    measured = f"{whole.seconds:.3g} s; empty {base.seconds:.3g} s"
    yield Row(
        "Build: time, as a multiple of an empty site",
        measured,
        whole.seconds / base.seconds,
        "at most",
        15,
    )
    yield Row("…until an edit shows", str(edited), edited.seconds / base.seconds, "at most", 4)
    work = "The one page of `baserate new`, likewise"
    yield Row(work, f"{one_page.seconds:.3g} s", one_page.seconds / base.seconds, "at most", 4)
    yield long_table(folder)
