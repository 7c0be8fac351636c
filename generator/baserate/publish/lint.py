"""No typed result: a template may hold digits only by the routes named here."""

import re
from collections.abc import Iterator

from jinja2 import nodes

from baserate.publish.errors import Faults

# Names that contain digits. Years come from `cite`, and published figures from a scenario.
NAMES = ("F1", "f1", "f1_score", "SHA-256", "CC0", "UTF-8")

_ALLOWED = re.compile(
    "|".join(
        [
            *(rf"\b{re.escape(name)}\b" for name in NAMES),
            r"(?m:^ *1\. )",  # Markdown numbers a list itself
            r"</?h[1-6]\b",
            r"\]\([^)\s]*\)",  # a link's address is not read
        ]
    )
)
_FORMULA = re.compile(r"\$\$[^$]+\$\$|\$(?! )[^$\n]+(?<! )\$")  # but not "$2 or $1"
_FORMULA_CONSTANT = re.compile(r"(?<![\d.,])[012](?![.,]?\d)")  # as in 1 - p, or a square
_SPELLED = (
    "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand|"
    "(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_TYPED = re.compile(
    rf"\d+(?:[.,]\d+)*|[¼-¾⅐-⅞]|\b(?:{_SPELLED})[ -]?(?:times|fold|per ?cent)\b"
    rf"|\b(?:one|{_SPELLED})(?: \w+)? (?:out of|in)(?: an?| every)? (?:{_SPELLED}|million)\b"
    rf"|\b(?:one|{_SPELLED})[ -](?:third|quarter|(?:fif|six|seven|eigh|nin|ten|hundred)th)s?\b",
    re.I,
)


def _typed_numbers(text: str) -> Iterator[re.Match[str]]:
    text = _FORMULA.sub(lambda formula: _FORMULA_CONSTANT.sub(" ", formula[0]), text)
    return _TYPED.finditer(_ALLOWED.sub(" ", text))


def typed_number(text: str) -> re.Match[str] | None:
    return next(_typed_numbers(text), None)


def _literals(node: nodes.Node) -> Iterator[tuple[int, str]]:
    if isinstance(node, nodes.TemplateData):
        yield node.lineno, node.data
    elif isinstance(node, nodes.Const):
        yield node.lineno, str(node.value)
    elif not isinstance(node, nodes.ExprStmt):  # a claim's condition prints nothing
        for child in node.iter_child_nodes():
            yield from _literals(child)


def check_anchors(source: str, name: str) -> None:
    """To Jinja, Markdown's `{#top}` opens a comment, which would hide all up to the next one."""
    raw = r"\{%[-+]?\s*raw\s*[-+]?%\}.*?\{%[-+]?\s*endraw"
    for found in re.finditer(
        raw + r"|\{(#(?:[\w-]|\{\{)(?:[^{}\n]|\{\{.*?\}\})*)(?<!#)\}", source, re.S
    ):
        if found[1]:
            line = source.count("\n", 0, found.start()) + 1
            raise Faults([f"{name}, line {line}: write {{ {found[1].strip()} }}, with its spaces"])


def check(template: nodes.Template, name: str) -> None:
    faults = []
    for first_line, text in _literals(template):
        for typed in _typed_numbers(text):
            line = first_line + typed.string.count("\n", 0, typed.start())
            faults.append(f'{name}, line {line}: "{typed[0]}" is typed; take it from a scenario')
    if faults:
        raise Faults(faults)
