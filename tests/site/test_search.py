"""Search, in a browser and from disk: on the lesson, and on anyone's site."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest

from accessibility import violations
from baserate.publish.mkdocs.search import sections
from projects import SETTINGS, baserate, write

QUESTIONS = tomllib.loads(Path(__file__).with_name("searches.toml").read_text(encoding="utf-8"))


def search(page, query):
    page.get_by_role("textbox", name="Search").fill(query)
    page.locator(".search [role=status]", has_text="match").wait_for()
    return page.locator(".search a")


def test_search_leads_with_the_section_that_explains_a_term(site, open_page):
    page, requested = open_page(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto((site / "manual/json.html").as_uri())
    assert not [url for url in requested if re.search("search_index|lunr|ranking", url)]
    for query, place in {
        "precision": "lesson/rates.html#",
        "what is recall?": "lesson/rates.html#",
        "ROC-AUC": "roc-auc-vs-pr-auc.html|lesson/areas.html#roc-auc",
        "roc auc": "roc-auc-vs-pr-auc.html|lesson/areas.html#roc-auc",
        "F1": "deeper/f1-mcc.html|reference/formulas.html#f1",
        "P@k": "reference/formulas.html#precision-at-k",
        "PR-AUC": "roc-auc-vs-pr-auc.html",
        "PPV": "lesson/rates.html#|deeper/screening.html|reference/formulas.html#",
        "lift?": "lesson/prevalence.html#|reference/formulas.html#|reference/questions.html#",
        "--min-recall": "manual/command.html#",
    }.items():
        first = search(page, query).first
        assert re.search(place, first.get_attribute("href")), query
        word = re.findall(r"\w+", query)[-1].lower()
        assert word in first.inner_text().lower(), query
    assert all(url.startswith("file:") for url in requested)
    search(page, "trapezoid")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("deeper/pr-area.html"))


def test_search_on_a_phone(address, open_page):
    page = open_page(address + "lesson/costs.html", width=360)
    page.locator(".md-header__button[for=__search]").click()
    search(page, "--min-recall").first.click()
    page.wait_for_url(re.compile("manual/command.html#"))
    # Material shuts any search 125 ms after it finds an anchor. This timer fires after its own.
    page.evaluate("new Promise((done) => setTimeout(done, 150))")
    page.locator(".md-header__button[for=__search]").click()
    page.get_by_role("button", name="Close").click()
    assert not page.get_by_role("textbox", name="Search").is_visible()


def test_the_index_keeps_cells_apart_and_answers_out():
    html = """<h1 id="top">Title<a class="headerlink">#</a></h1>
    <p>A <strong>term</strong> (T), or name.</p>
    <h2 id="flags">Flags</h2><table><thead><tr><th>Flag</th></tr></thead><tbody>
    <tr><th><code>--one</code></th><td>5<small>of 9</small></td><td>6</td></tr></tbody></table>
    <details><summary>Answer</summary><h3 id="x">It</h3><p><strong>Secret</strong><br></p></details>
    <svg><text>tick</text></svg><p>After.</p>"""
    assert [
        (it.location, it.title, it.text, it.terms, it.names) for it in sections("p", "P", html)
    ] == [
        ("p", "Title", "A term (T), or name.", ["term"], []),
        ("p#flags", "Flags", "--one · 5 of 9 · 6\nAfter.", [], ["--one"]),
    ]
    assert sections("p", "P", html)[0].other_names == ["T", "name"]


def found(page, query):
    """The results' pages, by their paths within the site."""
    links = search(page, query).evaluate_all("links => links.map(link => link.href)")
    root = page.url.removesuffix("index.html")
    return [link.removeprefix(root).partition("#")[0] for link in links]


def test_a_usual_question_finds_its_page_among_the_first_three(site, open_page):
    page = open_page((site / "index.html").as_uri())
    first = {query: found(page, query)[:3] for query in QUESTIONS}
    assert not {query: got for query, got in first.items() if not set(got) & set(QUESTIONS[query])}


