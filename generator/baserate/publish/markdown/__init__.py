"""A Markdown extension. It puts values and numbers in their places, and LaTeX becomes MathML.

While Markdown runs, a number is two private-use characters, as a value's signs are in `text`.
"""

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
from baserate.publish.markdown import positions, rows
from baserate.publish.templating.numbers import MARK, anchor_numbers
from baserate.publish.text import STAND_INS, START, VALUE, decode

LONGEST_FLAG = 24  # characters, which fit a phone's line
_CHART_OR_FRAME = re.compile(
    r'<svg class="chart".*?</svg>|<div class="scroll[ a-z]*" tabindex="0"><table .*?</table></div>'
)
_ARITHMATEX = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.S)
_IN_FORMULA, _FIRST, _BASE = 0x107000, 0x108000, 0x7000  # private-use code points
_DIGITS = f"{chr(_FIRST)}-{chr(_FIRST + _BASE - 1)}"
_NUMBER = f"[{_DIGITS}]{{2}}"
_HELD = re.compile(f"{_NUMBER}|[{STAND_INS}]+")
# The parts of HTML that differ in how text must be written. Tags that hold nothing are skipped.
_PLACES = re.compile(
    r"(?P<comment><!--.*?-->)"
    r"|(?P<script><script\b.*?</script>)"
    r"|(?P<bare><(?P<tag>style|textarea|title|option|svg)\b.*?</(?P=tag)>"
    rf"|<[a-zA-Z][^<>{_DIGITS}{STAND_INS}]*[{_DIGITS}{STAND_INS}][^<>]*>)"
    r"|(?P<code><code\b.*?</code>)"
    f"|{_HELD.pattern}",
    re.S,
)


class FormulaError(BuildError):
    def __init__(self, latex: str, why: str) -> None:
        shown = re.sub(_NUMBER, "…", decode(latex)).strip()
        super().__init__(f"the formula {shown} {why}")
        self.start = re.split(f"[\n{_DIGITS}{START}]", latex.strip())[0]

    def located(self, project: Path, page: str) -> str:
        """Markdown has lost the line by now, so it is looked up."""
        name = f"templates/{page}" if (project / "templates" / page).exists() else f"docs/{page}"
        file = project / name
        lines = file.read_text(encoding="utf-8").split("\n") if file.exists() else []
        found = [f", line {n}" for n, line in enumerate(lines, start=1) if self.start in line]
        return f"{name}{found[0] if found else ''}: {self}"


def _mathml(formula: re.Match[str]) -> str:
    latex, display = html.unescape(formula[2]), formula[1] == "div"
    values: dict[int, str] = {}

    def as_one_letter(value: re.Match[str]) -> str:
        values[_IN_FORMULA + len(values)] = value[0]
        return chr(_IN_FORMULA + len(values) - 1)

    source = re.sub(f"{_NUMBER}|{VALUE}", as_one_letter, latex)
    if re.search(r"(?<!\\)%", source):
        raise FormulaError(latex, "would be cut short by its bare %")
    try:
        mathml = LatexToMathML().convert_with_local_state(source, displaystyle=display)
    except LatexError as error:
        raise FormulaError(latex, f"cannot be read: {error}") from error
    mathml = re.sub(
        f"<mi[^>]*>([{chr(_IN_FORMULA)}-{chr(_FIRST - 1)}])</mi>", r"<mtext>\1</mtext>", mathml
    )
    mathml = mathml.translate(values).replace("<math", '<math data-search-exclude="true"', 1)
    return f'<div class="formula" tabindex="0">{mathml}</div>' if display else mathml


class _Numbers(Preprocessor):
    """Sets each number's mark aside."""

    def __init__(self, md: Markdown) -> None:
        super().__init__(md)
        self.marks: dict[str, re.Match[str]] = {}

    def run(self, lines: list[str]) -> list[str]:
        def token(mark: re.Match[str]) -> str:
            key = "".join(chr(_FIRST + digit) for digit in divmod(len(self.marks), _BASE))
            self.marks[key] = mark
            return key

        self.marks.clear()
        return [MARK.sub(token, line) if "<data " in line else line for line in lines]

    def text(self, held: re.Match[str]) -> str:
        """Of a number, or of some stand-ins."""
        return self.marks[held[0]]["text"] if held[0] in self.marks else decode(held[0])

    def decoded(self, text: str) -> str:
        return _HELD.sub(self.text, text)


