"""Ranking by score times the cost of a miss: when it leaks, and when it would clearly save more."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from baserate.analysis.results import Decision, Diagnostic, ModelResult
from baserate.analysis.streaming.prepare import PreparedCases
from baserate.analysis.thresholds import operating_points, temporal_split
from baserate.reading.cases import Cases, InputMetadata


def diagnostics(
    prepared: PreparedCases,
    metadata: InputMetadata,
    models: Sequence[ModelResult],
    decision: Decision,
) -> Iterator[Diagnostic]:
    options = prepared.options
    if not isinstance(options.miss_cost, str):
        return
    are_known = not metadata.has_blank_miss_costs and any(
        block.miss_cost is not None and np.any(block.miss_cost, where=~block.labels)
        for block in prepared.rows
    )
    if options.rank_by == "loss" and not are_known:
        yield Diagnostic("leaked-amounts")
    lead = [model.name for model in models].index(decision.model)
    are_risks = models[lead]._plots.distributions.calibration is not None
    is_trusted = decision.code not in ("too-little-data", "no-better-than-chance")
    if options.rank_by == "score" and options.chooses and are_known and are_risks and is_trusted:
        yield from _hint(prepared, lead, decision)


def _hint(prepared: PreparedCases, model: int, decision: Decision) -> Iterator[Diagnostic]:
    """For scores within 0..1, with a miss cost known for every case."""

    def as_losses(block: Cases) -> Cases:
        assert block.miss_cost is not None
        losses = block.scores[:, model] * block.miss_cost
        return replace(block, scores=losses[:, np.newaxis], by=None)

    by_loss = replace(prepared, rows=prepared.rows.map(as_losses))
    (policy,) = temporal_split.policies(by_loss, [decision.model])
    if policy.held_out is None or policy.shortfall:
        return
    now, then = decision.saving, operating_points.saving(policy.dataset, policy.held_out)
    if now.value is None or now.high is None or then.value is None or then.low is None:
        return
    # As if the two savings were independent, which errs towards silence.
    margin = math.hypot(then.value - then.low, now.high - now.value)
    if then.low > 0 and then.value - now.value > margin:
        yield Diagnostic("rank-by-loss", {"saving": then})
