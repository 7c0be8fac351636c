"""A dataset whose rows come in blocks, worked out plainly, for the modules that only read it."""

from types import SimpleNamespace

import numpy as np
from scipy import special

from baserate.analysis.options import Options
from baserate.reading.cases import Cases


def dataset(labels, scores, blocks=1, count=None, weight=None, cluster=None, **options):
    count, weight = (None if each is None else np.asarray(each, float) for each in (count, weight))
    labels, scores = np.asarray(labels, bool), np.asarray(scores, float)[:, np.newaxis]
    cases, options = Cases(labels, scores, count, weight, cluster=cluster), Options(**options)
    sample_weight = cases.repeats * cases.unit_weight
    masses = [sample_weight * labels, sample_weight * ~labels]
    effective = [side.sum() ** 2 / (side @ cases.unit_weight) for side in masses]
    totals = [] if cluster is None else [np.bincount(cluster, side) for side in masses]
    stated = options.prevalence
    return SimpleNamespace(
        rows=[cases.take(rows) for rows in np.array_split(np.flatnonzero(sample_weight), blocks)],
        scale=(stated / masses[0].sum(), (1 - stated) / masses[1].sum()) if stated else (1, 1),
        fixes_prevalence=bool(stated),
        effective_cases=effective,
        sample_size=min([side.sum() ** 2 / (side @ side) for side in totals] or effective),
        cluster_count=None if cluster is None else cluster.max() + 1,
        options=options,
    )


def risks(rows, seed=0, centre=-4.0):
    """Labels, and the risks with which they were drawn."""
    random = np.random.default_rng(seed)
    chances = special.expit(random.normal(centre, 1.5, rows))
    return random.random(rows) < chances, chances, random
