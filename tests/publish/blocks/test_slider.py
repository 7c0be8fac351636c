"""A slider's every position is built, checked and linkable."""

import json
import random
import re
from collections import Counter
from html import unescape

import pytest

from accessibility import violations
from baserate.publish.blocks.slider import MOST_POSITIONS
from baserate.publish.markdown import positions
from projects import SETTINGS, baserate, contents, write

ALERTS = {"low": 900, "mid": 310, "high": 40}
SCENARIO = f"""
def run():
    steps = {{
        key: {{"alerts": n, "days": [{{"day": "Mon", "n": n + 1}}, {{"day": "Tue", "n": n + 2}}]}}
        for key, n in {ALERTS}.items()
    }}
    return {{"steps": steps, "total": 5000}}

def bars(s, ax, step):
    ax.plot([0, 1], [0, step["alerts"]])
"""
PAGE = """# Alerts

Before.[^first] See [the figure](#figure-bars), or [the highest](#s.steps.high.alerts).

[^first]: A note before.

{% call(step) slider("threshold", s.steps, "Threshold", start="mid") %}
It raises {{ step.alerts | whole }} alerts of {{ s.total | whole }}.[^why]
See [below](#days), [more].

[^why]: Of those {{ step.alerts | whole }}.

[more]: https://example.org/{{ (step.days | first).day }}/{{ (step.alerts | whole).text | safe }}

## Each day { #days }

{% call figure("bars", "s.bars", step=step) %}A line.

Alt: It rises.{% endcall %}

### Unnamed

{% call table("days") %}By day.

| Day | Alerts |
|---|--:|
{% for row in step.days %}| {{ row.day }} | {{ row.n | whole }} |
{% endfor %}{% endcall %}

=== "One"
    Write `[^why]` for a note.
=== "Other"
    Nothing.
{% endcall %}

## After

{% call table("after") %}The total.[^last]

| What | Count |
|---|--:|
| All | {{ s.total | whole }} |
{% endcall %}

[^last]: A note after.
"""


def build(folder, page, scenario=SCENARIO):
    files = {"mkdocs.yml": SETTINGS, "scenarios/s.py": scenario, "templates/index.md": page}
    return baserate("build", write(folder, files))


def returning(result):
    return f"import datetime\nfrom pathlib import Path\ndef run():\n    return {result}\n"


def block(body="{{ step | whole }}", arguments=""):
    return (
        f'# P\n\n{{% call(step) slider("k", s.steps, "K"{arguments}) %}}\n{body}\n{{% endcall %}}'
    )


def readings(folder):
    page = (folder / "site/index.html").read_text(encoding="utf-8")
    return [unescape(x) for x in re.findall(r'"baserate-reading">K: <b>(.*?)</b>', page)]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slider")
    done = build(folder, PAGE)
    assert done.exit_code == 0, done.stderr
    return folder / "site"


def shown(page):
    return page.locator(".baserate-position:visible").evaluate_all("x => x.map(p => p.dataset.key)")


def test_each_position_has_its_own_ids_downloads_and_links(built):
    page = (built / "index.html").read_text(encoding="utf-8")
    ids = Counter(re.findall(r'\sid="([^"]+)"', page))
    assert max(ids.values()) == 1
    assert set(re.findall(r'(?:href="#|url\(#| for=")([^")]+)', page)) <= set(ids)
    for key, alerts in ALERTS.items():
        assert {f"{x}_{key}" for x in ("figure-bars", "table-days", "days")} <= set(ids)
        assert f'<a href="https://example.org/Mon/{alerts}">more</a>' in page
        folder = built / "data/index/slider-threshold"
        days = (folder / f"table-days_{key}.csv").read_text()
        assert days == f"Day,Alerts\nMon,{alerts + 1}\nTue,{alerts + 2}\n"
        assert f",{alerts}" in (folder / f"figure-bars_{key}.csv").read_text()
    labels = re.findall(r">((?:Figure|Table) \d)\.<", page)
    assert labels == ["Figure 1", "Table 1"] * 3 + ["Table 2"]
    assert page.count("<code>[^why]</code>") == 3


def test_search_and_the_contents_hold_the_start_alone(built):
    index = (built / "search/search_index.json").read_text(encoding="utf-8")
    assert "310 alerts" in index and "900" not in index and index.count("Each day") == 1
    page = (built / "index.html").read_text(encoding="utf-8")
    assert set(re.findall(r'href="#(days\w*)" class="md-nav__link', page)) == {"days_mid"}
    alone = positions.without_others(page)
    assert ">310<" in alone and ">900<" not in alone and "A note after" in alone
    assert alone.count("<div") == alone.count("</div>")


