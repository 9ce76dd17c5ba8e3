"""How often each word stands near each other word."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from utils.text.corpus import Corpus

Pairs = tuple[np.ndarray, np.ndarray, float]


def pairs_at_distance(ids: np.ndarray, lines: np.ndarray, d: int) -> Pairs:
    """The left words of all pairs that are d apart, their right words, and what a pair adds.

    The ids [7, 8, 9, 5] in the lines [0, 0, 0, 1], with d = 2, give [7], [9] and 0.5.
    """
    same_line = lines[:-d] == lines[d:]
    return ids[:-d][same_line], ids[d:][same_line], 1 / d


def count_cooccurrences(
    corpus: Corpus,
    window: int = 10,
    find_pairs: Callable[[np.ndarray, np.ndarray, int], Pairs] = pairs_at_distance,
) -> sparse.csr_array:
    """x[i, j]: each time word j stands d <= `window` positions from word i, it adds 1/d.

    The text is counted a stretch at a time, so memory follows the non-zero counts.
    """
    size = len(corpus.words)
    counts = sparse.csr_array((size, size), dtype=np.float32)
    start = 0
    while start < len(corpus.ids):
        # Adding a stretch costs a pass over the counts so far, so stretches grow with them.
        length = max(2**21, counts.nnz // 2) // window + 1
        ids = corpus.ids[start : start + length + window]
        lines = np.searchsorted(corpus.line_starts, start + np.arange(len(ids)), side="right")
        found = [
            find_pairs(ids[: length + d], lines[: length + d], d) for d in range(1, window + 1)
        ]
        counts += _add_up(found, size)
        start += length
    return counts + counts.T


def _add_up(found: list[Pairs], size: int) -> sparse.csr_array:
    """Each pair is filed under its smaller id, which halves the cells to be stored."""
    rows = np.concatenate([np.minimum(left, right) for left, right, _ in found])
    columns = np.concatenate([np.maximum(left, right) for left, right, _ in found])
    amounts = np.concatenate([np.full(len(left), amount) for left, _, amount in found])
    return sparse.csr_array((amounts, (rows, columns)), (size, size)).astype(np.float32)
