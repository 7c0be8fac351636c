"""By how much a threshold misses its limits, and how often it would on new data."""

from baserate.analysis.results import MissedLimits
from baserate.analysis.thresholds.assurance import positives_needed
from baserate.analysis.thresholds.policy import ThresholdPolicy
from baserate.metrics.decisions import LIMITED, ROUNDING, limited


def missed_limits(policy: ThresholdPolicy) -> MissedLimits:
    """Where the threshold was chosen if it missed them there, and otherwise where it was judged."""
    if policy.promised and policy.promised.shortfall:
        policy = policy.promised
    dataset, reached, needed = policy.dataset, {}, None
    for name, values in limited(policy.candidates, policy.limits).items():
        value, limit = float(values[policy.index]), getattr(policy.limits, name)
        if (value - limit) * (1 if name == "capacity" else -1) > limit * ROUNDING:
            reached[name] = value
    if policy.chooses and dataset.options.assurance:
        candidates = policy.cumulative.candidates()
        needed = positives_needed(candidates, dataset, policy.limits, policy.effective_share)
    return MissedLimits(reached, bool(policy.promised), dataset.totals.cases[0], needed)


def chance_of_missing(policy: ThresholdPolicy) -> dict[str, float]:
    """For each minimum that chose the threshold, the share of bootstrap replicates not above it."""
    outcome = policy.outcome
    return {
        name: outcome.interval.chance_of_at_most(getattr(outcome, LIMITED[name]), least)
        for name in ("min_recall", "min_precision")
        if policy.chooses and outcome and (least := getattr(policy.limits, name))
    }
