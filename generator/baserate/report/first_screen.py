"""What a manager reads: what was evaluated, what to do and expect, and how far to trust it."""

from collections.abc import Iterator
from dataclasses import dataclass

from baserate.analysis.results import Period, Point
from baserate.formats import fine, num, pct, whole
from baserate.report.results import Model, Results
from baserate.report.wording import amounts
from baserate.report.wording.phrases import (
    counted,
    dated,
    listed,
    one_period,
    per,
    period_name,
    quoted,
)

FAR_OFF = 1.5  # times too high or too low, from which probabilities are given that factor
# Where on the page to look, for a warning with a cause that can be seen.
ANCHORS = {
    "worse-than-chance": "figure-roc",
    "hard-labels": "figure-distributions",
    "constant-score": "figure-distributions",
    "heavy-ties": "table-areas",
    "limits-not-met": "workload",
    "one-sided-costs": "table-assumptions",
    "drift": "drift",
    "recent-drop": "drift",
    "weak-slice": "slices",
    "trade-off": "comparison",
    "partial-period": "table-input",
    "skewed-costs": "methods",
    "few-clusters": "methods",
    "rank-by-loss": "workload",
    "threshold-outside-scores": "figure-distributions",
    "similar-slices": "slices",
}


@dataclass(frozen=True)
class Note:
    text: str
    anchor: str = ""
    code: str = ""  # of a warning


@dataclass(frozen=True)
class FirstScreen:
    subject: str
    why: str
    other_changes: tuple[str, ...]  # over time, in the models that the headline is not about
    queue_rule: str  # if the threshold alone would overrun the capacity
    tiles: tuple[str, ...]
    period: Period  # this and the next are of the periods that the verdict judges
    point: Point | None
    balance: str  # the costs from which the saving comes
    basis: str  # if the figures are held out, and so differ from those below
    certainty: str
    doubts: tuple[Note, ...]
    # For lower down:
    remedies: tuple[str, ...]
    warnings: tuple[Note, ...]


def first_screen(result: Results, lead: Model) -> FirstScreen:
    verdict, told = result.verdict, result.verdict._wording
    period = lead.recent.period if lead.recent and lead.operating_point else result.period
    point = lead.recent.operating_point if lead.recent else lead.operating_point
    # Beside a saving or advice, all is held out. Limits are judged on the cases themselves.
    is_held_out = verdict.code not in ("too-little-data", "limits-not-met")
    tiles = _tiles(result, lead)
    return FirstScreen(
        subject=_subject(result, lead) + _left_out(result),
        why=" ".join(told.why),
        other_changes=tuple(
            each._finding
            for each in result.warnings
            if each.code in ("drift", "recent-drop") and each._model != lead.name
        ),
        queue_rule=_queue_rule(result, lead),
        tiles=tiles,
        period=period,
        point=lead._expected if is_held_out else point,
        balance=_balance(result, lead, period, tiles),
        basis=_basis(result, lead) if is_held_out and "roc" not in tiles else "",
        certainty=" ".join(told.certainty),
        doubts=tuple(_doubts(result, lead, period)),
        remedies=tuple(told.remedies),
        warnings=tuple(Note(x.message, _anchor(x.code), x.code) for x in result.warnings),
    )


def _anchor(code: str) -> str:
    return ANCHORS.get(code, "table-input")


def _subject(result: Results, lead: Model) -> str:
    label, names = result.data._label, listed([quoted(each.name) for each in result.models])
    what = f"Predicting {quoted(label)} with {names}," if label else names
    if not (label or result.comparisons) and lead.name == "score":
        what = "The model"
    data, every = result.data, result.period.every
    cases = f"{what} on {whole(data.rows)} cases"
    if data.unlabelled_are == "weighted" and data.unlabelled:
        cases = (
            f"{what} on {whole(data.rows)} labelled cases of {whole(data.rows + data.unlabelled)}"
        )
    if not lead.periods:
        return f"{cases}."
    first, last = lead.periods[0].start, lead.periods[-1].start
    if every is None:
        return f"{cases} in periods {first} to {last}."
    if every == "week":
        return f"{cases} from the week of {first} to that of {last}."
    return f"{cases} from {first} to {last}."