def test_every_numbers_link_opens_at_its_position(built, open_page):
    numbers = json.loads((built / "numbers.json").read_text())["numbers"]
    assert len(numbers) == 10
    fresh, same = open_page(), open_page((built / "index.html").as_uri())
    for key, number in numbers.items():
        fresh.goto("about:blank")
        for page in (fresh, same):
            page.goto(f"{built.as_uri()}/{number['url']}")
            page.locator("data:target").wait_for(state="visible")
            assert page.locator("data:target").inner_text() == number["text"]
            assert key == "s.total" or shown(page) == [key.split(".")[2]]
            assert 0 < page.locator("data:target").bounding_box()["y"] < 800


def test_the_keyboard_moves_it_and_the_address_keeps_its_place(built, open_page):
    page = open_page((built / "index.html").as_uri())
    control = page.get_by_role("slider", name="Threshold", exact=True)
    assert shown(page) == ["mid"]
    for press, key in (("ArrowRight", "high"), ("Home", "low")):
        control.press(press)
        assert shown(page) == [key] and control.get_attribute("aria-valuetext") == key
        assert f"It raises {ALERTS[key]} alerts" in page.get_by_role("status").text_content()
        assert page.locator(".footnote-ref:visible").all_inner_texts() == ["1", "2", "3"]
        assert f"Of those {ALERTS[key]}." in page.locator("li[value='2']:visible").inner_text()
    page.locator("data:visible", has_text="5,000").first.click()
    page.reload()
    assert shown(page) == ["low"] and page.locator("data:target").is_visible()
    for _ in range(2):
        page.get_by_role("link", name="the highest").click()
        assert shown(page) == ["high"]
        page.wait_for_url("**?threshold=high#s.steps.high.alerts")
        control.press("ArrowLeft")
    page.wait_for_url("**?threshold=mid")
    assert not violations(page)


def test_without_scripts_and_in_print_one_position_shows(built, open_page):
    for has_scripts in (False, True):
        page = open_page((built / "index.html").as_uri(), java_script_enabled=has_scripts)
        assert shown(page) == ["mid"] and page.get_by_role("slider").count() == has_scripts
        page.emulate_media(media="print")
        assert shown(page) == ["mid"] and not page.get_by_role("slider").count()
        assert page.locator(".baserate-reading:visible").inner_text() == "Threshold: mid"
    page = open_page(f"{built.as_uri()}/index.html#s.steps.low.alerts", java_script_enabled=False)
    assert page.locator("data:target").is_visible()


@pytest.mark.parametrize(
    ("steps", "arguments", "expected"),
    [
        ("{0.05: 1, 0.1: 2}", ", format='pct'", ["5%", "10%"]),
        ("{0.1: 1, 0.125: 2, 1 / 3: 3}", ", format='pct'", ["10%", "12.5%", "33%"]),
        ("{1250000: 1}", ", format='compact | signed'", ["+1.25 million"]),
        ("{2008: 1, 2009: 2}", ", start=s.latest", ["2009", "2008"]),
        ("{datetime.date(2020, 1, 31): 1}", "", ["2020-01-31"]),
        ("[0.5, 0.25]", "", ["1 of 2", "2 of 2"]),
        ("[0.5, 0.25]", ", format='pct', start=s.steps | last", ["25%", "50%"]),
    ],
)
def test_a_position_is_read_by_its_key(tmp_path, steps, arguments, expected):
    result = returning(f"{{'steps': {steps}, 'latest': 2009}}")
    assert build(tmp_path, block(arguments=arguments), result).exit_code == 0
    assert readings(tmp_path) == expected


def test_any_key_stays_text_and_its_numbers_keep_their_links(tmp_path):
    draw = random.Random(0)
    signs = [*"<>&\"'*_`$#|[](){}\\/.é日", "--", "<b>", "{{", "[^a]", "</div>", "1. "]
    steps = {f"{''.join(draw.choices(signs, k=4))}x{n}": n for n in range(40)}
    body = "## Count\n\n{{ step | whole }}[^a]\n\n[^a]: Again {{ step | whole }}."
    assert build(tmp_path, block(body), returning({"steps": steps})).exit_code == 0
    assert readings(tmp_path) == list(steps)
    numbers = json.loads((tmp_path / "site/numbers.json").read_text())["numbers"]
    assert sorted(number["value"] for number in numbers.values()) == list(range(40))
    assert (tmp_path / "site/index.html").read_text().count('value="1">\n<p>Again') == 40


