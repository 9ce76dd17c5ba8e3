"""How often each word stands near each other word."""

import numpy as np
from scipy import sparse

from utils.text.corpus import Corpus


def count_cooccurrences(corpus: Corpus, window: int = 10) -> sparse.csr_array:
    """x[i, j]: each time word j stands d <= `window` places from word i, it adds 1/d.

    The text is counted a stretch at a time, so memory follows the non-zero counts.
    """
    size = len(corpus.words)
    counts = sparse.csr_array((size, size), dtype=np.float32)
    start = 0
    while start < len(corpus.ids):
        # Adding a stretch costs a pass over the counts so far, so stretches grow with them.
        stop = start + max(2**21, counts.nnz // 2) // window + 1
        counts += _count_stretch(corpus, start, stop, window)
        start = stop
    return counts + counts.T


def _count_stretch(corpus: Corpus, start: int, stop: int, window: int) -> sparse.csr_array:
    """The pairs whose left word lies in ids[start:stop], each filed under its smaller id."""
    places = np.arange(start, min(stop, len(corpus.ids)))
    line_ends = corpus.line_starts[np.searchsorted(corpus.line_starts, places, side="right")]
    rows, columns, weights = [], [], []
    for distance in range(1, window + 1):
        left = places[places + distance < line_ends]
        a, b = corpus.ids[left], corpus.ids[left + distance]
        rows.append(np.minimum(a, b))
        columns.append(np.maximum(a, b))
        weights.append(np.full(len(left), 1 / distance))
    pairs = (np.concatenate(rows), np.concatenate(columns))
    size = len(corpus.words)
    return sparse.csr_array((np.concatenate(weights), pairs), (size, size)).astype(np.float32)
