"""What a verdict says about the limits: by how much they are missed, or how far to trust them."""

from collections.abc import Iterator

from baserate.analysis.results import Model, Period
from baserate.analysis.thresholds.assurance import positives_needed
from baserate.analysis.thresholds.policy import Plan
from baserate.analysis.verdict.phrases import counted, listed, per
from baserate.formats import fine, fine_pct, pct, whole
from baserate.metrics.decisions import ROUNDING, limited

WORTH_SAYING = 0.1  # the chance that a minimum fails on new data
MINIMUMS = {"min_recall": "recall", "min_precision": "precision"}


def of_limits(plan: Plan, period: Period) -> Iterator[str]:
    """For a plan that misses them."""
    if plan.promised and plan.promised.shortfall:
        plan = plan.promised
    assurance = plan.population.options.assurance if plan.chooses else None
    misses = []
    for name, values in limited(plan.candidates, plan.limits).items():
        value, limit = float(values[plan.index]), getattr(plan.limits, name)
        if name == "capacity" and value > limit * (1 + ROUNDING):
            misses.append(
                f"it raises {counted(value, 'alert')} {per(period)}, {fine(value - limit)} over "
                f"the capacity of {fine(limit)}"
            )
        elif name != "capacity" and value < limit * (1 - ROUNDING):
            measure = MINIMUMS[name]
            if assurance:
                measure = f"the {measure} that we can be {pct(assurance)} sure of"
            misses.append(f"{measure} is {fine_pct(value)} (minimum {fine_pct(limit)})")
    if plan.chooses and not plan.index:
        yield "No threshold comes nearer than flagging nothing, which catches nothing."
    else:
        yield f"{'At the nearest threshold, ' if plan.chooses else ''}{listed(misses)}."
    if plan.ladder.queue and plan.chooses and plan.limits.min_recall:
        capacity = plan.population.options.capacity or 0
        yield f"The capacity allows only {counted(capacity, 'review')} {per(period)}."
    if assurance:
        needed = positives_needed(
            plan.ladder.candidates(), plan.population, plan.limits, plan.evidence
        )
        have = whole(plan.population.census.cases[0])
        yield (
            f"About {whole(needed)} positives like these {have} would give that assurance."
            if needed
            else "More data like this would not give that assurance."
        )


def of_advice(plan: Plan, model: Model, period: Period) -> Iterator[str]:
    options = plan.population.options
    if plan.chooses:
        yield from _of_minimums(plan)
    is_averaged = options.capacity is not None and period.count is None
    if is_averaged and model.meets_limits and plan.index:
        yield (
            "The capacity is met on average only: add --time to hold it in each period."
            if options.volume
            else f"The capacity is taken to be for all {counted(period.volume, 'case')}: "
            "add --time or --volume to make it one period's."
        )
    if options.rank_by == "loss":
        yield "Ranking by loss is a leak unless each amount is known before its label."


def _of_minimums(plan: Plan) -> Iterator[str]:
    assurance, outcome = plan.population.options.assurance, plan.outcome
    for name, measure in MINIMUMS.items():
        if not (least := getattr(plan.limits, name)) or outcome is None:
            continue
        if assurance:
            sure = f"We can be {pct(assurance)} sure"
            yield f"{sure} that {measure} is at least {fine_pct(least)} on new data like this."
        elif (
            chance := outcome.spread.chance_of_at_most(getattr(outcome, measure), least)
        ) >= WORTH_SAYING:
            remedy = ": --assurance 95% allows for that" if least < 1 else ""
            often = _how_often(chance)
            yield f"On new data, {measure} falls short of {fine_pct(least)} {often}{remedy}."


def _how_often(chance: float) -> str:
    if chance > 0.95:
        return "almost always"
    return f"about {'half' if 0.35 <= chance <= 0.65 else pct(round(chance, 1)) + ' of'} the time"
