"""One model's threshold, given or chosen, and what it does to one population."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from baserate.analysis.streaming.blocks import FOLDS
from baserate.analysis.streaming.dataset import LEAST_SAMPLE, Population
from baserate.analysis.thresholds.assurance import assured, independent_share
from baserate.analysis.thresholds.capacity import Queue, queues
from baserate.analysis.thresholds.cumulative_counts import Ladder, ladders
from baserate.analysis.thresholds.outcomes import Outcome, Rule, resampled
from baserate.metrics.decisions import Candidates, Limits, choose, shortfall

CAPACITY_FACTORS = (0.5, 1, 1.5, 2, 4)
DOUBT_STEP = 0.8  # by which the evidence is discounted each time that resampling disagrees
LEAST_EVIDENCE = 1e-6


@dataclass(frozen=True, eq=False)
class Plan:
    population: Population
    column: int
    ladder: Ladder  # under each period's capacity, if there is one
    unqueued: Candidates  # as if every raised case were reviewed
    by_capacity: dict[float, Candidates]  # under other capacities in each period
    given: float | None  # a fixed threshold, or the one that the earlier periods chose
    promised: "Plan | None"

    @property
    def chooses(self) -> bool:
        return self.given is None and self.population.options.chooses

    @property
    def limits(self) -> Limits:
        """A queue keeps to the capacity by itself."""
        limits = self.population.options.limits
        return limits if self.ladder.queue is None else replace(limits, capacity=None)

    @cached_property
    def evidence(self) -> float:
        """The share of the effective cases on which an assurance may count.

        With weights or clusters, it is lowered until a resampled bound agrees with the choice.
        """
        population = self.population
        is_plain = population.survey.clusters is None and np.allclose(
            population.effective_cases, population.census.cases
        )
        if population.options.assurance is None or is_plain:
            return 1
        share, refuted = independent_share(self.unqueued, population, self.column), set()
        while share > LEAST_EVIDENCE:
            bounded = assured(self.ladder.candidates(), population, share)
            index = choose(bounded, self.limits)
            if shortfall(bounded, self.limits)[index]:
                break
            if index not in refuted and self._is_assured(float(bounded.thresholds[index])):
                break
            refuted.add(index)
            share *= DOUBT_STEP
        return share

    def _is_assured(self, threshold: float) -> bool:
        population, limits = self.population, self.limits
        if population.sample_size < LEAST_SAMPLE:
            return False
        (outcome,) = resampled(population, [self.rule_at(threshold)], adverse=True)
        tail = 1 - (population.options.assurance or 0)
        wanted = (outcome.recall, limits.min_recall), (outcome.precision, limits.min_precision)
        return all(
            outcome.spread.bound(values, "share", tail) >= least
            for values, least in wanted
            if least
        )

    def _bounded(self, candidates: Candidates, share: float = 1) -> Candidates:
        if not self.chooses:
            return candidates
        return assured(candidates, self.population, self.evidence * share)

    @cached_property
    def candidates(self) -> Candidates:
        return self._bounded(self.ladder.candidates())

    @cached_property
    def index(self) -> int | None:
        if self.given is not None:
            return int(np.searchsorted(-self.ladder.thresholds, -self.given))
        return choose(self.candidates, self.limits) if self.chooses else None

    @property
    def threshold(self) -> float | None:
        return None if self.index is None else float(self.ladder.thresholds[self.index])

    @cached_property
    def shortfall(self) -> float:
        """By what share it misses the limit that it misses most, here or when it was chosen."""
        own = 0 if self.index is None else shortfall(self.candidates, self.limits)[self.index]
        return max(float(own), self.promised.shortfall if self.promised else 0)

    def rule_at(self, threshold: float) -> Rule:
        return Rule(self.column, threshold, self.ladder.queue)

    @property
    def rule(self) -> Rule | None:
        return None if self.threshold is None else self.rule_at(self.threshold)

    @cached_property
    def outcome(self) -> Outcome | None:
        return None if self.rule is None else resampled(self.population, [self.rule])[0]

    @cached_property
    def cross_validated(self) -> Outcome | None:
        """Each fold is flagged by a threshold chosen on the others. None if those lack a class."""
        by_fold, thresholds = self.population.census.by_fold, np.zeros(FOLDS)
        if self.ladder.folds == 1:
            return None
        for fold in range(FOLDS):
            others = np.delete(by_fold, fold, axis=1).sum(axis=1)
            if not others.all():
                return None
            share = others[0] / by_fold[0].sum()
            candidates = self._bounded(self.ladder.candidates(without_fold=fold), share)
            thresholds[fold] = candidates.thresholds[choose(candidates, self.limits)]
        return resampled(self.population, [Rule(self.column, thresholds, self.ladder.queue)])[0]

    @property
    def held_out(self) -> Outcome | None:
        """On cases that played no part in choosing the threshold."""
        return self.cross_validated if self.chooses else self.outcome

    def binding_limits(self) -> tuple[str, ...]:
        """Those without which another threshold would win."""
        slack = {"capacity": None, "min_recall": 0, "min_precision": None}  # 0 keeps the objective
        binding = []
        for name in (limit.name for limit in fields(Limits)):
            if self.chooses and getattr(self.population.options, name) is not None:
                among = self._bounded(self.unqueued) if name == "capacity" else self.candidates
                if choose(among, replace(self.limits, **{name: slack[name]})) != self.index:
                    binding.append(name)
        return tuple(binding)

    def capacity_steps(self) -> list[tuple[float, Candidates, int]]:
        """The choice made again with less and with more capacity, where it meets the limits."""
        steps, own = [], self.population.options.capacity
        for capacity in (own * factor for factor in CAPACITY_FACTORS if own and self.chooses):
            candidates, limits = self.candidates, replace(self.limits, capacity=capacity)
            if self.by_capacity:
                candidates, limits = self._bounded(self.by_capacity[capacity]), self.limits
            index = choose(candidates, limits)
            if not shortfall(candidates, limits)[index]:
                steps.append((capacity, candidates, index))
        return steps


def plan(
    population: Population, model: int, given: float | None, promised: Plan | None = None
) -> Plan:
    column, capacity = population.ranking(model), population.options.capacity
    folded = bool(population.census.by_fold.any())
    if capacity is None or population.survey.periods is None:
        (ladder,) = ladders(population, column, [None], folded)
        return Plan(population, column, ladder, ladder.candidates(), {}, given, promised)
    others = [capacity * factor for factor in CAPACITY_FACTORS if given is None]
    wanted: list[Queue | None] = [*queues(population, column, [capacity, *others]), None]
    ladder, *rest = ladders(population, column, wanted, folded)
    *stepped, unqueued = (each.candidates() for each in rest)
    by_capacity = dict(zip(others, stepped, strict=True))
    return Plan(population, column, ladder, unqueued, by_capacity, given, promised)
