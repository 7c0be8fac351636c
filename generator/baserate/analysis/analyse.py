"""The whole analysis, for the command and for `evaluate` alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from baserate.analysis import models
from baserate.analysis.calibration.distributions import distributions
from baserate.analysis.options import Options
from baserate.analysis.results import Analysis, Data, Period
from baserate.analysis.streaming.dataset import Population
from baserate.analysis.streaming.prepare import Gathered, gather
from baserate.analysis.streaming.storage import spooling
from baserate.analysis.thresholds import temporal_split
from baserate.analysis.thresholds.policy import Plan
from baserate.analysis.uncertainty import auc
from baserate.analysis.verdict import comparisons, loss_ranking, warnings
from baserate.analysis.verdict.baselines import baselines
from baserate.analysis.verdict.decision import verdict
from baserate.reading.cases import Cases, Reading


def analyse(
    chunks: Iterable[Cases],
    reading: Reading,
    names: Sequence[str],
    options: Options,
    progress: Callable[[str], None] = lambda step: None,
) -> Analysis:
    """`chunks` are read once, and `names` are those of their score columns."""
    with spooling() as spool:
        gathered = gather(chunks, reading, options, spool)
        progress("Choosing thresholds" if options.chooses else "Sorting the scores")
        gathered, plans = temporal_split.plans(gathered, names)
        population = plans[0].population
        progress("Measuring the areas")
        measured, gaps = auc.measure(population, len(names))
        slices = list(_slices(population, gathered.slice_names, len(names)))
        scores = [distributions(population, index) for index in range(len(names))]
        progress("Working out intervals")
        described = tuple(
            models.describe(
                plan, index, names, measured[index], scores[index], slices, gathered.starts
            )
            for index, plan in enumerate(plans)
        )
        compared = comparisons.compare(plans, names, gaps)
        preferred = comparisons.winner(described, compared, options)
        data, period = _data(gathered, plans[0], reading), _period(population, reading)
        decided = verdict(plans, described, compared, preferred, period)
        found = (
            *warnings.of_sample(population, reading, period),
            *warnings.of_reading(reading, data),
            *warnings.of_goal(population, period),
            *warnings.of_costs(population, described[names.index(decided.model)]),
            *loss_ranking.cautions(gathered, reading, described, scores, decided, period),
            *warnings.of_slices([name for name, *_ in slices], period),
            *(
                each
                for pair in zip(described, scores, strict=True)
                for each in warnings.of_model(population, *pair)
            ),
        )
    found = warnings.beside(decided.code, found)
    return Analysis(decided, options, data, period, described, compared, preferred, found)


def _slices(population: Population, names: Sequence[str], count: int) -> Iterator[models.Part]:
    for code, name in enumerate(names):
        if code in population.parts:
            part = population.slice(code)
            yield name, part, auc.measure(part, count)[0] if part.census.cases.all() else None


def _data(gathered: Gathered, plan: Plan, reading: Reading) -> Data:
    rows = positives = 0
    for block in gathered.raw:
        rows += len(block) if block.count is None else int(block.count.sum())
        positives += int(
            block.labels.sum() if block.count is None else block.count[block.labels].sum()
        )
    found = [each.population.survey.clusters for each in (plan, plan.promised) if each]
    clusters = {code for codes in found if codes is not None for code in codes.tolist()}
    return Data(
        rows,
        positives,
        rows - positives,
        positives / rows,
        reading.dropped,
        len(clusters) or None,
        reading.parts,
    )


def _period(population: Population, reading: Reading) -> Period:
    options, (positives, negatives) = population.options, population.per_period
    costs = {each.flags: each.cost for each in baselines(population)}
    return Period(
        volume=options.volume or positives + negatives,
        positives=positives,
        negatives=negatives,
        prevalence=options.prevalence or positives / (positives + negatives),
        cost_of_nothing=costs.get("nothing"),
        cost_of_everything=costs.get("everything"),
        count=None if population.survey.periods is None else population.period_count,
        every=reading.every,
    )
