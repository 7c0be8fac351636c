"""Which verdict the figures call for. The codes are published."""

from collections.abc import Sequence

import numpy as np

from baserate.analysis.results import (
    UNDEFINED,
    Baseline,
    Code,
    Comparison,
    Decision,
    MissedLimits,
    ModelResult,
    SavingBasis,
    Shortage,
)
from baserate.analysis.streaming.dataset import LEAST_SAMPLE, WeightedDataset
from baserate.analysis.thresholds import operating_points
from baserate.analysis.thresholds.assurance import positives_needed
from baserate.analysis.thresholds.policy import ThresholdPolicy
from baserate.analysis.verdict.chance import beats_chance
from baserate.analysis.verdict.comparisons import contenders
from baserate.metrics.decisions import LIMITED, ROUNDING, Candidates, limited, shortfall

LEAST_CASES = 10  # effective ones of each class, below which nothing is advised
ADVISING = ("switch", "keep", "cannot-tell", "use")


def decide(
    policies: Sequence[ThresholdPolicy],
    models: Sequence[ModelResult],
    comparisons: Sequence[Comparison],
    preferred: str,
) -> Decision:
    names = [model.name for model in models]
    lead = names.index(preferred)
    shortage = _shortage(policies[lead])
    code = "too-little-data" if shortage else _code(policies, models, comparisons, lead)
    if code == "limits-not-met":
        lead = min(range(len(policies)), key=lambda index: policies[index].shortfall)
    policy = policies[lead]
    outcome = policy.held_out or policy.outcome
    saving = operating_points.saving(policy.dataset, outcome) if outcome else UNDEFINED
    return Decision(
        code=code,
        model=names[lead],
        saving=saving,
        saving_basis=None if saving.value is None else _saving_basis(policy),
        unbeaten=dict(zip(names, map(unbeaten, policies), strict=True)),
        chance_of_missing=chance_of_missing(policy) if code in ADVISING else {},
        shortage=shortage,
        missed=missed_limits(policy) if code == "limits-not-met" else None,
    )


def _shortage(policy: ThresholdPolicy) -> Shortage | None:
    parts = {"later": policy, "earlier": policy.promised} if policy.promised else {"": policy}
    effective, cases, label, part = min(
        (each.dataset.effective_cases[side], each.dataset.totals.cases[side], label, part)
        for part, each in parts.items()
        for side, label in enumerate(("positive", "negative"))
    )
    is_enough = effective >= LEAST_CASES * (1 - ROUNDING)
    if is_enough and policy.dataset.sample_size >= LEAST_SAMPLE:
        return None
    return Shortage(effective, cases, label, part, is_one_cluster=is_enough)


def _code(
    policies: Sequence[ThresholdPolicy],
    models: Sequence[ModelResult],
    comparisons: Sequence[Comparison],
    lead: int,
) -> Code:
    policy = policies[lead]
    if not beats_chance(policies, [model.roc_auc for model in models]):
        return "no-better-than-chance"
    if not any(model.meets_limits for model in models):
        return "limits-not-met"
    if any(baseline.meets_limits for baseline in unbeaten(policy)):
        return "no-gain"
    if lead:
        return "switch"
    if not comparisons:
        return "no-goal" if policy.threshold is None else "use"
    return "cannot-tell" if contenders(models, comparisons) else "keep"


def _saving_basis(policy: ThresholdPolicy) -> SavingBasis:
    if policy.promised:
        return "later-periods"
    if not policy.chooses:
        return "fixed-threshold"
    return "cross-validated" if policy.cross_validated else "in-sample"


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


def baselines(dataset: WeightedDataset) -> tuple[Baseline, ...]:
    """The rules that need no model, flagging nothing and everything, if there are costs."""
    options, totals, (positives, negatives) = dataset.options, dataset.totals, dataset.per_period
    if not options.has_costs:
        return ()
    everything, nothing = (dataset.scale @ totals.costs).tolist()
    busiest = 1.0  # as a multiple of the mean period
    if dataset.scan.periods is not None:
        volumes = dataset.scale @ totals.by_period
        busiest = volumes.max() / volumes.sum() * dataset.period_count
    tp, fp = np.array([[0, positives], [0, negatives]]) * busiest
    missed = shortfall(Candidates(np.zeros(2), tp, fp, float(tp[1])), options.limits)
    return Baseline("nothing", nothing, not missed[0]), Baseline(
        "everything", everything, not missed[1]
    )


def unbeaten(policy: ThresholdPolicy) -> list[Baseline]:
    """Those that cost no more than the policy does, in the sample or held out. Cheapest first."""
    if policy.outcome is None:
        return []
    cost = max(float(each.cost[0]) for each in (policy.outcome, policy.held_out) if each)
    cheap = [each for each in baselines(policy.dataset) if each.cost <= cost * (1 + ROUNDING)]
    return sorted(cheap, key=lambda each: each.cost)
