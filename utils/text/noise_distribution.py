"""How often each word is drawn as noise. It needs no torch, so compiled training shares it."""

import numpy as np
from numpy.typing import NDArray


def noise_distribution(frequency: NDArray[np.float64], power: float = 0.75) -> NDArray[np.float64]:
    """Each word's chance of being drawn as noise: frequencies 16/17 and 1/17 give 8/9 and 1/9."""
    weight = frequency**power
    return weight / weight.sum()
