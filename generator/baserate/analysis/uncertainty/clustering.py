"""Totals for each group of cases that are not independent: clusters, periods, or both at once.

With both, a variance is the clusters' plus the periods' less that of their intersections: two-way
clustering (Cameron, Gelbach and Miller, 2011).
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from baserate.analysis.uncertainty.proportions import effective_size
from baserate.arrays import Floats, Ints
from baserate.reading.cases import Cases

MOST_INTERSECTIONS = 65_521  # a prime; past it, unrelated ones share a total, which adds no bias


@dataclass(frozen=True)
class Clustering:
    """A table has a column for each cluster and then, if two-way, each period and intersection."""

    clusters: int
    periods: int = 0

    @property
    def _intersections(self) -> int:
        return min(self.clusters * self.periods, MOST_INTERSECTIONS)

    def table(self, rows: int) -> Floats:
        return np.zeros((rows, self.clusters + self.periods + self._intersections))

    def columns(self, rows: Cases) -> Iterator[Ints]:
        """Each row is added once for each way of grouping."""
        if rows.cluster is not None:
            yield rows.cluster
            if self.periods and rows.period is not None:
                yield self.clusters + rows.period.astype(np.intp)
                pairs = rows.cluster.astype(np.intp) * self.periods + rows.period
                yield self.clusters + self.periods + pairs % self._intersections

    def add(self, table: Floats, rows: Cases, values: Floats) -> None:
        for columns in self.columns(rows):
            for totals, row in zip(table, values, strict=True):
                np.add.at(totals, columns, row)

    def split(self, table: Floats) -> list[Floats]:
        """By cluster and then, if two-way, by period and by intersection."""
        ends = [self.clusters, self.clusters + self.periods] if self.periods else []
        return np.split(table, ends, axis=-1)

    def effective_groups(self, table: Floats) -> Floats:
        """The effective number of clusters and, if two-way, of periods, for each row."""
        ways = self.split(table)[:2]
        return np.array([effective_size(way.sum(axis=1), (way**2).sum(axis=1)) for way in ways])


def excess_covariance(groups: Floats, intersections: Floats) -> Floats:
    """What one way of grouping adds to the covariance of the other, with no negative variance.

    Negative eigenvalues are set to zero, relative to the two covariances so that units cancel.
    """
    own, shared = groups @ groups.T, intersections @ intersections.T
    sd = np.sqrt((own + shared).diagonal())[:, np.newaxis]
    unit = np.where(sd > 0, sd, 1)
    values, vectors = np.linalg.eigh((own + shared) / unit / unit.T)
    kept = values > 1e-10
    whiten, restore = (vectors[:, kept] * values[kept] ** power for power in (-0.5, 0.5))
    excess, directions = np.linalg.eigh(whiten.T @ ((own - shared) / unit / unit.T) @ whiten)
    root = unit * (restore @ directions) * np.sqrt(excess.clip(0))
    return np.asarray(root @ root.T)
