"""The whole analysis, for the command and for `evaluate` alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from baserate.analysis import models
from baserate.analysis.options import Options
from baserate.analysis.results import Analysis, Data, Period
from baserate.analysis.streaming.dataset import WeightedDataset
from baserate.analysis.streaming.prepare import PreparedCases, prepare
from baserate.analysis.thresholds import temporal_split
from baserate.analysis.thresholds.policy import ThresholdPolicy
from baserate.analysis.uncertainty import auc
from baserate.analysis.verdict import comparisons, warnings
from baserate.analysis.verdict.decision import baselines, decide
from baserate.reading.cases import Cases, InputMetadata


def analyse(
    chunks: Iterable[Cases],
    metadata: InputMetadata,
    names: Sequence[str],
    options: Options,
    progress: Callable[[str], None] = lambda step: None,
) -> Analysis:
    """`chunks` are read once, and `names` are those of their score columns."""
    prepared = prepare(chunks, metadata, options)
    progress("Choosing thresholds" if options.chooses else "Sorting the scores")
    policies = temporal_split.policies(prepared, names)
    dataset = policies[0].dataset
    progress("Measuring the areas")
    measured, gaps = auc.measure(dataset, len(names))
    slices = list(_slices(dataset, prepared.slice_names, len(names)))
    progress("Working out intervals")
    described = tuple(
        models.describe(policy, index, names, measured[index], slices, prepared.starts)
        for index, policy in enumerate(policies)
    )
    compared = comparisons.compare(policies, names, gaps)
    preferred = comparisons.winner(described, compared, options)
    data, period = _data(prepared, policies[0], metadata), _period(dataset, metadata)
    decision = decide(policies, described, compared, preferred)
    found = (
        *warnings.of_sample(dataset, metadata, period),
        *warnings.of_input(metadata, data),
        *warnings.of_goal(dataset, period),
        *warnings.of_costs(dataset, described[names.index(decision.model)]),
        *warnings.of_loss_ranking(prepared, metadata, described, decision),
        *warnings.of_slices([name for name, *_ in slices], period),
        *(each for model in described for each in warnings.of_model(dataset, model)),
    )
    found, by_period = warnings.beside(decision.code, found), dataset.periods_are_clusters
    return Analysis(
        decision, options, data, period, described, compared, preferred, found, by_period
    )


def _slices(dataset: WeightedDataset, names: Sequence[str], count: int) -> Iterator[models.Part]:
    for code, name in enumerate(names):
        if code in dataset.parts:
            part = dataset.slice(code)
            yield name, part, auc.measure(part, count)[0] if part.totals.cases.all() else None


def _data(prepared: PreparedCases, policy: ThresholdPolicy, metadata: InputMetadata) -> Data:
    rows, positives = prepared.cases, prepared.positives
    found = [each.dataset.scan.clusters for each in (policy, policy.promised) if each]
    clusters = {code for codes in found if codes is not None for code in codes.tolist()}
    return Data(
        rows,
        positives,
        rows - positives,
        positives / rows,
        metadata.dropped,
        len(clusters) or None,
        metadata.parts,
    )


def _period(dataset: WeightedDataset, metadata: InputMetadata) -> Period:
    options, (positives, negatives) = dataset.options, dataset.per_period
    costs = {each.flags: each.cost for each in baselines(dataset)}
    return Period(
        volume=options.volume or positives + negatives,
        positives=positives,
        negatives=negatives,
        prevalence=options.prevalence or positives / (positives + negatives),
        cost_of_nothing=costs.get("nothing"),
        cost_of_everything=costs.get("everything"),
        count=None if dataset.scan.periods is None else dataset.period_count,
        every=metadata.every,
    )
