"""The words of each verdict that advises a rule or a model."""

from collections.abc import Iterator

from baserate.analysis.results import Comparison
from baserate.analysis.verdict.comparisons import GAINS, clear_sign, contenders, gain
from baserate.formats import area, fine, pct, size
from baserate.metrics.intervals import LEVEL
from baserate.report.wording import constraint_notes
from baserate.report.wording.phrases import includes_zero, listed, per, quoted, span
from baserate.report.wording.verdict_context import VerdictContext, Wording, against_baselines, rule

# On each basis: what the winner does, and the words for a gap in its favour and against it.
GAPS = {
    "cost": ("costs {} less", "less", "more"),
    "alerts": ("raises {} fewer alerts", "fewer", "more"),
    "catches": ("catches {} more", "more", "fewer"),
}


def use(context: VerdictContext) -> Wording:
    sentences = []
    if not context.flags_something and "capacity" in context.model.binding_limits:
        sentences = ["No threshold catches a positive within the capacity."]
    elif not (context.flags_something and context.held_out("alerts")):
        where = context.where if context.flags_something else ""
        sentences = [
            f"{where}no positive is caught, of {context.each_period(context.period.positives)}."
        ]
    elif not context.options.has_costs:
        sentences = [
            f"{context.where}it catches {pct(context.held_out('recall'))} of the positives, and "
            f"{pct(context.held_out('precision'))} of its alerts are real."
        ]
    given = (
        [] if context.options.threshold is None else ["This is your threshold: no other was tried."]
    )
    return rule(context) or "", [*sentences, *_what_to_expect(context), *given]


def switch(context: VerdictContext) -> Wording:
    comparison = next(x for x in context.comparisons if x.challenger == context.model.name)
    old = quoted(comparison.incumbent)
    headline, sentences = f"Switch to {context.name}", [*_gap(context, comparison, 1, "it")]
    if comparison.outcome != "better":
        sentences = [f"It meets the limits, and {old} does not."]
    elif comparison.basis == "areas":
        headline = f"{context.name} ranks cases better than {old}"
    return headline, [*sentences, *_what_to_expect(context)]


def keep(context: VerdictContext) -> Wording:
    worse = [each for each in context.comparisons if each.outcome == "worse"]
    sentences = [*_gap(context, max(worse, key=gain), -1, "it")] if worse else []
    if unfit := [quoted(each.challenger) for each in context.comparisons if each not in worse]:
        sentences.append(
            f"{listed(unfit)} {'does' if len(unfit) == 1 else 'do'} not meet the limits."
        )
    return f"Keep {context.name}", [*sentences, *_what_to_expect(context)]


def cannot_tell(context: VerdictContext) -> Wording:
    comparison = max(contenders(context.models, context.comparisons), key=gain)
    gap = next(_gap(context, comparison, 1 if gain(comparison) >= 0 else -1))
    sentences = [gap, *_why_unclear(context, comparison)]
    if comparison.basis == "areas" and context.model.operating_point is None:
        sentences.append("Costs or limits would say which part of the ranking matters.")
    meanwhile = f": keep {context.name} for now" if context.model.meets_limits else ""
    return f"Cannot tell which model is best{meanwhile}", [*sentences, *_what_to_expect(context)]


def _why_unclear(context: VerdictContext, comparison: Comparison) -> Iterator[str]:
    on_areas, difference = (
        comparison.basis == "areas",
        getattr(comparison, GAINS[comparison.basis][0]),
    )
    is_clear = clear_sign(difference) or (on_areas and clear_sign(comparison.roc_auc))
    if on_areas and (comparison.roc_auc.value or 0) * gain(comparison) < 0:
        yield "The two areas lean opposite ways."
    elif is_clear and not (on_areas or context.model.meets_limits):
        return  # it is the capacity, and not chance, that leaves the gap unproved
    elif is_clear and (on_areas or len(context.comparisons) > 1):
        yield "With several comparisons to pick from, luck could give such a gap."
    elif gain(comparison):
        yield "That could be luck."


def _gap(
    context: VerdictContext, comparison: Comparison, sign: int, subject: str = ""
) -> Iterator[str]:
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
        yield f"{subject or ahead} {does} {per(context.period)} than {behind}{within}."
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


def _what_to_expect(context: VerdictContext) -> Iterator[str]:
    saving, promised = context.decision.saving, context.model.promised
    if not context.model.meets_limits:  # only a given threshold can still be advised
        yield f"But {context.name} exceeds the capacity at this threshold."
    if (saving.value or 0) > 0:
        yield (
            f"{context.where}{context.name if context.comparisons else 'it'} saves "
            f"{context.each_period(saving.value or 0)} against flagging nothing{span(saving)}."
        )
        if includes_zero(saving):
            yield "That interval includes zero, so it may save nothing."
        if promised and promised.saving.value is not None:
            yield f"The earlier periods promised {fine(promised.saving.value)}."
    yield from against_baselines(context)
    yield from constraint_notes.of_advice(context)
