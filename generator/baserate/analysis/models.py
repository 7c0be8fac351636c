"""Everything that the report says of one model."""

from collections.abc import Sequence
from dataclasses import replace

from baserate.analysis import results
from baserate.analysis.calibration.distributions import distributions
from baserate.analysis.calibration.measures import calibration
from baserate.analysis.calibration.net_benefit import net_benefit
from baserate.analysis.drift import periods
from baserate.analysis.drift.assessment import drift, trend
from baserate.analysis.drift.periods import Starts
from baserate.analysis.results import UNDEFINED
from baserate.analysis.streaming.dataset import WeightedDataset
from baserate.analysis.thresholds import operating_points, outcomes
from baserate.analysis.thresholds.policy import ThresholdPolicy
from baserate.analysis.thresholds.rounding import ThresholdFormatter
from baserate.analysis.uncertainty import auc
from baserate.metrics.curve import Curve, steps
from baserate.metrics.point import ratio

# A slice's name, its cases, and each model's areas on them if it has both classes.
Part = tuple[str, WeightedDataset, Sequence[auc.ModelAuc] | None]


def describe(
    policy: ThresholdPolicy,
    model: int,
    names: Sequence[str],
    measured: auc.ModelAuc,
    slices: Sequence[Part],
    starts: Starts,
) -> results.ModelResult:
    curve, stepped, listed = (
        measured.curve,
        policy.capacity_steps(),
        operating_points.listed_indices(policy),
    )
    shown = [*listed, *(index for *_, index in stepped), policy.index or 0]
    formatter = ThresholdFormatter(policy, policy.cumulative.thresholds[shown].tolist())
    parts = [each for each in (policy.promised, policy) if each]
    found = [periods.flagged(each.dataset, each.rule) if each.rule else None for each in parts]
    *promised, point = (_point(*pair, formatter) for pair in zip(parts, found, strict=True))
    area, swing = curve.roc_auc(), auc.tied_pair_share(curve) / 2
    scores = distributions(policy.dataset, model)
    lightest = auc.lightest_positive(policy.dataset)
    candidates = replace(
        policy.candidates, thresholds=formatter.sign * policy.candidates.thresholds
    )
    described = results.ModelResult(
        name=names[model],
        roc_auc=measured.roc_auc,
        roc_auc_tie_range=results.TieRange(max(area - swing, 0.0), min(area + swing, 1.0)),
        average_precision=measured.average_precision,
        average_precision_tie_range=results.TieRange(*auc.ap_tie_range(curve, lightest)),
        operating_point=point,
        meets_limits=not policy.shortfall,
        binding_limits=parts[0].binding_limits(),
        cross_validated=operating_points.cross_validated(policy),
        top_k=_top_k(policy),
        capacity_steps=tuple(operating_points.capacity_step(*step, formatter) for step in stepped),
        listed_points=tuple(
            operating_points.listed_point(policy, index, formatter) for index in listed
        ),
        slices=tuple(_slice(part, model, policy, formatter) for part in slices),
        _plots=results.Plots(curve, candidates, scores, _telling_threshold(policy, model, curve)),
        promised=promised[0] if promised else None,
    )
    if policy.dataset.options.probabilities:
        described = _with_risks(described, policy.dataset, model)
    if not starts:
        return described
    over_time = [(each.dataset, counts) for each, counts in zip(parts, found, strict=True)]
    return _with_periods(described, over_time, starts, len(names))


def _with_risks(
    model: results.ModelResult, dataset: WeightedDataset, index: int
) -> results.ModelResult:
    listed, curve = net_benefit(dataset, index)
    return replace(
        model,
        _calibration=calibration(dataset, index),
        net_benefit=listed,
        _plots=replace(model._plots, decision_curve=curve),
    )


def _with_periods(
    model: results.ModelResult,
    parts: Sequence[tuple[WeightedDataset, periods.FlaggedTotals | None]],
    starts: Starts,
    models: int,
) -> results.ModelResult:
    rows = [row for part in parts for row in periods.period_rows(*part, starts)]
    capacity, counts = parts[0][0].options.capacity, periods.period_counts(parts, starts)
    return replace(
        model,
        periods=tuple(rows),
        periods_over_capacity=None if capacity is None else periods.over_capacity(rows, capacity),
        _drift=drift(counts, models),
        _plots=replace(model._plots, trend=trend(counts)),
    )


def _point(
    policy: ThresholdPolicy, found: periods.FlaggedTotals | None, formatter: ThresholdFormatter
) -> results.Point | None:
    if policy.threshold is None or policy.outcome is None or found is None:
        return None
    return operating_points.point(
        policy.dataset, policy.threshold, policy.outcome, found, formatter
    )


def _top_k(policy: ThresholdPolicy) -> results.TopK | None:
    capacity = policy.dataset.options.capacity
    if capacity is None:
        return None
    if policy.cumulative.queue:
        return results.TopK(capacity, float(policy.candidates.tp[-1]))
    curve = policy.dataset.curve(policy.column, policy.dataset.by_bin(policy.column))
    return results.TopK(capacity, curve.expected_tp(capacity))


def _telling_threshold(policy: ThresholdPolicy, model: int, curve: Curve) -> float:
    """A score that flags something: the policy's own, or else the one that catches half."""
    if (
        policy.threshold is not None
        and policy.column == model
        and curve.at(policy.threshold).alerts
    ):
        return policy.threshold
    table = steps(curve)
    return float(table.thresholds[table.tp.searchsorted(curve.positives / 2)])


def _slice(
    part: Part, model: int, policy: ThresholdPolicy, formatter: ThresholdFormatter
) -> results.Slice:
    name, dataset, measured = part
    positives, negatives = dataset.totals.cases.tolist()
    point = None
    if policy.rule and policy.threshold is not None:
        (outcome,) = outcomes.resampled(dataset, [policy.rule])
        found = periods.flagged(dataset, policy.rule)
        point = operating_points.point(dataset, policy.threshold, outcome, found, formatter)
    return results.Slice(
        name=name,
        rows=int(positives + negatives),
        positives=int(positives),
        prevalence=ratio(dataset.per_period[0], sum(dataset.per_period)),
        roc_auc=measured[model].roc_auc if measured else results.AucEstimate(None),
        average_precision=measured[model].average_precision if measured else UNDEFINED,
        operating_point=point,
    )
