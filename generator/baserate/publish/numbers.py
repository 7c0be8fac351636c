"""Formatted numbers: how they are marked in a page, and found there again."""

import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from jinja2 import Undefined
from markupsafe import Markup

from baserate.formats import UNDEFINED, exact
from baserate.publish.errors import BuildError
from baserate.publish.tracing import MissingValue, TracedNumber, not_a_number

MARK = re.compile(r'<data data-id="(?P<id>[^"]+)" value="(?P<value>[^"]*)">(?P<text>[^<]*)</data>')
# Front matter and code, where a tag would be printed as it stands.
_VERBATIM = re.compile(r"\A---\n.*?\n---|```.*?```|`[^`\n]+`", re.S)
_ANSWER = re.compile(r"<details.*?</details>", re.S)


@dataclass(frozen=True)
class FormattedNumber:
    id: str
    value: float | None
    text: str
    style: str = ""  # the name of its format

    def __html__(self) -> Markup:
        return Markup(f'<data data-id="{self.id}" value="{self._exact}">{self.text}</data>')

    def anchored(self, content: str | None = None) -> str:
        return f'<data id="{self.id}" value="{self._exact}">{content or self.text}</data>'

    @property
    def _exact(self) -> str:
        return "" if self.value is None else exact(self.value)


def as_filter(style: Callable[..., str]) -> Callable[..., FormattedNumber]:
    def show(number: Any, *arguments: Any) -> FormattedNumber:
        if isinstance(number, Undefined):
            number._fail_with_undefined_error()
        if isinstance(number, MissingValue):
            return FormattedNumber(number.id, None, UNDEFINED, style.__name__)
        if not isinstance(number, TracedNumber):
            raise BuildError(not_a_number(number))
        if not math.isfinite(number):
            raise BuildError(f"{number.id} is {float(number)}, which cannot be shown as a number")
        return FormattedNumber(
            number.id, float(number), style(float(number), *arguments), style.__name__
        )

    return show


def counted(number: FormattedNumber, one: str, many: str | None = None) -> Markup:
    """`n | whole | counted("catch", "catches")`. The noun agrees with the number as it is shown."""
    if not isinstance(number, FormattedNumber):
        raise BuildError('format the number first, as in `| whole | counted("alert")`')
    noun = one if number.text in ("1", "one") else many or f"{one}s"
    return Markup("{} {}").format(number, noun)


def anchor_numbers(markdown: str) -> tuple[str, dict[str, FormattedNumber]]:
    """Give every appearance of a number an anchor, and list the numbers.

    The id itself goes to the first that is in plain sight. The others are `id~2`, `id~3`...
    """
    markdown = _VERBATIM.sub(lambda part: MARK.sub(r"\g<text>", part[0]), markdown)
    answers = [range(*answer.span()) for answer in _ANSWER.finditer(markdown)]
    marks = sorted(MARK.finditer(markdown), key=lambda it: any(it.start() in a for a in answers))
    found: dict[str, FormattedNumber] = {}
    anchored, seen = {}, Counter[str]()
    for mark in marks:
        name, value, text = mark.group("id", "value", "text")
        first = found.setdefault(name, FormattedNumber(name, float(value) if value else None, text))
        if first.value != (float(value) if value else None):
            raise BuildError(f"two different numbers have the id {name}; rename one of their keys")
        seen[name] += 1
        repeat = mark[0].replace('">', f'" id="{name}~{seen[name]}">', 1)
        anchored[mark.start()] = first.anchored() if seen[name] == 1 else repeat
    return MARK.sub(lambda mark: anchored[mark.start()], markdown), found
