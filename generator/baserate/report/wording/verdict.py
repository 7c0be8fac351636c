"""The one verdict that the page, the terminal and the JSON lead with."""

from baserate.analysis.results import Analysis
from baserate.report.results import Verdict
from baserate.report.wording import advice, refusals
from baserate.report.wording.verdict_context import VerdictContext, rule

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


def worded_verdict(analysis: Analysis) -> Verdict:
    context, decision = VerdictContext(**vars(analysis)), analysis.decision
    headline, sentences = (REFUSALS | ADVICE)[decision.code](context)
    reason = " ".join(each[0].upper() + each[1:] for each in sentences)
    return Verdict(
        code=decision.code,
        text=f"{headline}. {reason}",
        headline=headline,
        reason=reason,
        model=decision.model,
        rule=rule(context) if decision.code in ADVICE else None,
        saving=decision.saving,
        saving_basis=decision.saving_basis,
    )
