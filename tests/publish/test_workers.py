"""A scenario may hand its own functions to other processes."""

import json
import subprocess
import sys

from projects import SETTINGS, write

SCENARIO = """import multiprocessing, signal
from joblib import Parallel, delayed
from scenarios.helper import square

def catches_the_signal_to_stop(_):
    return signal.getsignal(signal.SIGTERM) != signal.SIG_DFL

def run():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map(catches_the_signal_to_stop, [0]) == [False]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        spawned = sum(pool.map_async(square, range(4)).get(60))
    return {"spawned": spawned, "joblib": sum(Parallel(2)(delayed(square)(i) for i in range(5)))}
"""


def test_workers_find_the_scenarios_and_can_be_stopped(tmp_path, monkeypatch):
    files = {
        "mkdocs.yml": SETTINGS.replace("baserate]", "baserate: {scenarios: analysis}]"),
        "analysis/s.py": SCENARIO,
        "analysis/helper.py": "def square(n): return n * n",
        "templates/index.md": "# Hi\n\n{{ s.spawned | whole }} and {{ s.joblib | whole }}.",
    }
    project = write(tmp_path / "project", files)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    subprocess.run([sys.executable, "-m", "baserate", "build", project], check=True)
    numbers = json.loads((project / "site/numbers.json").read_bytes())["numbers"]
    assert [numbers[f"s.{name}"]["value"] for name in ("spawned", "joblib")] == [14, 30]
    assert not list(project.rglob("__pycache__")) + list(scratch.iterdir())
