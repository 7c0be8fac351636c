"""The two rules that need no model: flag nothing, and flag everything."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from baserate.analysis.streaming.dataset import Population
from baserate.analysis.thresholds.policy import Plan
from baserate.metrics.decisions import ROUNDING, Candidates, shortfall


@dataclass(frozen=True)
class Baseline:
    flags: Literal["nothing", "everything"]
    cost: float
    meets_limits: bool


def baselines(population: Population) -> tuple[Baseline, ...]:
    """Both, if there are costs."""
    options, census, (positives, negatives) = (
        population.options,
        population.census,
        population.per_period,
    )
    if not options.has_costs:
        return ()
    everything, nothing = (population.scale @ census.costs).tolist()
    busiest = 1.0  # as a multiple of the mean period
    if population.survey.periods is not None:
        volumes = population.scale @ census.by_period
        busiest = volumes.max() / volumes.sum() * population.period_count
    tp, fp = np.array([[0, positives], [0, negatives]]) * busiest
    missed = shortfall(Candidates(np.zeros(2), tp, fp, float(tp[1])), options.limits)
    return Baseline("nothing", nothing, not missed[0]), Baseline(
        "everything", everything, not missed[1]
    )


def held_out_cost(plan: Plan) -> float | None:
    """In the sample itself, if it is too small to hold any out."""
    outcome = plan.held_out or plan.outcome
    return None if outcome is None else float(outcome.cost[0])


def unbeaten(plan: Plan) -> list[Baseline]:
    """Those that cost no more than the plan does, in the sample or held out. Cheapest first."""
    if plan.outcome is None:
        return []
    cost, seen = held_out_cost(plan) or 0, float(plan.outcome.cost[0])
    cheap = [
        each for each in baselines(plan.population) if each.cost <= max(cost, seen) * (1 + ROUNDING)
    ]
    return sorted(cheap, key=lambda each: each.cost)
