import gzip
import io
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from PIL import Image

from accessibility import SCRIPT, violations
from conftest import PAGES, assert_set_in_dejavu

EVERY_PAGE = [*PAGES, "sample-report.html"]
# One of each kind. The audit takes the rest.
SAMPLE = ["index.html", "lesson/prevalence.html", "manual/quick-start.html", "sample-report.html"]
DARK_INK = "rgb(34, 37, 42)"
# A report has no switch: it follows the device.
SWITCH_TO_LIGHT = """() => {
  document.querySelector('[title="Switch to light"]')?.click();
  document.getAnimations().forEach(fade => fade.finish());
}"""
DROP_CODE = "document.querySelectorAll('code').forEach(each => each.remove())"
OPEN_ANSWERS = """document.querySelector('.skip button')?.click();
  document.querySelectorAll('details').forEach(each => each.open = true)"""
SIDEWAYS = "document.documentElement.scrollWidth - innerWidth"
MAY_BE_STRANDED = """[...document.querySelectorAll('main :is(h1, h2, h3, h4, dt, summary)')]
  .filter(each => getComputedStyle(each).breakAfter !== 'avoid').map(each => each.textContent)"""
BROKEN_NUMBERS = """[...document.querySelectorAll('data')]
  .filter(each => each.getClientRects().length > 1).map(each => each.textContent)"""
BROKEN_FLAGS = """[...document.querySelectorAll('article :is(p, li, td) > code')]
  .filter(each => /^--\\S+$/.test(each.textContent) && each.getClientRects().length > 1)
  .map(each => each.textContent)"""
CUT_OFF = """[...document.querySelectorAll('.scroll, .formula')]
  .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.closest('[id]').id)"""
# Headings whose "#" lies below their last line of text.
DROPPED_LINKS = """[...document.querySelectorAll('.headerlink')].filter(link => {
  const text = document.createRange();
  text.setStart(link.parentNode, 0);
  text.setEndBefore(link);
  return link.getBoundingClientRect().top > text.getBoundingClientRect().bottom - 5
    && link.checkVisibility();
}).map(link => link.parentNode.textContent)"""
# Chart text that is tiny, sticks out of the screen, or lies on other text.
BAD_LABELS = """() => [...document.querySelectorAll('.panels svg')].flatMap(svg => {
  const texts = [...svg.querySelectorAll('text')].filter(text => text.getClientRects().length);
  const boxes = texts.map(text => text.getBoundingClientRect());
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
  return texts.filter((text, i) => boxes[i].height < 11 || boxes[i].left < 0
    || boxes[i].right > innerWidth || boxes.some((box, j) => j < i && overlap(box, boxes[i]))
  ).map(text => text.textContent);
})"""


def ink(page):
    return page.locator("h1").evaluate("heading => getComputedStyle(heading).color")


@cache
def compressed_size(path):
    return len(gzip.compress(path.read_bytes()))


def assert_readable(page):
    assert not violations(page)
    assert page.evaluate(SIDEWAYS) <= 0
    assert not page.evaluate(BAD_LABELS)


def test_the_browser_ignores_the_machines_fonts(site, open_page):
    assert_set_in_dejavu(open_page((site / "sample-report.html").as_uri()))


@pytest.fixture(scope="module")
def tab(browser):
    """One for all pages, so that axe is compiled once. It remembers no choice of the last page."""
    page = browser.new_page()
    forget = "localStorage.clear(); sessionStorage.clear();"
    page.add_init_script(f"if (location.protocol === 'file:') {{ {forget} {SCRIPT} }}")
    yield page
    page.close()


