"""Everything that the report says of one model."""

from collections.abc import Sequence
from dataclasses import replace

from baserate.analysis import results
from baserate.analysis.calibration.distributions import Distributions
from baserate.analysis.calibration.measures import calibration
from baserate.analysis.calibration.net_benefit import net_benefit
from baserate.analysis.drift import periods
from baserate.analysis.drift.assessment import drift, trend
from baserate.analysis.drift.periods import Starts
from baserate.analysis.results import UNDEFINED
from baserate.analysis.streaming.dataset import Population
from baserate.analysis.thresholds import operating_points, outcomes
from baserate.analysis.thresholds.policy import Plan
from baserate.analysis.thresholds.rounding import Spelling
from baserate.analysis.uncertainty import auc, ties
from baserate.metrics import decisions
from baserate.metrics.curve import Curve, steps
from baserate.metrics.point import ratio

# A slice's name, its cases, and each model's areas on them if it has both classes.
Part = tuple[str, Population, Sequence[auc.Areas] | None]


def describe(
    plan: Plan,
    model: int,
    names: Sequence[str],
    measured: auc.Areas,
    scores: Distributions,
    slices: Sequence[Part],
    starts: Starts,
) -> results.Model:
    curve, stepped, listed = (
        measured.curve,
        plan.capacity_steps(),
        operating_points.listed_indices(plan),
    )
    shown = [*listed, *(index for *_, index in stepped), plan.index or 0]
    spelling = Spelling(plan, plan.ladder.thresholds[shown].tolist())
    parts = [each for each in (plan.promised, plan) if each]
    found = [periods.flagged(each.population, each.rule) if each.rule else None for each in parts]
    *promised, point = (_point(*pair, spelling) for pair in zip(parts, found, strict=True))
    area, swing = curve.roc_auc(), ties.tied_pair_share(curve) / 2
    lightest = ties.lightest_positive(plan.population)
    candidates = replace(plan.candidates, thresholds=spelling.sign * plan.candidates.thresholds)
    described = results.Model(
        name=names[model],
        roc_auc=measured.roc_auc,
        roc_auc_tie_range=results.TieRange(max(area - swing, 0.0), min(area + swing, 1.0)),
        average_precision=measured.average_precision,
        average_precision_tie_range=results.TieRange(*ties.ap_tie_range(curve, lightest)),
        operating_point=point,
        meets_limits=not plan.shortfall,
        binding_limits=parts[0].binding_limits(),
        cross_validated=operating_points.cross_validated(plan),
        top_k=_top_k(plan),
        capacity_steps=tuple(operating_points.capacity_step(*step, spelling) for step in stepped),
        listed_points=tuple(
            operating_points.listed_point(plan, index, spelling) for index in listed
        ),
        slices=tuple(_slice(part, model, plan, spelling) for part in slices),
        _plots=results.Plots(curve, candidates, scores, _telling_threshold(plan, model, curve)),
        promised=promised[0] if promised else None,
    )
    if plan.population.options.probabilities:
        described = _with_risks(described, plan.population, model)
    if not starts:
        return described
    over_time = [(each.population, counts) for each, counts in zip(parts, found, strict=True)]
    return _with_periods(described, over_time, starts, len(names))


def _with_risks(model: results.Model, population: Population, index: int) -> results.Model:
    listed, curve = net_benefit(population, index)
    return replace(
        model,
        calibration=calibration(population, index),
        net_benefit=listed,
        _plots=replace(model._plots, decision_curve=curve),
    )


def _with_periods(
    model: results.Model,
    parts: Sequence[tuple[Population, periods.Flagged | None]],
    starts: Starts,
    models: int,
) -> results.Model:
    rows = [row for part in parts for row in periods.period_rows(*part, starts)]
    capacity, counts = parts[0][0].options.capacity, periods.period_counts(parts, starts)
    return replace(
        model,
        periods=tuple(rows),
        periods_over_capacity=None if capacity is None else periods.over_capacity(rows, capacity),
        drift=drift(counts, models),
        _plots=replace(model._plots, trend=trend(counts)),
    )


def _point(plan: Plan, found: periods.Flagged | None, spelling: Spelling) -> results.Point | None:
    if plan.threshold is None or plan.outcome is None or found is None:
        return None
    return operating_points.point(plan.population, plan.threshold, plan.outcome, found, spelling)


def _top_k(plan: Plan) -> results.TopK | None:
    capacity = plan.population.options.capacity
    if capacity is None:
        return None
    if plan.ladder.queue:
        return results.TopK(capacity, float(plan.candidates.tp[-1]))
    curve = plan.population.curve(plan.column, plan.population.by_place(plan.column))
    return results.TopK(capacity, decisions.expected_catches(curve, capacity))


def _telling_threshold(plan: Plan, model: int, curve: Curve) -> float:
    """A score that flags something: the plan's own, or else the one that catches half."""
    if plan.threshold is not None and plan.column == model and curve.at(plan.threshold).alerts:
        return plan.threshold
    table = steps(curve)
    return float(table.thresholds[table.tp.searchsorted(curve.positives / 2)])


def _slice(part: Part, model: int, plan: Plan, spelling: Spelling) -> results.Slice:
    name, population, measured = part
    positives, negatives = population.census.cases.tolist()
    point = None
    if plan.rule and plan.threshold is not None:
        (outcome,) = outcomes.resampled(population, [plan.rule])
        found = periods.flagged(population, plan.rule)
        point = operating_points.point(population, plan.threshold, outcome, found, spelling)
    return results.Slice(
        name=name,
        rows=int(positives + negatives),
        positives=int(positives),
        prevalence=ratio(population.per_period[0], sum(population.per_period)),
        roc_auc=measured[model].roc_auc if measured else results.AucEstimate(None),
        average_precision=measured[model].average_precision if measured else UNDEFINED,
        operating_point=point,
    )
