"""What a model on either back end hands back.

A model is made from a corpus and settings. Its `train()` yields Progress, and `tables()` ends it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Progress(NamedTuple):
    done: float  # the share of all work
    loss: float  # summed over some of the examples since the last report
    examples: float  # how many those were


class Tables(NamedTuple):
    inputs: NDArray[np.float32]  # the vectors that predict; for fastText, the means of the pieces
    outputs: NDArray[np.float32]  # the vectors that are predicted
    ngram_vectors: NDArray[np.float32] | None = None
