"""Any text stays that text, wherever it lands."""

import csv
import html
import json
import random
import re
from html.parser import HTMLParser

import pytest

from projects import SETTINGS, baserate, write

PIECES = [
    *"\\`*_{}[]()#+-.!|<>&\"'$%^~=:;/@,",
    *("**", "__", "...", "--", "---", "```", "$$", "<b>", "</p>", "<!--", "-->", "&amp;", "&#38;"),
    *("{{ x }}", "{% x %}", "{: .a}", "[a](b)", "[^a]", "![a](b)", "\\(", "\\frac", "!!! note"),
    *(
        "1.",
        "13. ",
        "    ",
        " ",
        " ",
        "word",
        "x_y",
        "é",
        "中",
        "http://a.b",
        ":smile:",
        "</script>",
    ),
]
NAMED = [
    "Women's R&D",
    "</title><b>",
    "$10_to_$50",
    "=1+1",
    "- item",
    "# title",
    "    code",
    "a\nb",
    "a\n\n> b",
]
PLACES = {
    "prose": "<i class='from'></i>\n\n{{ t }}",
    "between": "Before {{ t }}{{ t }} after",
    "strong": "**{{ t }}**",
    "heading": "## {{ t }}",
    "item": "- {{ t }}",
    "quote": "> {{ t }}",
    "link": "[{{ t }}](index.md)",
    "code": "`{{ t }}`",
    "fence": "```python\n{{ t }}\n```",
    "formula": "$x = {{ t }}$",
    "words in a formula": "$$\\text{ {{ t }} }$$",
    "cell": "| A |\n|---|\n| {{ t }} |",
    "block of html": "<div>{{ t }}</div>",
    "joined": '{{ "Before " ~ t ~ t ~ " after" }}',
    "filtered": "{{ [t] | map('replace', 'absent', 'x') | join(', ') }}",
}
AROUND = {
    "between": "Before {0}{0} after",
    "joined": "Before {0}{0} after",
    "formula": "x={0}",
    "cell": "A {0}",
}
PAGE = """---
title: {{ s.texts[AT] }}
description: {{ s.texts[AT] }}
---
{% set t = s.texts[AT] %}
# {{ t }}

PLACES

![{{ t }}](dot.svg){ title="{{ t }}" }

<script type="application/json" id="given">"{{ t }}"</script>

{% call table("t") %}Caption.

| Name | Value |
|---|---|
| {{ t }} | {{ s.n | whole }} |
{% endcall %}
"""
SCENARIO = """
import json, pathlib
from baserate.charts import Axis, Chart

def run():
    texts = json.loads(pathlib.Path("texts.json").read_text())
    return {"texts": dict(zip(NAMES, texts)), "n": 3}

def bars(s, ax):
    ax.figure.set_size_inches(12, 9)
    ax.barh(list(s["texts"].values()), 1)

def lines(s):
    chart = Chart(Axis("x", 0, 1), Axis("y", 0, 1))
    for at, text in enumerate(list(s["texts"].values())[:3]):
        chart.line([0, 1], [at / 3, at / 3], text)
    return chart
"""


def random_texts(count):
    rng = random.Random(0)
    texts = ("".join(rng.choices(PIECES, k=rng.randint(1, 6))) for _ in range(2 * count))
    return list(dict.fromkeys([*NAMED, *(text for text in texts if text.strip())]))[:count]


TEXTS = random_texts(40)
NAMES = [f"p{chr(97 + at // 26)}{chr(97 + at % 26)}" for at in range(len(TEXTS))]


