"""A menu whose entries are written once for each folder is the menu that Material would write."""

import pytest
from jinja2.runtime import Context, Macro
from mkdocs.theme import Theme

from baserate.publish.mkdocs import theme_cache
from projects import SETTINGS, baserate, contents, write

NAMES = ["index", "a", "b", "x/index", "x/a", "x/deep/a", "x/deep/b", "y/a", "y/b"]
PAGES = {f"templates/{name}.md": f"# Page {name}\n\n## Part\n" for name in NAMES}
# Its sections cut across the folders.
MENU = """nav: [index.md, A: [a.md, x/a.md, Deep: [x/deep/a.md, y/a.md]],
  B: [x/index.md, b.md, Deep: [x/deep/b.md, y/b.md]], Far: 'https://example.org/']
"""
FEATURES = "{name: material, features: [navigation.tabs, navigation.indexes, navigation.prune]}"


def built(project):
    done = baserate("build", project)
    assert done.exit_code == 0, done.output
    return {x: page for x, page in contents(project / "site").items() if x.endswith(".html")}


@pytest.mark.parametrize(
    "settings",
    [
        SETTINGS + MENU,
        SETTINGS.replace("material", FEATURES) + MENU + "use_directory_urls: true",
    ],
    ids=["plain", "tabs"],
)
def test_every_page_is_as_material_writes_it(tmp_path, monkeypatch, settings):
    project, calls, call = write(tmp_path, PAGES | {"mkdocs.yml": settings}), [], Macro._invoke
    monkeypatch.setattr(Macro, "_invoke", lambda it, *x: calls.append(it.name) or call(it, *x))
    quick, entries = built(project), calls.count("render")
    monkeypatch.setattr(theme_cache, "context_class", lambda: Context)
    calls.clear()
    assert built(project) == quick
    assert calls.count("render") > entries or "directory" in settings  # where each has a folder


@pytest.mark.parametrize("name", ["material", "mkdocs", "readthedocs"])
def test_a_themes_files_are_those_that_jinja_lists_but_for_hidden_folders(tmp_path, name):
    own = write(tmp_path / "own", {"a.css": "", "b/c/d.js": "", "b/.e": "", ".icons/f.svg": ""})
    (own / "linked").symlink_to(own / "b")
    (own / "b/linked.css").symlink_to(own / "a.css")
    theme = Theme(name, custom_dir=str(own))
    listed = [file for file in theme.get_env().list_templates() if not file.startswith(".")]
    theme_cache.speed_up(theme)
    assert theme.get_env().list_templates() == listed and "b/c/d.js" in listed
