"""What momentum does along one direction of a quadratic, predicted without running it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def shrink_factor(lr_times_curvature: ArrayLike, gamma: ArrayLike) -> NDArray[np.float64]:
    """The larger |r| among the two roots of r² − (1 + γ − ηλ) r + γ = 0."""
    b = np.add(1, gamma) - lr_times_curvature
    root = np.emath.sqrt(b * b - np.multiply(4, gamma))  # imaginary when its argument is negative
    return np.maximum(abs(b + root), abs(b - root)) / 2
