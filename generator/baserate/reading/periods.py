"""Puts each row's time in a period."""

import re
from calendar import monthrange
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np

from baserate.arrays import Bools, Ints
from baserate.errors import InputError, flag
from baserate.reading.batches import Batch, Texts, as_texts
from baserate.reading.cases import MAX_PERIODS, InputMetadata
from baserate.reading.columns import shown
from baserate.reading.times import fields_of, read_time, to_the_hour

EVERY = ("hour", "day", "week", "month")
DAY_FIRST, MONTH_FIRST = 0, 1
Start = Any  # ISO text, or a period's number


class Periods:
    """A date such as 02/03/2026 keeps both its readings until the column settles the order."""

    def __init__(self, every: str | None, layout: str | None, until: str | int | None) -> None:
        if every not in (None, *EVERY):
            raise InputError(f"{flag('every')} must be hour, day, week or month, not {every!r}")
        if layout is not None and not _is_layout(layout):
            raise InputError(
                f"{flag('time_format')} must be a pattern of strptime with a year, such as "
                f"%d/%m/%Y, not {shown(str(layout))}"
            )
        self.every, self.layout, self.until = every, layout, until
        self.orders = {DAY_FIRST, MONTH_FIRST}
        self.codes: dict[tuple[Start, Start], int] = {}
        self.kind = self.example = ""
        self.short_dates: set[tuple[str, str]] = set()  # first and last numbers, as of 13/03/26

    def column(self, batch: Batch, is_missing: Callable[[str], bool]) -> Texts:
        """The times as few texts."""
        column = batch.columns["time"]
        if not isinstance(column, Texts) and column.dtype.kind == "M":
            column = column.astype("datetime64[h]" if self.every == "hour" else "datetime64[D]")
            self.layout = None
        found = as_texts(column)
        hours = Texts.of(to_the_hour(found.texts))
        texts = ["" if is_missing(text) else text for text in hours.texts]
        return Texts(
            texts, found.codes if len(texts) == len(found.texts) else hours.codes[found.codes]
        )

    def number(self, batch: Batch, column: Texts, kept: Bools | slice) -> Ints:
        """The code of each kept row."""
        starts = {}
        for code in column.used(kept):
            try:
                starts[code] = self._accept(column.texts[code])
            except InputError as error:
                row = int(np.argmax(column.codes == code))
                raise batch.refusal(
                    "time", row, f"{shown(batch.cell('time', row))} {error}"
                ) from None
            if len(starts) % MAX_PERIODS == 1:  # so that a column of ids is refused at once
                self._require_few(batch, {pair[min(self.orders)] for pair in starts.values()})
        places = np.zeros(len(column.texts), np.intp)
        for code, pair in starts.items():
            key = pair[min(self.orders)], pair[max(self.orders)]
            places[code] = self.codes.setdefault(key, len(self.codes))
        self._require_few(batch, {pair[min(self.orders)] for pair in self.codes})
        return places[column.codes[kept]]

    def _accept(self, text: str) -> tuple[Start, Start]:
        kind, times = self._read(text)
        fitting = {order for order, time in enumerate(times) if time is not None}
        if not fitting:
            if self.layout:
                raise InputError(
                    f"does not match {flag('time_format', self.layout)}. Correct either"
                )
            raise InputError(
                "is not a date, a time or a whole number. Write it as 2026-03-13 or "
                f"2026-03-13 09:30, or describe it, as in {flag('time_format', '%d/%m/%Y')}"
            )
        if self.kind not in ("", kind) or not fitting & self.orders:
            raise InputError(
                f"is not written as {shown(self.example)} is. Write the whole column in one way, "
                "such as 2026-03-13"
            )
        if not self.kind or self.orders - fitting:
            self.kind, self.example, self.orders = kind, text, self.orders & fitting
        if kind == "number" and self.every:
            raise InputError(
                f"is a period's number, which {flag('every')} cannot regroup. Leave that out or, "
                f"if these are dates, give {flag('time_format', '%Y%m%d')}"
            )
        if short := re.match(r"\s*(\d\d)\D\d\d\D(\d\d)\b", text) if kind == "either" else None:
            self.short_dates.add((short[1], short[2]))
        return self._start(times[DAY_FIRST]), self._start(times[MONTH_FIRST])

    def _read(self, text: str) -> tuple[str, list[datetime | int | None]]:
        """The kind of spelling, and its meaning in each order."""
        whole = re.fullmatch(r"\s*([-+]?[0-9]{1,18})([.,]0*)?\s*", text)
        if self.layout:
            with suppress(ValueError):
                time = datetime.strptime(
                    whole[1] if whole and "." not in self.layout else text.strip(), self.layout
                )
                return "date", [time.replace(tzinfo=None)] * 2
            return "date", []
        if whole:
            return "number", [int(whole[1])] * 2
        fields = fields_of(text)
        times = [read_time(fields, day_first) for day_first in (True, False)]
        return "either" if "either" in fields else "date", [*times]

    def _start(self, time: datetime | int | None) -> Start:
        if not isinstance(time, datetime):
            return time
        if self.every == "hour":
            return time.replace(minute=0).isoformat(timespec="minutes")
        days = {"week": time.weekday(), "month": time.day - 1}.get(self.every or "day", 0)
        return (time - timedelta(days)).date().isoformat()

    def _require_few(self, batch: Batch, starts: set[Start]) -> None:
        if len(starts) > MAX_PERIODS:
            remedy = f"Make them longer with {flag('every')}, or give a shorter span"
            if self.kind == "number":
                remedy = f"Each whole number is a period: give dates, which {flag('every')} groups"
            raise InputError(
                f"{batch.titles['time']} has more than {MAX_PERIODS:,} periods, the limit. {remedy}"
            )

    def describe(self, title: str, metadata: InputMetadata) -> None:
        """Once every row is read."""
        first, last = min(self.orders), max(self.orders)
        days, years = (set(each) for each in zip(*self.short_dates or [("", "")], strict=True))
        may_be_year_first = first == DAY_FIRST and len(years) > len(days)
        if may_be_year_first or any(pair[first] != pair[last] for pair in self.codes):
            raise InputError(
                f"{title}: nothing settles the order of day, month and year in dates such as "
                f"{shown(self.example)}. Give it, as in {flag('time_format', '%d/%m/%Y')} or "
                f"{flag('time_format', '%m/%d/%Y')}"
            )
        starts = [pair[first] for pair in self.codes]
        if self.every == "hour" and all(start.endswith("T00:00") for start in starts):
            raise InputError(f"{title} has no times of day. Leave out {flag('every', 'hour')}")
        if len(set(starts)) == 1:
            shorter = "" if self.kind == "number" else f", shorten them with {flag('every')}"
            raise InputError(
                f"{title} has only one period, {starts[0]}, and periods are compared with each "
                f"other. Give a longer span{shorter}, or leave out {flag('time')}"
            )
        metadata.period_starts = starts
        metadata.every = None if self.kind == "number" else self.every or "day"
        if self.until is not None:
            metadata.last_chosen = self._last_chosen(starts)

    def _last_chosen(self, starts: list[Start]) -> Start:
        given = f"{flag('choose_until')} {shown(str(self.until))}"
        span = f"The periods run from {min(starts)} to {max(starts)}: name one before the last"
        time = self._end_of(str(self.until))
        if time is None or isinstance(time, int) != (self.kind == "number"):
            raise InputError(f"{given} is not written as a period is. {span}")
        last = self._start(time)
        if not min(starts) <= last < max(starts):
            cause = "leaves no later period" if last == max(starts) else "is outside the data"
            raise InputError(f"{given} {cause}. {span}")
        return max(start for start in starts if start <= last)

    def _end_of(self, text: str) -> datetime | int | None:
        """The last hour of a month, day or hour, written as the column is or beyond doubt."""
        fields, times = fields_of(text), self._read(text)[1]
        meant = {times[order] for order in self.orders if times} - {None}
        time = meant.pop() if len(meant) == 1 else None
        if time is None and "either" not in fields:
            time = read_time(fields, day_first=True)
        if not isinstance(time, datetime) or "hour" in fields or time.hour:
            return time
        is_month = fields and "day" not in fields
        return time.replace(
            day=monthrange(time.year, time.month)[1] if is_month else time.day, hour=23
        )


def _is_layout(layout: str) -> bool:
    """Whether it reads back what it writes, the year included."""
    sample = datetime(2026, 3, 13, tzinfo=UTC)
    try:
        return datetime.strptime(sample.strftime(layout), layout).year == sample.year
    except (TypeError, ValueError, re.error):
        return False
