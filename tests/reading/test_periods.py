from datetime import UTC, date, datetime, timedelta, timezone

import numpy as np
import pytest

from baserate import InputError, evaluate
from baserate.reading.cases import MAX_PERIODS, Cases
from readers import chunks_of, parquet_file, refusal

TIMES = [datetime(2026, 3, 2, 0, 5, 7), datetime(2026, 3, 13, 21, 30), datetime(2026, 4, 1, 12)]
STARTS = {
    "hour": ["2026-03-02T00:00", "2026-03-13T21:00", "2026-04-01T12:00"],
    "day": ["2026-03-02", "2026-03-13", "2026-04-01"],
    "week": ["2026-03-02", "2026-03-09", "2026-03-30"],
    "month": ["2026-03-01", "2026-03-01", "2026-04-01"],
}


def with_times(*times):
    return "label;score;t\n" + "".join(f"{n % 2};1;{time}\n" for n, time in enumerate(times))


def starts(data, **options):
    chunks, metadata = chunks_of(data, time="t", **options)
    return [metadata.period_starts[code] for code in Cases.join(chunks).period]


def from_python(times, **options):
    result = evaluate(np.arange(len(times)) % 2, range(len(times)), time=times, **options)
    return [period.start for period in result.models[0].periods]


@pytest.mark.parametrize(
    "layout",
    [
        "%Y-%m-%d %H:%M",
        "%Y-%m-%dT%H:%M:%S.%fZ",
        "%Y-%m-%dT%H:%M:%S-08:00",
        "%Y-%m-%d %H:%M:%S +0530",
        "%Y-%m-%d %H:%M:%S UTC",
        "%Y-%m-%dT%H:%M+01:00[Europe/Paris]",
        "%Y%m%dT%H%M%S",
        "%Y/%m/%d %H:%M",
        "%d.%m.%Y, %H:%M",
        "%d/%m/%y %H.%M",
        "%m/%d/%Y %I:%M:%S %p",
        "%d%b%Y:%H:%M:%S",
        "%a, %d %b %Y %H:%M:%S GMT",
        "%A, %B %d, %Y %I:%M %p",
    ],
)
def test_text_counts_as_it_is_written(layout):
    assert starts(with_times(*(t.strftime(layout) for t in TIMES)), every="hour") == STARTS["hour"]


@pytest.mark.parametrize("every", STARTS)
def test_each_length_of_period(every):
    assert starts(with_times(*TIMES), every=every) == STARTS[every]
    assert from_python(TIMES, every=every) == sorted(set(STARTS[every]))


def test_periods_agree_with_the_calendar():
    random = np.random.default_rng(0)
    days = [date(1890, 1, 1) + timedelta(int(n)) for n in random.integers(0, 80_000, 300)]
    mondays = [date.fromisocalendar(*day.isocalendar()[:2], 1).isoformat() for day in days]
    assert starts(with_times(*(day.strftime("%m/%d/%Y") for day in days)), every="week") == mondays


def test_a_late_row_settles_day_against_month(small_batches):
    early = ["02/03/2026", "03/02/2026"] * 3
    assert starts(with_times(*early, "13/03/2026", *early))[::7] == ["2026-03-02"] * 2
    assert starts(with_times(*early, "03/13/2026", *early))[::7] == ["2026-02-03"] * 2
    assert starts(with_times(*early), time_format="%m/%d/%Y")[0] == "2026-02-03"


def test_zoned_types_count_in_utc():
    zoned = "(VALUES (1, '2026-03-02 01:00:00+05'), (0, '2026-03-02 23:00:00-05')) AS v(label, t)"
    path = parquet_file(f"SELECT label, 1 AS score, t::TIMESTAMPTZ AS t FROM {zoned}")
    east = timezone(timedelta(hours=5))
    times = [datetime(2026, 3, 2, 1, tzinfo=east), datetime(2026, 3, 3, 4, tzinfo=UTC)]
    assert starts(path) == from_python(times) == ["2026-03-01", "2026-03-03"]


def test_whole_numbers_are_period_numbers():
    assert starts(with_times(10, "9.0", -1)) == [10, 9, -1]
    assert chunks_of(with_times(1, 2), time="t")[1].every is None
    assert from_python([10.0, 9.0, 9.0]) == [9, 10]
    assert from_python([20260302, 20260313], time_format="%Y%m%d") == STARTS["day"][:2]


