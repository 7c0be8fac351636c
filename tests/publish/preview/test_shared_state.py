"""Scenarios share one process, and a preview still gives what a new process would."""

import sys

import pytest

from baserate.publish.errors import BuildError
from projects import edit, write


@pytest.mark.parametrize("changing", ["base.append(0) or len(base)", "shared.RNG.random()"])
def test_what_a_scenario_changed_in_place_is_made_again(project, results, changing):
    files = {
        "scenarios/shared.py": "import random\nRNG = random.Random(0)",
        "scenarios/base.py": "def run(): return []",
        "scenarios/s.py": f"from scenarios import shared\ndef run(base): return {changing}  # a",
    }
    write(project, files)
    before = results("s")
    edit(project / "scenarios/s.py", "# a", "# b")
    assert results("s") == before


HEAD = """import decimal, os, random, sklearn, numpy as np, pandas as pd, polars as pl
from scenarios import shared
"""


SETTINGS = [
    ("os.environ['RATE'] = '{}'", "os.environ.get('RATE')"),
    ("decimal.getcontext().prec = {}", "str(decimal.Decimal(1) / 3)"),
    ("pd.options.display.precision = {}", "str(pd.Series([1 / 3]))"),
    ("pd.set_option('display.precision', {})", "str(pd.Series([1 / 3]))"),
    ("pl.Config(float_precision={})", "str(pl.Series([1 / 3]))"),
    ("np.set_printoptions(precision={})", "str(np.array([1 / 3]))"),
    ("sklearn.set_config(working_memory={})", "sklearn.get_config()['working_memory']"),
]


@pytest.mark.parametrize(
    ("sets", "reads"),
    [
        *SETTINGS,
        ("random.seed({})", "random.random()"),
        ("np.random.seed({})", "np.random.rand()"),
        ("shared.RATES.append({})", "list(shared.RATES)"),
    ],
)
@pytest.mark.parametrize("where", ["def run():\n  {}\n  return [1]", "{}\ndef run(): return [1]"])
def test_a_scenario_follows_the_state_that_another_sets(project, results, sets, reads, where):
    def after(statement, note=""):
        files = {
            "a": HEAD + where.format(statement),
            "b": HEAD + f"def run(): return [{reads}]{note}",
        }
        for name, text in files.items():
            if texts.get(name) != text:
                write(project, {f"scenarios/{name}.py": text})
        texts.update(files)
        return results("a", "b")[1]

    texts = {}
    write(project, {"scenarios/shared.py": "RATES = []"})
    unset, five, seven = after("pass"), after(sets.format(5)), after(sets.format(7))
    assert unset != five != seven and results("a", "b")[1] is seven
    assert after(sets.format(7), " # edited") == seven and after(sets.format(5)) == five
    assert "random" in reads or after("pass") == unset


def test_a_seed_of_its_own_does_not_run_another_scenario_again(project, results):
    seeded = "import numpy as np\ndef run(): np.random.seed(0); return [np.random.rand()]  # a"
    write(project, {"scenarios/a.py": seeded, "scenarios/b.py": "def run(): return [1]"})
    kept = results("a", "b")[1]
    edit(project / "scenarios/a.py", "# a", "# b")
    assert results("a", "b")[1] is kept


@pytest.mark.parametrize(("sets", "reads"), SETTINGS)
def test_a_setting_that_is_added_takes_effect(project, results, sets, reads):
    source = f"{HEAD}pass\ndef run(): return [{reads}]"
    write(project, {"scenarios/shared.py": "", "scenarios/a.py": source})
    unset = results("a")
    edit(project / "scenarios/a.py", "pass", sets.format(5))
    assert results("a") != unset


def test_one_that_is_added_reaches_a_scenario_with_nothing_kept(project, results):
    files = {
        "scenarios/a.py": "import os\ndef run(): pass; return [1]",
        "scenarios/b.py": "import os\ndef run(a): return [os.environ.get('RATE')]",
    }
    write(project, files)
    assert results("b") == [[None]]
    edit(project / "scenarios/a.py", "pass", "os.environ['RATE'] = '5'")
    assert results("b") == [["5"]]


