"""Which cases choose the thresholds, and which judge them."""

from collections.abc import Callable, Sequence

import numpy as np

from baserate.analysis.streaming.dataset import Population
from baserate.analysis.streaming.prepare import Gathered
from baserate.analysis.thresholds.policy import Plan, plan
from baserate.errors import InputError, flag
from baserate.reading.cases import Cases


def plans(gathered: Gathered, names: Sequence[str]) -> tuple[Gathered, list[Plan]]:
    """One for each model, on the population that the report is about."""
    options, sign = gathered.options, -1 if gathered.options.lower_is_positive else 1
    given = [None if (at := options.threshold_of(name)) is None else sign * at for name in names]
    gathered, rows = gathered.reduced(given[0])
    split = gathered.chosen_periods

    def planned(
        part: Callable[[Cases], Cases], where: str, promises: Sequence[Plan | None]
    ) -> list[Plan]:
        fixed = [each.threshold if each else at for each, at in zip(promises, given, strict=True)]
        population = Population.of(
            rows.map(part), gathered.raw.map(part), fixed, options, gathered.spool, where
        )
        return [plan(population, model, at, promises[model]) for model, at in enumerate(fixed)]

    def periods(later: bool) -> Callable[[Cases], Cases]:
        return lambda block: block.take((np.asarray(block.period) >= (split or 0)) == later)

    if split is not None:
        promises = planned(periods(later=False), "up to", [None] * len(names))
        return gathered, planned(periods(later=True), "after", promises)
    made = planned(lambda block: block, "", [None] * len(names))
    _require_many(made[0].population)
    return gathered, made


def _require_many(population: Population) -> None:
    survey = population.survey
    if survey.periods is not None and len(survey.periods) == 1:
        raise InputError(
            f"all the cases fall in one period. Take shorter ones with {flag('every')}, or leave "
            f"out {flag('time')}"
        )
    if survey.clusters is not None and len(survey.clusters) == 1:
        raise InputError(
            f"{flag('cluster')} has only one value, and intervals need many. Leave it out"
        )
