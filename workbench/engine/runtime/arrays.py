"""Names for the array types that the engine passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Outputs = NDArray[np.floating[Any]]
"""What a model gives: (rows, classes) of probabilities, or (rows, 1) for a continuous target."""
Records = NDArray[Any]
