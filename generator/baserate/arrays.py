"""The types of numpy's arrays, and their sums by group."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Ints = NDArray[np.intp]


def sums(groups: Ints, values: Floats, length: int = 0) -> Floats:
    """The total of the values in each numbered group."""
    return np.bincount(groups, values, length).astype(np.float64, copy=False)
