"""The types of numpy's arrays, and two small helpers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Ints = NDArray[np.intp]


def sums(groups: Ints, values: Floats, length: int = 0) -> Floats:
    """The total of the values in each numbered group."""
    return np.bincount(groups, values, length).astype(np.float64, copy=False)


def number_or_array(values: Any) -> Any:
    return values if np.ndim(values) else float(values)
