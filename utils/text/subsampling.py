"""How often to skip a common word."""

import numpy as np
from numpy.typing import NDArray


def discard(frequency: NDArray[np.float64], t: float = 1e-4) -> NDArray[np.float64]:
    """For each word, the chance that one of its tokens is dropped.

    `frequency` is a NumPy array. Frequencies of t / 2, 4 t and 100 t give 0, 0.5 and 0.9.
    """
    return np.maximum(1 - np.sqrt(t / frequency), 0)