@pytest.mark.parametrize(
    ("steps", "page", "message"),
    [
        ("{'a': 'x', 'b': 'y'}", block("{% claim step == 'x' %}{% endclaim %}"), "(at k = b)"),
        ("{'a': 2, 'b': 0}", block("{% claim step > 1 %}{% endclaim %}"), "s.steps.b = 0"),
        ("[]", block(), "line 3: a slider takes 1 to 200 items, and s.steps has none"),
        (f"range({MOST_POSITIONS + 1})", block(), "line 3: a slider takes 1 to 200 items"),
        ("3", block(), "line 3: s.steps is no list"),
        ("{'a': 1, 'A': 2}", block(), '"a" and "A" name one position'),
        ("{'a': 1}", block(arguments=", start='b'"), "line 3: `start` must be one of the items"),
        ("{'a': 1}", block(arguments=", begin='a'"), "has no `begin`"),
        ("{'a': 1}", block(arguments=", format='pct'"), '"a" is text, not a number'),
        ("{'a': 1}", block().replace("(step)", ""), "line 3: write {% call(step) slider("),
        ("{'a': 1}", block(block()), "cannot hold another"),
        ("{'a': 1}", block() + block(), "slider-k is already in use"),
        ("{'a': 1}", block("{{ step.x }}"), "line 4: s.steps.a is a number"),
    ],
)
def test_a_mistake_is_named(tmp_path, steps, page, message):
    done = build(tmp_path, page, returning(f"{{'steps': {steps}}}"))
    assert done.exit_code == 2 and message in done.stderr, done.stderr


def test_the_key_of_an_item_that_is_left_out_is_not_published(tmp_path):
    write(tmp_path, {"keys.txt": "shown wombat"})
    steps = "{'steps': dict(zip(Path('keys.txt').read_text().split(), [5, 50]))}"
    page = block().replace("s.steps", "s.steps | select('lt', s.most)")
    assert build(tmp_path, page, returning(steps + " | {'most': 10}")).exit_code == 0
    assert readings(tmp_path) == ["shown"]
    assert not any(b"wombat" in text for text in contents(tmp_path / "site").values())


def test_a_key_in_a_format_names_its_numbers_unless_the_format_hides_it(tmp_path):
    scenario = """import datetime
def run():
    born = {datetime.date(1961, 8, 14): {"n": 7}}
    return {"shares": {n / 8: {"n": n} for n in (1, 3)}, "born": born}
"""
    page = "".join(
        f"{{% call(x) slider('{name}', s.{name}, 'At', format=\"{format}\") %}}"
        "{{ x.n | whole }}{% endcall %}"
        for name, format in (("shares", "pct"), ("born", "date('y')"))
    )
    files = {"mkdocs.yml": SETTINGS, "scenarios/s.py": scenario, "templates/index.md": page}
    assert baserate("build", write(tmp_path, files)).exit_code == 0
    site = contents(tmp_path / "site")
    ids = json.loads(site["numbers.json"])["numbers"]
    assert list(ids) == ["s.shares.0-2e-125.n", "s.shares.0-2e-375.n"]
    assert b"1961" in site["index.html"] and not any(b"1961-08" in x for x in site.values())


def test_a_tables_columns_keep_their_places_as_it_moves(tmp_path):
    steps = {
        "a": [{"name": "x", "n": 12.0, "rate": 0.5}],
        "b": [{"name": "x", "n": 0.25, "rate": 0.031}],
    }
    table = """{% call table("t", step, formats={"rate": "pct"}) %}Rows.{% endcall %}"""
    assert build(tmp_path, block(table), returning({"steps": steps})).exit_code == 0
    numbers = json.loads((tmp_path / "site/numbers.json").read_bytes())["numbers"]
    texts = [
        numbers[f"s.steps.{step}.x.{name}"]["text"] for name in ("n", "rate") for step in steps
    ]
    assert texts == ["12.00", "0.25", "50.0%", "3.1%"]


def test_one_position_of_small_numbers_keeps_its_digits(tmp_path):
    steps = {f"s{at}": [{"name": "x", "n": 100.5 + at}] for at in range(20)}
    steps |= {"s0": [{"name": "x", "n": 0.25}], "last": [{"name": "x", "n": 0.00213}]}
    table = """{% call table("t", step) %}Rows.{% endcall %}"""
    assert build(tmp_path, block(table), returning({"steps": steps})).exit_code == 0
    numbers = json.loads((tmp_path / "site/numbers.json").read_bytes())["numbers"]
    assert [numbers[f"s.steps.{x}.x.n"]["text"] for x in ("s1", "last")] == ["101.50", "0.00213"]