class Read(HTMLParser):
    """The text of a piece of HTML, and its tags."""

    def __init__(self, markup):
        super().__init__()
        self.text, self.tags = "", []
        self.feed(re.sub(r'<a class="headerlink".*?</a>', "", markup))
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def spaced(text):
    return " ".join(text.split())


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = tmp_path_factory.mktemp("text")
    places = "\n\n<hr>\n\n".join(["", *PLACES.values(), ""])
    figures = "".join(
        f"{{% call figure('{x}', 's.{x}') %}}A.\n\nAlt: B.{{% endcall %}}\n\n"
        for x in ("bars", "lines")
    )
    files = {
        "mkdocs.yml": SETTINGS,
        "texts.json": json.dumps(TEXTS),
        "scenarios/s.py": SCENARIO.replace("NAMES", repr(NAMES)),
        "templates/dot.svg": "<svg/>",
        "templates/index.md": f"# Home\n\n{figures}",
    }
    for name in NAMES:
        files[f"templates/{name}.md"] = PAGE.replace("AT", repr(name)).replace("PLACES", places)
        files[f"templates/{name}h.md"] = f"# {{{{ s.texts.{name} }}}}\n\nText.\n"
    done = baserate("build", write(project, files))
    assert done.exit_code == 0, done.output
    return project / "site"


def test_in_a_page(built):
    for name, text in zip(NAMES, TEXTS, strict=True):
        page = (built / f"{name}.html").read_text(encoding="utf-8")
        parts = page.split("<hr>")[1:-1]
        for place, part in zip(PLACES, parts, strict=True):
            expected = AROUND.get(place, "{0}").format(text)
            assert spaced(Read(part).text) == spaced(expected), (place, text)
            assert "b" not in dict(Read(part).tags), (place, text)
        assert f"{text}\n" in Read(parts[list(PLACES).index("fence")]).text
        (picture,) = (x for tag, x in Read(page).tags if x.get("src") == "dot.svg")
        assert picture["alt"] == picture["title"] == text
        assert json.loads(re.search(r'id="given">(.*?)</script>', page, re.S)[1]) == text


def test_in_titles_and_search(built):
    index = json.loads((built / "search/search_index.json").read_bytes())
    titles = {x["location"]: x["title"] for x in index["docs"]}
    for name, text in zip(NAMES, TEXTS, strict=True):
        for file in (f"{name}.html", f"{name}h.html"):
            page = (built / file).read_text(encoding="utf-8")
            meta = {
                x.get("property") or x.get("name"): x.get("content") for _, x in Read(page).tags
            }
            title = html.unescape(re.search("<title>(.*?)</title>", page, re.S)[1])
            assert spaced(title) == spaced(f"{text} - Mine"), file
            assert spaced(meta["og:title"]) == spaced(text), file
            assert spaced(titles[file]) == spaced(text), file
            if file == f"{name}.html":
                assert spaced(meta["description"]) == spaced(meta["og:description"]) == spaced(text)


def cells(file, column):
    with file.open(encoding="utf-8", newline="") as stream:
        return [row[column] for row in csv.DictReader(stream)]


def is_kept(cell, text):
    """What a spreadsheet would run as a formula needs an apostrophe before it."""
    is_formula = text.strip()[0] in "=+-@" and not re.fullmatch(r"[-+][\d.]*", text.strip())
    return cell == f"'{text}" if is_formula else cell in (text, f"'{text}")


def test_in_figures_and_downloads(built):
    drawn = spaced(Read((built / "data/index/figure-bars.svg").read_text(encoding="utf-8")).text)
    bars = cells(built / "data/index/figure-bars.csv", "y")
    for name, text, bar in zip(NAMES, TEXTS, bars, strict=True):
        (cell,) = cells(built / f"data/{name}/table-t.csv", "Name")
        assert is_kept(cell, text) and is_kept(bar, text), text
        assert all(spaced(line) in drawn for line in text.splitlines())
    shown = Read((built / "index.html").read_text(encoding="utf-8").split('"figure-lines"')[1]).text
    assert all(text in shown for text in TEXTS[:3])


def test_no_stand_in_is_left(built):
    texts = (file for file in built.rglob("*") if file.suffix in (".html", ".json", ".csv", ".svg"))
    assert not [x for x in texts if re.search("[\U00100000-\U0010ffff]", x.read_text("utf-8"))]