def _left_out(result: Results) -> str:
    until = result.options.until
    return "" if until is None else f" Any after {dated(until)} are left out."


def _basis(result: Results, lead: Model) -> str:
    if not lead.operating_point:
        return ""
    if lead.promised:
        return "These figures are from later periods, which did not choose the threshold."
    if not lead.cross_validated:
        return ""
    others = "The gap between models, and the details," if result.comparisons else "The details"
    return f"These figures are corrected by cross-validation. {others} are in-sample."


def _queue_rule(result: Results, lead: Model) -> str:
    capacity, unit = result.options.capacity, period_name(result.period)
    if not (result.verdict.rule and capacity and lead._expected):
        return ""
    first = "lowest" if result.options.lower_is_positive else "highest"
    ranked = "expected losses" if result.options.rank_by == "loss" else "scores"
    rule = f"Review the {first} {ranked} first, up to {counted(capacity, 'case')}"
    if not lead.periods:
        alerts = lead._expected.alerts.value or 0
        return f"{rule}." if alerts > capacity and fine(alerts) != fine(capacity) else ""
    if not lead.periods_over_capacity:
        return ""
    idle = sum(not each.alerts for each in lead.periods)
    return (
        f"{rule} {one_period(result.period)}. That limit was reached "
        f"{'on' if unit == 'day' else 'in'} {whole(lead.periods_over_capacity)} of "
        f"{counted(len(lead.periods), unit)}"
        + (f", and {counted(idle, unit)} had no alert." if idle else ".")
    )


def _tiles(result: Results, lead: Model) -> tuple[str, ...]:
    """Three figures: those that the verdict rests on."""
    code, has_costs = result.verdict.code, result.options.has_costs
    rate = "precision" if result.options.max_fpr is None else "fpr"
    if lead._findings.shortage:
        return "positives", "negatives", "roc"
    if not lead.operating_point or code == "no-better-than-chance":
        return "roc", "ap", "positives"
    if code in ("too-little-data", "limits-not-met") or (code == "no-gain" and not has_costs):
        return (
            "precision" if rate == "fpr" and result.options.min_precision else "alerts",
            "recall",
            rate,
        )
    if code == "no-gain":
        return "cost", "nothing", "everything"
    return "alerts", "catches", "saving" if has_costs else rate


def _balance(result: Results, lead: Model, period: Period, tiles: tuple[str, ...]) -> str:
    saving, currency = result.verdict.saving.value, result.options.currency
    if not result.verdict.rule or saving is None or period.cost_of_nothing is None:
        gain = lead._findings.gain
        shows_amounts = "cost" in tiles or (gain and gain.unbeaten)
        return "Amounts are in the units of your costs." if shows_amounts and not currency else ""
    before, after = amounts.before_and_after(period.cost_of_nothing, saving, currency)
    return (
        f"Flagging nothing costs {before} {per(period)}"
        f"{'' if currency else ', in the units of your costs'}. With the rule, misses and alerts "
        f"cost {after}."
    )


def _doubts(result: Results, lead: Model, period: Period) -> Iterator[Note]:
    """What could make the verdict wrong."""
    options = result.options
    yield from map(Note, result.verdict._wording.doubts)
    for each in result.warnings:
        if each.changes_decision:
            yield Note(each._cause, _anchor(each.code))
    found = lead.calibration
    if found and found.finding not in ("holds", "cannot-tell") and result.verdict.code != "no-goal":
        ratio, whose = found.observed_over_expected.value, f" of {quoted(lead.name)}"
        off = found.finding.replace("-", " ")
        if ratio and max(ratio, 1 / ratio) >= FAR_OFF:
            off = f"about {num(max(ratio, 1 / ratio))} times too {'high' if ratio < 1 else 'low'}"
        whose *= bool(result.comparisons)
        yield Note(f"The probabilities{whose} are {off}, so do not read them as chances.", "risks")
    if result.verdict.rule:
        assumed = ["that new cases will be like these"]
        assumed.append(f"that {pct(period.prevalence)} of them will be positive")
        if result.data.unlabelled and result.data.unlabelled_are == "negative":
            assumed.append("that no positive lacks its label")
        assumed += ["that your costs are right"] * options.has_costs
        yield Note(f"It assumes {listed(assumed)}.", "table-assumptions")
