"""Each challenger against the incumbent, on the same cases."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from baserate.analysis.options import Options
from baserate.analysis.results import UNDEFINED, Basis, Comparison, ComparisonOutcome, ModelResult
from baserate.analysis.thresholds import outcomes
from baserate.analysis.thresholds.policy import ThresholdPolicy
from baserate.analysis.uncertainty.auc import AucComparison
from baserate.analysis.uncertainty.bootstrap import TAIL, net
from baserate.arrays import Floats
from baserate.metrics.decisions import LIMITED, ROUNDING, choose, limited
from baserate.metrics.intervals import LEVEL, Estimate

OUTCOMES: dict[int, ComparisonOutcome] = {1: "better", -1: "worse", 0: "unclear"}
# For each basis, the difference that ranks challengers, and its sign when they are better.
GAINS = {
    "cost": ("cost", -1),
    "alerts": ("alerts", -1),
    "catches": ("catches", 1),
    "areas": ("average_precision", 1),
}
ERROR_QUANTILES = 41  # quantiles at which the threshold is chosen again; the rest are interpolated


def _basis(options: Options) -> Basis:
    """What the thresholds were chosen for is what the models are judged on."""
    if options.has_costs:
        return "cost"
    if not options.chooses:
        return "areas"
    return "catches" if options.min_recall is None else "alerts"


def clear_sign(difference: Estimate) -> int:
    """Zero unless the interval excludes zero."""
    if difference.low is None or difference.high is None:
        return 0
    return (difference.low > ROUNDING) - (difference.high < -ROUNDING)


def gain(comparison: Comparison) -> float:
    name, good = GAINS[comparison.basis]
    return float(good * getattr(comparison, name).value)


def _on_areas(gap: AucComparison) -> tuple[int, float]:
    """One area must differ clearly, and the other must not lean the opposite way."""
    differences = gap.roc_auc, gap.average_precision
    sign = next(filter(None, map(clear_sign, differences)), 0)
    if any(sign * (each.value or 0) < 0 for each in differences):
        return 0, 1
    known = [p for p in (gap.roc_auc.p_value, gap.ap_p_value) if p is not None]
    return sign, 2 * min(known, default=1)  # chance has two tries


def _at_its_limits(policy: ThresholdPolicy, outcome: outcomes.Outcome) -> dict[str, Floats]:
    """A model's totals, with the threshold chosen again in each replicate to meet the limits.

    A threshold that a limit sets follows the sampling error. Held fixed, it would make one of two
    equal models look clearly better. So each replicate's error is taken off the limit. NaN marks a
    replicate whose recall no threshold reaches. This is our own, and checked in
    benchmarks/advice.py.
    """
    candidates, limits = policy.candidates, policy.limits
    curves = {"alerts": candidates.alerts, "catches": candidates.tp, "cost": candidates.cost}
    totals = {name: getattr(outcome, name) for name, curve in curves.items() if curve is not None}
    for limit, reachable in limited(candidates, limits).items() if policy.chooses else ():
        bound, measured = getattr(limits, limit), getattr(outcome, LIMITED[limit])
        error = np.nan_to_num(measured - measured[0])
        tried = np.union1d(np.quantile(error, np.linspace(0, 1, ERROR_QUANTILES)), 0)
        chosen = [choose(candidates, replace(limits, **{limit: max(bound - x, 0)})) for x in tried]
        for name in totals:
            moved = np.interp(error, tried, np.asarray(curves[name])[chosen])
            totals[name] = totals[name] + (moved - moved[0])
            if limit == "min_recall":
                totals[name][1:][bound - error[1:] > reachable.max() + ROUNDING] = np.nan
    return totals


def _changes(old: ThresholdPolicy, new: ThresholdPolicy) -> dict[str, tuple[Estimate, float]]:
    """Each difference at the operating points, and its p-value."""
    changes = dict.fromkeys(("cost", "alerts", "catches"), (UNDEFINED, 1.0))
    if old.rule and new.rule:
        before, after = outcomes.resampled(old.dataset, [old.rule, new.rule])
        old_totals = _at_its_limits(old, before)
        for name, totals in _at_its_limits(new, after).items():
            change = net(totals, old_totals[name])
            if np.isnan(change).mean() > TAIL:
                change = change[:1]
            changes[name] = (
                after.interval.estimate(change, "difference"),
                after.interval.p_value(change),
            )
    return changes


def holm(p_values: Sequence[float]) -> list[bool]:
    """Holm's (1979) step-down test, which holds the chance of any false rejection at 5%.

    The i-th smallest of m p-values must be at most 5% / (m − i + 1), as must each one before it.
    The tests may depend on each other in any way.
    """
    significant = [False] * len(p_values)
    for rank, index in enumerate(np.argsort(p_values, kind="stable")):
        if p_values[index] > (1 - LEVEL) / (len(p_values) - rank):
            break
        significant[index] = True
    return significant


def compare(
    policies: Sequence[ThresholdPolicy], names: Sequence[str], gaps: Sequence[AucComparison]
) -> tuple[Comparison, ...]:
    old, basis = policies[0], _basis(policies[0].dataset.options)
    made, p_values = [], []
    for new, name, gap in zip(policies[1:], names[1:], gaps, strict=True):
        changes = _changes(old, new)
        if basis == "areas":
            sign, p_value = _on_areas(gap)
        else:
            change, p_value = changes[GAINS[basis][0]]
            sign = GAINS[basis][1] * clear_sign(change)
            if (new if sign > 0 else old).shortfall:  # no model wins by breaking a limit
                sign = 0
        estimates = gap.average_precision, *(estimate for estimate, _ in changes.values())
        made.append(Comparison(names[0], name, OUTCOMES[sign], basis, gap.roc_auc, *estimates))
        p_values.append(p_value)
    return tuple(
        each if is_significant else replace(each, outcome="unclear")
        for each, is_significant in zip(made, holm(p_values), strict=True)
    )


def contenders(
    models: Sequence[ModelResult], comparisons: Sequence[Comparison]
) -> list[Comparison]:
    """Without challengers that are clearly worse, or miss limits that the incumbent meets."""
    return [
        each
        for each, new in zip(comparisons, models[1:], strict=True)
        if each.outcome != "worse" and (new.meets_limits or not models[0].meets_limits)
    ]


def winner(
    models: Sequence[ModelResult], comparisons: Sequence[Comparison], options: Options
) -> str:
    """The best challenger that is clearly better, or meets limits that the incumbent cannot."""
    incumbent, *challengers = models
    better = [each for each in contenders(models, comparisons) if each.outcome == "better"]
    if not incumbent.meets_limits and options.chooses:
        better = [
            each for each, new in zip(comparisons, challengers, strict=True) if new.meets_limits
        ]
    return max(better, key=gain).challenger if better else incumbent.name
