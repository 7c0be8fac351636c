"""Which cases choose the thresholds, and which judge them: all, or earlier and later periods."""

from collections.abc import Sequence

import numpy as np

from baserate.analysis.streaming.dataset import WeightedDataset
from baserate.analysis.streaming.prepare import PreparedCases
from baserate.analysis.thresholds.policy import ThresholdPolicy, policy
from baserate.errors import InputError, flag


def policies(prepared: PreparedCases, names: Sequence[str]) -> list[ThresholdPolicy]:
    """One for each model, on the cases that the report is about."""
    options, rows, split = prepared.options, prepared.rows, prepared.chosen_periods
    given = [None if (at := options.threshold_of(x)) is None else options.sign * at for x in names]
    if split is None:
        dataset = WeightedDataset.of(rows, given, options)
        _require_many(dataset)
        return [policy(dataset, model, at) for model, at in enumerate(given)]

    earlier = rows.map(lambda block: block.take(np.asarray(block.period) < split))
    dataset = WeightedDataset.of(earlier, given, options, "up to")
    chosen = [policy(dataset, model, at) for model, at in enumerate(given)]
    later = rows.map(lambda block: block.take(np.asarray(block.period) >= split))
    dataset = WeightedDataset.of(later, [x.threshold for x in chosen], options, "after")
    return [policy(dataset, model, each.threshold, each) for model, each in enumerate(chosen)]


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
