"""What a file of vectors holds, and what must be true of it in any format."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from utils.errors import CourseError
from utils.limits import LONGEST_WORD, MOST_DIMENSIONS, MOST_WORDS

Floats = NDArray[np.float32]
Batch = tuple[list[str], Floats]  # some rows of a file

NUMBERS_PER_BATCH = 200_000


class Contents:
    """Row `i` of `matrix` is the vector of `words[i]`. `settings` says how they were trained."""

    def __init__(
        self,
        words: Iterable[str],
        matrix: ArrayLike,
        ngram_vectors: ArrayLike | None = None,
        settings: dict[str, Any] | None = None,
    ) -> None:
        self.words = list(words)
        self.matrix: Floats = np.ascontiguousarray(matrix, dtype=np.float32)
        ngrams = None if ngram_vectors is None else np.ascontiguousarray(ngram_vectors, np.float32)
        self.ngram_vectors: Floats | None = ngrams
        self.settings = dict(settings or {})
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words):
            raise CourseError(
                f"{len(self.words):,} words need a matrix of as many rows, "
                f"not one of shape {self.matrix.shape}"
            )
        if ngrams is not None and (ngrams.shape[1:] != (self.dim,) or not len(ngrams)):
            raise CourseError(f"n-gram vectors need shape (buckets, {self.dim}): {ngrams.shape}")

    @property
    def dim(self) -> int:
        return self.matrix.shape[1]


def check_size(name: object, count: int, dim: int) -> None:
    if count > MOST_WORDS:
        raise CourseError(f"{name}: {count:,} words are past the limit of {MOST_WORDS:,}")
    if not 1 <= dim <= MOST_DIMENSIONS:
        raise CourseError(f"{name}: {dim:,} dimensions are outside 1 to {MOST_DIMENSIONS:,}")


def check_rows(name: object, words: Sequence[str], matrix: Floats) -> None:
    """Refuse overlong words, NaN and infinity."""
    if len(longest := max(words, key=len, default="")) > LONGEST_WORD:
        raise CourseError(f"{name}: the word {longest[:20]!r}... is over {LONGEST_WORD:,} long")
    if (row := _first_not_finite(matrix)) is not None:
        raise CourseError(f"{name}: the vector of {words[row]!r} holds NaN or infinity")


def check_contents(name: object, contents: Contents) -> None:
    """All of the above, and that no word stands twice."""
    check_size(name, *contents.matrix.shape)
    check_rows(name, contents.words, contents.matrix)
    if contents.ngram_vectors is not None and _first_not_finite(contents.ngram_vectors) is not None:
        raise CourseError(f"{name}: the n-gram vectors hold NaN or infinity")
    if twice := [word for word, count in Counter(contents.words).items() if count > 1]:
        raise CourseError(f"{name}: the word {twice[0]!r} stands twice")


def _first_not_finite(matrix: Floats) -> int | None:
    with np.errstate(invalid="ignore"):
        sums = matrix.sum(axis=1, dtype=np.float64)  # finite exactly if the whole row is
    bad = np.flatnonzero(~np.isfinite(sums))
    return int(bad[0]) if len(bad) else None
