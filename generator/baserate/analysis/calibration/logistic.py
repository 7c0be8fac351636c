"""The two logistic fits of calibration, on rows that are read a batch at a time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy import special

from baserate.arrays import Bools, Floats

Batches = Callable[[], Iterable[tuple[Bools, Floats, Floats]]]  # labels, log-odds and weights
MOST_PASSES = 200
CLOSE = 1e-3  # a Newton step this short leaves an error of about its square


@dataclass(frozen=True, eq=False)
class LogisticFit:
    """Fitted log-odds: level + slope * (the risk's log-odds - centre)."""

    centre: float
    level: float
    slope: float
    fits_slope: bool  # otherwise the slope stays as it is
    inverse: Floats | None = None  # of the information, once fitted

    def at(self, log_odds: Floats) -> Floats:
        return self.level + self.slope * (log_odds - self.centre)

    def influence(self, labels: Bools, log_odds: Floats) -> Floats:
        """Of a unit of weight at each row: on the slope if that is fitted, or else on the level."""
        assert self.inverse is not None
        errors = _errors(labels, self.at(log_odds))
        if not self.fits_slope:
            return errors * float(self.inverse[0, 0])
        on_level, on_slope = map(float, self.inverse[1])
        return errors * (on_level + on_slope * (log_odds - self.centre))


def _errors(labels: Bools, fitted: Floats) -> Floats:
    """The label less the fitted risk, without cancellation near one."""
    signs = np.where(labels, 1.0, -1.0)
    return signs * special.expit(-signs * fitted)


def _derivatives(rows: Batches, line: LogisticFit) -> tuple[Floats, Floats]:
    gradient, information = np.zeros(2), np.zeros((2, 2))
    for labels, log_odds, weights in rows():
        errors, offsets = _errors(labels, line.at(log_odds)), log_odds - line.centre
        sizes = np.abs(errors)
        variances = weights * sizes * (1 - sizes)
        moments, pull = variances * offsets, weights * errors
        gradient += pull.sum(), pull @ offsets
        information += (variances.sum(), moments.sum()), (moments.sum(), moments @ offsets)
    size = 1 + line.fits_slope
    return gradient[:size], information[:size, :size]


def fit(rows: Batches, line: LogisticFit, span: float) -> LogisticFit | None:
    """Newton's method from `line`, or None if it does not settle.

    `span` is the range of the log-odds, by which a step in the slope is judged.
    """
    reach, last = 1.0, np.zeros(2)
    for _ in range(MOST_PASSES):
        gradient, information = _derivatives(rows, line)
        diagonal = information.diagonal()
        if diagonal.min() < 1e-60 or np.linalg.det(information / diagonal) < 1e-12:
            return None
        inverse = np.linalg.inv(information).astype(np.float64)
        step = np.r_[inverse @ gradient, 0][:2]
        length = abs(step[0]) + abs(step[1]) * span
        # Far from the answer a full step overshoots, so go only as far as has been safe.
        reach *= 0.5 if gradient @ last[: len(gradient)] < 0 else 1.5
        last = step * min(1, reach / length) if length > CLOSE else step
        level, slope = line.level + float(last[0]), line.slope + float(last[1])
        line = LogisticFit(line.centre, level, slope, line.fits_slope, inverse)
        if length <= CLOSE:
            return line
    return None
