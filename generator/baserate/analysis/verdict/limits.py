"""Whether a rule keeps to the user's limits."""

import math
from dataclasses import replace

from scipy import special

from baserate.analysis.findings import LimitsFinding, Part
from baserate.analysis.thresholds.assurance import cases_needed
from baserate.analysis.thresholds.outcomes import Outcome
from baserate.analysis.thresholds.policy import ThresholdPolicy
from baserate.analysis.verdict.chance import BEYOND_DOUBT, LEAST_CLUSTERS
from baserate.metrics.decisions import LIMITED, MAXIMUMS, ROUNDING, Limits, limited
from baserate.metrics.intervals import LEVEL


def limits(policy: ThresholdPolicy, recent: ThresholdPolicy | None) -> LimitsFinding:
    """A threshold is chosen to meet them, and then checked on any later or recent periods."""
    chooser = policy.promised or policy
    chosen = _as_chosen(chooser, "earlier" if policy.promised else "all")
    if chosen.status == "missed" or (chosen.status == "unassured" and not recent):
        return chosen
    if policy.chooses and not recent:
        return chosen
    part: Part = "recent" if recent else "later" if policy.promised else "all"
    checked = _as_checked(recent or policy, part)
    return chosen if chosen.status == "unassured" and checked.status != "missed" else checked


def _unmet(policy: ThresholdPolicy) -> dict[str, float]:
    reached = {}
    for name, values in limited(policy.candidates, policy.limits).items():
        value, limit = float(values[policy.index]), getattr(policy.limits, name)
        if (value - limit) * (1 if name in MAXIMUMS else -1) > limit * ROUNDING:
            reached[name] = value
    return reached


def _as_chosen(policy: ThresholdPolicy, part: Part) -> LimitsFinding:
    """That no threshold meets them is a fact about these cases, and needs no test."""
    dataset, outcome = policy.dataset, policy.outcome
    found, wanted = LimitsFinding("met", part), policy.limits
    if not policy.chooses or outcome is None or policy.is_assured:
        return found
    if policy.shortfall:
        return replace(found, status="missed", reached=_unmet(policy), shortfall=policy.shortfall)
    if dataset.options.assurance:
        side = int(not (wanted.min_recall or wanted.min_precision))
        have, share = int(dataset.totals.cases[side]), policy.effective_share
        needed = cases_needed(policy.candidates, dataset, policy.column, wanted, share, have)
        label = ("positive", "negative")[side]
        return replace(found, status="unassured", label=label, cases=have, needed=needed)
    rates = (name for name in limited(policy.candidates, wanted) if name != "capacity")
    chances = {name: _chance_of(outcome, wanted, name, is_met=False) for name in rates}
    return replace(found, chance_of_missing=chances)


def _chance_of(outcome: Outcome, limits: Limits, name: str, *, is_met: bool) -> float:
    """The share of replicates on that side of a limit."""
    side = 1 if (name in MAXIMUMS) == is_met else -1
    values, limit = getattr(outcome, LIMITED[name]), getattr(limits, name)
    interval = outcome.precision_interval if name == "min_precision" else outcome.interval
    return interval.chance_of_at_most(side * values, side * limit)


def _chance_among_cases(policy: ThresholdPolicy, outcome: Outcome, name: str, rate: float) -> float:
    """The binomial chance of a rate this far past its limit, were the cases independent."""
    positives, negatives = policy.dataset.effective_cases
    heaviest = max(
        policy.dataset.per_period[0] / positives, policy.dataset.per_period[1] / negatives
    )
    sizes = {"min_recall": positives, "max_fpr": negatives}
    cases, limit = sizes.get(name, outcome.alerts[0] / heaviest), getattr(policy.limits, name)
    if name in MAXIMUMS:
        rate, limit = 1 - rate, 1 - limit
    return float(special.betaincc(rate * cases + 1, (1 - rate) * cases, limit))


def _as_checked(policy: ThresholdPolicy, part: Part) -> LimitsFinding:
    """A fixed threshold misses a limit only by a one-sided bootstrap test. The limits share 5%."""
    outcome = policy.outcome
    if outcome is None or not (reached := _unmet(policy)):
        return LimitsFinding("met", part)
    alpha, clear = (1 - LEVEL) / len(limited(policy.candidates, policy.limits)), {}
    for name, value in reached.items():
        is_undefined = math.isnan(getattr(outcome, LIMITED[name])[0])  # precision, with no alert
        if is_undefined or _chance_of(outcome, policy.limits, name, is_met=True) <= alpha:
            clear[name] = value
        # The change has been shown, and a few periods could never show a miss by themselves.
        is_short = part == "recent" and policy.dataset.sample_size < LEAST_CLUSTERS
        if is_short and _chance_among_cases(policy, outcome, name, value) <= BEYOND_DOUBT:
            clear[name] = value
    return LimitsFinding(
        "missed" if clear else "within-chance", part, clear or reached, policy.shortfall
    )
