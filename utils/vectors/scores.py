"""How well vectors agree with people: word similarity and analogies."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from utils.errors import warn
from utils.shipped import DATA
from utils.text.reading.files import AnyPath
from utils.text.reading.tables import Column
from utils.text.tokenizing import normalise
from utils.vectors.questions import read_analogies, read_pairs
from utils.vectors.stored import Floats
from utils.vectors.word_vectors import WordVectors, unit_length

PAIR_SETS = {"wordsim353": DATA / "wordsim353.tsv", "simlex999": DATA / "simlex999.txt"}
ANALOGIES = DATA / "questions-words.txt"
COMMONEST = 30_000
_PART_OF_SPEECH = re.compile(r"[-_.][nvjar]$")  # as in sun-n


@dataclass(frozen=True)
class SimilarityScore:
    """The rank correlation over the `covered` pairs of `total`; NaN if they are too few."""

    spearman: float
    covered: int
    total: int
    why_low: str = field(default="", repr=False)  # if under half are covered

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
    why_low: str = field(default="", repr=False)  # if under half are covered

    @property
    def coverage(self) -> float:
        return self.covered / self.total


def score_similarity(
    vectors: WordVectors,
    pairs: AnyPath = "wordsim353",
    encoding: str | None = None,
    column: Column = None,
) -> SimilarityScore:
    """Do cosines rank word pairs as people do? `pairs` is a shipped set's name or a file.

    `column` names the ratings, in a file that has several columns of numbers.
    """
    if isinstance(pairs, str) and pairs in PAIR_SETS:
        pairs, encoding, column = PAIR_SETS[pairs], None, None
    rated = read_pairs(Path(pairs).expanduser(), encoding, column)
    index = vectors.normalised_index
    words = [word for pair in rated for word in pair[:2]]
    if all(map(_PART_OF_SPEECH.search, words)) and not any(word in index for word in words):
        rated = [(a[:-2], b[:-2], rating) for a, b, rating in rated]
    known = [(index[a], index[b], rating) for a, b, rating in rated if a in index and b in index]
    why_low = _why_low(pairs, len(known), [[a, b] for a, b, _ in rated], index)
    if len(known) < 2:
        return SimilarityScore(math.nan, len(known), len(rated), why_low)
    first, second, ratings = map(list, zip(*known, strict=True))
    cosines = (unit_length(vectors.matrix[first]) * unit_length(vectors.matrix[second])).sum(axis=1)
    return SimilarityScore(spearman(ratings, cosines), len(known), len(rated), why_low)


def _why_low(path: AnyPath, covered: int, questions: list[list[str]], known: dict[str, int]) -> str:
    """Why most questions were skipped. With a user's own set it is a warning, too."""
    if 2 * covered >= len(questions):
        return ""
    unknown = dict.fromkeys(word for words in questions for word in words if word not in known)
    reason = (
        f"{Path(path).name}: only {covered:,} of {len(questions):,} are covered, because the "
        f"{len(known):,} words searched lack {', '.join(map(repr, list(unknown)[:4]))}"
        + (f" and {len(unknown) - 4:,} more" if len(unknown) > 4 else "")
    )
    if Path(path).parent != DATA:
        warn(reason)
    return reason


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
        known = [rows for question in questions if (rows := _rows_of(question, index))]
        for start in range(0, len(known), 500):
            batch = known[start : start + 500]
            results.setdefault(name, []).extend(_answer(unit, batch, first_spelling))
    right, covered = sum(map(sum, results.values())), sum(map(len, results.values()))
    asked = [question for questions in categories.values() for question in questions]
    return AnalogyScore(
        right / covered if covered else math.nan,
        covered,
        len(asked),
        {name: sum(marks) / len(marks) for name, marks in results.items()},
        _why_low(path, covered, asked, index),
    )


def _rows_of(question: list[str], index: dict[str, int]) -> list[int]:
    """The rows of a, b, c and of each right answer in "d/e"; none if one of the four is unknown."""
    if all(word in index for word in question):
        return [index[word] for word in question]
    options = [[index[word] for word in cell.split("/") if word in index] for cell in question]
    return [rows[0] for rows in options[:3]] + options[3] if all(options) else []


def _answer(unit: Floats, questions: list[list[int]], first_spelling: list[int]) -> list[bool]:
    """Whether each question (a, b, c, *right answers) gets one of them."""
    # The questions share few words, and (b - a + c)·w = b·w - a·w + c·w.
    asked = sorted({word for question in questions for word in question[:3]})
    cosines = dict(zip(asked, unit[asked] @ unit.T, strict=True))
    marks = []
    for a, b, c, *right in questions:
        fit = cosines[b] - cosines[a]
        fit += cosines[c]
        fit[a] = fit[b] = fit[c] = -np.inf
        while first_spelling[best := fit.argmax()] in (a, b, c) and fit[best] > -np.inf:
            fit[best] = -np.inf  # "Paris" is no answer to a question about "paris"
        marks.append(bool(fit[best] > -np.inf) and first_spelling[best] in right)
    return marks
