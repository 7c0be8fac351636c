"""A policy's operating point, and the other points that the report lists."""

import math
from dataclasses import replace

import numpy as np

from baserate.analysis import results
from baserate.analysis.drift.periods import FlaggedTotals
from baserate.analysis.results import UNDEFINED
from baserate.analysis.streaming.dataset import WeightedDataset
from baserate.analysis.thresholds import outcomes
from baserate.analysis.thresholds.outcomes import Outcome
from baserate.analysis.thresholds.policy import ThresholdPolicy
from baserate.analysis.thresholds.rounding import ThresholdFormatter
from baserate.analysis.uncertainty.bootstrap import BootstrapInterval
from baserate.arrays import Floats
from baserate.metrics.decisions import ROUNDING, Candidates
from baserate.metrics.intervals import UPPER, Estimate, Z, t_quantile
from baserate.metrics.point import ratio

LISTED_RECALLS = (0.1, 0.25, 0.5, 0.75, 0.9, 1.0)
FEWEST_LOSSES = 6  # effective ones; with fewer, the upper end would grow without limit
MOST_WIDENING = 3
EVEN_LOSSES = 0.75  # their squared mean over their mean square, from which no allowance is made


def saving(dataset: WeightedDataset, outcome: Outcome) -> Estimate:
    if not dataset.options.has_costs:
        return UNDEFINED
    found = outcome.interval.estimate(outcome.saving, "difference")
    if outcome.optimism and not (found.value is None or found.low is None or found.high is None):
        # Replicates hold the folds' thresholds fixed. The optimism shows what their luck is worth.
        ends = found.value - found.low, found.high - found.value
        below, above = (math.hypot(each, outcome.optimism) for each in ends)
        found = Estimate(found.value, found.value - below, found.value + above)
    return _allow_for_skew(found, dataset, outcome[outcomes.AVOIDED])


def _allow_for_skew(found: Estimate, dataset: WeightedDataset, losses: Floats) -> Estimate:
    """A sample of uneven losses often lacks the largest, so the upper end reaches further.

    It moves as far as that of the losses would, were they so many equal clusters.
    """
    totals = dataset.totals
    total, squares = totals.costs[0, 1], totals.cost_squares[0, 1]
    if found.high is None or total**2 >= EVEN_LOSSES * squares * totals.weight[0]:
        return found
    units = max(totals.cases[0] * total**2 / squares / totals.weight[0], FEWEST_LOSSES)
    plain, wide = (BootstrapInterval(x).bound(losses, "amount", UPPER) for x in (None, units))
    wide = min(wide, MOST_WIDENING * plain)  # a loss or two have no scale to stretch on
    return replace(found, high=found.high + max(wide - plain, 0))


def _cost(dataset: WeightedDataset, outcome: Outcome) -> Estimate:
    if not dataset.options.has_costs:
        return UNDEFINED
    found = outcome.interval.estimate(outcome.cost, "amount")
    return _allow_for_skew(found, dataset, outcome[outcomes.MISSED])


def _alerts(dataset: WeightedDataset, outcome: Outcome, found: FlaggedTotals) -> Estimate:
    options, alerts, periods = dataset.options, outcome.alerts, dataset.period_count
    if options.capacity is None or dataset.scan.periods is None or periods == 1:
        most = options.capacity if dataset.scan.periods is not None else None
        return outcome.interval.estimate(alerts, "amount", most or options.volume or math.inf)
    # A team that was always full shows no spread. So half a quiet period is added: at the lower
    # prediction limit of the cases that reach the threshold, or of a Poisson count if that is less.
    raised = dataset.period_scale @ found.raised[:, dataset.scan.periods]
    reach = t_quantile(periods - 1) * math.sqrt(1 + 1 / periods)
    limits = raised.mean() - reach * raised.std(ddof=1), alerts[0] - Z * math.sqrt(alerts[0])
    quiet = max(min(limits), 0)
    share = np.random.default_rng([dataset.seed, 3]).beta(0.5, periods, len(alerts) - 1)
    lowered = alerts - np.r_[0, share] * (alerts - quiet).clip(0)
    return outcome.interval.estimate(lowered, "amount", options.capacity)


