"""The address and the page always agree, and nothing in a link is dropped silently."""

from dataclasses import replace

import pytest

from baserate.lesson.inputs import load
from baserate.lesson.try_it import explorer
from lesson.try_it.shown import address_of, assert_shows, verdict

INPUTS = load()
RESULT = explorer.run(INPUTS)
COUNT_REWRITES = """() => {
  const replace = history.replaceState.bind(history);
  window.rewrites = 0;
  history.replaceState = (...given) => (rewrites++, replace(...given));
}"""


def outcome(start=RESULT.start.settings, **changes):
    return explorer.outcome(replace(start, **changes), start, INPUTS)


def test_a_value_between_two_stops_is_taken(visit):
    page = visit("explorer.html?one_in=250&miss_cost=2.5&utm_source=mail")
    assert_shows(page, outcome(one_in=250, miss_cost=2.5))
    assert page.locator(".link-note").is_hidden()
    page.press("[name=threshold]", "ArrowRight")
    assert "one_in=250&" in address_of(page)


def test_what_a_link_cannot_set_is_named_until_the_address_drops_it(visit):
    bad = ["one_in=-3", "easy=1", "model=constructor", "threshold=2.5", "miss_cost=", "other=<b>"]
    page = visit(f"explorer.html?{'&'.join(bad)}&capacity=500&capacity=200")
    assert_shows(page, outcome(capacity=500))
    assert page.inner_text(".link-note code").split(", ") == [*bad, "capacity=200"]
    page.press("[name=threshold]", "ArrowRight")
    assert page.locator(".link-note").is_hidden()
    page.reload()
    assert_shows(page, outcome(capacity=500, threshold=6))
    assert page.locator(".link-note").is_hidden()


@pytest.mark.parametrize(
    ("name", "field", "key"), [("explorer", "one_in", "End"), ("calculator", "recall", "Delete")]
)
def test_back_and_forward_bring_the_page_along(visit, name, field, key):
    page = visit(f"{name}.html")
    before = verdict(page)
    page.evaluate("location.hash = 'top'")
    page.press(f"[name={field}]", key)
    after = verdict(page)
    assert after != before and address_of(page).endswith("#top")
    page.go_back()
    assert "?" not in address_of(page) and verdict(page) == before
    page.go_forward()
    assert verdict(page) == after


def test_a_number_in_a_chapter_links_to_its_setting(visit, address):
    page = visit("lesson/prevalence.html?threshold=0")
    assert_shows(page, RESULT.balanced)
    page.press(".explorer [name=one_in]", "End")
    page.click(".explorer .pr-view .title data")
    link = "lesson/prevalence.html?threshold=0&one_in=100000#explorer.balanced.ap"
    assert address_of(page) == address + link
    page.reload()
    assert_shows(page, outcome(RESULT.balanced.settings, one_in=100_000))


def test_a_long_run_of_changes_is_written_sparingly_and_the_last_is_kept(visit):
    page = visit("explorer.html")
    page.evaluate(COUNT_REWRITES)
    rewrites, seconds = page.locator("[name=one_in]").evaluate("""(slider) => {
      const start = performance.now();
      for (let step = 0; step <= 200; step++) {
        slider.value = step < 200 ? step % 20 : slider.max;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        slider.dispatchEvent(new Event("change", { bubbles: true }));
      }
      return [rewrites, (performance.now() - start) / 1000];
    }""")
    assert rewrites <= 27 + 2 * seconds
    page.wait_for_url(lambda url: "one_in=100000&" in url)