@pytest.mark.parametrize(("sets", "reads"), SETTINGS)
def test_a_setting_holds_for_the_scenarios_that_run_after_it(project, results, sets, reads):
    files = {
        "scenarios/shared.py": "",
        "scenarios/a.py": f"{HEAD}def run():\n  {sets.format(5)}\n  return [{reads}]",
        "scenarios/b.py": f"{HEAD}def run(): return [{reads}]  # a",
    }
    write(project, files)
    unset, five = results("b", "a")
    edit(project / "scenarios/b.py", "# a", "# b")
    again, kept = results("b", "a")
    assert again == unset != five and kept is five
    assert results("a", "b") == [five, five]
    assert results("b") == [unset]


@pytest.mark.parametrize("draws", ["random.random()", "shared.RNG.random()"])
def test_the_order_of_the_pages_decides_who_draws_first(project, results, draws):
    source = f"import random\nfrom scenarios import shared\ndef run(): return [{draws}]"
    files = {
        "scenarios/shared.py": "import random\nrandom.seed(0)\nRNG = random.Random(0)",
        "scenarios/a.py": source,
        "scenarios/b.py": source,
        "scenarios/apart.py": "def run(): return [1]",
    }
    write(project, files)
    first, second, _ = results("a", "b", "apart")
    assert results("apart", "a", "b")[1] is first
    assert results("b", "a") == [first, second] and first != second


@pytest.fixture
def library(project, monkeypatch):
    """An installed one, with a generator and a setting."""
    source = """state = {"seed": 0, "scale": 1}
def manual_seed(n): state["seed"] = n
def set_scale(n): state["scale"] = n
class Config:
    @classmethod
    def set_scale(cls, n): state["scale"] = n
def draw(): state["seed"] += 1; return state["seed"] * state["scale"]
"""
    monkeypatch.syspath_prepend(write(project.parent / "site-packages", {"learner.py": source}))
    yield
    sys.modules.pop("learner", None)


def test_those_who_share_a_librarys_generator_run_together(project, results, library):
    files = {
        "scenarios/a.py": "import learner\ndef run(): learner.manual_seed(10); return [0]",
        "scenarios/b.py": "import learner\ndef run(): return [learner.draw()]  # a",
        "scenarios/apart.py": "def run(): return [1]",
    }
    write(project, files)
    _, drawn, apart = results("a", "b", "apart")
    edit(project / "scenarios/b.py", "# a", "# b")
    assert results("a", "b", "apart")[1] == drawn == [11]
    edit(project / "scenarios/a.py", "10", "20")
    _, drawn, kept = results("a", "b", "apart")
    assert drawn == [21] and kept is apart


@pytest.mark.parametrize("setter", ["learner.set_scale", "learner.Config.set_scale"])
def test_a_setting_that_cannot_be_undone_stops_the_preview(project, results, library, setter):
    files = {
        "scenarios/a.py": f"import learner\ndef run(): {setter}(2); return [0]",
        "scenarios/b.py": "import learner\ndef run(): return [learner.state['scale']]",
    }
    write(project, files)
    assert results("a", "b")[1] == [2]
    edit(project / "scenarios/a.py", "(2)", "(3)")
    assert results("a", "b")[1] == [3]
    edit(project / "scenarios/a.py", f"{setter}(3); ", "")
    with pytest.raises(BuildError, match=r"`learner.set_scale` is no longer called"):
        results("a", "b")
    write(project, dict.fromkeys(files, "def run(): return [1]"))
    assert results("a", "b") == [[1], [1]]


def test_duckdbs_default_database_starts_empty(project, results):
    create = "duckdb.sql('-- a\\nCREATE TABLE IF NOT EXISTS t AS SELECT 1')"
    files = {
        "scenarios/a.py": f"import duckdb\ndef run(): {create}; return [0]",
        "scenarios/b.py": "import duckdb\ndef run(): return duckdb.sql('FROM t').fetchall()",
    }
    write(project, files)
    assert results("a", "b")[1] == [(1,)]
    edit(project / "scenarios/a.py", "SELECT 1", "SELECT 2")
    assert results("a", "b")[1] == [(2,)]
    edit(project / "scenarios/a.py", "duckdb.sql", "")
    with pytest.raises(BuildError, match="t does not exist"):
        results("a", "b")


def test_a_setting_in_a_with_block_undoes_itself(project, results):
    source = "import scipy.fft\ndef run():\n  with scipy.fft.set_workers(1): return [1]"
    write(project, {"scenarios/s.py": source})
    results("s")
    edit(project / "scenarios/s.py", "with scipy.fft.set_workers(1): return [1]", "return [2]")
    assert results("s") == [[2]]
