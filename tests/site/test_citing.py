import csv
import html
import json
import re
from datetime import date
from xml.etree import ElementTree

import pytest
import yaml

import baserate
import published
from baserate import Curve
from baserate.charts import Chart, Colour
from baserate.charts.canvas import finished
from baserate.lesson import drawing
from baserate.lesson.edition import Edition
from baserate.publish.errors import BuildError
from baserate.publish.references.bibliography import Bibliography
from conftest import NAVIGATION, PAGES, ROOT, SITE_URL

RANGE = re.compile(r"[−\d.,% ]+ to [−\d.,%]+")


def text_of(site, page):
    return (site / page).read_text(encoding="utf-8")


def test_nothing_published_has_disappeared(site):
    present, moved = published.addresses(site, published.ANY_ID), text_of(site, "moved.json")
    assert set(json.loads(moved).values()) <= present
    assert not published.listed() - present - json.loads(moved).keys()


def test_each_released_number_is_on_the_published_list():
    for file in published.LIST.parent.glob("numbers-*.json"):
        assert file.name in NAVIGATION
        urls = {each["url"] for each in json.loads(file.read_bytes())["numbers"].values()}
        assert urls and urls <= published.listed()


def test_everything_new_is_on_the_published_list(site):
    assert not published.addresses(site) - published.listed(), "run `make publish-list`"


def test_each_number_is_where_its_url_says_and_none_is_left_out(site):
    index = json.loads(text_of(site, "numbers.json"))
    assert (index["schema"], index["version"]) == (1, baserate.__version__)
    # An earlier id of a number wraps its present one.
    mark = re.compile(r'<data id="([^"]+)" value="([^"]*)"[^>]*>(?=(?:<data [^>]*>)*([^<]*)<)')
    marked = {
        f"{page}#{key}": {"value": float(value) if value else None, "text": html.unescape(text)}
        for page in (file.relative_to(site).as_posix() for file in site.rglob("*.html"))
        if not page.startswith("editions/")
        for key, value, text in mark.findall(text_of(site, page))
    }
    assert {url.partition("#")[2] for url in marked} == set(index["numbers"])
    for key, number in index["numbers"].items():
        url = number.pop("url")
        assert url.endswith(f"#{key}") and marked[url] == number


def test_every_heading_has_an_explicit_anchor():
    for file in [*ROOT.glob("templates/**/*.md*"), *ROOT.glob("docs/**/*.md")]:
        if file.name == "first-screen.md.jinja":  # for a pull request, where `{ #id }` is text
            continue
        prose = re.sub(r"```.*?```", "", file.read_text(encoding="utf-8"), flags=re.S)
        assert all("{ #" in line for line in re.findall(r"^#+ .*", prose, re.M)), file


@pytest.mark.parametrize("page", PAGES)
def test_each_page_can_be_cited(site, page):
    text, edition = text_of(site, page), Edition()
    tags = dict(re.findall(r'<meta (?:name|property)="([^"]+)" content="([^"]*)"', text))
    assert len(tags["description"]) > 30 and tags["og:description"]
    assert tags["og:url"] == SITE_URL + page
    assert tags["citation_author"] == edition.author
    assert tags["citation_public_url"] == SITE_URL + page
    assert html.unescape(tags["citation_title"]) == html.unescape(tags["og:title"])
    assert "not the published edition" not in text or page.startswith(("manual/", "teaching/"))
    assert (site / tags["og:image"].removeprefix(SITE_URL)).exists()
    assert f"baserate {edition.version}, commit {edition.commit}" in text
    ids = re.findall(r'\sid="([^"]+)"', text)
    assert len(ids) == len(set(ids))
    for figure in re.findall(r'<figure class="exhibit".*?</figure>', text, re.S):
        files = [(site / page).parent / name for name in re.findall(r'href="(data/[^"]+)"', figure)]
        pictures = [file for file in files if file.suffix == ".svg"]
        assert len(pictures) == figure.count('role="img"') == len(files) - 1
        assert all(ElementTree.parse(file).find("{*}title").text for file in pictures)
        rows = list(csv.reader(files[-1].read_text(encoding="utf-8").splitlines()))
        assert len(rows) > 1 and len({len(row) for row in rows}) == 1


def test_a_tables_download_has_the_unrounded_values(site):
    rows = csv.reader(
        text_of(site, "lesson/data/prevalence/table-operating-point.csv").splitlines()
    )
    assert {row[0]: row[2] for row in rows}["Precision"] == repr(810 / 13_680)


def test_the_citation_file_agrees_with_the_site():
    file, edition = yaml.safe_load((ROOT / "CITATION.cff").read_text()), Edition()
    assert (file["title"], file["authors"]) == (edition.title, [{"name": edition.author}])
    assert (file["version"], file["date-released"]) == (edition.version, edition.released)


def test_the_page_on_citing_leads_to_this_versions_edition(site):
    folder = f"editions/{baserate.__version__}"
    for name in ("index.html", f"{baserate.__version__}.pdf"):
        is_linked = f'href="../{folder}/{name}"' in text_of(site, "reference/cite.html")
        assert is_linked == (site / folder / name).exists() == (ROOT / folder).exists()


def test_an_unknown_or_uncited_reference_stops_the_build():
    bibliography = Bibliography(ROOT / "templates")
    with pytest.raises(BuildError, match="nobody"):
        bibliography.cite("", "nobody")
    with pytest.raises(BuildError, match=r"no page cites .*axelsson"):
        bibliography.require_all_cited()


def test_a_figures_download_is_its_data_and_not_its_outline(site):
    def steps(chart):
        return [(row[2], row[4]) for row in finished(chart).rows]

    chart = Chart(drawing.RECALL, drawing.PRECISION)
    chart.line(*Curve.from_scores([1, 0, 1], [3, 2, 1]).pr_steps(), "steps", Colour.PR)
    chart.reference(y=0.25, label="chance")
    assert steps(chart) == [(0.5, 1), (1, pytest.approx(2 / 3)), ("", 0.25)]
    days = list(csv.reader(text_of(site, "deeper/data/flights/figure-days.csv").splitlines()))[1:]
    assert len({date.fromisoformat(row[0]) for row in days}) == len(days) == 92
    for file in site.glob("**/data/*/*.csv"):
        rows = list(csv.reader(file.read_text(encoding="utf-8").splitlines()))
        assert not [cell for row in rows[1:] for cell in row[1:] if RANGE.fullmatch(cell)], file
