"""Lower bounds on recall and precision, so that a minimum can hold on new data."""

import math
from dataclasses import replace

import numpy as np
from scipy import special

from baserate.analysis.streaming.dataset import LEAST_SAMPLE, WeightedDataset
from baserate.analysis.thresholds.outcomes import DecisionRule, resampled
from baserate.arrays import Floats
from baserate.metrics.decisions import Candidates, Limits, choose, shortfall

MOST_GROWTH = 1_000  # times the data; a minimum that needs more is as good as out of reach


def assured(candidates: Candidates, dataset: WeightedDataset, share: float = 1) -> Candidates:
    """Add the lower confidence bounds that the assurance asks for.

    For k of n, the exact bound of Clopper and Pearson (1934) is a quantile of Beta(k, n − k + 1).
    It assumes independent cases, so it is given this `share` of the effective ones.
    """
    options = dataset.options
    if options.assurance is None:
        return candidates
    positive, negative = dataset.size_biased_mean[0] * dataset.scale / share  # what one case weighs
    tp, fp, tail = candidates.tp / positive, candidates.fp / negative, 1 - options.assurance
    if options.min_recall:
        missed = (candidates.positives / positive - tp).clip(0)
        candidates = replace(candidates, recall=_least_share(tp, missed, tail))
    if options.min_precision:
        real = _least_of_many(tp, fp, tail)
        precision = real * positive / (real * positive + (1 - real) * negative)
        candidates = replace(candidates, precision=precision)
    return candidates


def _least_of_many(hits: Floats, others: Floats, tail: float) -> Floats:
    """Bounds that allow for trying every threshold, since precision can be flat or rise again.

    A level must first pass at tail / (2 log₂ thresholds), by Bonferroni's correction. From there it
    is a fixed-sequence test: it stands for as long as the plain bound keeps passing. The
    combination is our own, and checked in benchmarks/advice.py.
    """
    strict = _least_share(hits, others, tail / (2 * math.log2(len(hits))))
    bounds, level = _least_share(hits, others, tail).tolist(), 0.0
    for index, shown in enumerate(strict.tolist()):
        level = bounds[index] = min(max(level, shown), bounds[index])
    return np.array(bounds)


def _least_share(hits: Floats, others: Floats, tail: float) -> Floats:
    return np.where(hits > 0, special.betaincinv(hits.clip(1e-9), others + 1, tail), 0.0)


def independent_share(candidates: Candidates, dataset: WeightedDataset, column: int) -> float:
    """One over the design effect of clusters on recall: binomial over bootstrap variance.

    It is measured at a recall of one half. At a high recall, a sample may by chance have no cluster
    of misses, and so no sign that misses come in clusters.
    """
    clusters, positives = dataset.sample_size, dataset.effective_cases[0]
    if dataset.scan.clusters is None or clusters < LEAST_SAMPLE:
        return 1
    middle = np.argmin(np.abs(candidates.tp[1:] / candidates.positives - 0.5)) + 1
    recall = resampled(dataset, [DecisionRule(column, float(candidates.thresholds[middle]))])[
        0
    ].recall
    variance = np.var(recall) * (clusters + 1) / (clusters - 1)
    share = recall[0] * (1 - recall[0]) / positives / variance if variance else 0
    return float(min(max(share, clusters / positives), 1))


def positives_needed(
    candidates: Candidates, dataset: WeightedDataset, limits: Limits, share: float
) -> int | None:
    """How many positives like these would give the assurance, if any number would."""
    have = int(dataset.totals.cases[0])

    def is_enough(positives: int) -> bool:
        bounded = assured(candidates, dataset, share * positives / have)
        return not shortfall(bounded, limits)[choose(bounded, limits)]

    too_few, enough = have, have * MOST_GROWTH
    if not is_enough(enough):
        return None
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if is_enough(middle) else (middle, enough)
    return enough
