"""The built site, and the outside programs that some tests need."""

import functools
import gc
import http.server
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import matplotlib
import pytest
from filelock import FileLock

from baserate.analysis.thresholds import capacity
from baserate.analysis.uncertainty import bootstrap

ROOT = Path(__file__).parents[1]
SITE_URL = "https://example.org/baserate/"
NAVIGATION = (ROOT / "mkdocs.yml").read_text(encoding="utf-8")
PAGES = [f"{name}.html" for name in re.findall(r": (\S+)\.md$", NAVIGATION, re.M)]
# Slight hinting, as on a desktop: full hinting would round each letter to whole pixels.
FONT_CONFIG = """<fontconfig>
  <dir>{folder}/ttf</dir>
  <cachedir>{folder}/cache</cachedir>
  <alias><family>serif</family><prefer><family>DejaVu Serif</family></prefer></alias>
  <alias><family>sans-serif</family><prefer><family>DejaVu Sans</family></prefer></alias>
  <alias><family>monospace</family><prefer><family>DejaVu Sans Mono</family></prefer></alias>
  <match target="font"><edit name="hintstyle"><const>hintslight</const></edit></match>
</fontconfig>"""
# A page lives too briefly for optimised scripts, or a new frame at each address, to pay.
BROWSER_FLAGS = [
    "--disable-gpu",
    "--js-flags=--max-opt=1 --single-threaded",
    "--disable-features=RenderDocument,BackForwardCache,PaintHolding,HttpsUpgrades,Translate",
]


def pytest_configure():
    gc.set_threshold(20_000)  # by default, about a tenth of the time goes on looking for cycles


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.get_closest_marker("long"))


def program(name):
    """Where a program is. Without it the test skips, or fails where `.ci/run` forbids skips."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("BASERATE_NO_SKIPS") else pytest.skip)(
            f"{name} is not on PATH"
        )
    return path


@pytest.fixture
def few_replicates(monkeypatch):
    """For tests that read no interval closely."""
    monkeypatch.setattr(bootstrap, "REPLICATES", 100)


@pytest.fixture
def coarse_queues(monkeypatch):
    """For tests of a queue's arithmetic, on weighted samples too small for a report."""
    monkeypatch.setattr(capacity, "MOST_LOST", 1e9)


@pytest.fixture(scope="session")
def node():
    return program("node")


def made_once(tmp_path_factory, name, make):
    """The first worker that needs the folder makes it for all. No test may change it."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    with FileLock(shared / f"{name}.lock"):
        if not (shared / name).exists():
            make(unfinished := tmp_path_factory.mktemp(name) / name)
            unfinished.rename(shared / name)
    return shared / name


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The site as plain `mkdocs build --strict` makes it, unless one is named to save time."""

    def build(folder):
        command = [sys.executable, "-m", "mkdocs", "build", "--strict", "-d", folder]
        env = os.environ | {"SITE_URL": SITE_URL, "NO_MKDOCS_2_WARNING": "1"}
        done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    built = os.environ.get("BASERATE_BUILT_SITE")
    return Path(built) if built else made_once(tmp_path_factory, "lesson-site", build)


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def address(site):
    """Where the site is served, with a trailing slash."""
    handler = functools.partial(QuietHandler, directory=site)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def font_config(tmp_path_factory):
    """Gives a browser only matplotlib's DejaVu: the same on every machine, and hard to fit."""
    folder = tmp_path_factory.mktemp("fonts")
    shipped = Path(matplotlib.get_data_path(), "fonts", "ttf")
    (folder / "ttf").mkdir()
    for font in shipped.glob("DejaVu*.ttf"):
        shutil.copy(font, folder / "ttf")
    file = folder / "fonts.conf"
    file.write_text(FONT_CONFIG.format(folder=folder), encoding="utf-8")
    return str(file)


def assert_set_in_dejavu(page):
    """The width of a digit tells fonts apart: Arial's, and Liberation's, is 556 in 1,000."""
    assert page.evaluate("""() => ["var(--sans)", "monospace"].map((family) => {
      const digit = document.body.appendChild(document.createElement("span"));
      digit.style = `position: fixed; font: 1000px ${family}`;
      digit.textContent = "0";
      return Math.round(digit.getBoundingClientRect().width);
    })""") == [636, 602]


@pytest.fixture(scope="session")
def browser(font_config):
    # The same engine without a window's tabs and bars, which take most of a short test's time.
    chromium = shutil.which("chromium-headless-shell") or program("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        env = os.environ | {"FONTCONFIG_FILE": font_config}
        running = playwright.chromium.launch(executable_path=chromium, env=env, args=BROWSER_FLAGS)
        yield running
        running.close()


@pytest.fixture
def open_page(browser):
    """`open_page(url, width=360, color_scheme="dark", java_script_enabled=False)`

    A script error on the page fails the test.
    """
    contexts, errors = [], []

    def open_page(url=None, width=1280, height=800, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        if url:
            page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
