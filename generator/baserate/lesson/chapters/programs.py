"""The standalone programs that the lesson lists, filled in with the scenario's inputs."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from string import Template

from markupsafe import Markup

from baserate.lesson.chapters.prevalence import Prevalence


@dataclass(frozen=True)
class Listings:
    python: Markup
    javascript: Markup
    output: Markup


def run(prevalence: Prevalence) -> Listings:
    python, javascript = (
        Template(Path("templates/programs", name).read_text(encoding="utf-8")).safe_substitute(
            prevalence.inputs
        )
        for name in ("tables.py.txt", "tables.js.txt")
    )
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", python], capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"templates/programs/tables.py.txt failed:\n{done.stderr}")
    return Listings(*(Markup(text.rstrip()) for text in (python, javascript, done.stdout)))
