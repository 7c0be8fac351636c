"""The words of each verdict that advises a rule or a model."""

from collections.abc import Iterator

from baserate.analysis.results import Comparison
from baserate.analysis.verdict import constraint_notes
from baserate.analysis.verdict.comparisons import GAINS, clear_sign, contenders, gain
from baserate.analysis.verdict.phrases import includes_zero, listed, per, quoted, span
from baserate.analysis.verdict.wording import Facts, Said, against_baselines, rule
from baserate.formats import area, fine, pct, size
from baserate.metrics.intervals import LEVEL

# On each basis: what the winner does, and the words for a gap in its favour and against it.
GAPS = {
    "cost": ("costs {} less", "less", "more"),
    "alerts": ("raises {} fewer alerts", "fewer", "more"),
    "catches": ("catches {} more", "more", "fewer"),
}


def use(facts: Facts) -> Said:
    policy, sentences = facts.policy, []
    outcome = policy.held_out or policy.outcome
    if not policy.index and "capacity" in facts.model.binding_limits:
        sentences = ["No threshold catches a positive within the capacity."]
    elif outcome and not (policy.index and outcome.alerts[0]):
        where = facts.where if policy.index else ""
        sentences = [
            f"{where}no positive is caught, of {facts.each_period(facts.period.positives)}."
        ]
    elif outcome and not facts.options.has_costs:
        sentences = [
            f"{facts.where}it catches {pct(outcome.recall[0])} of the positives, and "
            f"{pct(outcome.precision[0])} of its alerts are real."
        ]
    given = (
        [] if facts.options.threshold is None else ["This is your threshold: no other was tried."]
    )
    return rule(facts) or "", [*sentences, *_what_to_expect(facts), *given]


def switch(facts: Facts) -> Said:
    comparison, old = facts.comparisons[facts.lead - 1], quoted(facts.models[0].name)
    headline, sentences = f"Switch to {facts.name}", [*_gap(facts, comparison, 1, "it")]
    if comparison.outcome != "better":
        sentences = [f"It meets the limits, and {old} does not."]
    elif comparison.basis == "areas":
        headline = f"{facts.name} ranks cases better than {old}"
    return headline, [*sentences, *_what_to_expect(facts)]


def keep(facts: Facts) -> Said:
    worse = [each for each in facts.comparisons if each.outcome == "worse"]
    sentences = [*_gap(facts, max(worse, key=gain), -1, "it")] if worse else []
    if unfit := [quoted(each.challenger) for each in facts.comparisons if each not in worse]:
        sentences.append(
            f"{listed(unfit)} {'does' if len(unfit) == 1 else 'do'} not meet the limits."
        )
    return f"Keep {facts.name}", [*sentences, *_what_to_expect(facts)]


def cannot_tell(facts: Facts) -> Said:
    comparison = max(contenders(facts.models, facts.comparisons), key=gain)
    gap = next(_gap(facts, comparison, 1 if gain(comparison) >= 0 else -1))
    sentences = [gap, *_why_unclear(facts, comparison)]
    if comparison.basis == "areas" and facts.policy.threshold is None:
        sentences.append("Costs or limits would say which part of the ranking matters.")
    meanwhile = f": keep {facts.name} for now" if facts.model.meets_limits else ""
    return f"Cannot tell which model is best{meanwhile}", [*sentences, *_what_to_expect(facts)]


def _why_unclear(facts: Facts, comparison: Comparison) -> Iterator[str]:
    on_areas, difference = (
        comparison.basis == "areas",
        getattr(comparison, GAINS[comparison.basis][0]),
    )
    is_clear = clear_sign(difference) or (on_areas and clear_sign(comparison.roc_auc))
    if on_areas and (comparison.roc_auc.value or 0) * gain(comparison) < 0:
        yield "The two areas lean opposite ways."
    elif is_clear and not (on_areas or facts.model.meets_limits):
        return  # it is the capacity, and not luck, that leaves the gap unproved
    elif is_clear and (on_areas or len(facts.comparisons) > 1):
        yield "With several comparisons to pick from, luck could give such a gap."
    elif gain(comparison):
        yield "That could be luck."


def _gap(facts: Facts, comparison: Comparison, sign: int, subject: str = "") -> Iterator[str]:
    """`sign` is 1 where the challenger is ahead, and -1 where the incumbent is."""
    ahead, behind = map(quoted, (comparison.challenger, comparison.incumbent)[::sign])
    roc, ap = (
        sign * (each.value or 0) for each in (comparison.roc_auc, comparison.average_precision)
    )
    if not gain(comparison) and not (comparison.basis == "areas" and roc):
        yield f"{ahead} and {behind} come out the same."
    elif comparison.basis == "areas":
        yield (
            f"{subject or ahead} leads {behind} by {area(ap)} in average precision"
            f"{span(comparison.average_precision, area, sign)}, and "
            f"{'by' if roc >= 0 else 'trails by'} {area(abs(roc))} in ROC-AUC."
        )
    else:
        does = GAPS[comparison.basis][0].format(size(gain(comparison)))
        within = _range(comparison, sign)
        yield f"{subject or ahead} {does} {per(facts.period)} than {behind}{within}."
        if roc < 0 and ap < 0:
            yield f"{behind} wins on both areas, but they ignore your goal."


def _range(comparison: Comparison, sign: int) -> str:
    """Of a gap, in words where it could go either way."""
    name, good = GAINS[comparison.basis]
    change, (_, better, worse) = getattr(comparison, name), GAPS[comparison.basis]
    if change.low is None or not change.low < 0 < change.high:
        return span(change, fine, sign * good)
    low, high = sorted(sign * good * end for end in (change.low, change.high))
    return f" ({pct(LEVEL)} interval {size(low)} {worse} to {size(high)} {better})"


def _what_to_expect(facts: Facts) -> Iterator[str]:
    saving, promised = facts.saving, facts.model.promised
    if not facts.model.meets_limits:  # only a given threshold can still be advised
        yield f"But {facts.name} exceeds the capacity at this threshold."
    if (saving.value or 0) > 0:
        yield (
            f"{facts.where}{facts.name if facts.comparisons else 'it'} saves "
            f"{facts.each_period(saving.value or 0)} against flagging nothing{span(saving)}."
        )
        if includes_zero(saving):
            yield "That interval includes zero, so it may save nothing."
        if promised and promised.saving.value is not None:
            yield f"The earlier periods promised {fine(promised.saving.value)}."
    yield from against_baselines(facts)
    yield from constraint_notes.of_advice(facts.policy, facts.model, facts.period)
