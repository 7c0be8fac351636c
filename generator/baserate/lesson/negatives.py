"""Two ways to add negatives to the eight cases: copies of those it has, or easy ones."""

from dataclasses import asdict, dataclass
from functools import partial

import numpy as np

from baserate.lesson.arithmetic import Bools
from baserate.lesson.inputs import Inputs
from baserate.lesson.ranking import Ranking, ranked


@dataclass(frozen=True)
class Population:
    negatives: float
    prevalence: float
    roc_auc: float
    ap: float
    copies: float
    easy: float


@dataclass(frozen=True)
class Negatives:
    labels: Bools
    start: Population
    copied: dict[str, Population]
    padded: dict[str, Population]
    copied_sweep: list[Population]
    padded_sweep: list[Population]


def _population(ranking: Ranking, copies: float = 1, easy: float = 0) -> Population:
    curve = ranking.grown(copies, easy)
    return Population(
        curve.negatives, curve.prevalence, curve.roc_auc(), curve.average_precision(), copies, easy
    )


def run(inputs: Inputs) -> Negatives:
    ranking = ranked(inputs.areas.ranking)
    population = partial(_population, ranking)
    start, copies, easy = population(), inputs.negatives.copies, inputs.negatives.easy
    growth = np.geomspace(1, 1 + easy.many / start.negatives, 40)
    return Negatives(
        labels=ranking.labels,
        start=start,
        copied={name: population(copies=count) for name, count in asdict(copies).items()},
        padded={name: population(easy=count) for name, count in asdict(easy).items()},
        copied_sweep=[population(copies=factor) for factor in growth],
        padded_sweep=[population(easy=start.negatives * (factor - 1)) for factor in growth],
    )
