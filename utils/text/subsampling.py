"""How often to skip a common word."""

import numpy as np
from numpy.typing import NDArray


def discard(frequency: NDArray[np.float64], t: float = 1e-4) -> NDArray[np.float64]:
    """The chance that one occurrence of a word is dropped, given its share of all tokens.

    A word 100 times as frequent as t keeps 1 occurrence in 10; one rarer than t keeps them all.
    """
    return np.maximum(1 - np.sqrt(t / frequency), 0)
