"""The two rules that need no model: flag nothing, and flag everything."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from baserate.analysis.streaming.dataset import WeightedDataset
from baserate.analysis.thresholds.policy import ThresholdPolicy
from baserate.metrics.decisions import ROUNDING, Candidates, shortfall


@dataclass(frozen=True)
class Baseline:
    flags: Literal["nothing", "everything"]
    cost: float
    meets_limits: bool


def baselines(dataset: WeightedDataset) -> tuple[Baseline, ...]:
    """Both, if there are costs."""
    options, class_totals, (positives, negatives) = (
        dataset.options,
        dataset.totals,
        dataset.per_period,
    )
    if not options.has_costs:
        return ()
    everything, nothing = (dataset.scale @ class_totals.costs).tolist()
    busiest = 1.0  # as a multiple of the mean period
    if dataset.scan.periods is not None:
        volumes = dataset.scale @ class_totals.by_period
        busiest = volumes.max() / volumes.sum() * dataset.period_count
    tp, fp = np.array([[0, positives], [0, negatives]]) * busiest
    missed = shortfall(Candidates(np.zeros(2), tp, fp, float(tp[1])), options.limits)
    return Baseline("nothing", nothing, not missed[0]), Baseline(
        "everything", everything, not missed[1]
    )


def held_out_cost(policy: ThresholdPolicy) -> float | None:
    """In the sample itself, if it is too small to hold any out."""
    outcome = policy.held_out or policy.outcome
    return None if outcome is None else float(outcome.cost[0])


def unbeaten(policy: ThresholdPolicy) -> list[Baseline]:
    """Those that cost no more than the plan does, in the sample or held out. Cheapest first."""
    if policy.outcome is None:
        return []
    cost, seen = held_out_cost(policy) or 0, float(policy.outcome.cost[0])
    cheap = [
        each for each in baselines(policy.dataset) if each.cost <= max(cost, seen) * (1 + ROUNDING)
    ]
    return sorted(cheap, key=lambda each: each.cost)