class _Charts(Preprocessor):
    """Sets charts and data frames aside, which Markdown would take long to leave unchanged."""

    def run(self, lines: list[str]) -> list[str]:
        def stash(chart: re.Match[str]) -> str:
            return self.md.htmlStash.store(chart[0])

        return [_CHART_OR_FRAME.sub(stash, line) for line in lines]


class _Addresses(Treeprocessor):
    """Links and ids get their values early, since MkDocs and the table of contents read them."""

    def __init__(self, numbers: _Numbers) -> None:
        self.numbers = numbers

    def run(self, root: Element) -> None:
        for element in root.iter():
            for name in element.attrib.keys() & {"href", "src", "id"}:
                element.set(name, self.numbers.decoded(element.attrib[name]))


class _Maths(Postprocessor):
    def run(self, text: str) -> str:
        return _ARITHMATEX.sub(_mathml, text)


class _Values(Postprocessor):
    """Writes each value as its place requires. Comments go, since no page shows them."""

    def __init__(self, numbers: _Numbers) -> None:
        self.numbers = numbers

    def run(self, text: str) -> str:
        # A highlighter takes a stand-in for a mistake.
        text = re.sub(f'<span class="err">([{_DIGITS}{STAND_INS}]+)</span>', r"\1", text)
        return anchor_numbers(_PLACES.sub(self._in_place, text))

    def _in_place(self, found: re.Match[str]) -> str:
        if found["comment"]:
            return ""
        if found["script"]:
            return _HELD.sub(self._in_script, found[0])
        if found["bare"]:
            return _HELD.sub(lambda held: html.escape(self.numbers.text(held)), found[0])
        if found["code"]:
            return _HELD.sub(self._marked, found[0])
        return self._marked(found).replace("\n", "<br>\n")

    def _marked(self, held: re.Match[str]) -> str:
        mark = self.numbers.marks.get(held[0])
        return mark[0] if mark else html.escape(decode(held[0]), quote=False)

    def _in_script(self, held: re.Match[str]) -> str:
        """As in a string of JavaScript or JSON."""
        return re.sub(r"[^\w .,%-]", _unicode_escape, self.numbers.text(held))


def _unicode_escape(sign: re.Match[str]) -> str:
    return f"\\u{ord(sign[0]):04x}" if sign[0].isascii() else sign[0]


class _Tables(Treeprocessor):
    """A wide table scrolls inside its own frame."""

    def run(self, root: Element) -> None:
        for frame in [x for x in root.iter("table") if x.get("class") != "data frame"]:
            parts = list(frame)
            frame.clear()
            frame.tag, frame.attrib = "div", {"class": "scroll", "tabindex": "0"}
            table = SubElement(frame, "table", {"class": "data"})  # the class keeps Material off
            table.extend(parts)


class _Flags(Treeprocessor):
    """Marks short code that a browser would break at a hyphen, as in `--min-recall`."""

    def run(self, root: Element) -> None:
        for code in root.iter("code"):
            if "-" in (text := code.text or "") and len(text) <= LONGEST_FLAG and "\n" not in text:
                code.set("class", f"{code.get('class', '')} flag".strip())


class BaserateExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        numbers = _Numbers(md)
        md.preprocessors.register(numbers, "baserate-numbers", 29)  # before fenced code
        md.preprocessors.register(_Charts(md), "baserate-charts", 22)
        md.treeprocessors.register(_Addresses(numbers), "baserate-addresses", 7)  # after attr_list
        md.treeprocessors.register(_Tables(md), "baserate-tables", 3)
        md.treeprocessors.register(_Flags(md), "baserate-flags", 2)
        md.postprocessors.register(_Maths(md), "baserate-maths", 5)
        md.postprocessors.register(_Values(numbers), "baserate-values", 4)
        positions.register(md)
        rows.register(md, _NUMBER, numbers.decoded)