def point(
    dataset: WeightedDataset,
    threshold: float,
    outcome: Outcome,
    found: FlaggedTotals,
    formatter: ThresholdFormatter,
) -> results.Point:
    estimate = outcome.interval.estimate
    seen = outcome.totals[:, 0].tolist()
    raw_tp, raw_fp = found.reviewed_cases.sum(axis=1).tolist()
    return results.Point(
        threshold=formatter.exact(threshold),
        tp=seen[outcomes.TP],
        fp=seen[outcomes.FP],
        fn=seen[outcomes.FN],
        tn=seen[outcomes.TN],
        alerts=_alerts(dataset, outcome, found),
        precision=outcome.precision_interval.estimate(outcome.precision, "share"),
        recall=estimate(outcome.recall, "share"),
        cost=_cost(dataset, outcome),
        saving=saving(dataset, outcome),
        raw_tp=round(raw_tp),
        raw_fp=round(raw_fp),
        raw_precision=ratio(raw_tp, raw_tp + raw_fp),
        shortest_threshold=formatter.shortest(threshold),
        specificity=estimate(outcome.specificity, "share"),
        npv=estimate(outcome.npv, "share"),
        raised=float(found.raised.sum(axis=1) @ dataset.scale),
        false_positive_rate=estimate(outcome.false_positive_rate, "share"),
    )


def cross_validated(policy: ThresholdPolicy) -> results.CrossValidated | None:
    outcome, dataset = policy.cross_validated, policy.dataset
    if outcome is None:
        return None
    return results.CrossValidated(
        folds=int(dataset.totals.by_fold.any(axis=0).sum()),
        alerts=float(outcome.alerts[0]),
        tp=float(outcome.catches[0]),
        precision=outcome.interval.estimate(outcome.precision[:1], "share").value,
        recall=float(outcome.recall[0]),
        cost=float(outcome.cost[0]) if dataset.options.has_costs else None,
        saving=saving(dataset, outcome),
        false_positive_rate=float(outcome.false_positive_rate[0]),
    )


def capacity_step(
    capacity: float, candidates: Candidates, index: int, formatter: ThresholdFormatter
) -> results.CapacityStep:
    return results.CapacityStep(
        capacity=capacity,
        threshold=formatter.exact(candidates.thresholds[index]),
        alerts=float(candidates.alerts[index]),
        tp=float(candidates.tp[index]),
        cost=None if candidates.cost is None else float(candidates.cost[index]),
        shortest_threshold=formatter.shortest(candidates.thresholds[index]),
    )


def listed_indices(policy: ThresholdPolicy) -> list[int]:
    """The first candidate to reach each recall, whatever it costs."""
    wanted = np.multiply(LISTED_RECALLS, policy.unqueued.positives * (1 - ROUNDING))
    return sorted(set(np.searchsorted(policy.unqueued.tp, wanted).tolist()))


def listed_point(
    policy: ThresholdPolicy, index: int, formatter: ThresholdFormatter
) -> results.ListedPoint:
    candidates, dataset = policy.unqueued, policy.dataset
    threshold, tp, fp = (
        float(each[index]) for each in (candidates.thresholds, candidates.tp, candidates.fp)
    )
    raw_tp, raw_fp = (
        dataset.by_bin(policy.column, weighted=False)[:, : 2 * index].sum(axis=1).tolist()
    )
    fn, tn = (
        dataset.by_bin(policy.column)[:, 2 * index :].sum(axis=1) * policy.dataset.scale
    ).tolist()
    return results.ListedPoint(
        threshold=formatter.exact(threshold) or 0.0,
        alerts=tp + fp,
        recall=tp / (tp + fn),
        false_positive_rate=fp / (fp + tn),
        precision=ratio(tp, tp + fp),
        raw_precision=ratio(raw_tp, raw_tp + raw_fp),
        shortest_threshold=formatter.shortest(threshold) or 0.0,
        specificity=tn / (fp + tn),
        npv=ratio(tn, tn + fn),
    )
