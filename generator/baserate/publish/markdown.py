"""A Markdown extension: LaTeX becomes MathML, and a wide table scrolls inside its own frame."""

import html
import re
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from math_core import LatexError, LatexToMathML

from baserate.publish.errors import BuildError

_CHART = re.compile(r'<svg class="chart".*?</svg>')
_ARITHMATEX = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.S)


class FormulaError(BuildError):
    def __init__(self, latex: str, why: str) -> None:
        super().__init__(f"the formula {latex.strip()} {why}")
        self.start = latex.strip().partition("\n")[0]

    def located(self, project: Path, page: str) -> str:
        """Markdown has lost the line by now, so it is looked up."""
        name = f"templates/{page}" if (project / "templates" / page).exists() else f"docs/{page}"
        file = project / name
        lines = file.read_text(encoding="utf-8").split("\n") if file.exists() else []
        found = [f", line {n}" for n, line in enumerate(lines, start=1) if self.start in line]
        return f"{name}{found[0] if found else ''}: {self}"


def _mathml(formula: re.Match[str]) -> str:
    latex, display = html.unescape(formula[2]), formula[1] == "div"
    if re.search(r"(?<!\\)%", latex):
        raise FormulaError(latex, "would be cut short by its bare %")
    try:
        mathml = LatexToMathML().convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise FormulaError(latex, f"cannot be read: {error}") from error
    mathml = mathml.replace("<math", '<math data-search-exclude="true"', 1)
    return f'<div class="formula" tabindex="0">{mathml}</div>' if display else mathml


class _Charts(Preprocessor):
    """Sets charts aside, since Markdown would take long to parse them and change nothing."""

    def run(self, lines: list[str]) -> list[str]:
        def stash(chart: re.Match[str]) -> str:
            return self.md.htmlStash.store(chart[0])

        return [_CHART.sub(stash, line) for line in lines]


class _Maths(Postprocessor):
    def run(self, text: str) -> str:
        return _ARITHMATEX.sub(_mathml, text)


class _Tables(Treeprocessor):
    def run(self, root: Element) -> None:
        for frame in list(root.iter("table")):
            rows = list(frame)
            frame.clear()
            frame.tag, frame.attrib = "div", {"class": "scroll", "tabindex": "0"}
            table = SubElement(frame, "table", {"class": "data"})  # the class keeps Material off
            table.extend(rows)
            for row in table.iterfind("tbody/tr"):
                row[0].tag = "th"
                row[0].set("scope", "row")


class BaserateExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(_Charts(md), "baserate-charts", 22)
        md.postprocessors.register(_Maths(md), "baserate-maths", 5)
        md.treeprocessors.register(_Tables(md), "baserate-tables", 3)
