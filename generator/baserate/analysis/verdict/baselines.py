"""The two rules that need no model: flag nothing, and flag everything."""

import numpy as np

from baserate.analysis.results import Baseline
from baserate.analysis.streaming.dataset import WeightedDataset
from baserate.analysis.thresholds.policy import ThresholdPolicy
from baserate.metrics.decisions import ROUNDING, Candidates, shortfall


def baselines(dataset: WeightedDataset) -> tuple[Baseline, ...]:
    """Both, if there are costs."""
    options, totals, (positives, negatives) = dataset.options, dataset.totals, dataset.per_period
    if not options.has_costs:
        return ()
    everything, nothing = (dataset.scale @ totals.costs).tolist()
    busiest = 1.0  # as a multiple of the mean period
    if dataset.scan.periods is not None:
        volumes = dataset.scale @ totals.by_period
        busiest = volumes.max() / volumes.sum() * dataset.period_count
    tp, fp = np.array([[0, positives], [0, negatives]]) * busiest
    missed = shortfall(Candidates(np.zeros(2), tp, fp, float(tp[1])), options.limits)
    return Baseline("nothing", nothing, not missed[0]), Baseline(
        "everything", everything, not missed[1]
    )


def unbeaten(policy: ThresholdPolicy) -> list[Baseline]:
    """Those that cost no more than the policy does, in the sample or held out. Cheapest first."""
    if policy.outcome is None:
        return []
    cost = max(float(each.cost[0]) for each in (policy.outcome, policy.held_out) if each)
    cheap = [each for each in baselines(policy.dataset) if each.cost <= cost * (1 + ROUNDING)]
    return sorted(cheap, key=lambda each: each.cost)
