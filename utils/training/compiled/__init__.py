"""The CPU back end: loops compiled by numba, run on plain threads."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from utils.text.corpus import Corpus
from utils.training.compiled.glove import fit_glove
from utils.training.compiled.word2vec import fit_word2vec
from utils.training.settings import Settings


def fit(
    corpus: Corpus, settings: Settings, report: Callable[[float, float], None]
) -> tuple[NDArray[np.float32], NDArray[np.float32] | None]:
    """The word vectors, and fastText's n-gram vectors. Calls `report(share done, mean loss)`."""
    if settings.model == "glove":
        return fit_glove(corpus, settings, report)
    return fit_word2vec(corpus, settings, report)
