"""Everything that the report says of one model."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from baserate.analysis import results
from baserate.analysis.calibration.distributions import distributions
from baserate.analysis.calibration.measures import calibration
from baserate.analysis.calibration.net_benefit import net_benefit
from baserate.analysis.drift import periods
from baserate.analysis.results import UNDEFINED
from baserate.analysis.streaming.dataset import WeightedDataset
from baserate.analysis.streaming.prepare import PreparedCases
from baserate.analysis.thresholds import operating_points, outcomes
from baserate.analysis.thresholds.policy import ThresholdPolicy
from baserate.analysis.thresholds.rounding import ThresholdFormatter
from baserate.analysis.thresholds.temporal_split import Split
from baserate.analysis.uncertainty import auc
from baserate.analysis.verdict.assess import assess
from baserate.analysis.verdict.comparisons import Entrant
from baserate.analysis.verdict.slices import SliceSample
from baserate.metrics.curve import Curve, steps
from baserate.metrics.point import ratio


class Describer:
    """Holds what the models share. The areas are of all the cases, and rules of whole periods."""

    def __init__(
        self,
        split: Split,
        names: Sequence[str],
        prepared: PreparedCases,
        period_of: Callable[[WeightedDataset], results.Period],
    ) -> None:
        self._split, self._names, self._period_of = split, names, period_of
        self._starts, span = prepared.starts, split.spans[-1]
        self._cases, self._whole_periods = span.cases, span.whole_periods
        self._since: dict[int, WeightedDataset] = {}
        self._slices = []
        for code, name in enumerate(prepared.slice_names):
            if code in span.cases.parts:
                ruled = part = span.cases.slice(code)
                if span.partial_periods and code in span.whole_periods.parts:
                    ruled = span.whole_periods.slice(code)
                areas = auc.measure(part, len(names))[0] if part.totals.cases.all() else None
                self._slices.append((name, part, ruled, areas))

    def describe(self, model: int, measured: auc.ModelAuc) -> Entrant:
        policy, cases, curve = self._split.policies[model], self._cases, measured.curve
        stepped, listed = policy.capacity_steps(), operating_points.listed_indices(policy)
        shown = [*listed, *(index for *_, index in stepped), policy.index or 0]
        datasets = [span.cases for span in self._split.spans]
        formatter = ThresholdFormatter(
            policy, datasets, policy.cumulative.thresholds[shown].tolist()
        )
        history = None
        if self._starts:
            history = periods.history(policy, self._split.spans, self._starts, len(self._names))
        drift, changed = history.drift if history else None, self._since_change(history)
        recent = policy.on(changed) if changed and changed.totals.weight.all() else None
        slices, samples = self._of_slices(model, policy, formatter)
        area, swing = curve.roc_auc(), auc.tied_pair_share(curve) / 2
        ap_range = auc.ap_tie_range(curve, auc.lightest_positive(cases))
        thresholds = formatter.sign * policy.candidates.thresholds
        point, expected = _points(policy, formatter)
        described = results.ModelResult(
            name=self._names[model],
            roc_auc=measured.roc_auc,
            roc_auc_tie_range=results.TieRange(max(area - swing, 0.0), min(area + swing, 1.0)),
            average_precision=measured.average_precision,
            average_precision_tie_range=results.TieRange(*ap_range),
            operating_point=point,
            binding_limits=(policy.promised or policy).binding_limits(),
            cross_validated=operating_points.cross_validated(policy),
            top_k=_top_k(policy),
            capacity_steps=tuple(operating_points.capacity_step(*x, formatter) for x in stepped),
            listed_points=tuple(
                operating_points.listed_point(policy, x, formatter) for x in listed
            ),
            slices=slices,
            _plots=results.Plots(
                curve,
                replace(policy.candidates, thresholds=thresholds),
                distributions(cases, model),
                _telling_threshold(policy, model, curve),
            ),
            _findings=assess(
                policy, drift, changed, recent, measured.roc_auc, samples, len(self._names)
            ),
            promised=_points(policy.promised, formatter)[0] if policy.promised else None,
            _expected=expected,
        )
        if recent:
            start = self._starts[int(np.asarray(recent.dataset.scan.periods)[0])]
            point, expected = _points(recent, formatter)
            lately = results.Recent(start, self._period_of(recent.dataset), point)
            described = replace(described, recent=lately, _expected=expected)
        if cases.options.probabilities:
            described = _with_risks(described, cases, model)
        if history:
            described = _with_periods(described, history, cases.options.capacity)
        return Entrant(described, policy, recent)

    def _since_change(self, history: periods.History | None) -> WeightedDataset | None:
        """None if there was no change, or all the periods that the report is about follow it."""
        dataset = self._whole_periods
        if history is None or history.since is None:
            return None
        kept = np.intersect1d(history.since, np.asarray(dataset.scan.periods))
        if not 0 < len(kept) < dataset.period_count:
            return None
        if len(kept) not in self._since:
            self._since[len(kept)] = dataset.during(kept)
        return self._since[len(kept)]

    def _of_slices(
        self, model: int, policy: ThresholdPolicy, formatter: ThresholdFormatter
    ) -> tuple[tuple[results.Slice, ...], list[SliceSample]]:
        described, samples = [], []
        for name, part, ruled, areas in self._slices:
            point = outcome = None
            if policy.rule and policy.threshold is not None and ruled.whole is policy.dataset:
                (outcome,) = outcomes.resampled(ruled, [policy.rule])
                found = periods.flagged(ruled, policy.rule)
                point = operating_points.point(ruled, policy.threshold, outcome, found, formatter)
            roc_auc = areas[model].roc_auc if areas else results.AucEstimate(None)
            samples.append(SliceSample(name, ruled, roc_auc, outcome))
            described.append(
                results.Slice(
                    name=name,
                    rows=int(part.totals.cases.sum()),
                    positives=int(part.totals.cases[0]),
                    prevalence=ratio(part.per_period[0], sum(part.per_period)),
                    roc_auc=roc_auc,
                    average_precision=areas[model].average_precision if areas else UNDEFINED,
                    operating_point=point,
                )
            )
        return tuple(described), samples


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
    model: results.ModelResult, history: periods.History, capacity: float | None
) -> results.ModelResult:
    rows = history.rows
    return replace(
        model,
        periods=rows,
        periods_over_capacity=None if capacity is None else periods.over_capacity(rows, capacity),
        _drift=history.drift,
        _plots=replace(model._plots, trend=history.trend),
    )


def _points(
    policy: ThresholdPolicy, formatter: ThresholdFormatter
) -> tuple[results.Point | None, results.Point | None]:
    """On its own cases, and held out if it can be."""
    if policy.threshold is None or policy.outcome is None or policy.rule is None:
        return None, None
    found = periods.flagged(policy.dataset, policy.rule)
    own, held_out = (
        operating_points.point(policy.dataset, policy.threshold, outcome, found, formatter)
        for outcome in (policy.outcome, policy.expected or policy.outcome)
    )
    return own, held_out


def _top_k(policy: ThresholdPolicy) -> results.TopK | None:
    capacity = policy.dataset.options.capacity
    if capacity is None or policy.cumulative.is_too_coarse(-1):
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
