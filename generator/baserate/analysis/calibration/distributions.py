"""Histograms of a model's scores and, if they could be risks, their calibration curve."""

from dataclasses import dataclass

import numpy as np

from baserate.analysis.calibration import calibration_curve, score_axis
from baserate.analysis.calibration.histogram import histogram, regrouped
from baserate.analysis.calibration.score_axis import FINE_EDGES, Scale
from baserate.analysis.streaming.dataset import WeightedDataset
from baserate.arrays import Floats
from baserate.metrics.intervals import Estimate


@dataclass(frozen=True, eq=False)
class Distributions:
    scale: Scale
    edges: Floats  # evenly spaced on that scale. The end bins also hold any scores beyond them
    positives: Floats  # weighted counts
    negatives: Floats
    lowest: float
    highest: float
    constant: bool
    two_valued: bool
    # These two need scores within 0..1, and are at the stated prevalence.
    isotonic: tuple[Floats, Floats] | None  # scores, and the share that is positive at each
    calibration: list[tuple[float, Estimate]] | None  # the same for groups, with intervals

    def position(self, score: float) -> float:
        """From 0 at the first edge to 1 at the last. Scores beyond them are at the ends."""
        first, last = self.edges[[0, -1]].tolist()
        ends = (first, min(max(score, first), last), last)
        start, here, end = (score_axis.along(each, self.scale) for each in ends)
        return (here - start) / (end - start) if end > start else 0.5

    @property
    def ticks(self) -> list[float]:
        return score_axis.ticks(float(self.edges[0]), float(self.edges[-1]), self.scale)


def distributions(dataset: WeightedDataset, model: int) -> Distributions:
    """Takes one pass over the rows for most risks, and two for other scores."""
    fine = calibration_curve.fine_histogram(dataset, model)
    scale, edges = score_axis.choose(fine)
    inner = edges[1:-1]
    if np.isin(inner, FINE_EDGES).all():
        positives, negatives = regrouped(fine.weights, FINE_EDGES, inner)
    else:
        positives, negatives = histogram(dataset, model, inner).weights
    lowest, highest = fine.extremes
    are_risks = lowest >= 0 and highest <= 1 and not dataset.options.lower_is_positive
    return Distributions(
        scale=scale,
        edges=edges,
        positives=positives,
        negatives=negatives,
        lowest=lowest,
        highest=highest,
        constant=fine.distinct == 1,
        two_valued=fine.distinct == 2,
        isotonic=calibration_curve.isotonic(fine, dataset) if are_risks else None,
        calibration=calibration_curve.groups(fine, dataset) if are_risks else None,
    )
