"""Short names for the kinds of array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Doubles = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
