import json
import subprocess
from pathlib import Path
from urllib.parse import urljoin

import pytest


@pytest.fixture(scope="session")
def javascript(node):
    def apply(function, calls):
        command = [node, Path(__file__).with_name("run_scripts.cjs"), function]
        done = subprocess.run(
            command, input=json.dumps(calls), capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return apply


@pytest.fixture(scope="module")
def tab(browser):
    """One tab for most tests, since opening a new one takes longer than they do."""
    context = browser.new_context(has_touch=True)
    # Without Material's script a page loads in half the time. The test from disk still runs it.
    context.route("http://*/assets/javascripts/bundle*", lambda route: route.fulfill(body=""))
    yield context.new_page()
    context.close()


@pytest.fixture
def visit(tab, address):
    """`visit("explorer.html")`. A script error, or a request to another site, fails the test."""
    faults = []

    def note_error(error):
        faults.append(error)

    def note_request(request):
        if request.url.startswith("http") and not request.url.startswith(address):
            faults.append(request.url)

    def visit(url, width=1280, height=800):
        tab.set_viewport_size({"width": width, "height": height})
        tab.emulate_media(reduced_motion="no-preference")
        tab.goto(urljoin(address, url))
        return tab

    tab.on("pageerror", note_error)
    tab.on("request", note_request)
    yield visit
    tab.remove_listener("pageerror", note_error)
    tab.remove_listener("request", note_request)
    assert not faults
