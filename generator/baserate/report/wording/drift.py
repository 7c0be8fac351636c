"""What moved over the periods, and why."""

from baserate.analysis.drift.assessment import Cause, DriftAssessment, Shift
from baserate.analysis.drift.change_point import LEAST_POINTS
from baserate.formats import fine_pct, pct
from baserate.report.results import Drift
from baserate.report.wording.phrases import listed

FEW_PERIODS = 10
CAUSES: dict[Cause, str] = {
    "prevalence": "Precision fell mainly because positives became rarer.",
    "model": "Precision fell because the model now tells the classes apart less well.",
    "both": "Precision fell for two reasons: positives became rarer, and the model tells the "
    "classes apart less well.",
    "unclear": "The data cannot tell whether the prevalence or the model made precision fall.",
}


def worded_drift(found: DriftAssessment) -> Drift:
    sentences = [_shift(name, shift) for name, shift in found.shifts.items()] or [_steady(found)]
    if found.cause:
        sentences.append(CAUSES[found.cause])
    if found.capacity_moved_recall:
        sentences.append(
            "Recall moved because the capacity cut off a different share of the alerts."
        )
    if found.prevalence_range:  # the eye sees a change in the chart, so say why it is no drift
        low, high = map(pct, found.prevalence_range)
        sentences.append(
            f"Prevalence does swing, from {low} in one stretch to {high} in another, but a "
            "lasting change cannot be told from such storms."
        )
    return Drift(
        text=" ".join(sentences),
        prevalence=found.movements["prevalence"],
        precision=found.movements.get("precision"),
        recall=found.movements.get("recall"),
        false_positive_rate=found.movements.get("false positive rate"),
        cause=found.cause,
    )


def _shift(name: str, shift: Shift) -> str:
    opening = f"{name.capitalize()} {'rose' if shift.rose else 'fell'} beyond noise"
    before, after = shift.before, shift.after
    if after <= before if shift.rose else after >= before:  # a spike can outweigh the usual level
        return f"{opening} in ordinary periods."
    style = fine_pct if pct(before) == pct(after) else pct
    start = shift.start if isinstance(shift.start, str) else f"period {shift.start}"
    return f"{opening}: {style(before)} before {start}, and {style(after)} from then on."


def _steady(found: DriftAssessment) -> str:
    if found.periods < LEAST_POINTS:
        return (
            "Two periods cannot tell drift from ordinary ups and downs. "
            "Shorter periods (--every) might."
        )
    if not found.tested:
        return "Too few periods have cases of both classes to tell whether anything drifted."
    few = " With so few periods, only a large one would show." * (found.periods < FEW_PERIODS)
    return f"There is no clear drift in {listed(found.tested, 'or')}.{few}"
