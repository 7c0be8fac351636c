"""What the manual takes from elsewhere: the benchmarks' saved tables, and an example's source."""

import json
import re
from pathlib import Path

from markupsafe import Markup

from baserate.lesson.source import PROJECT

RESULTS = PROJECT / "benchmarks" / "results"
_PLACE = re.compile(r"^<!-- results: ([\w-]+) -->$", re.M)


def run() -> dict[str, Markup]:
    source = Path(__file__).with_name("weekly.py").read_text(encoding="utf-8")
    return {"weekly": Markup(source.partition("\n\n")[2].rstrip())}  # without its docstring


def _table(place: re.Match[str]) -> str:
    saved = json.loads((RESULTS / f"{place[1]}.json").read_text(encoding="utf-8"))
    rule = ["---", *["--:"] * (len(saved["header"]) - 1)]
    lines = [f"| {' | '.join(row)} |" for row in (saved["header"], rule, *saved["rows"])]
    return "\n".join(lines) + (f"\n\n<small>{saved['note']}</small>" if saved["note"] else "")


def files() -> dict[str, str]:
    pages = {file: file.read_text(encoding="utf-8") for file in Path("docs/manual").glob("*.md")}
    return {
        f"manual/{file.name}": _PLACE.sub(_table, text)
        for file, text in sorted(pages.items())
        if _PLACE.search(text)
    }