@pytest.fixture
def watched(tab):
    """The tab, and all that it requests. A script error or a failed request fails the test."""
    requests, faults = [], []
    listeners = {
        "request": lambda request: requests.append(request.url),
        "requestfailed": lambda request: faults.append(request.url),
        "pageerror": lambda error: faults.append(error),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab, requests
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


@pytest.mark.parametrize(
    "name", [*SAMPLE, *(pytest.param(x, marks=pytest.mark.audit) for x in PAGES if x not in SAMPLE)]
)
def test_a_page_is_accessible_light_and_needs_nobody_else(site, watched, name):
    """On a dark phone, then on a light laptop. One visit serves both, since loading is slow."""
    page, requested = watched
    page.goto("about:blank")
    page.set_viewport_size({"width": 360, "height": 800})
    page.emulate_media(color_scheme="dark")
    page.goto((site / name).as_uri())
    page.evaluate(OPEN_ANSWERS)
    assert ink(page) != DARK_INK
    assert_readable(page)
    page.set_viewport_size({"width": 768, "height": 800})
    assert not page.evaluate(BROKEN_NUMBERS)
    page.set_viewport_size({"width": 1280, "height": 800})
    page.emulate_media(color_scheme="light")
    page.evaluate(SWITCH_TO_LIGHT)
    assert ink(page) == DARK_INK
    assert_readable(page)
    files = {url for url in requested if not url.startswith(("data:", "blob:"))}
    assert all(url.startswith(site.as_uri()) for url in files)
    paths = {Path(unquote(urlsplit(url).path)) for url in files}
    assert sum(map(compressed_size, paths)) <= 130_000


@pytest.mark.audit
@pytest.mark.long
def test_every_page_reads_on_a_phone_and_prints_without_javascript(site, open_page):
    phone = {"width": 360, "has_touch": True, "is_mobile": True, "color_scheme": "dark"}
    page = open_page(java_script_enabled=False, **phone)
    for name in EVERY_PAGE:
        page.emulate_media(media="screen")
        page.goto((site / name).as_uri())
        assert page.locator("h1").is_visible(), name
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        assert len(page.locator("main").inner_text()) > 500, name
        assert not page.evaluate(BROKEN_FLAGS), name
        if name in PAGES and not name.startswith("manual/"):
            page.evaluate(OPEN_ANSWERS)
            assert not page.evaluate(CUT_OFF) + page.evaluate(DROPPED_LINKS), name
        page.evaluate(DROP_CODE)  # BibTeX and sample templates do hold braces
        prose = page.locator("main").inner_text()
        assert not any(sign in prose for sign in ("{{", "**", "\\frac")), name
        page.emulate_media(media="print")
        assert ink(page) == DARK_INK, name
        assert not page.evaluate(MAY_BE_STRANDED), name


def test_charts_follow_the_theme(address, open_page):
    page = open_page(address + "lesson/prevalence.html")
    label = page.locator("#figure-distributions text", has_text="positives")
    assert label.evaluate("text => getComputedStyle(text).fill") == "rgb(194, 65, 12)"
    page.get_by_title("Switch to dark").click()
    assert label.evaluate("text => getComputedStyle(text).fill") == "rgb(255, 150, 96)"


def test_a_number_gives_its_link_and_a_link_opens_a_hidden_answer(address, open_page):
    page = open_page(address + "lesson/prevalence.html#areas")
    page.locator("#table-summary td data", has_text="0.0947").click()
    assert page.url.partition("~")[0].endswith("#prevalence.rare.ap")
    page.goto(address + "lesson/reporting.html#reporting.screening.precision")
    page.locator("data:target").wait_for(state="visible")


def test_a_formulas_words_are_painted_whole_on_a_phone(site, open_page):
    """A picture of the whole page lays it out again, which once left only a word's first letter."""
    page = open_page((site / "lesson/rates.html").as_uri(), width=360)
    page.evaluate("document.fonts.ready")
    box = page.locator(".formula mtext").first.bounding_box()
    picture = Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("L")
    end = box["x"] + box["width"]
    second_half = picture.crop((end - box["width"] / 2, box["y"], end, box["y"] + box["height"]))
    assert second_half.getextrema()[0] < 128
