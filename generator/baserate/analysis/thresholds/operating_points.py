"""A plan's operating point, and the other points that the report lists."""

import math

import numpy as np

from baserate.analysis import results
from baserate.analysis.drift.periods import Flagged
from baserate.analysis.results import UNDEFINED
from baserate.analysis.streaming.dataset import Population
from baserate.analysis.thresholds import outcomes
from baserate.analysis.thresholds.outcomes import Outcome
from baserate.analysis.thresholds.policy import Plan
from baserate.analysis.thresholds.rounding import Spelling
from baserate.metrics.decisions import ROUNDING, Candidates
from baserate.metrics.intervals import Estimate
from baserate.metrics.point import ratio

LISTED_RECALLS = (0.1, 0.25, 0.5, 0.75, 0.9, 1.0)


def saving(population: Population, outcome: Outcome) -> Estimate:
    if not population.options.has_costs:
        return UNDEFINED
    return outcome.spread.estimate(outcome.saving, "difference")


def _alerts(population: Population, outcome: Outcome) -> Estimate:
    options, alerts = population.options, outcome.alerts
    if options.capacity is None or population.survey.periods is None:
        return outcome.spread.estimate(alerts, "amount", options.volume or math.inf)
    # A team that was always full shows no spread, so half an idle period is imagined.
    random = np.random.default_rng([options.seed, 3])
    busy = random.beta(population.period_count, 0.5, len(alerts) - 1)
    return outcome.spread.estimate(alerts * np.r_[1, busy], "amount", options.capacity)


def point(
    population: Population, threshold: float, outcome: Outcome, found: Flagged, spelling: Spelling
) -> results.Point:
    options, estimate = population.options, outcome.spread.estimate
    seen = outcome.totals[:, 0].tolist()
    raw_tp, raw_fp = found.reviewed_cases.sum(axis=1).tolist()
    return results.Point(
        threshold=spelling.exact(threshold),
        tp=seen[outcomes.TP],
        fp=seen[outcomes.FP],
        fn=seen[outcomes.FN],
        tn=seen[outcomes.TN],
        alerts=_alerts(population, outcome),
        precision=estimate(outcome.precision, "share"),
        recall=estimate(outcome.recall, "share"),
        cost=estimate(outcome.cost, "amount") if options.has_costs else UNDEFINED,
        saving=saving(population, outcome),
        raw_tp=round(raw_tp),
        raw_fp=round(raw_fp),
        raw_precision=ratio(raw_tp, raw_tp + raw_fp),
        shortest_threshold=spelling.shortest(threshold),
        specificity=estimate(outcome.specificity, "share"),
        npv=estimate(outcome.npv, "share"),
        raised=float(found.raised.sum(axis=1) @ population.scale),
    )


def cross_validated(plan: Plan) -> results.CrossValidated | None:
    outcome, population = plan.cross_validated, plan.population
    if outcome is None:
        return None
    return results.CrossValidated(
        folds=int(population.census.by_fold.any(axis=0).sum()),
        alerts=float(outcome.alerts[0]),
        tp=float(outcome.catches[0]),
        precision=outcome.spread.estimate(outcome.precision[:1], "share").value,
        recall=float(outcome.recall[0]),
        cost=float(outcome.cost[0]) if population.options.has_costs else None,
        saving=saving(population, outcome),
    )


def capacity_step(
    capacity: float, candidates: Candidates, index: int, spelling: Spelling
) -> results.CapacityStep:
    return results.CapacityStep(
        capacity=capacity,
        threshold=spelling.exact(candidates.thresholds[index]),
        alerts=float(candidates.alerts[index]),
        tp=float(candidates.tp[index]),
        cost=None if candidates.cost is None else float(candidates.cost[index]),
        shortest_threshold=spelling.shortest(candidates.thresholds[index]),
    )


def listed_indices(plan: Plan) -> list[int]:
    """The first candidate to reach each recall, whatever it costs."""
    wanted = np.multiply(LISTED_RECALLS, plan.unqueued.positives * (1 - ROUNDING))
    return sorted(set(np.searchsorted(plan.unqueued.tp, wanted).tolist()))


def listed_point(plan: Plan, index: int, spelling: Spelling) -> results.ListedPoint:
    candidates, population = plan.unqueued, plan.population
    threshold, tp, fp = (
        float(each[index]) for each in (candidates.thresholds, candidates.tp, candidates.fp)
    )
    raw_tp, raw_fp = (
        population.by_place(plan.column, weighted=False)[:, : 2 * index].sum(axis=1).tolist()
    )
    fn, tn = (
        population.by_place(plan.column)[:, 2 * index :].sum(axis=1) * plan.population.scale
    ).tolist()
    return results.ListedPoint(
        threshold=spelling.exact(threshold) or 0.0,
        alerts=tp + fp,
        recall=tp / (tp + fn),
        false_positive_rate=fp / (fp + tn),
        precision=ratio(tp, tp + fp),
        raw_precision=ratio(raw_tp, raw_tp + raw_fp),
        shortest_threshold=spelling.shortest(threshold) or 0.0,
        specificity=tn / (fp + tn),
        npv=ratio(tn, tn + fn),
    )
