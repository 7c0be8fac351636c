"""How far one model is ahead of another, in words."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from baserate.analysis.results import UNDEFINED, Analysis, Basis, Comparison
from baserate.analysis.verdict.comparisons import MEASURES, clear_sign, gains, lean
from baserate.formats import area, fine, fine_pct, pct
from baserate.metrics.intervals import LEVEL, Estimate
from baserate.report.results import Results
from baserate.report.wording.amounts import amount
from baserate.report.wording.phrases import dated, per, quoted, span
from baserate.report.wording.verdict_context import VerdictContext

# For each measure: what a model does, and the words for a gap in its favour and against it.
WORDS = {
    "cost": ("costs {} {}", "less", "more"),
    "alerts": ("raises {} {} alerts", "fewer", "more"),
    "catches": ("catches {} {} positives", "more", "fewer"),
    "false_alarms": ("raises {} {} false alarms", "fewer", "more"),
    "net_benefit": ("has a net benefit {} {}", "higher", "lower"),
    "brier": ("has a Brier score {} {}", "lower", "higher"),
}
# The size of a lead, and what the wrong choice would mean. Only those with a stake are per period.
LEADS = {
    "cost": ("{}", "cost up to {} more"),
    "alerts": ("{} fewer alerts", "mean up to {} more alerts"),
    "catches": ("{} more positives caught", "miss up to {} more positives"),
    "false_alarms": ("{} fewer false alarms", "mean up to {} more false alarms"),
    "net_benefit": ("{} in net benefit", ""),
    "brier": ("{} in Brier score", ""),
    "roc_auc": ("{} in ROC-AUC", ""),
    "average_precision": ("{} in average precision", ""),
}
MATCHED = {"limits": "with both set to your limits", "alerts": "with the same number of alerts"}
NO_BETTER: dict[Basis, str] = {
    "cost": "does not cost less{}",
    "alerts": "does not raise fewer alerts{}",
    "catches": "does not catch more{}",
    "errors": "makes no fewer errors{}",
    "limits": "misses a limit{}",
    "net-benefit": "the lower net benefit",
    "brier": "the worse Brier score",
}


def told(
    comparison: Comparison,
    result: Analysis | Results,
    sign: int,
    subject: str = "",
    and_areas: bool = True,
) -> Iterator[str]:
    """From the side of the challenger if `sign` is 1, and of the incumbent if it is −1."""
    ahead, behind = map(quoted, (comparison.challenger, comparison.incumbent)[::sign])
    roc, ap = (sign * (x.value or 0) for x in (comparison.roc_auc, comparison.average_precision))
    opening, basis = _terms(comparison), comparison.basis
    if not lean(comparison):
        yield f"{opening}{ahead} and {behind} come out the same."
    elif basis == "areas":
        yield (
            f"{opening}{subject or ahead} leads {behind} by {area(ap)} in average precision"
            f"{span(comparison.average_precision, area, sign)}, and "
            f"{'by' if roc >= 0 else 'trails by'} {area(abs(roc))} in ROC-AUC"
            f"{span(comparison.roc_auc, area, sign if roc >= 0 else -sign)}."
        )
    else:
        if basis == "limits":
            yield f"{subject or ahead} meets the limits, and {behind} does not."
        each = "" if basis in ("net-benefit", "brier") else f" {per(result.period)}"
        (does, within), *others = (
            _gap(comparison, name, sign, _style(name, comparison, result))
            for name in MEASURES[basis]
        )
        rest = "".join(f", and {also}{its_range}" for also, its_range in others)
        yield f"{opening}{subject or ahead} {does}{each} than {behind}{within}{rest}."
        if and_areas and roc < 0 and ap < 0:
            yet = _why_areas_lose(comparison, result)
            yield f"{behind} has the higher ROC-AUC and average precision{yet}."


def _why_areas_lose(comparison: Comparison, result: Analysis | Results) -> str:
    """They are of all the periods and all the thresholds, and a comparison may not be."""
    where = " at the threshold chosen" if result.options.threshold is None else " at your threshold"
    falls_short = NO_BETTER[comparison.basis].format("" if comparison.matched_on else where)
    if comparison.since is None:
        return f", but {falls_short}"
    return f" over all the periods, but since the change it {falls_short}"


def close_call(context: VerdictContext) -> Iterator[str]:
    """Who is ahead, and what is at stake. Nothing, unless the interval runs to both sides."""
    comparison, name = context.comparison, context.comparison._measure
    change, sign = getattr(comparison, name, UNDEFINED), lean(comparison)
    if name not in MEASURES[comparison.basis] or change.low is None or change.high is None:
        return
    if not (sign and change.low < 0 < change.high):
        return
    ahead, behind = map(quoted, (comparison.challenger, comparison.incumbent)[::sign])
    good, style, (lead, stake) = (
        MEASURES[comparison.basis][name],
        _style(name, comparison, context),
        LEADS[name],
    )
    low, high = sorted(sign * good * end for end in (change.low, change.high))
    ahead_by = lead.format(style(abs(change.value or 0)))
    each = f" {per(context.period)}" if stake else ""
    yield (
        f"{_terms(comparison)}{ahead} is ahead by {ahead_by}{each}, "
        f"but the truth could lie anywhere from {style(-low)} in favour of {behind} to "
        f"{style(high)} in favour of {ahead}."
    )
    if stake:
        worst = -low if ahead == context.name else high
        loss = f"it could {stake.format(style(worst))}{each}"
        is_slight = worst < _last_digit(change)
        yield f"If {context.name} is the wrong choice, {'little is lost' if is_slight else loss}."


def what_would_settle_it(context: VerdictContext) -> Iterator[str]:
    comparison, name = context.comparison, context.comparison._measure
    if more := context.more_data:
        yield f"About {more} would settle it, if that lead is real."
    elif name in MEASURES[comparison.basis] and lean(comparison):
        change = getattr(comparison, name)
        if change.low is None:
            yield (
                "So few cases decide that gap that it has no confidence interval, and we cannot "
                "say how many more would settle it."
            )
        elif change.low < 0 < change.high:
            yield "The lead is so small that even a hundred times the data might not settle it."


def lean_opposite_ways(comparison: Comparison) -> bool:
    return min(gains(comparison)) < 0 < max(gains(comparison))


def of_clear_lead(context: VerdictContext) -> Iterator[str]:
    """A comparison can be clear where no rule is advised."""
    if "switch" in context.decision.conditions:
        yield f"Still, {context.name} is clearly better than {quoted(context.models[0].name)}."
    elif "keep" in context.decision.conditions:
        yield f"Still, {context.name} is clearly the best of the models."


def why_unclear(comparison: Comparison, comparisons: int) -> Iterator[str]:
    measures = [getattr(comparison, name) for name in MEASURES[comparison.basis]]
    if comparison.outcome != "unclear":
        return
    if comparison.is_trade_off:
        yield "That is a trade-off: costs or a limit would settle it."
    elif comparison.basis == "areas" and lean_opposite_ways(comparison):
        yield "ROC-AUC and average precision lean opposite ways."
    elif any(map(clear_sign, measures)):
        if len(measures) * comparisons > 1:
            yield "With several comparisons to pick from, chance could give such a gap."
    elif lean(comparison):
        yield "That could be chance."


def _terms(comparison: Comparison) -> str:
    """Where the models were compared, unless at their own thresholds on all the cases."""
    terms = [] if comparison.since is None else [f"since {dated(comparison.since)}"]
    if comparison.matched_on:
        terms.append(MATCHED[comparison.matched_on])
    if comparison.risk:
        terms.append(f"at a threshold probability of {fine_pct(comparison.risk)}")
    return "".join(f"{each}, " for each in terms)


def _last_digit(change: Estimate) -> float:
    """The worth of the third digit of an interval's far end. Anything finer is noise."""
    far = max(abs(change.low or 0), abs(change.high or 0))
    return 10.0 ** min(math.floor(math.log10(far)) - 2, 0) if far else 0


