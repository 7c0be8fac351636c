"""The one verdict that the page, the terminal and the JSON lead with. Its codes are published."""

from collections.abc import Sequence

from baserate.analysis.results import (
    UNDEFINED,
    Code,
    Comparison,
    Model,
    Period,
    SavingBasis,
    Verdict,
)
from baserate.analysis.streaming.dataset import LEAST_SAMPLE
from baserate.analysis.thresholds import operating_points
from baserate.analysis.thresholds.policy import ThresholdPolicy
from baserate.analysis.verdict import advice, refusals, wording
from baserate.analysis.verdict.baselines import unbeaten
from baserate.analysis.verdict.chance import beats_chance
from baserate.analysis.verdict.comparisons import contenders
from baserate.metrics.decisions import ROUNDING

REFUSALS = {
    "too-little-data": refusals.too_little_data,
    "no-better-than-chance": refusals.no_better_than_chance,
    "limits-not-met": refusals.limits_not_met,
    "no-gain": refusals.no_gain,
    "no-goal": refusals.no_goal,
}
ADVICE = {
    "switch": advice.switch,
    "keep": advice.keep,
    "cannot-tell": advice.cannot_tell,
    "use": advice.use,
}


def verdict(
    policies: Sequence[ThresholdPolicy],
    models: Sequence[Model],
    comparisons: Sequence[Comparison],
    preferred: str,
    period: Period,
) -> Verdict:
    lead = [model.name for model in models].index(preferred)
    code = _code(policies, models, comparisons, lead)
    if code == "limits-not-met":
        lead = min(range(len(policies)), key=lambda index: policies[index].shortfall)
    policy = policies[lead]
    outcome = policy.held_out or policy.outcome
    saving = operating_points.saving(policy.dataset, outcome) if outcome else UNDEFINED
    facts = wording.Facts(policies, models, comparisons, period, lead, saving)
    headline, sentences = (REFUSALS | ADVICE)[code](facts)
    reason = " ".join(each[0].upper() + each[1:] for each in sentences)
    return Verdict(
        code=code,
        text=f"{headline}. {reason}",
        headline=headline,
        reason=reason,
        model=models[lead].name,
        rule=wording.rule(facts) if code in ADVICE else None,
        saving=saving,
        saving_basis=None if saving.value is None else _saving_basis(policy),
    )


def _code(
    policies: Sequence[ThresholdPolicy],
    models: Sequence[Model],
    comparisons: Sequence[Comparison],
    lead: int,
) -> Code:
    policy = policies[lead]
    if _is_too_little(policy):
        return "too-little-data"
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


def _is_too_little(policy: ThresholdPolicy) -> bool:
    parts = [each.dataset for each in (policy, policy.promised) if each]
    fewest = min(min(part.effective_cases) for part in parts)
    return (
        fewest < refusals.LEAST_CASES * (1 - ROUNDING) or policy.dataset.sample_size < LEAST_SAMPLE
    )


def _saving_basis(policy: ThresholdPolicy) -> SavingBasis:
    if policy.promised:
        return "later-periods"
    if not policy.chooses:
        return "fixed-threshold"
    return "cross-validated" if policy.cross_validated else "in-sample"
