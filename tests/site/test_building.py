import json
import os
import re
import subprocess
import sys

import pytest
from hatchling.builders.wheel import WheelBuilder

from baserate.lesson import source
from baserate.publish import output
from baserate.publish.errors import BuildError
from conftest import ROOT, SITE_URL, program
from projects import baserate, contents, write


@pytest.mark.audit
@pytest.mark.long
def test_an_installed_wheel_builds_the_same_bytes_anywhere(request, tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--target", tmp_path / "installed", wheel], check=True)
    env = os.environ | {"PYTHONPATH": str(tmp_path / "installed"), "SITE_URL": SITE_URL}

    def python(*arguments):
        return subprocess.check_output(
            [sys.executable, *arguments], cwd=tmp_path, env=env, text=True
        )

    assert str(tmp_path) in python("-c", "from baserate.version import PROJECT; print(PROJECT)")
    command = tmp_path / "installed" / "bin" / "baserate"
    python(command, "new", "card")
    python(command, "build", "card")
    python(command, "new", "report", "--starter", "report")
    assert "templates/stores/[store].md" in contents(tmp_path / "report")
    assert {".github/workflows/site.yml", "site/index.html"} <= set(contents(tmp_path / "card"))
    assert "OFL-1.1" in next(tmp_path.glob("installed/*-info/METADATA")).read_text("utf-8")
    python(command, "build", "-o", "out")
    site = request.getfixturevalue("site")  # only now, so as not to wait for another worker
    ours, theirs = contents(tmp_path / "out"), contents(site)
    assert not [name for name in ours | theirs if ours.get(name) != theirs.get(name)]


def test_a_folder_of_somebody_elses_is_never_emptied(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    done = baserate("build", "-o", tmp_path)
    assert done.exit_code == 2 and "thesis.tex" in done.stderr
    assert contents(tmp_path) == {"thesis.tex": b"mine"}


def test_our_own_folder_is_replaced_until_somebody_adds_to_it(tmp_path):
    folder = tmp_path / "site"
    for name in ("old", "new"):
        with output.replacing(folder) as new:
            (new / name).touch()
    assert set(contents(folder)) == {"new", output.MANIFEST}
    (folder / "CNAME").touch()
    with pytest.raises(BuildError, match="CNAME"), output.replacing(folder):
        pass


def test_an_edited_tree_does_not_cite_the_clean_commit(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "PROJECT", write(tmp_path, {"templates/index.md": "Clean."}))
    git = [program("git"), "-C", tmp_path, "-c", "user.name=Test", "-c", "user.email=a@example.org"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *arguments], check=True)
    head = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True)[:10]
    write(tmp_path, {"notes.txt": "No part of the site."})
    assert source.commit() == head
    write(tmp_path, {"templates/new.md": "Edited."})
    assert source.commit() == f"{head} (edited)"


def test_the_manuals_tables_are_the_benchmarks_saved_results(site):
    manual = "".join(page.read_text(encoding="utf-8") for page in site.glob("manual/*.html"))
    assert "<!-- results" not in re.sub("<code>.*?</code>", "", manual)
    cells = re.findall(r"<td[^>]*>([^<]*)<", manual)
    for row in json.loads((ROOT / "benchmarks/results/coverage.json").read_bytes())["rows"]:
        assert "|".join(row[1:]) in "|".join(cells)
