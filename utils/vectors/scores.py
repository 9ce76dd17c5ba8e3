"""How well vectors agree with people: word similarity and analogies."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from utils.shipped import DATA
from utils.text.files import AnyPath
from utils.text.tokenizing import normalise
from utils.vectors.contents import Floats
from utils.vectors.questions import read_analogies, read_pairs
from utils.vectors.word_vectors import WordVectors, unit_length

PAIR_SETS = {"wordsim353": DATA / "wordsim353.tsv", "simlex999": DATA / "simlex999.txt"}
ANALOGIES = DATA / "questions-words.txt"
COMMONEST = 30_000


@dataclass(frozen=True)
class SimilarityScore:
    """The rank correlation over the `covered` pairs of `total`; NaN if they are too few."""

    spearman: float
    covered: int
    total: int

    @property
    def coverage(self) -> float:
        return self.covered / self.total


@dataclass(frozen=True)
class AnalogyScore:
    """The share of right answers to the `covered` questions of `total`; NaN if there are none."""

    accuracy: float
    covered: int
    total: int
    by_category: dict[str, float] = field(repr=False)

    @property
    def coverage(self) -> float:
        return self.covered / self.total


def score_similarity(
    vectors: WordVectors, pairs: AnyPath = "wordsim353", encoding: str | None = None
) -> SimilarityScore:
    """Do cosines rank word pairs as people do? `pairs` is a shipped set's name or a file."""
    if isinstance(pairs, str) and pairs in PAIR_SETS:
        pairs, encoding = PAIR_SETS[pairs], None
    rated = read_pairs(Path(pairs).expanduser(), encoding)
    index = vectors.normalised_index
    known = [(index[a], index[b], rating) for a, b, rating in rated if a in index and b in index]
    if len(known) < 2:
        return SimilarityScore(math.nan, len(known), len(rated))
    first, second, ratings = map(list, zip(*known, strict=True))
    cosines = (unit_length(vectors.matrix[first]) * unit_length(vectors.matrix[second])).sum(axis=1)
    return SimilarityScore(spearman(ratings, cosines), len(known), len(rated))


def spearman(x: ArrayLike, y: ArrayLike) -> float:
    """The correlation of ranks. Importing scipy's would double the time of `course evaluate`."""
    with np.errstate(invalid="ignore"):
        return float(np.corrcoef(_ranks(x), _ranks(y))[0, 1])


def _ranks(values: ArrayLike) -> NDArray[np.float64]:
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[group]  # ties share their mean rank


def score_analogies(
    vectors: WordVectors,
    path: AnyPath = ANALOGIES,
    commonest: int = COMMONEST,
    encoding: str | None = None,
) -> AnalogyScore:
    """How often is the word nearest to b - a + c the right one, among the `commonest` words?"""
    categories = read_analogies(Path(path).expanduser(), encoding)
    index = {word: row for word, row in vectors.normalised_index.items() if row < commonest}
    first_spelling = [index[normalise(word)] for word in vectors.words[:commonest]]
    unit = unit_length(vectors.matrix[:commonest])
    results: dict[str, list[bool]] = {}
    for name, questions in categories.items():
        known = [[index[word] for word in q] for q in questions if all(w in index for w in q)]
        for start in range(0, len(known), 500):
            batch = known[start : start + 500]
            results.setdefault(name, []).extend(_answer(unit, batch, first_spelling))
    right, covered = sum(map(sum, results.values())), sum(map(len, results.values()))
    return AnalogyScore(
        right / covered if covered else math.nan,
        covered,
        sum(map(len, categories.values())),
        {name: sum(marks) / len(marks) for name, marks in results.items()},
    )


def _answer(unit: Floats, questions: list[list[int]], first_spelling: list[int]) -> list[bool]:
    """Whether each question (a, b, c, expected) gets the expected answer."""
    # The questions share few words, and (b - a + c)·w = b·w - a·w + c·w.
    asked = sorted({word for question in questions for word in question[:3]})
    cosines = dict(zip(asked, unit[asked] @ unit.T, strict=True))
    marks = []
    for a, b, c, expected in questions:
        fit = cosines[b] - cosines[a]
        fit += cosines[c]
        fit[a] = fit[b] = fit[c] = -np.inf
        while first_spelling[best := fit.argmax()] in (a, b, c) and fit[best] > -np.inf:
            fit[best] = -np.inf  # "Paris" is no answer to a question about "paris"
        marks.append(bool(fit[best] > -np.inf) and first_spelling[best] == expected)
    return marks
