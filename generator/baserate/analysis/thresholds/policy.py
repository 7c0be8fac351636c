"""One model's threshold, given or chosen, and what it does on one dataset."""

import math
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from baserate.analysis.streaming.blocks import FOLDS
from baserate.analysis.streaming.dataset import LEAST_SAMPLE, WeightedDataset
from baserate.analysis.thresholds.assurance import (
    assured,
    can_be_assured,
    independent_share,
    nearest_assured,
)
from baserate.analysis.thresholds.capacity import ReviewQueue, queues
from baserate.analysis.thresholds.cumulative_counts import CumulativeCounts, cumulative_counts
from baserate.analysis.thresholds.outcomes import DecisionRule, Outcome, resampled
from baserate.arrays import Floats
from baserate.metrics.decisions import LIMITED, Candidates, Limits, choose, shortfall

CAPACITY_FACTORS = (0.5, 1, 1.5, 2, 4)
DISCOUNT = 0.8  # of the effective cases, each time that resampling disagrees
LEAST_SHARE = 1e-6


@dataclass(frozen=True, eq=False)
class ThresholdPolicy:
    dataset: WeightedDataset
    column: int
    cumulative: CumulativeCounts  # under each period's capacity, if there is one
    unqueued: Candidates  # as if every raised case were reviewed
    by_capacity: dict[float, CumulativeCounts]  # under other capacities in each period
    given: float | None  # a fixed threshold, or the one that the earlier periods chose
    promised: "ThresholdPolicy | None" = None
    whole: "ThresholdPolicy | None" = None  # of which this is the last periods
    may_assure: bool = True

    @property
    def chooses(self) -> bool:
        return self.given is None and self.dataset.options.chooses

    @property
    def limits(self) -> Limits:
        """A queue keeps to the capacity by itself."""
        limits = self.dataset.options.limits
        return limits if self.cumulative.queue is None else replace(limits, capacity=None)

    @cached_property
    def effective_share(self) -> float:
        """The share of the effective cases on which an assurance may count.

        With weights or clusters, it is lowered until a resampled bound agrees with the choice.
        """
        dataset = self.dataset
        is_plain = dataset.scan.clusters is None and np.allclose(
            dataset.effective_cases, dataset.totals.cases
        )
        if dataset.options.assurance is None or is_plain:
            return 1
        share, refuted = independent_share(self.unqueued, dataset, self.column), set()
        while share > LEAST_SHARE:
            bounded = assured(self.cumulative.candidates(), dataset, self.column, share)
            index = choose(bounded, self.limits)
            if shortfall(bounded, self.limits)[index]:
                break
            if index not in refuted and self._holds(float(bounded.thresholds[index])):
                break
            refuted.add(index)
            share *= DISCOUNT
        return share

    def _holds(self, threshold: float) -> bool:
        dataset, limits = self.dataset, self.limits
        if dataset.sample_size < LEAST_SAMPLE:
            return False
        (outcome,) = resampled(dataset, [self.rule_at(threshold)], adverse=True)
        tail = 1 - (dataset.options.assurance or 0)
        wanted = [
            (outcome.interval, outcome.recall, limits.min_recall),
            (outcome.precision_interval, outcome.precision, limits.min_precision),
        ]
        if limits.max_fpr is not None:
            wanted.append((outcome.interval, outcome.specificity, 1 - limits.max_fpr))
        return all(
            interval.bound(values, "share", tail) >= least
            for interval, values, least in wanted
            if least
        )

    @cached_property
    def _assured(self) -> Candidates | None:
        if not (self.chooses and self.may_assure and self.dataset.options.assurance):
            return None
        bounded = assured(
            self.cumulative.candidates(), self.dataset, self.column, self.effective_share
        )
        return bounded if can_be_assured(bounded, self.limits) else None

    @property
    def is_assured(self) -> bool:
        """If no threshold can be, the choice is made on the file's own rates."""
        return self._assured is not None

    def _bounded(self, candidates: Candidates) -> Candidates:
        if not self.is_assured:
            return candidates
        return assured(candidates, self.dataset, self.column, self.effective_share)

    @cached_property
    def candidates(self) -> Candidates:
        return self._assured or self.cumulative.candidates()

    @cached_property
    def index(self) -> int | None:
        if self.given is not None:
            return int(np.searchsorted(-self.cumulative.thresholds, -self.given))
        return choose(self.candidates, self.limits) if self.chooses else None

    @property
    def threshold(self) -> float | None:
        return None if self.index is None else float(self.cumulative.thresholds[self.index])

    @cached_property
    def shortfall(self) -> float:
        """By what share these cases miss the limit that they miss most."""
        if self.index is None:
            return 0
        return float(shortfall(self.candidates, self.limits)[self.index])

    def rule_at(self, threshold: float) -> DecisionRule:
        return DecisionRule(self.column, threshold, self.cumulative.queue)

    @property
    def rule(self) -> DecisionRule | None:
        return None if self.threshold is None else self.rule_at(self.threshold)

    @cached_property
    def outcome(self) -> Outcome | None:
        return None if self.rule is None else resampled(self.dataset, [self.rule])[0]

    @cached_property
    def _by_fold(self) -> Floats | None:
        """For each fold, a threshold chosen on the others. None if one holds all of a class.

        Their bounds are as if they were the whole, or they would choose a more cautious rule.
        """
        if self.whole:
            return self.whole._by_fold
        by_fold, thresholds = self.dataset.totals.by_fold, np.zeros(FOLDS)
        if self.cumulative.folds == 1:
            return None
        for fold in range(FOLDS):
            others = np.delete(by_fold, fold, axis=1).sum(axis=1)
            if not others.all():
                return None
            candidates = self._bounded(self.cumulative.candidates(without_fold=fold))
            pick = nearest_assured if self.is_assured else choose
            thresholds[fold] = candidates.thresholds[pick(candidates, self.limits)]
        return thresholds

    @cached_property
    def cross_validated(self) -> Outcome | None:
        """K-fold cross-validation of the choice, with the folds' counts pooled."""
        if self._by_fold is None or self.outcome is None:
            return None
        rule = DecisionRule(self.column, self._by_fold, self.cumulative.queue)
        (found,) = resampled(self.dataset, [rule])
        return replace(found, optimism=float(self.outcome.saving[0] - found.saving[0]))

    @property
    def held_out(self) -> Outcome | None:
        """On cases that played no part in choosing the threshold."""
        return self.cross_validated if (self.whole or self).chooses else self.outcome

    @property
    def expected(self) -> Outcome | None:
        """What the rule will do on new cases: as held out, unless that was of quite other rules.

        Where the cost is flat the folds' thresholds stray, and their alerts are not this rule's.
        Then it keeps its own alerts, and loses the catches that choosing it gained.
        """
        own, held_out = self.outcome, self.held_out
        if own is None or held_out is None or held_out is own or not self.dataset.options.has_costs:
            return held_out or own
        alerts = own.interval.estimate(own.alerts, "amount")
        if (alerts.low or 0) <= held_out.alerts[0] <= (alerts.high or math.inf):
            return held_out
        if self.dataset.options.has_case_costs:
            # A few large amounts set the saving, which so says little of a count.
            lost = (self.whole or self)._share_of_catches_by_choice()
            return own.with_fewer_catches(lost)
        # With fixed costs, just so many that the figures add up to the held-out saving.
        at_stake = float(own.saving[0] - own.with_fewer_catches(1).saving[0])
        if not abs(held_out.optimism) < at_stake:
            return held_out
        corrected = own.with_fewer_catches(held_out.optimism / at_stake)
        return corrected if np.isclose(corrected.saving[0], held_out.saving[0]) else held_out

    def _share_of_catches_by_choice(self) -> float:
        """How much less the folds' thresholds catch when held out than where they were chosen."""
        assert self._by_fold is not None and self.cross_validated
        recalls = []
        for fold, threshold in enumerate(self._by_fold):
            others = self.cumulative.candidates(without_fold=fold)
            recalls.append(
                others.tp[np.searchsorted(-others.thresholds, -threshold)] / others.positives
            )
        chosen_on, held_out = float(np.mean(recalls)), float(self.cross_validated.recall[0])
        return 1 - held_out / chosen_on if held_out < chosen_on else 0

    def on(self, periods: WeightedDataset) -> "ThresholdPolicy":
        """The same threshold, on some of its periods."""
        return replace(policy(periods, self.column, self.threshold), whole=self)

    def chosen_afresh(self) -> "ThresholdPolicy":
        """On these cases' own rates, with no assurance."""
        return replace(self, given=None, promised=None, whole=None, may_assure=False)

    def binding_limits(self) -> tuple[str, ...]:
        """Those without which another threshold would win."""
        slack = dict.fromkeys(LIMITED) | {"min_recall": 0}  # 0 keeps the objective
        binding = []
        for name in (limit.name for limit in fields(Limits)):
            if self.chooses and getattr(self.dataset.options, name) is not None:
                among = self._bounded(self.unqueued) if name == "capacity" else self.candidates
                if choose(among, replace(self.limits, **{name: slack[name]})) != self.index:
                    binding.append(name)
        return tuple(binding)

    def capacity_steps(self) -> list[tuple[float, Candidates, int]]:
        """The choice made again with less and with more capacity, where it can be trusted."""
        steps, own = [], self.dataset.options.capacity
        for capacity in (own * factor for factor in CAPACITY_FACTORS if own and self.chooses):
            candidates, limits = self.candidates, replace(self.limits, capacity=capacity)
            if queued := self.by_capacity.get(capacity):
                candidates, limits = self._bounded(queued.candidates()), self.limits
            index = choose(candidates, limits)
            if not (
                shortfall(candidates, limits)[index] or (queued and queued.is_too_coarse(index))
            ):
                steps.append((capacity, candidates, index))
        return steps


def policy(dataset: WeightedDataset, column: int, given: float | None) -> ThresholdPolicy:
    capacity, folded = dataset.options.capacity, given is None and dataset.totals.by_fold.any()
    if capacity is None or dataset.scan.periods is None:
        (cumulative,) = cumulative_counts(dataset, column, [None], bool(folded))
        return ThresholdPolicy(dataset, column, cumulative, cumulative.candidates(), {}, given)
    others = [capacity * factor for factor in CAPACITY_FACTORS if given is None]
    wanted: list[ReviewQueue | None] = [*queues(dataset, column, [capacity, *others]), None]
    cumulative, *stepped, unqueued = cumulative_counts(dataset, column, wanted, bool(folded))
    by_capacity = dict(zip(others, stepped, strict=True))
    return ThresholdPolicy(dataset, column, cumulative, unqueued.candidates(), by_capacity, given)
