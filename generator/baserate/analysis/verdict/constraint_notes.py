"""What a verdict says about the limits: by how much they are missed, or how far to trust them."""

from collections.abc import Iterator

from baserate.analysis.results import Model, Period
from baserate.analysis.thresholds.assurance import positives_needed
from baserate.analysis.thresholds.policy import ThresholdPolicy
from baserate.analysis.verdict.phrases import counted, listed, per
from baserate.formats import fine, fine_pct, pct, whole
from baserate.metrics.decisions import ROUNDING, limited

WORTH_SAYING = 0.1  # the chance that a minimum fails on new data
MINIMUMS = {"min_recall": "recall", "min_precision": "precision"}


def of_limits(policy: ThresholdPolicy, period: Period) -> Iterator[str]:
    """For a plan that misses them."""
    if policy.promised and policy.promised.shortfall:
        policy = policy.promised
    assurance = policy.dataset.options.assurance if policy.chooses else None
    misses = []
    for name, values in limited(policy.candidates, policy.limits).items():
        value, limit = float(values[policy.index]), getattr(policy.limits, name)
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
    if policy.chooses and not policy.index:
        yield "No threshold comes nearer than flagging nothing, which catches nothing."
    else:
        yield f"{'At the nearest threshold, ' if policy.chooses else ''}{listed(misses)}."
    if policy.cumulative.queue and policy.chooses and policy.limits.min_recall:
        capacity = policy.dataset.options.capacity or 0
        yield f"The capacity allows only {counted(capacity, 'review')} {per(period)}."
    if assurance:
        needed = positives_needed(
            policy.cumulative.candidates(), policy.dataset, policy.limits, policy.effective_share
        )
        have = whole(policy.dataset.totals.cases[0])
        yield (
            f"About {whole(needed)} positives like these {have} would give that assurance."
            if needed
            else "More data like this would not give that assurance."
        )


def of_advice(policy: ThresholdPolicy, model: Model, period: Period) -> Iterator[str]:
    options = policy.dataset.options
    if policy.chooses:
        yield from _of_minimums(policy)
    is_averaged = options.capacity is not None and period.count is None
    if is_averaged and model.meets_limits and policy.index:
        yield (
            "The capacity is met on average only: add --time to hold it in each period."
            if options.volume
            else f"The capacity is taken to be for all {counted(period.volume, 'case')}: "
            "add --time or --volume to make it one period's."
        )
    if options.rank_by == "loss":
        yield "Ranking by loss is a leak unless each amount is known before its label."


def _of_minimums(policy: ThresholdPolicy) -> Iterator[str]:
    assurance, outcome = policy.dataset.options.assurance, policy.outcome
    for name, measure in MINIMUMS.items():
        if not (least := getattr(policy.limits, name)) or outcome is None:
            continue
        if assurance:
            sure = f"We can be {pct(assurance)} sure"
            yield f"{sure} that {measure} is at least {fine_pct(least)} on new data like this."
        elif (
            chance := outcome.interval.chance_of_at_most(getattr(outcome, measure), least)
        ) >= WORTH_SAYING:
            remedy = ": --assurance 95% allows for that" if least < 1 else ""
            often = _how_often(chance)
            yield f"On new data, {measure} falls short of {fine_pct(least)} {often}{remedy}."


def _how_often(chance: float) -> str:
    if chance > 0.95:
        return "almost always"
    return f"about {'half' if 0.35 <= chance <= 0.65 else pct(round(chance, 1)) + ' of'} the time"
