"""The standalone programs that the lesson lists, filled in with the lesson's model."""

import json
import subprocess
import sys
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from string import Template

from markupsafe import Markup

from baserate.lesson.inputs import Inputs

WATCH: list[str] = []  # the program that it runs reads nothing outside the project


@dataclass(frozen=True)
class Listings:
    python: Markup
    javascript: Markup
    output: Markup


def run(inputs: Inputs) -> Listings:
    model = asdict(inputs.model) | {"cases_per_positive": astuple(inputs.model.cases_per_positive)}
    literals = {name: json.dumps(value) for name, value in model.items()}  # in either language
    python, javascript = (
        Template(Path("templates/programs", name).read_text("utf-8")).safe_substitute(literals)
        for name in ("tables.py.txt", "tables.js.txt")
    )
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", python], capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"templates/programs/tables.py.txt failed:\n{done.stderr}")
    return Listings(*(Markup(text.rstrip()) for text in (python, javascript, done.stdout)))
