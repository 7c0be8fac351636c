"""The lesson's pages as a reader meets them: questions, links to numbers, and a narrow screen."""

import json
import re

import pytest

from conftest import PAGES, ROOT

LESSON = [name for name in PAGES if not name.startswith("manual/")]
SOURCES = {name: ROOT / "templates" / name.replace(".html", ".md") for name in LESSON}
ASKING = [
    name for name, file in SOURCES.items() if file.exists() and "call question(" in file.read_text()
]
# What shows between the question and the next section.
AFTER = ".question ~ :visible:not(h2:visible, .question ~ h2:visible ~ *)"
# Figures and tables that state the answer, in later sections too.
TELLING = {
    "lesson/rates.html": "#figure-denominators",
    "lesson/prevalence.html": "#table-operating-point",
    "lesson/negatives.html": "#figure-areas",
    "lesson/stages.html": "#table-stages",
}
IN_VIEW = """element => {
  const box = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}"""


@pytest.mark.parametrize(
    "name", [x if x in TELLING else pytest.param(x, marks=pytest.mark.audit) for x in ASKING]
)
def test_nothing_follows_a_question_until_the_reader_chooses(site, open_page, name):
    page = open_page((site / name).as_uri() + "#question")
    assert not page.locator(f"{AFTER}, .choice p:visible").count()
    assert name not in TELLING or page.is_hidden(TELLING[name])
    page.emulate_media(media="print")
    printed = page.locator(".question ~ :visible").count()
    assert page.locator(".choice p").evaluate_all("all => all.every(p => p.checkVisibility())")
    page.emulate_media(media="screen")
    page.locator(".choice:not(.right) summary").first.press("Enter")
    assert page.locator(".question ~ :visible").count() == printed
    assert page.is_hidden(".choice.right p")
    assert name not in TELLING or page.is_visible(TELLING[name])


def test_a_reader_can_ask_for_what_follows_in_any_way(site, open_page):
    link = (site / "lesson/prevalence.html").as_uri()
    page = open_page(link)
    page.locator(".question data").first.click()
    page.wait_for_url(re.compile("#prevalence"))
    page.reload()
    assert page.is_hidden("#slider")
    page.get_by_role("button", name="Show the answer and read on").click()
    assert page.is_visible(".choice.right p") and page.is_visible("#slider")
    page.reload()
    assert page.is_visible("#slider")
    page = open_page(link)
    page.locator('.md-sidebar--secondary [href="#operating-point"]').click()
    page.wait_for_function(IN_VIEW, arg=page.query_selector("#operating-point"))
    for ending in ("#slider", "?one_in=100"):
        assert open_page(link + ending).is_visible("#slider")
    page = open_page(link, java_script_enabled=False)
    assert page.is_visible("#slider") and page.is_hidden(".skip")


@pytest.mark.parametrize("name", ["lesson/prevalence.html#slider", "explorer.html"])
def test_a_widgets_legend_stays_in_its_column(site, open_page, name):
    page = open_page(f"{site.as_uri()}/{name}")
    for width in (360, 768, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        spills = page.locator(".key:visible").evaluate_all(
            "all => all.map(key => key.scrollWidth - key.parentNode.clientWidth)"
        )
        assert spills and max(spills) <= 0, width


def test_a_link_shows_any_number_of_a_widget(site, open_page):
    numbers = json.loads((site / "numbers.json").read_text(encoding="utf-8"))["numbers"]
    links = [each["url"] for key, each in numbers.items() if re.match("explorer|calculator", key)]
    page = open_page()
    assert any("explorer.eight_cases.point.prevalence" in link for link in links)
    for link in sorted(links):
        page.goto(f"{site.as_uri()}/{link}")
        assert page.locator(":target").first.bounding_box()["width"] > 1, link


@pytest.mark.parametrize("width", [360, 1280])
def test_a_link_to_a_cell_shows_its_columns_heading(site, open_page, width):
    for name, table in [
        ("reference/reproduced", "works"),
        ("lesson/prevalence", "operating-point"),
    ]:
        link = (site / f"{name}.html").as_uri()
        cell = open_page(link).locator(f"#table-{table} td data").last.get_attribute("id")
        page = open_page(f"{link}#{cell}", width=width, height=640)
        heading = page.locator(f"#table-{table} thead th").nth(2 if table == "works" else 3)
        for part in (heading, page.locator("data:target")):
            page.wait_for_function(IN_VIEW, arg=part.element_handle(), timeout=5000)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_copy_button_is_as_plain_as_a_caption(site, open_page, scheme):
    page = open_page((site / "reference/cite.html").as_uri(), color_scheme=scheme)
    colours = page.locator(".md-code__button").evaluate("""button => {
      const note = button.closest('article').appendChild(document.createElement('small'));
      return [button, note].map(each => getComputedStyle(each).color);
    }""")
    assert colours[0] == colours[1]


def test_the_pages_say_what_a_number_rests_on(site):
    def text(name):
        return re.sub(r"<[^>]*>", "", (site / name).read_text(encoding="utf-8"))

    assert "Most match, though not all" in text("index.html")
    assert re.search(r"the cost falls from 307 to 304", text("deeper/flights.html"))
    assert "ChannelPulse" in text("reference/cite.html")
