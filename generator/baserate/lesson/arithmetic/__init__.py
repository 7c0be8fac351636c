"""The formulas that the chapters teach, worked from a `Curve`'s public arrays."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