@pytest.mark.parametrize(
    ("options", "last"),
    [
        ({"choose_until": "2026-03-13"}, "2026-03-13"),
        ({"choose_until": "2026-03-12"}, "2026-03-02"),
        ({"choose_until": "13/03/2026"}, "2026-03-13"),
        ({"choose_until": "2026-03"}, "2026-03-13"),
        ({"choose_until": date(2026, 3, 10), "every": "week"}, "2026-03-09"),
        ({"choose_until": "2026-03-13", "every": "hour"}, "2026-03-13T21:00"),
        ({"choose_until": "2026-03-13 20:59", "every": "hour"}, "2026-03-02T00:00"),
    ],
)
def test_the_last_period_that_chooses(options, last):
    assert chunks_of(with_times(*TIMES), time="t", **options)[1].last_chosen == last


def test_the_last_period_may_be_written_as_the_column_is():
    def last(times, **options):
        return chunks_of(with_times(*times), time="t", **options)[1].last_chosen

    assert last([1, 5, 9], choose_until="7") == 5
    assert last(["01/03/2026", "13/03/2026"], choose_until="02/03/2026") == "2026-03-01"
    for until in ("20260302", "2026-03-02"):
        assert last([20260302, 20260313], time_format="%Y%m%d", choose_until=until) == "2026-03-02"


@pytest.mark.parametrize(
    ("times", "options", "words"),
    [
        (["2026-03-02", "soon"], {}, ["line 3", "'soon'", "--time-format"]),
        (["2026-03-02", "2026-02-30"], {}, ["line 3", "not a date"]),
        (["2026-03-02", "2026-03-03 25:00"], {}, ["line 3", "not a date"]),
        (["2026-03-02", "NA"], {}, ["line 3", "--drop-missing"]),
        ([1, 46094.5], {}, ["line 3", "not a date"]),
        (["2026-03-02", 7], {}, ["line 3", "not written as '2026-03-02'"]),
        (["13/03/2026", "03/14/2026"], {}, ["line 3", "not written as '13/03/2026'"]),
        (["13/03/2026", "2026-02-03"], {}, ["line 3", "not written as"]),
        (["02/03/2026", "03/03/2026"], {}, ["'02/03/2026'", "--time-format"]),
        (["26/03/01", "26/03/02", "26/03/13"], {}, ["order of day, month and year"]),
        (TIMES, {"time_format": "%d/%m/%Y"}, ["line 2", "does not match"]),
        (TIMES, {"time_format": "DD/MM/YYYY"}, ["such as %d/%m/%Y"]),
        (TIMES, {"every": "year"}, ["hour, day, week or month"]),
        ([1, 2], {"every": "day"}, ["period's number", "--every"]),
        (STARTS["day"], {"every": "hour"}, ["no times of day"]),
        (TIMES[:2], {"every": "month"}, ["only one period, 2026-03-01"]),
        (range(MAX_PERIODS + 1), {}, ["10,000", "--every"]),
        (np.arange(MAX_PERIODS + 1).astype("M8[D]"), {}, ["10,000", "--every"]),
        (TIMES, {"choose_until": "2026-03-01"}, ["outside", "2026-03-02 to 2026-04-01"]),
        (TIMES, {"choose_until": "2027-01-01"}, ["outside"]),
        (TIMES, {"choose_until": "2026-04-01"}, ["no later period"]),
        (TIMES, {"choose_until": "03/04/2026"}, ["not written as a period"]),
        (TIMES, {"choose_until": 3}, ["not written as a period"]),
        ([1, 2], {"choose_until": "2026-03-02"}, ["not written as a period"]),
    ],
)
def test_bad_times(times, options, words):
    message = refusal(with_times(*times), time="t", **options)
    assert all(word in message for word in words), message


def test_the_limit_counts_periods_and_not_times():
    assert len(set(starts(with_times(*range(MAX_PERIODS))))) == MAX_PERIODS
    days = np.arange(MAX_PERIODS + 5).astype("M8[D]")
    assert len(set(starts(with_times(*days), every="month"))) == 329


def test_a_dropped_row_makes_no_period():
    assert starts(with_times(1, 2, "") + "1;;3\n", drop_missing=True) == [1, 2]


def test_options_for_periods_need_a_time():
    with pytest.raises(InputError, match="`every` needs each case's time"):
        evaluate([1, 0], [2, 1], every="week")
