"""Cutting a corpus down to fewer words, so that the full softmax is affordable."""

import numpy as np

from utils.text.corpus import Corpus


def keep_words(corpus: Corpus, start: int, stop: int) -> Corpus:
    """Only the words with ids from `start` up to `stop`, numbered from 0; the gaps close."""
    kept = (start <= corpus.ids) & (corpus.ids < stop)
    kept_before = np.concatenate([[0], np.cumsum(kept)])
    return Corpus(
        corpus.words[start:stop],
        corpus.counts[start:stop],
        corpus.ids[kept] - start,
        np.unique(kept_before[corpus.line_starts]),  # an emptied line starts where the next does
        corpus.rare_tokens + int(corpus.counts[stop:].sum()),
        corpus.sources,
        corpus.min_count,
    )
