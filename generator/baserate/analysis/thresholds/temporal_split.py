"""Which cases choose the thresholds, and which judge them."""

from collections.abc import Callable, Sequence

import numpy as np

from baserate.analysis.streaming.dataset import WeightedDataset
from baserate.analysis.streaming.prepare import PreparedCases
from baserate.analysis.thresholds.policy import ThresholdPolicy, policy
from baserate.errors import InputError, flag
from baserate.reading.cases import Cases


def policies(
    prepared: PreparedCases, names: Sequence[str]
) -> tuple[PreparedCases, list[ThresholdPolicy]]:
    """One for each model, on the population that the report is about."""
    options, sign = prepared.options, -1 if prepared.options.lower_is_positive else 1
    given = [None if (at := options.threshold_of(name)) is None else sign * at for name in names]
    prepared, rows = prepared.reduced(given[0])
    split = prepared.chosen_periods

    def planned(
        part: Callable[[Cases], Cases], where: str, promises: Sequence[ThresholdPolicy | None]
    ) -> list[ThresholdPolicy]:
        fixed = [each.threshold if each else at for each, at in zip(promises, given, strict=True)]
        dataset = WeightedDataset.of(
            rows.map(part), prepared.raw.map(part), fixed, options, prepared.store, where
        )
        return [policy(dataset, model, at, promises[model]) for model, at in enumerate(fixed)]

    def periods(later: bool) -> Callable[[Cases], Cases]:
        return lambda block: block.take((np.asarray(block.period) >= (split or 0)) == later)

    if split is not None:
        promises = planned(periods(later=False), "up to", [None] * len(names))
        return prepared, planned(periods(later=True), "after", promises)
    made = planned(lambda block: block, "", [None] * len(names))
    _require_many(made[0].dataset)
    return prepared, made


def _require_many(dataset: WeightedDataset) -> None:
    scan = dataset.scan
    if scan.periods is not None and len(scan.periods) == 1:
        raise InputError(
            f"all the cases fall in one period. Take shorter ones with {flag('every')}, or leave "
            f"out {flag('time')}"
        )
    if scan.clusters is not None and len(scan.clusters) == 1:
        raise InputError(
            f"{flag('cluster')} has only one value, and intervals need many. Leave it out"
        )
