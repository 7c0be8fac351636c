"""Maths, colours and the interactive pages in Firefox and WebKit, as Debian builds them.

Playwright drives only its own patched builds of these. So Marionette drives Firefox, and Selenium
drives WebKit; the two share the few methods used here.
"""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from dataclasses import replace

import pytest

from baserate.lesson.inputs import load
from baserate.lesson.try_it import calculator, explorer
from conftest import assert_set_in_dejavu, program
from lesson.try_it.shown import assert_shows, flight_areas

INPUTS = load()
START = explorer.run(INPUTS).start.settings
END = "\ue010"  # the key, as WebDriver spells it
NOTE_ERRORS = "window.errors = []; addEventListener('error', (event) => errors.push(event.message))"


@contextmanager
def firefox(folder):
    from marionette_driver.marionette import Marionette
    from selenium.webdriver.common.utils import free_port

    driver = Marionette(
        bin=program("firefox-esr"),
        port=free_port(),
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
        prefs={"network.dns.disabled": True},  # it has no call to reach anything but the site
    )
    try:
        driver.start_session()
        yield driver, driver.navigate
    finally:
        driver.cleanup()


@contextmanager
def webkit(folder):
    from selenium import webdriver

    path, command = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = f":{screen.stdout.readline().strip()}"
            env = os.environ | {"DISPLAY": display, "HOME": str(folder)}
            env["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # slow without a graphics card
            with webdriver.WebKitGTK(service=webdriver.WebKitGTKService(path, env=env)) as driver:
                yield driver, driver.get
        finally:
            screen.terminate()


class Tab:
    def __init__(self, driver, navigate, folder):
        self.driver, self.navigate, self.folder = driver, navigate, folder

    def goto(self, url):
        self.navigate(url)
        self.evaluate(f"() => {{ {NOTE_ERRORS} }}")

    def evaluate(self, function):
        # Through `eval`, since Marionette runs a script in a sandbox with globals of its own.
        return self.driver.execute_script(f"return window.eval({json.dumps(f'({function})()')})")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def wait_for(self, condition):
        deadline = time.monotonic() + 30
        while not self.evaluate(f"() => Boolean({condition})"):
            assert time.monotonic() < deadline, condition
            time.sleep(0.05)

    def text(self, selector):
        return self.evaluate(f"() => document.querySelector('{selector}').innerText")


def check_maths(tab, site):
    tab.goto((site / "reference/formulas.html").as_uri())
    tab.wait_for("[...document.fonts].some((f) => /Maths/.test(f.family) && f.status == 'loaded')")
    stacked, stretched = tab.evaluate("""() => {
      const box = (element) => element.getBoundingClientRect();
      const shown = (tag) => [...document.querySelectorAll(tag)].filter((each) => box(each).height);
      return [
        shown("mfrac").map(({ children: [top, under] }) => box(top).bottom <= box(under).top + 1),
        shown("msqrt").map((root) => box(root).left + 5 < box(root.firstElementChild).left),
      ];
    }""")
    assert len(stacked) > 5 and all(stacked) and stretched and all(stretched)


def check_colours(tab, site):
    tab.goto((site / "lesson/prevalence.html").as_uri())
    for scheme, positive, roc in [
        ("default", "rgb(194, 65, 12)", "rgb(11, 122, 107)"),
        ("slate", "rgb(255, 150, 96)", "rgb(79, 209, 189)"),
    ]:
        assert [positive, roc] == tab.evaluate(f"""() => {{
          document.body.dataset.mdColorScheme = "{scheme}";
          document.querySelector(".skip button").click();
          const labels = [...document.querySelectorAll("#figure-distributions text")];
          const label = labels.find((text) => text.textContent.includes("positives"));
          const line = document.querySelector("[data-line=roc]");
          return [getComputedStyle(label).fill, getComputedStyle(line).stroke];
        }}""")


def check_explorer(tab, site):
    tab.goto((site / "explorer.html").as_uri() + "?miss_cost=250")
    linked = replace(START, miss_cost=250)
    tab.evaluate("() => document.querySelector('#try .headerlink').click()")
    tab.wait_for("location.hash")
    tab.find("[name=one_in]").send_keys(END)
    assert_shows(tab, explorer.outcome(replace(linked, one_in=100_000), START, INPUTS))
    assert "one_in=100000&" in tab.evaluate("() => location.search")
    # More changes than Safari lets a page write to its address.
    tab.evaluate("""() => {
      const presets = document.querySelectorAll("[data-preset]");
      for (let click = 0; click < 120; click++) presets[click % presets.length].click();
    }""")
    tab.wait_for("location.search.endsWith('capacity=500')")
    tab.evaluate("() => history.back()")
    tab.wait_for("!location.hash && !document.querySelector('[aria-pressed=true]')")
    assert_shows(tab, explorer.outcome(linked, START, INPUTS))


def check_calculator(tab, site):
    tab.goto((site / "calculator.html").as_uri() + "?recall=0.9&prevalence=1:1000&specificity=")
    tab.find("[name=specificity]").send_keys("95%")
    assert_shows(tab, calculator.workload(calculator.Entries(0.9, 0.05, 0.001, 100_000, 0.5)))


def check_your_scores(tab, site):
    def areas():
        tab.wait_for("document.querySelector('.results').offsetHeight")
        return [tab.text(f".{kind}-view .title data") for kind in ("roc", "pr")]

    tab.goto((site / "your-scores.html").as_uri())
    file = tab.folder / "export.csv"
    file.write_text(
        '\ufeffMarch\r\n\r\nLabel;Score\r\n1;"0,9"\r\n0;0,7\r\n1;0,6\r\n0;0,2\r\n', "utf-8"
    )
    tab.evaluate("() => { document.querySelector('[name=file]').hidden = false }")
    tab.find("[name=file]").send_keys(str(file))
    assert areas() == ["0.7500", "0.8333"]
    tab.find("[name=example]").click()
    assert areas() == flight_areas()


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("engine", [firefox, webkit])
@pytest.mark.audit
@pytest.mark.long
def test_pages_opened_from_disk(engine, site, tmp_path, font_config, monkeypatch):
    """One test for each engine, so that parallel workers do not each start both."""
    monkeypatch.setenv("FONTCONFIG_FILE", font_config)
    with engine(tmp_path) as running:
        tab = Tab(*running, tmp_path)
        for check in (
            check_maths,
            check_colours,
            check_explorer,
            check_calculator,
            check_your_scores,
        ):
            check(tab, site)
            assert tab.evaluate("() => errors") == []
        assert_set_in_dejavu(tab)
