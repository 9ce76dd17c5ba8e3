"""GloVe's counts, compiled: a word at a time, so that its row of sums stays in the cache."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from utils.jit import kernel
from utils.text.corpus import Corpus

Counts = tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]


class Index(NamedTuple):
    """Word w stands at the places `places[starts[w]:starts[w + 1]]` of the text."""

    marked: NDArray[np.int32]  # the ids, with ~id for the first token of each line
    places: NDArray[np.uint32]
    starts: NDArray[np.int64]


def index_text(corpus: Corpus) -> Index:
    marked = np.append(corpus.ids, np.int32(0))
    marked[corpus.line_starts] ^= -1
    starts = np.concatenate([[0], np.cumsum(corpus.counts)])
    return Index(marked, _places(corpus.ids, starts.copy()), starts)


def count_all(corpus: Corpus, window: int) -> list[Any]:
    """i, j and x for all words. In parts, since each sets room aside for the worst case."""
    index, words = index_text(corpus), np.arange(len(corpus.words))
    parts = [count_rows(index, words[n::16].copy(), window) for n in range(16)]
    return [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]


@kernel
def _places(ids: NDArray[np.int32], free: NDArray[np.int64]) -> NDArray[np.uint32]:
    places = np.empty(len(ids), np.uint32)
    for place, word in enumerate(ids):
        places[free[word]] = place
        free[word] += 1
    return places


@kernel
def count_rows(index: Index, words: NDArray[np.int64], window: int) -> Counts:
    """The non-zero counts x of the pairs (i, j) with i among `words`, as `count_cooccurrences`."""
    marked, places, starts = index
    size, most = len(starts) - 1, 1
    for word in words:
        most += min(size, 2 * window * (starts[word + 1] - starts[word]))
    i, j, x = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most, np.float32)
    sums, weights, found = np.zeros(size), 1 / np.arange(1, window + 1), np.uint64(0)
    for word in words:
        first = found
        for centre in places[starts[word] : starts[word + 1]]:
            for side in (-1, 1):
                place = np.int64(centre)
                for weight in weights:
                    if marked[np.uint64(max(place, place + side))] < 0:  # a line starts between
                        break
                    place += side
                    token = marked[np.uint64(place)]
                    other = np.uint32(max(token, ~token))
                    j[found] = other
                    found += np.uint64(sums[other] == 0)
                    sums[other] += weight
        for n in range(first, found):
            i[n], x[n], sums[j[n]] = word, sums[j[n]], 0
    return i[:found], j[:found], x[:found]
