"""Three recommenders, from the example of Krichene and Rendle (2020)."""

import numpy as np

from baserate import Curve
from baserate.lesson.arithmetic import Floats
from baserate.lesson.arithmetic.metrics import sampled_ap

ITEMS = 10_000
SAMPLED = 99
# Where each recommender ranks the one relevant item, for each of five users.
RANKS = {
    "a": (100, 100, 100, 100, 100),
    "b": (40, 40, 8437, 9266, 4482),
    "c": (212, 2, 743, 5342, 1548),
}


def _curves(name: str) -> list[Curve]:
    return [
        Curve.from_counts([2, 1, 0], [0, 1, 0], [rank - 1, 0, ITEMS - rank]) for rank in RANKS[name]
    ]


def roc_auc(name: str) -> float:
    return float(np.mean([curve.roc_auc() for curve in _curves(name)]))


def ap(name: str) -> float:
    return float(np.mean([curve.average_precision() for curve in _curves(name)]))


def ap_against(name: str, sampled: Floats) -> Floats:
    """The mean AP to expect against each number of sampled negatives."""
    return np.asarray(np.mean([sampled_ap(rank, ITEMS, sampled) for rank in RANKS[name]], axis=0))


def ap_when_sampled(name: str) -> float:
    return float(ap_against(name, np.array([SAMPLED], dtype=np.float64))[0])
