"""Training on a text that a lesson's own cells have subsampled."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from utils.errors import CourseError, CourseWarning
from utils.text.corpus import Corpus
from utils.training import train
from utils.vectors import WordVectors

DIM, RATE = 32, 0.12  # the best rate, or as good, for each of the lesson's three runs


def join_epochs(corpus: Corpus, epochs: Sequence[tuple[Tensor, Tensor]]) -> Corpus:
    """One text from the (ids, lines) that survive in each epoch.

    It keeps the whole text's frequencies, by which word2vec draws its noise words.
    """
    ids = torch.cat([ids.int() for ids, _ in epochs]).cpu().numpy()
    starts = torch.cat([lines.diff(prepend=lines[:1] - 1) != 0 for _, lines in epochs])
    line_starts = np.append(np.flatnonzero(starts.cpu().numpy()), len(ids))
    return replace(corpus, counts=len(epochs) * corpus.counts, ids=ids, line_starts=line_starts)


def pair_count(text: Corpus, m: int) -> int:
    """How many pairs the windows hold. A line of n tokens has 2 (n - k) at the distance k."""
    lengths = np.diff(text.line_starts)
    return sum(2 * int((lengths - k).clip(min=0).sum()) for k in range(1, m + 1))


def quick_skipgram(text: Corpus, *, m: int, seed: int, lr: float = RATE) -> WordVectors:
    """One pass that drops no token. A run that fails gives NaN, so that a comparison goes on."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", CourseWarning)
        try:
            # A GPU's brake on common words would itself thin them out, and spoil the comparison.
            return train(
                text, sample=0, epochs=1, dim=DIM, window=m, lr=lr, seed=seed, backend="compiled"
            )
        except CourseError:
            return WordVectors(text.words, np.full((len(text.words), DIM), np.nan))
