"""Which verdict the figures call for. The codes are published."""

from collections.abc import Sequence

from baserate.analysis.results import (
    UNDEFINED,
    Code,
    Comparison,
    Decision,
    ModelResult,
    SavingBasis,
    Shortage,
)
from baserate.analysis.streaming.dataset import LEAST_SAMPLE
from baserate.analysis.thresholds import operating_points
from baserate.analysis.thresholds.policy import ThresholdPolicy
from baserate.analysis.verdict.baselines import unbeaten
from baserate.analysis.verdict.chance import beats_chance
from baserate.analysis.verdict.comparisons import contenders
from baserate.analysis.verdict.constraints import chance_of_missing, missed_limits
from baserate.metrics.decisions import ROUNDING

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
