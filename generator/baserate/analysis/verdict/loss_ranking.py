"""Ranking by score times the cost of a miss: when it leaks, and when it would clearly save more."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from baserate.analysis.calibration.distributions import Distributions
from baserate.analysis.results import Caution, Model, Period, Verdict
from baserate.analysis.streaming.prepare import PreparedCases
from baserate.analysis.thresholds import operating_points, temporal_split
from baserate.analysis.verdict.phrases import per, span
from baserate.formats import fine
from baserate.reading.cases import Cases, InputMetadata


def cautions(
    prepared: PreparedCases,
    metadata: InputMetadata,
    described: tuple[Model, ...],
    scores: Sequence[Distributions],
    decided: Verdict,
    period: Period,
) -> Iterator[Caution]:
    options = prepared.options
    if not isinstance(options.miss_cost, str):
        return
    are_known = not metadata.has_blank_miss_costs and _negatives_have_amounts(prepared)
    if options.rank_by == "loss" and not are_known:
        yield Caution(
            "leaked-amounts",
            "Only positives have a miss cost, so ranking by it gives the label away. Use an "
            "amount that is known for every case before its label.",
            changes_decision=True,
        )
    lead = scores[[model.name for model in described].index(decided.model)]
    are_risks = lead.lowest >= 0 and lead.highest <= 1 and not options.lower_is_positive
    is_trusted = decided.code not in ("too-little-data", "no-better-than-chance")
    if options.rank_by == "score" and options.chooses and are_known and are_risks and is_trusted:
        yield from _hint(prepared, described, decided, period)


def _negatives_have_amounts(prepared: PreparedCases) -> bool:
    return any(
        block.miss_cost is not None and np.any(block.miss_cost, where=~block.labels)
        for block in prepared.raw
    )


def _hint(
    prepared: PreparedCases, models: tuple[Model, ...], verdict: Verdict, period: Period
) -> Iterator[Caution]:
    """For scores within 0..1, with a miss cost known for every case."""
    column, now = [model.name for model in models].index(verdict.model), verdict.saving

    def as_losses(block: Cases) -> Cases:
        assert block.miss_cost is not None
        return replace(
            block, scores=(block.scores[:, column] * block.miss_cost)[:, np.newaxis], by=None
        )

    _, (policy,) = temporal_split.policies(
        replace(prepared, raw=prepared.raw.map(as_losses)), [verdict.model]
    )
    if policy.held_out is None or policy.shortfall:
        return
    then = operating_points.saving(policy.dataset, policy.held_out)
    if now.value is None or now.high is None or then.value is None or then.low is None:
        return
    # As if the two savings were independent, which errs towards silence.
    if then.low > 0 and then.value - now.value > math.hypot(
        then.value - then.low, now.high - now.value
    ):
        yield Caution(
            "rank-by-loss",
            f"Ranking by score times the cost of a miss would save {fine(then.value)} "
            f"{per(period)}{span(then)}, not {fine(now.value)}. Add --rank-by loss, but only if "
            "each amount is known before its label: otherwise it is a leak.",
            changes_decision=True,
        )