PAGES = {
    "index": "# Home\n\nWelcome to the orchard.",
    "pruning": "# Pruning\n\nWe pruned the apple trees in winter, by the cut-off date.",
    "harvest": "---\ndescription: When to pick\n---\n# Harvest\n\nApples ripen in the fall.",
    "pests": "# Pests\n\nThe codling moth is a multiyear problem. Write `<b>constructor</b>`.",
    "french": "# Été\n\nLe café coûte de l'or. Les maisons.",
    "german": "# Bäume\n\nWas die Apfelbaumkrankheit will.",
    "russian": "# Сад\n\nЙод и яблони.",  # noqa: RUF001
    "chinese": "# 果园\n\n我们在冬天修剪苹果树。",
    "korean": "# 과수원\n\n사과나무를 심었다.",
    "hindi": "# बाग\n\nसेब के पेड़।",
}
SYNONYMS = "baserate: {synonyms: [[fall, autumn], [codling moth, Cydia pomonella, CM]]}"


def build(folder, settings):
    files = {f"templates/{name}.md": text for name, text in PAGES.items()}
    return baserate("build", write(folder, files | {"mkdocs.yml": settings}))


@pytest.fixture(scope="module")
def orchard(tmp_path_factory):
    folder = tmp_path_factory.mktemp("orchard")
    assert build(folder, SETTINGS.replace("baserate", SYNONYMS)).exit_code == 0
    return folder / "site/index.html"


def test_search_forgives(orchard, open_page):
    page = open_page(orchard.as_uri())
    for query, names in {
        "prunes": ["pruning"],
        "prun": ["pruning"],
        "wintre": ["pruning"],
        "why should the trees": ["pruning"],
        "apples winter xylophone": ["pruning", "harvest"],
        "autumn": ["harvest"],
        "cydia pomonella": ["pests"],
        "pick": ["harvest"],
        "cutoff": ["pruning"],
        "multi-year": ["pests"],
        "xylophone": [],
    }.items():
        assert found(page, query) == [f"{name}.html" for name in names], query
    assert search(page, "CM").locator("mark").all_inner_texts() == ["codling", "moth"]


def test_other_languages_are_found_and_marked(orchard, open_page):
    page = open_page(orchard.as_uri())
    for query, name, marked in [
        ("CAFE", "french", "café"),
        ("coûte", "french", "coûte"),
        ("maison", "french", "maisons"),
        ("was", "german", "Was"),  # a stop word in English
        ("apfelbaum", "german", "Apfelbaumkrankheit"),
        ("йод", "russian", "Йод"),
        ("яблоня", "russian", "яблони"),
        ("苹果", "chinese", "苹果"),
        ("사과", "korean", "사과나무를"),
        ("सेब", "hindi", "सेब"),
    ]:
        assert found(page, query)[0] == f"{name}.html", query
        assert "".join(search(page, query).first.locator("mark").all_inner_texts()) == marked


def test_a_query_is_only_text(orchard, open_page):
    page = open_page(orchard.as_uri())
    for query in [
        '"moth',
        "moth:",
        "*moth*",
        "+moth",
        "-moth",
        "moth^",
        "moth~9",
        "(moth",
        "moth\\",
    ]:
        assert found(page, query) == ["pests.html"], query
    for query in ["*", "-", ":", "^~", "🍎", "\u0301", "__proto__", "z" * 5000, "zq " * 2000]:
        assert found(page, query) == [], query
    snippet = search(page, "<b>constructor</b>").first.locator("p")
    assert "<b>constructor</b>" in snippet.inner_text() and not snippet.locator("b").count()


def test_the_keyboard_walks_the_results(orchard, open_page):
    page = open_page(orchard.as_uri())
    page.keyboard.press("/")
    page.keyboard.type("apples winter")
    page.locator(".search a").nth(1).wait_for()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url(re.compile("harvest.html"))


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1280, "light")])
def test_the_results_pass_axe(orchard, open_page, width, scheme):
    page = open_page(orchard.as_uri(), width=width, color_scheme=scheme)
    if width == 360:
        page.locator(".md-header__button[for=__search]").click()
    assert search(page, "apples").count() == 2
    assert not violations(page, ".search")


def test_a_failed_load_is_tried_again(orchard, open_page, tmp_path):
    site = shutil.copytree(orchard.parent, tmp_path / "site")
    aside = (site / "search/lunr.js").rename(tmp_path / "lunr.js")
    page = open_page((site / "index.html").as_uri())
    page.keyboard.press("/")
    page.get_by_text("could not be loaded").wait_for()
    aside.rename(site / "search/lunr.js")
    assert found(page, "moth") == ["pests.html"]


def test_synonyms_that_are_not_in_groups_are_refused(tmp_path):
    done = build(tmp_path, SETTINGS.replace("baserate", "baserate: {synonyms: [fall, autumn]}"))
    assert done.exit_code == 2 and "synonyms" in done.stderr and "list" in done.stderr
