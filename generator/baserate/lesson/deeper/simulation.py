"""Many simulated test sets at once, for a model with equally spread, normal scores.

A test set is a row. Only its positives are drawn one by one: of the negatives, all that matters
is how many fall between each two positives.

Every simulation on the site draws from a `RandomState`. numpy keeps its streams the same for good,
while those of a `Generator` change between versions, and would move published numbers.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from baserate.lesson.arithmetic import Floats


@dataclass(frozen=True, eq=False)
class Samples:
    scores: Floats  # of the positives, from the highest down
    gaps: Floats  # negatives above the first positive, between each two, and below the last

    @property
    def tp(self) -> Floats:
        return np.arange(1.0, self.scores.shape[1] + 1)

    @property
    def fp(self) -> Floats:
        return np.cumsum(self.gaps[:, :-1], axis=1)

    @property
    def negatives(self) -> float:
        return float(self.gaps[0].sum())

    def roc_auc(self) -> Floats:
        return np.asarray(1 - self.fp.mean(axis=1) / self.negatives)

    def average_precision(self) -> Floats:
        return np.asarray((self.tp / (self.tp + self.fp)).mean(axis=1))

    def delong_se(self) -> Floats:
        positives, negatives = len(self.tp), self.negatives
        beaten_by = np.r_[0, self.tp] / positives - self.roc_auc()[:, np.newaxis]
        of_negatives = (self.gaps * beaten_by**2).sum(axis=1) / (negatives - 1)
        of_positives = (self.fp / negatives).var(axis=1, ddof=1)
        return np.asarray(np.sqrt(of_positives / positives + of_negatives / negatives))


def draw(
    mean: float, positives: int, negatives: int, repeats: int, random: np.random.RandomState
) -> Samples:
    scores = -np.sort(-random.normal(mean, 1, (repeats, positives)), axis=1)
    shares = np.diff(special.ndtr(-scores), prepend=0, append=1, axis=1)
    gaps = [random.multinomial(negatives, row) for row in shares]
    return Samples(scores, np.array(gaps, dtype=np.float64))
