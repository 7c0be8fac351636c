"""What a verdict says about the limits: by how much they are missed, or how far to trust them."""

from collections.abc import Iterator

from baserate.analysis.results import MissedLimits
from baserate.formats import fine, fine_pct, pct, whole
from baserate.metrics.decisions import LIMITED
from baserate.report.wording.phrases import counted, listed, per
from baserate.report.wording.verdict_context import VerdictContext

WORTH_SAYING = 0.1  # the chance that a minimum fails on new data


def of_missed(context: VerdictContext, missed: MissedLimits) -> Iterator[str]:
    options, period = context.options, context.period
    was_choosing = options.chooses and not missed.is_later_only
    assurance, misses = options.assurance if was_choosing else None, []
    for name, value in missed.reached.items():
        limit, measure = getattr(options, name), LIMITED[name]
        if name == "capacity":
            misses.append(
                f"it raises {counted(value, 'alert')} {per(period)}, {fine(value - limit)} over "
                f"the capacity of {fine(limit)}"
            )
        else:
            if assurance:
                measure = f"the {measure} that we can be {pct(assurance)} sure of"
            misses.append(f"{measure} is {fine_pct(value)} (minimum {fine_pct(limit)})")
    if was_choosing and not context.flags_something:
        yield "No threshold comes nearer than flagging nothing, which catches nothing."
    else:
        yield f"{'At the nearest threshold, ' if was_choosing else ''}{listed(misses)}."
    if was_choosing and period.count and options.capacity is not None and options.min_recall:
        yield f"The capacity allows only {counted(options.capacity, 'review')} {per(period)}."
    if assurance and missed.positives_needed:
        needed, have = whole(missed.positives_needed), whole(missed.positives)
        yield f"About {needed} positives like these {have} would give that assurance."
    elif assurance:
        yield "More data like this would not give that assurance."


def of_advice(context: VerdictContext) -> Iterator[str]:
    options, period = context.options, context.period
    for name, chance in context.decision.chance_of_missing.items():
        measure, least = LIMITED[name], getattr(options, name)
        if options.assurance:
            sure = f"We can be {pct(options.assurance)} sure"
            yield f"{sure} that {measure} is at least {fine_pct(least)} on new data like this."
        elif chance >= WORTH_SAYING:
            remedy = ": --assurance 95% allows for that" if least < 1 else ""
            often = _how_often(chance)
            yield f"On new data, {measure} falls short of {fine_pct(least)} {often}{remedy}."
    is_averaged = options.capacity is not None and period.count is None
    if is_averaged and context.model.meets_limits and context.flags_something:
        yield (
            "The capacity is met on average only: add --time to hold it in each period."
            if options.volume
            else f"The capacity is taken to be for all {counted(period.volume, 'case')}: "
            "add --time or --volume to make it one period's."
        )
    if options.rank_by == "loss":
        yield "Ranking by loss is a leak unless each amount is known before its label."


def _how_often(chance: float) -> str:
    if chance > 0.95:
        return "almost always"
    return f"about {'half' if 0.35 <= chance <= 0.65 else pct(round(chance, 1)) + ' of'} the time"