def _style(
    measure: str, comparison: Comparison, result: Analysis | Results
) -> Callable[[float], str]:
    """For a gap and the ends of its interval."""
    if measure in MEASURES["areas"]:
        return area
    step = _last_digit(getattr(comparison, measure))
    written = partial(amount, currency=result.options.currency) if measure == "cost" else fine

    def style(value: float) -> str:
        if 0 < value < step:
            return f"under {written(step)}"
        # Money keeps its cents, since $6.00 for $5.94 would look exact.
        return written(round(value / step) * step if step and measure != "cost" else value)

    return style


def _gap(
    comparison: Comparison, name: str, sign: int, style: Callable[[float], str]
) -> tuple[str, str]:
    """A lead in one measure, and its interval: in words, where it could go either way."""
    change, (does, better, worse) = getattr(comparison, name), WORDS[name]
    good = sign * MEASURES[comparison.basis][name]
    side = 1 if good * change.value >= 0 else -1
    text = does.format(
        style(abs(change.value)) if change.value else "no", (better, worse)[side < 0]
    )
    if change.low is None or not change.low < 0 < change.high:
        return text, span(change, style, side * good)
    low, high = sorted(good * end for end in (change.low, change.high))
    ends = f"{style(-low)} {worse} to {style(high)} {better}"
    return text, f" ({pct(LEVEL)} confidence interval {ends})"
