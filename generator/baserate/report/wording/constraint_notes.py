"""What a verdict says about the limits: by how much they are missed, or how far to trust them."""

from collections.abc import Iterator, Mapping

from baserate.analysis.results import Analysis
from baserate.formats import fine, fine_pct, pct, whole
from baserate.metrics.decisions import LIMITED, MAXIMUMS
from baserate.report.wording.phrases import counted, listed, per
from baserate.report.wording.verdict_context import VerdictContext

WORTH_SAYING = 0.1  # the chance that a limit is missed on new data
RATES = {"min_recall": "recall", "min_precision": "precision", "max_fpr": "the false positive rate"}


def _reached(context: VerdictContext) -> str:
    return shortfalls(context, context.limits.reached)


def shortfalls(analysis: Analysis, reached: Mapping[str, float]) -> str:
    """What was reached, beside each limit that it misses."""
    misses = []
    for name, value in reached.items():
        limit = getattr(analysis.options, name)
        if name == "capacity":
            written = round(value) if value >= 100 else float(f"{value:.3g}")
            over = (written if written > limit else value) - limit  # so that the figures add up
            misses.append(
                f"it raises {counted(value, 'alert')} {per(analysis.period)}, {fine(over)} "
                f"over the capacity of {fine(limit)}"
            )
        else:
            kind = "maximum" if name in MAXIMUMS else "minimum"
            misses.append(f"{RATES[name]} is {fine_pct(value)} ({kind} {fine_pct(limit)})")
    return listed(misses)


def _chosen_on(context: VerdictContext) -> str:
    """Named only where the figures beside the verdict are of other periods."""
    if context.model.promised:
        return " in the earlier periods"
    return " over all the periods" if context.model.recent else ""


def of_missed(context: VerdictContext) -> Iterator[str]:
    options, period, part = context.options, context.period, context.limits.part
    if not options.chooses or part in ("later", "recent"):
        yield f"{context.where if part == 'recent' else ''}{_reached(context)}."
        return
    if context.flags_something:
        yield f"At the nearest threshold{_chosen_on(context)}, {_reached(context)}."
    else:
        yield "No threshold comes nearer than flagging nothing, which catches nothing."
    if period.count and options.capacity is not None and options.min_recall:
        yield f"The capacity allows only {counted(options.capacity, 'review')} {per(period)}."


def _demands(context: VerdictContext) -> list[str]:
    return [
        f"{rate} is at {'most' if name in MAXIMUMS else 'least'} {fine_pct(limit)}"
        for name, rate in RATES.items()
        if (limit := getattr(context.options, name)) is not None and (limit or name in MAXIMUMS)
    ]


def of_unassured(context: VerdictContext) -> Iterator[str]:
    limits, sure = context.limits, pct(context.options.assurance)
    whose = f" of {context.name}" if context.comparisons else ""
    yield (
        f"A threshold{whose} meets your limits{_chosen_on(context) or ' on these cases'}, but for "
        f"none can we be {sure} sure that, on new cases, {listed(_demands(context))}."
    )
    if limits.needed:
        yield (
            f"About {whole(limits.needed)} {limits.label}s like these {whole(limits.cases)} would "
            f"give that assurance: collect about {context.more_data}."
        )
    else:
        yield "More data like this would not give that assurance: ease the limit."


def is_assured(context: VerdictContext) -> bool:
    has_drifted = context.model._drift and context.model._drift.shifts
    return bool(context.options.assurance) and context.limits.status == "met" and not has_drifted


def certainty(context: VerdictContext) -> Iterator[str]:
    if is_assured(context):
        sure = pct(context.options.assurance)
        for each in _demands(context):
            yield f"We can be {sure} sure that {each} on new data like this."


def _missed_when_held_out(context: VerdictContext) -> dict[str, float]:
    """The threshold meets these limits, yet the figures to expect, as written, do not."""
    missed: dict[str, float] = {}
    if context.limits.status != "met":
        return missed
    for name, measure in LIMITED.items():
        limit = getattr(context.options, name)
        value = getattr(context.model._expected, measure).value
        is_told = context.limits.chance_of_missing.get(name, 0) >= WORTH_SAYING
        if limit is None or value is None or is_told:
            continue
        style = fine if name == "capacity" else fine_pct
        if (value > limit) == (name in MAXIMUMS) and style(value) != style(limit):
            missed[name] = value
    return missed


def doubts(context: VerdictContext) -> Iterator[str]:
    options, period, limits = context.options, context.period, context.limits
    if limits.status == "within-chance":
        yield f"{context.where}{_reached(context)}, which misses by no more than chance could."
    if missed := _missed_when_held_out(context):
        yield f"There is no room to spare: in the figures to expect, {shortfalls(context, missed)}."
    for name, chance in limits.chance_of_missing.items():
        if chance >= WORTH_SAYING:
            misses = "exceeds" if name in MAXIMUMS else "falls short of"
            yield (
                f"On new data, {RATES[name]} {misses} {fine_pct(getattr(options, name))} "
                f"{_how_often(chance)}, since the assurance is off."
            )
    if _is_averaged(context) and not options.volume:
        yield f"The capacity is taken to be for all {counted(period.volume, 'case')}."
    elif _is_averaged(context) and "capacity" not in missed | dict(limits.reached):
        yield "The capacity is met on average only, and a busy period can exceed it."
    if options.rank_by == "loss":
        yield "Ranking by loss is a leak unless each amount is known before its label."


def remedies(context: VerdictContext) -> Iterator[str]:
    if _is_averaged(context):
        yield (
            "Add --time to hold the capacity in each period."
            if context.options.volume
            else "Add --time or --volume to make the capacity one period's."
        )


def _is_averaged(context: VerdictContext) -> bool:
    return context.options.capacity is not None and context.period.count is None


def _how_often(chance: float) -> str:
    if chance > 0.95:
        return "almost always"
    return f"about {'half' if 0.35 <= chance <= 0.65 else pct(round(chance, 1)) + ' of'} the time"
