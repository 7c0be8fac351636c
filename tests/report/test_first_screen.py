"""What a reader sees first, what is folded, and what the page may not say."""

import hashlib
import html
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from markdown_it import MarkdownIt

from baserate import InputError, evaluate, evaluate_file, formats
from baserate.publish.text import plain
from baserate.report.page import Report

RANDOM = np.random.default_rng(0)
LABELS = np.arange(2000) % 20 == 0
SCORES = 1 / (1 + np.exp(4 - 2 * RANDOM.normal(2 * LABELS)))
COSTS = {"miss_cost": 20, "review_cost": 1}


def words(result):
    return plain(re.sub(r"<svg.*?</svg>", "", result.to_html().partition("<body>")[2], flags=re.S))


def test_a_phone_shows_the_decision_at_once_and_print_shows_the_rest(open_page):
    models = {"old": RANDOM.random(2000), "new": SCORES}
    result = evaluate(LABELS, models, time=np.arange(2000) // 200, capacity=15, **COSTS)
    verdict, page = result.verdict, open_page(width=360, height=640)
    page.set_content(result.to_html())
    (warning,) = (each for each in result.warnings if each.changes_decision)
    alerts = result.models[1]._expected.alerts.value
    saving = f"{formats.fine(verdict.saving.low)} and {formats.fine(verdict.saving.high)}"
    assert verdict.headline == "Switch to “new”" and str(result).startswith(verdict.headline)
    for text in (verdict.headline, verdict.rule, formats.fine(alerts)):
        box = page.get_by_text(text).first.bounding_box()
        assert box["y"] + box["height"] <= 640, text
    assert saving in page.locator("#certainty + p").text_content()
    assert warning.message in page.locator("#doubts + ul").text_content()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert not page.locator("table:visible").count()
    assert page.locator("figure:visible").count() == page.locator("section").count()
    page.emulate_media(media="print")
    assert page.locator("table:visible").count() == page.locator("table").count() > 0


@pytest.mark.parametrize("scale", [1e3, 1e9])
def test_a_long_amount_is_neither_broken_nor_cut_off(open_page, scale):
    result = evaluate(LABELS, SCORES, miss_cost=20 * scale, review_cost=scale, currency="IDR")
    page = open_page(width=360, height=640)
    page.set_content(result.to_html())
    heights = page.locator(".tiles strong").evaluate_all("all => all.map(x => x.offsetHeight)")
    assert len(heights) == 3 and len(set(heights)) == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_with_too_little_data_no_model_is_called_better():
    labels = [1, 1, 1] + [0] * 9
    result = evaluate(labels, {"a": range(12), "b": range(12, 0, -1)}, capacity=3)
    assert result.verdict.code == "too-little-data"
    assert not re.search(r"It is better|Switch|Flag “", words(result))


def test_equal_models_differ_by_plain_zero():
    text = words(
        evaluate(LABELS, {"a": SCORES, "b": SCORES}, volume=7.3, miss_cost=1, review_cost=5)
    )
    assert "“b” and “a” come out the same." in text
    assert not re.search(r"0\.0000\d*[1-9]\d* to| 0 more", text)


def test_thresholds_are_in_the_users_units_and_parts_are_counted():
    result = evaluate(LABELS, 900 - (600 * SCORES).round(), lower_is_positive=True, threshold=600)
    result = replace(result, data=replace(result.data, parts=4))
    text = words(result)
    assert "Threshold 600 or less" in text and "or more" not in text
    assert "Parts read 4" in text and "from 4 parts" in str(result)


def test_what_was_promised_stands_beside_what_was_delivered():
    result = evaluate(LABELS, SCORES, time=np.arange(2000) // 100, choose_until=11, **COSTS)
    (model,) = result.models
    first, later = (formats.fine(x.saving.value) for x in (model.promised, model.operating_point))
    text = words(result)
    assert first != later and f"promised a saving of {first}, and delivered {later}." in text
    assert "from the first 12 periods, and the delivery from the 8 after" in text


def test_ten_thousand_periods_stay_small():
    labels, scores = np.tile(LABELS, 10), np.tile(SCORES, 10)
    page = evaluate(labels, scores, time=np.arange(20_000) // 2, capacity=1, **COSTS).to_html()
    assert len(page.encode()) < 200_000 and 'id="figure-periods"' in page


def test_threads_write_the_same_page():
    result = evaluate(LABELS, 9 * SCORES)
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(type(result).to_html, [result] * 4)) == {result.to_html()}


def test_the_sample_follows_the_sites_theme_and_leads_back(open_page, address):
    page = open_page(address, color_scheme="light")
    page.get_by_title("Switch to dark").click()
    page.goto(f"{address}sample-report.html")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(25, 27, 32)"
    page.get_by_role("link", name="Back to baserate").click()
    page.wait_for_url("**/manual/quick-start.html")


def test_the_reason_follows_the_headline_and_no_flag_is_broken(open_page):
    result = evaluate(LABELS, -SCORES, **COSTS)
    page = open_page(width=360, height=640)
    page.set_content(result.to_html())
    assert page.locator("h1 + p").text_content() in result.verdict.reason
    flag = page.locator("#warnings + ul").get_by_text("--lower-is-positive", exact=True).first
    for width in range(200, 360, 20):
        page.set_viewport_size({"width": width, "height": 640})
        assert flag.evaluate("flag => flag.getClientRects().length") == 1


@pytest.mark.parametrize(("sign", "first"), [(1, "highest"), (-1, "lowest")])
def test_a_threshold_that_overruns_the_capacity_comes_with_the_rest_of_its_rule(sign, first):
    options = {"time": np.arange(2000) // 100, "lower_is_positive": sign < 0, **COSTS}
    result = evaluate(LABELS, sign * SCORES, capacity=8, **options)
    over = sum(period.raised > 8 for period in result.models[0].periods)
    rule = f"{first} scores first, up to 8 cases a period. That limit was reached in {over} of 20"
    text = words(result)
    assert over and rule in " ".join(str(result).split())
    assert rule in text.partition("How many alerts are real?")[0]
    assert f"reviews the {first} 8" in text
    assert "That limit" not in str(evaluate(LABELS, sign * SCORES, capacity=99, **options))


def test_risks_come_first_when_nothing_else_was_asked_and_ties_show_only_if_they_matter():
    result = evaluate(LABELS, SCORES, risk="10%")
    text, (benefit,) = words(result), result.models[0].net_benefit
    assert text.index("at face value?") < text.index("How well do the scores rank?")
    assert f"threshold of 10%, the net benefit is {formats.fine(benefit.model.value)} (" in text
    assert "Tie range" not in text and "Tie range" in words(evaluate(LABELS, SCORES.round(1)))


def amounts(pattern, text):
    return [Fraction(each.replace(",", "")) for each in re.search(pattern, text).groups()]


@pytest.mark.parametrize("seed", range(8))
def test_the_first_screens_figures_add_up(seed):
    random = np.random.default_rng(seed)
    scores, scale = random.normal(2.5 * LABELS), 10.0 ** random.integers(-2, 4)
    groups = [{}, {"time": np.arange(2000) // 50}, {"volume": 77, "prevalence": 0.03}][seed % 3]
    costs = {"miss_cost": 20 * scale, "review_cost": scale, "currency": "usd"}
    text = Report(evaluate(LABELS, scores, **costs, **groups)).markdown().replace("\\", "")
    number = r"([\d,]+(?:\.\d+)?)"
    (saving,) = amounts(rf"Saving: \*\*\${number}", text)
    before, after = amounts(rf"nothing costs \${number} .*? cost \${number}", text)
    alerts, caught = amounts(rf"(?s)Alerts: \*\*{number}.*?Caught: \*\*{number}", text)
    assert before - after == saving
    # Each of the three is rounded to three digits.
    assert saving == pytest.approx(scale * float(20 * caught - alerts), rel=0.02)


def test_without_a_currency_or_a_title_the_units_and_the_columns_are_named(tmp_path):
    rows = "".join(f"{int(label)},{score}\n" for label, score in zip(LABELS, SCORES, strict=True))
    (file := tmp_path / "in.csv").write_text(f"fraud,risk\n{rows}")
    text = words(evaluate_file(file, label="fraud", score="risk", drop_missing=True, **COSTS))
    assert text.startswith("Predicting “fraud” with “risk”, on 2,000 cases.")
    assert "in the units of your costs" in text
    assert "report in.csv --label fraud --score risk --drop-missing --miss-cost 20 " in text
    assert hashlib.sha256(file.read_bytes()).hexdigest() in text and str(tmp_path) not in text


def test_an_unknown_currency_is_refused():
    with pytest.raises(InputError, match="a code such as USD"):
        evaluate(LABELS, SCORES, currency="dollars", **COSTS)


@pytest.mark.parametrize("name", ["*a* _b_ `c`", "<img src=x> &amp;", "[a](b) | #1 ~~c~~ \\"])
def test_names_stay_text_in_a_pull_request(name):
    result = evaluate(LABELS, {name: SCORES, "b": SCORES[::-1]}, title=name, **COSTS)
    page = MarkdownIt().enable("strikethrough").render(Report(result).markdown())
    page = page.replace("\u200b", "")
    assert page.startswith(f"<h2>{html.escape(name)}</h2>")
    assert f"<h3>Keep “{html.escape(name)}”</h3>" in page


def test_probabilities_that_are_far_off_are_on_the_first_screen():
    random = np.random.default_rng(0)
    true = random.beta(1, 60, 20_000).clip(max=0.12)
    result = evaluate(random.random(20_000) < true, 8 * true, probabilities=True, capacity=500)
    (factor,) = amounts(r"are about ([\d.]+) times too high", Report(result).markdown())
    assert 7 < factor < 9


def test_a_pull_request_mentions_nobody_and_links_to_nothing():
    title = "@team #12 GH-3 :smile: https://example.org www.example.org"
    page = MarkdownIt().render(Report(evaluate(LABELS, SCORES, title=title)).markdown())
    assert title in page.replace("\u200b", "")
    assert not re.search(r"@t|#1|GH-3|:smile|://|www\.", page)


BROKEN_WORDS = """() => [...document.querySelectorAll("table bdi")]
  .filter(name => name.offsetHeight > 1.9 * parseFloat(getComputedStyle(name).fontSize))
  .map(name => name.textContent)"""
LEAST_GAP = """() => Math.min(...[...document.querySelectorAll("td")].map(cell => {
  const [before, own] = [cell.previousElementSibling, cell].map(each => {
    const text = new Range();
    text.selectNodeContents(each);
    return text.getBoundingClientRect();
  });
  return own.width && before.width ? own.left - before.right : Infinity;
}))"""


def test_names_stay_whole_and_columns_apart_on_a_phone_and_on_paper(open_page):
    models = {"champion_score": SCORES, "challenger_score": SCORES**2, "gradient_boosting": SCORES}
    result = evaluate(LABELS, models, prevalence=1e-4, volume=4e6, capacity=500)
    page = open_page(width=360, height=640)
    page.set_content(result.to_html().replace("<details", "<details open"))
    assert not page.evaluate(BROKEN_WORDS) and 6 < page.evaluate(LEAST_GAP) < 99
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 673, "height": 900})  # A4, less its margins
    assert not page.evaluate(BROKEN_WORDS) and 6 < page.evaluate(LEAST_GAP) < 99
    assert page.evaluate("document.documentElement.scrollWidth") == 673


def top(result):
    return Report(result).markdown().replace("\\", "")


def test_held_out_figures_that_break_a_limit_say_so():
    seen = set()
    for seed in range(8):
        scores = np.random.default_rng(seed).normal(2.5 * LABELS)
        text = top(evaluate(LABELS, scores, capacity=500, volume=20_000))
        (alerts,) = amounts(r"Alerts: \*\*(\d+)", text)
        seen.add(is_over := alerts > 500)
        assert (f"{alerts} alerts per 20,000 cases, {alerts - 500} over" in text) == is_over
        assert ("first, up to 500 cases." in text) == is_over
        assert ("is met on average" in text) != is_over
    assert seen == {True, False}


def test_no_range_contradicts_an_assurance():
    text = top(evaluate(LABELS, SCORES, min_recall=0.7))
    assert "sure that recall is at least 70%" in text and "of the positives caught" not in text
    assert "of the positives caught" in top(
        evaluate(LABELS, SCORES, min_recall=0.7, assurance="off")
    )


def changed(share_of_positives, lead, **options):
    """Of 40 periods, the last 12 keep a share of their positives, which then lead by so much."""
    random, time = np.random.default_rng(0), np.arange(8000) // 200
    labels = random.random(8000) < 0.1 * np.where(time < 28, 1, share_of_positives)
    scores = random.normal(np.where(time < 28, 2.5, lead) * labels)
    return evaluate(labels, scores, time=time, **options)


def test_after_a_change_each_figure_says_which_periods_it_is_of():
    result = changed(0.3, 2.5, **COSTS)
    text, recent = top(result), result.models[0].recent
    assert f"that {formats.pct(recent.period.prevalence)} of them will be positive" in text
    assert text.count("has fallen") == 1
    assert not re.search("differ from what to expect|top of this page gives", words(result))
    lately = words(changed(1, 0.7, min_recall=0.7))
    assert "missed a limit since the change" in lately and "meets every limit" not in lately
    limits = {"min_recall": 0.9, "min_precision": 0.9}
    assert "nearest threshold over all the periods," in top(changed(1, 0.7, **limits))
    assert "threshold in the earlier periods," in top(changed(1, 2.5, choose_until=19, **limits))


def test_the_first_screen_says_what_became_of_missing_labels():
    labels = np.where(LABELS | (np.arange(2000) % 2 == 0), LABELS, np.nan)
    audit = evaluate(labels, SCORES, sampled_within=np.zeros(2000), **COSTS)
    assert "on 1,000 labelled cases of 2,000" in top(audit)
    assert "no positive lacks its label" in top(
        evaluate(labels, SCORES, unlabelled="negative", **COSTS)
    )
    labels = np.where(LABELS | (SCORES > 0.01), LABELS, np.nan)
    dropped = evaluate(labels, SCORES, drop_missing=True, **COSTS)
    assert "are biased" in top(dropped) and "--" not in top(dropped)
    assert "--sampled-within" in str(dropped)


def test_noise_is_credited_with_no_saving():
    result = evaluate(LABELS, np.random.default_rng(0).random(2000), miss_cost=99, review_cost=1)
    assert result.verdict.code == "no-better-than-chance" and "Saving" not in top(result)


def test_a_precision_that_rests_on_few_negatives_is_not_taken_at_its_word():
    result = evaluate(LABELS, SCORES + LABELS * (np.arange(2000) < 999), prevalence=1e-4, **COSTS)
    precision = result.models[0]._expected.precision
    assert precision.low < precision.value / 2
    assert f"As few as {formats.pct(precision.low)} of the alerts may be real" in top(result)
    assert "As few as" not in top(evaluate(LABELS, SCORES, **COSTS))
