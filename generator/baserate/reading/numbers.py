"""Reads numbers however they are written. A missing one becomes NaN, an unreadable one infinity."""

import math
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from functools import cache

import numpy as np

from baserate.arrays import Floats
from baserate.errors import InputError
from baserate.metrics.validation import EXACT_UP_TO, inexact_rows
from baserate.reading.batches import Batch, Texts
from baserate.reading.columns import AMOUNTS, holds_numbers, shown

SPACES = " \xa0\u2007\u2009\u202f\u3000"


@cache
def number_reader(mark: str, currency: str = "") -> Callable[[str], float]:
    """For a column with this decimal mark and currency."""
    grouping = f"'’{SPACES}{'.' if mark == ',' else ','}"
    whole = rf"[1-9]\d{{0,2}}(?:[{grouping}]\d{{2,3}})*[{grouping}]\d{{3}}"  # also 1,23,456
    digits, money = r"\d+(?:_\d+)*", re.escape(currency)
    fraction = rf"[{mark}](?:{digits})?"
    scale = rf"[eE][-+−]?{digits}|[{SPACES}]?%"
    body = rf"(?:(?:{whole}|{digits})({fraction})?|([{mark}]{digits}))({scale})?"
    before = rf"(?:[-+−]?{money}[{SPACES}]*|{money}[{SPACES}]*[-+−]|[-+−]|)"
    pattern = re.compile(rf"{before}{body}(?:[{SPACES}]*{money})?", re.ASCII)
    # Moving the exponent rounds once, where dividing by 100 would round twice.
    table = str.maketrans(
        dict.fromkeys(f"{grouping}{currency}") | {mark: ".", "−": "-", "%": "e-2"}
    )

    def read(text: str) -> float:
        if not (found := pattern.fullmatch(text := text.strip())):
            return math.inf
        number = float(text := text.translate(table))
        is_whole = abs(number) >= EXACT_UP_TO and not found.lastindex
        return math.inf if is_whole and abs(Decimal(text)) > EXACT_UP_TO else number

    return read


def readings(text: str, currency: str = "") -> dict[str, float]:
    """The number under each decimal mark that fits."""
    both = {mark: number_reader(mark, currency)(text) for mark in ".,"}
    return {mark: number for mark, number in both.items() if math.isfinite(number)}


def currency_of(text: str) -> str:
    return min((each for each in set(text) if unicodedata.category(each) == "Sc"), default="")


def explanation(cell: str) -> tuple[str, str]:
    """The rule that an unreadable cell breaks, and the remedy."""
    if re.fullmatch(r"\W*\d{16,}\s*|\W*\d{1,3}(\W\d{3}){5,}\s*", cell):
        return "within 2**53", "Beyond that, whole numbers cannot be told apart. Rescale the column"
    if re.fullmatch(r"\W*(inf|infinity)\s*", cell, re.IGNORECASE):
        return "finite", "Put a number in its place, or remove the row"
    return (
        "a finite number written like the others in its column",
        "Write plain numbers such as 1234.5, with one kind of decimal mark and one currency",
    )


class Numbers:
    """A column keeps the decimal mark and the currency that it first shows."""

    def __init__(self, is_missing: Callable[[str], bool]) -> None:
        self.is_missing = is_missing
        self.marks: dict[str, str] = {}
        self.currencies: dict[str, str] = {}

    def read(self, batch: Batch) -> dict[str, Floats]:
        roles = list(filter(holds_numbers, batch.columns))
        for role in roles:
            if isinstance(column := batch.columns[role], Texts):
                self._learn(role, column)
        return {role: self._column(batch, role) for role in roles}

    def _learn(self, role: str, column: Texts) -> None:
        if not self.currencies.get(role) and currency_of("".join(column.texts)):
            in_order = (currency_of(column.texts[code]) for code in column.codes)
            self.currencies[role] = next(filter(None, in_order), "")
        if role not in self.marks:
            has_mark = column.where("." in text or "," in text for text in column.texts)
            for code in dict.fromkeys(column.codes[has_mark].tolist()):
                fitting = readings(column.texts[code], self.currencies.get(role, ""))
                if len(fitting) == 1:
                    self.marks[role] = next(iter(fitting))
                    break

    def _column(self, batch: Batch, role: str) -> Floats:
        column = batch.columns[role]
        if isinstance(column, Texts):
            mark = self.marks.get(role) or self._assumed_mark(batch, role, column)
            read = number_reader(mark, self.currencies.get(role, ""))
            values = np.fromiter(map(read, column.texts), np.float64, len(column.texts))
            for code in np.flatnonzero(np.isinf(values)):
                values[code] = np.nan if self.is_missing(column.texts[code]) else np.inf
            numbers = values[column.codes]
            if column.plain is not None:
                np.copyto(
                    numbers, column.plain, where=np.isfinite(numbers) & ~np.isnan(column.plain)
                )
            return numbers
        if column.dtype.kind not in "biuf":
            kind = "dates or times" if column.dtype.kind in "mM" else f"{column.dtype} values"
            raise InputError(f"{batch.titles[role]} holds {kind}. Give a column of real numbers")
        numbers = np.ma.getdata(column).astype(np.float64, copy=False)
        if column.dtype.kind in "iu":
            numbers[inexact_rows(np.ma.getdata(column))] = np.inf
        return (
            np.where(np.ma.getmask(column), np.nan, numbers) if np.ma.is_masked(column) else numbers
        )

    def _assumed_mark(self, batch: Batch, role: str, column: Texts) -> str:
        """The mark for a column such as 950 and 1,234, which only the other columns can settle."""
        others, currency = set(self.marks.values()), self.currencies.get(role, "")
        doubtful = column.where(len({*readings(t, currency).values()}) > 1 for t in column.texts)
        if not doubtful.any():
            return "."
        if len(others) == 1:
            return self.marks.setdefault(role, others.pop())
        # A point marks decimals, bar in a count, or in an amount of a continental file.
        if not (others or role == "count" or (role in AMOUNTS and batch.separator == ";")):
            doubtful &= column.where("," in t or currency_of(t.rstrip()[-1:]) for t in column.texts)
        if doubtful.any():
            row = int(doubtful.argmax())
            problem = (
                f"{shown(batch.cell(role, row))} is ambiguous: its mark could set off decimals or "
                "thousands. Write the numbers with a decimal point and no thousands separators"
            )
            raise batch.refusal(role, row, problem)
        return self.marks.setdefault(role, ".")
