"""How numbers and names are written, in prose, tables and charts alike.

One rounding rule: drop floating-point noise past twelve digits, then round halves away from zero.
The names in `__all__` are public, as functions and as the templates' filters.
"""

import functools
import math
import unicodedata
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Concatenate, ParamSpec

__all__ = [
    "area",
    "decimals",
    "exact",
    "fine",
    "fine_pct",
    "num",
    "one_in",
    "pct",
    "short_area",
    "size",
    "whole",
    "words",
]

UNDEFINED = "undefined"
_ROOMY = Context(prec=700, rounding=ROUND_HALF_UP)  # holds any float in full
_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_More = ParamSpec("_More")
FORMATS: dict[str, Callable[..., str]] = {}


def _format(
    write: Callable[Concatenate[float, _More], str],
) -> Callable[Concatenate[float | None, _More], str]:
    """Lists it for the templates, and lets it take a value that is undefined."""

    @functools.wraps(write)
    def written(value: float | None, /, *more: _More.args, **named: _More.kwargs) -> str:
        return UNDEFINED if value is None or math.isnan(value) else write(value, *more, **named)

    FORMATS[write.__name__] = written
    return written


def _decimal(value: float) -> Decimal:
    return Decimal(f"{float(value):.0f}" if abs(value) >= 1e11 else f"{float(value):.11e}")


def _fixed(value: Decimal, places: int) -> str:
    rounded = value.quantize(Decimal(1).scaleb(-places), context=_ROOMY)
    return f"{rounded if rounded else rounded.copy_abs():,f}".replace("-", "−")


def _places(value: Decimal, digits: int) -> int:
    """Decimal places that keep this many significant digits. Whole digits are never dropped."""
    return max(digits - 1 - value.adjusted(), 0) if value else 0


def _trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def _significant(value: float, digits: int) -> str:
    exact = _decimal(value)
    return _trimmed(_fixed(exact, _places(exact, digits)))


def _percent(value: float, digits: int) -> str:
    exact = _decimal(value) * 100
    places = _places(exact, digits)
    if 99 < exact < 100:  # nearly all must not read as all
        places = max(places, _places(100 - exact, 1))
    return _trimmed(_fixed(exact, places)) + "%"


@_format
def num(value: float) -> str:
    """0.16, 16, 1,605"""
    return _significant(value, 2)


@_format
def fine(value: float) -> str:
    """0.16, 15.9, 1,605"""
    return _significant(value, 3)


@_format
def pct(value: float) -> str:
    """86%, 5.9%, 0.062%"""
    return _percent(value, 2)


@_format
def fine_pct(value: float) -> str:
    """86.2%, 5.92%, 0.0623%"""
    return _percent(value, 3)


@_format
def decimals(value: float, places: float) -> str:
    return _fixed(_decimal(value), int(places))


def _area(value: float, places: int) -> str:
    exact = _decimal(value)
    places = max(places, _places(exact, 2))
    if 0 < exact < 1:  # nearly perfect must not read as perfect
        places = max(places, _places(1 - exact, 1))
    return _fixed(exact, places)


@_format
def area(value: float) -> str:
    """Four decimals, and more where they would hide the value: 0.9092, 0.0011, 0.00011"""
    return _area(value, 4)


@_format
def short_area(value: float) -> str:
    """0.91, 0.095, 0.997"""
    return _area(value, 2)


@_format
def whole(value: float) -> str:
    return decimals(value, 0)


@_format
def one_in(share: float) -> str:
    return f"1 in {num(1 / share)}" if share else "none"


@_format
def words(value: float) -> str:
    """Small counts in words: eight"""
    return _WORDS[int(value)] if value in range(len(_WORDS)) else fine(value)


@_format
def exact(value: float) -> str:
    """The shortest digits that read back as the same float, as a threshold needs."""
    return repr(float(value)).removesuffix(".0")


@_format
def size(value: float) -> str:
    """Without its sign, for a sentence that says "more" or "less" itself."""
    return fine(abs(value))


def tick(value: float) -> str:
    """Short enough for an axis, at any size: 2,500, 1.5e+09"""
    return fine(value) if not value or 1e-4 <= abs(value) < 1e8 else f"{value:.3g}"


def printable(text: str) -> str:
    """With control characters spelled out, so that a name cannot steer a terminal or a page."""
    if text.isprintable():
        return text
    return "".join(c if _is_harmless(c) else c.encode("unicode_escape").decode() for c in text)


def _is_harmless(character: str) -> bool:
    """Python calls wide spaces, joiners and soft hyphens unprintable, but names need them."""
    is_space = unicodedata.category(character) == "Zs"
    return character.isprintable() or is_space or character in "\xad\u200c\u200d"
