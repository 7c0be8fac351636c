"""Whether anything moved over the periods by more than noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from baserate.analysis.drift.change_point import (
    LEAST_POINTS,
    MOST_POINTS,
    Change,
    Series,
    change_along,
    strongest_change,
)
from baserate.analysis.uncertainty import proportions
from baserate.arrays import Floats, Ints
from baserate.formats import fine_pct, pct
from baserate.metrics.intervals import LEVEL, Estimate

Movement = Literal["rose", "fell", "steady"]  # steady: no drift was shown
Cause = Literal["prevalence", "model", "both", "unclear"]
POSITIVE, NEGATIVE = 0, 1  # places in a pair
FALSE_CLAIMS = 1 - LEVEL  # of steady files, over all measures and models
MINOR_PART = 0.2  # of a fall in precision: a cause that explains less is not named
MOST_WINDOWS, WINDOW_POSITIVES = 26, 10  # for drawing
FEW_PERIODS = 10
OVERDISPERSION = 9  # times the variance that sampling explains
AUTOCORRELATION = 0.5  # a storm's correlation from one period to the next, that is not yet drift
CAUSES: dict[Cause, str] = {
    "prevalence": "Precision fell mainly because positives became rarer.",
    "model": "Precision fell because the model now tells the classes apart less well.",
    "both": "Precision fell for two reasons: positives became rarer, and the model tells the "
    "classes apart less well.",
    "unclear": "The data cannot tell whether the prevalence or the model made precision fall.",
}


@dataclass(frozen=True, eq=False)
class PeriodCounts:
    """One entry for each period, in order, all on one scale. Each pair is positives, negatives."""

    starts: Sequence[str] | Sequence[int]
    cases: tuple[Floats, Floats]
    effective: tuple[Floats, Floats]  # how many equally weighted cases would tell as much
    raised: tuple[Floats, Floats] | None  # at or past the threshold; None without one
    reviewed: tuple[Floats, Floats] | None  # of those, within the capacity


@dataclass(frozen=True)
class Drift:
    text: str
    prevalence: Movement
    precision: Movement | None  # None without a threshold
    recall: Movement | None
    false_positive_rate: Movement | None
    cause: Cause | None  # if precision fell


@dataclass(frozen=True)
class Trend:
    """Rates over time, with neighbouring periods pooled until each can be drawn."""

    spans: tuple[tuple[int, int], ...]  # the first and last period of each pool, by position
    prevalence: tuple[Estimate, ...]
    precision: tuple[Estimate, ...]  # this and the next are empty without a threshold
    recall: tuple[Estimate, ...]


@dataclass(frozen=True, eq=False)
class _Rate:
    """A part over itself and the rest. Each holds, by period, its weights and their squares."""

    part: Floats
    rest: Floats
    units: tuple[float, float]  # what a case on each side usually weighs

    def pooled(self, firsts: Ints) -> "_Rate":
        part, rest = (np.add.reduceat(side, firsts, axis=1) for side in (self.part, self.rest))
        return _Rate(part, rest, self.units)

    def estimates(self) -> tuple[Estimate, ...]:
        part, rest = (
            [proportions.amount(total, squares, unit) for total, squares in side.T.tolist()]
            for side, unit in zip((self.part, self.rest), self.units, strict=True)
        )
        return tuple(map(proportions.share, part, rest))

    def log_odds(self) -> Series:
        part, rest = self.part[0], self.rest[0]
        if not (part.any() and rest.any()):
            return Series(np.zeros(len(part)), np.full(len(part), np.inf))
        # Half a case of the scarcer side, and the other in proportion, keep the logarithms finite.
        scarcity = [side[1].sum() / side[0].sum() ** 2 for side in (self.part, self.rest)]
        extra = max(scarcity) / 2
        values = np.log((part / part.sum() + extra) / (rest / rest.sum() + extra))
        # Variances as if nothing moved, so that a point's weight does not follow its value.
        sizes = (part + rest) / (part + rest).sum()
        return Series(values, np.where(sizes > 0, sum(scarcity) / (sizes + extra), np.inf))

    def over(self, windows: slice) -> float:
        part, rest = self.part[0, windows].sum(), self.rest[0, windows].sum()
        return float(part / (part + rest))


def _rates(counts: PeriodCounts) -> dict[str, _Rate]:
    weights = [
        cases / np.where(effective > 0, effective, 1)
        for cases, effective in zip(counts.cases, counts.effective, strict=True)
    ]
    usual = [
        float(weight @ cases / cases.sum()) if cases.any() else 1
        for weight, cases in zip(weights, counts.cases, strict=True)
    ]

    def rate(part: Floats, rest: Floats, classes: tuple[int, int]) -> _Rate:
        one, other = classes
        sides = np.array([part, part * weights[one]]), np.array([rest, rest * weights[other]])
        return _Rate(*sides, (usual[one], usual[other]))

    positives, negatives = counts.cases
    rates = {"prevalence": rate(positives, negatives, (POSITIVE, NEGATIVE))}
    if counts.raised is None or counts.reviewed is None:
        return rates
    for prefix, (tp, fp) in (("", counts.reviewed), ("raised ", counts.raised)):
        rates[f"{prefix}precision"] = rate(tp, fp, (POSITIVE, NEGATIVE))
        rates[f"{prefix}recall"] = rate(tp, _less(positives, tp), (POSITIVE, POSITIVE))
    fp = counts.raised[NEGATIVE]
    rates["false positive rate"] = rate(fp, _less(negatives, fp), (NEGATIVE, NEGATIVE))
    return rates


def _less(whole: Floats, part: Floats) -> Floats:
    return np.where(whole - part > 1e-9 * whole, whole - part, 0)  # not what rounding leaves


def _firsts(periods: int, windows: int) -> Ints:
    return np.arange(windows) * periods // windows


def trend(counts: PeriodCounts) -> Trend:
    """The intervals show sampling alone, so a stormy period stands clear of its neighbours."""
    periods = len(counts.starts)
    affordable = max(counts.effective[0].sum() / WINDOW_POSITIVES, 2)
    length = math.ceil(periods / min(affordable, MOST_WINDOWS))
    firsts = _firsts(periods, math.ceil(periods / length))
    rates = _rates(counts)
    prevalence, precision, recall = (
        rates[name].pooled(firsts).estimates() if name in rates else ()
        for name in ("prevalence", "precision", "recall")
    )
    spans = zip(firsts.tolist(), [*(firsts[1:] - 1).tolist(), periods - 1], strict=True)
    return Trend(tuple(spans), prevalence, precision, recall)


def drift(counts: PeriodCounts, models: int = 1) -> Drift:
    """`models` is how many the report tests, since they share the chance of a false claim.

    Periods are pooled into a few stretches, so that a storm of several days counts once.
    """
    periods = len(counts.starts)
    firsts = _firsts(periods, min(periods, MOST_POINTS, max(periods // 4, 10)))
    rates = {name: rate.pooled(firsts) for name, rate in _rates(counts).items()}
    series = {name: rate.log_odds() for name, rate in rates.items()}
    tested = [name for name in rates if not name.startswith("raised")]
    level = FALSE_CLAIMS / (1 + 3 * models if len(tested) > 1 else 1)
    autocorrelation = _window_autocorrelation(periods / len(firsts))
    changes = {name: strongest_change(series[name], autocorrelation) for name in tested}
    moved = {name: found for name, found in changes.items() if found and found.p_value <= level}
    cause, remarks = None, []
    if "precision" in moved and moved["precision"].size < 0:
        cause, shift = _cause(series, moved["precision"])
        if shift:
            moved = {"prevalence": shift} | moved
        remarks.append(CAUSES[cause])
    if "recall" in moved and _is_capacity(series, moved["recall"]):
        remarks.append("Recall moved because the capacity cut off a different share of the alerts.")
    sentences = [
        _movement_words(name, rates[name], change, [counts.starts[first] for first in firsts])
        for name, change in moved.items()
    ]
    movements: dict[str, Movement] = dict.fromkeys(tested, "steady")
    movements |= {name: "rose" if change.size > 0 else "fell" for name, change in moved.items()}
    sentences = sentences or [_steady_words(periods, changes)]
    if "prevalence" not in moved and periods >= LEAST_POINTS:
        remarks += _storm_words(rates["prevalence"], series["prevalence"])
    return Drift(
        text=" ".join(sentences + remarks),
        prevalence=movements["prevalence"],
        precision=movements.get("precision"),
        recall=movements.get("recall"),
        false_positive_rate=movements.get("false positive rate"),
        cause=cause,
    )


def _window_autocorrelation(length: float) -> float:
    """The correlation of neighbouring stretches of this many periods, in storms that linger."""
    faded = 1 - AUTOCORRELATION**length
    spread = length * (1 - AUTOCORRELATION**2) - 2 * AUTOCORRELATION * faded
    return float(AUTOCORRELATION * faded**2 / spread)


def _cause(series: dict[str, Series], fall: Change) -> tuple[Cause, Change | None]:
    """The log-odds of precision are those of the prevalence, plus what an alert adds to them.

    Also gives the prevalence's change, if it is a cause.
    """
    base, raised = series["prevalence"], series["raised precision"]
    # Its cases are among the prevalence's, so the difference varies no more than it does.
    evidence = Series(raised.values - base.values, raised.variances)
    parts = [change_along(each, fall.shape) for each in (base, evidence)]
    prevalence, model = (
        part is not None and part.p_value <= FALSE_CLAIMS and part.size < MINOR_PART * fall.size
        for part in parts
    )
    if prevalence:
        return "both" if model else "prevalence", parts[0]
    return "model" if model else "unclear", None


def _is_capacity(series: dict[str, Series], change: Change) -> bool:
    """Whether little of a change in recall is left among the cases that were raised."""
    raised = change_along(series["raised recall"], change.shape)
    return raised is not None and raised.size / change.size < MINOR_PART


def _movement_words(name: str, rate: _Rate, change: Change, starts: Sequence[str | int]) -> str:
    known = np.flatnonzero(rate.part[0] + rate.rest[0])
    is_step = len(np.unique(change.shape)) == 2
    split = int(np.argmax(change.shape) if is_step else known[len(known) // 2])
    before, after = rate.over(slice(split)), rate.over(slice(split, None))
    opening = f"{name.capitalize()} {'rose' if change.size > 0 else 'fell'} beyond noise"
    if (after - before) * change.size <= 0:  # a storm can outweigh the usual level in the totals
        return f"{opening} in ordinary periods."
    style = fine_pct if pct(before) == pct(after) else pct
    start = starts[split] if isinstance(starts[split], str) else f"period {starts[split]}"
    return f"{opening}: {style(before)} before {start}, and {style(after)} from then on."


def _storm_words(prevalence: _Rate, series: Series) -> list[str]:
    """Where the eye sees a change in the chart, say why it is not called drift."""
    distances = (series.values - np.median(series.values)) ** 2 / series.variances
    if distances.mean() < OVERDISPERSION:
        return []
    seen = [each.value for each in prevalence.estimates() if each.value is not None]
    return [
        f"Prevalence does swing, from {pct(min(seen))} in one stretch to {pct(max(seen))} in "
        "another, but a lasting change cannot be told from such storms."
    ]


def _steady_words(periods: int, changes: dict[str, Change | None]) -> str:
    if periods < LEAST_POINTS:
        return (
            "Two periods cannot tell drift from ordinary ups and downs. "
            "Shorter periods (--every) might."
        )
    names = [name for name, change in changes.items() if change]
    if not names:
        return "Too few periods have cases of both classes to tell whether anything drifted."
    listed = f"{', '.join(names[:-1])} or {names[-1]}" if names[1:] else names[0]
    text = f"There is no clear drift in {listed}."
    return (
        f"{text} With so few periods, only a large one would show."
        if periods < FEW_PERIODS
        else text
    )
