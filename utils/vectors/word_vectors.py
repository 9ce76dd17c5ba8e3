"""A vector for each word, and the questions one can ask of them."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from utils.errors import CourseError, option
from utils.shipped import DATA
from utils.text.reading.files import AnyPath
from utils.text.reading.segmenting import tokenize
from utils.text.tokenizing import normalise
from utils.vectors import formats
from utils.vectors.stored import Contents, Floats

if TYPE_CHECKING:
    import torch


class UnknownWord(CourseError, KeyError):
    """A query for a word that has no vector."""

    __str__ = CourseError.__str__  # KeyError would put the message in quotes


def unit_length(vectors: Floats) -> Floats:
    """Scale each vector to length 1. A zero vector stays zero, so its cosines are 0."""
    lengths = np.sqrt(np.einsum("...d,...d", vectors, vectors, dtype=np.float64))[..., None]
    return np.divide(vectors, np.where(lengths > 0, lengths, 1), out=np.empty_like(vectors))


class WordVectors(Contents):
    """With fastText's `ngram_vectors`, an unknown word gets the mean of its n-grams' rows."""

    @classmethod
    def load(cls, path: AnyPath, limit: int | None = None) -> WordVectors:
        """Open a word2vec, GloVe or .npz file, or only its first `limit` words."""
        return cls(**vars(formats.load(Path(path).expanduser(), limit)))

    def save(self, path: AnyPath) -> None:
        """Write the format that the name asks for: .txt, .vec or .bin (each also .gz), or .npz."""
        formats.save(Path(path).expanduser(), self)

    def __repr__(self) -> str:
        return f"WordVectors({len(self):,} words, {self.dim} dimensions)"

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    def __getitem__(self, word: str) -> Floats:
        if (row := self.find(word)) is not None:
            return self.matrix[row].copy()
        spelling = _as_in_text(word)
        if self.ngram_vectors is not None and spelling:
            from utils.text.ngrams import ngram_buckets

            return self.ngram_vectors[ngram_buckets(spelling, len(self.ngram_vectors))].mean(axis=0)
        close = difflib.get_close_matches(spelling, self.words[:100_000], cutoff=0.7)
        hint = f"; close spellings: {', '.join(map(repr, close))}" if close else ""
        raise UnknownWord(f"{word!r} is not among the {len(self):,} words{hint}")

    @cached_property
    def index(self) -> dict[str, int]:
        """The row of each word."""
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def normalised_index(self) -> dict[str, int]:
        """The first row of each normalised spelling: "paris" also finds "Paris"."""
        return {normalise(self.words[row]): row for row in reversed(range(len(self)))}

    @cached_property
    def unit(self) -> Floats:
        """The matrix with rows of length 1, so that dot products are cosines."""
        return unit_length(self.matrix)

    def find(self, word: str) -> int | None:
        """The row of a word as typed, else as the tokenizer would spell it, else None."""
        if word in self.index:
            return self.index[word]
        for spelling in (normalise(word), _as_in_text(word)):
            for index in (self.index, self.normalised_index):
                if spelling in index:
                    return index[spelling]
        return None

    def sentence(self, text: str, weights: Mapping[str, float] | None = None) -> Floats:
        """One vector for a text: the mean over its words. Words without a vector are skipped.

        `weights`, such as IDF, makes it a weighted mean; a word that it lacks has the weight 1.
        """
        if not isinstance(text, str):
            raise CourseError(f"a text must be one string, not a {type(text).__name__}")
        words = list(self._words_of(text))
        if not words:
            raise UnknownWord(f"no word of {text!r:.60} is among the {len(self):,} words")
        shares = np.array([1 if weights is None else weights.get(w, 1) for w in words], dtype=float)
        if not (np.isfinite(shares).all() and shares.min() >= 0 and shares.any()):
            raise CourseError(
                f"the weights of {text!r:.60} must be finite and not negative, and not all 0"
            )
        return np.average([self[w] for w in words], axis=0, weights=shares).astype(np.float32)

    def _words_of(self, text: str) -> Iterator[str]:
        """Those that have a vector, in the vocabulary's spelling. A known "C++" is not cut."""
        for piece in text.split():
            for word in [piece] if piece in self else tokenize(piece):
                if (row := self.find(word)) is not None:
                    yield self.words[row]
                elif self.ngram_vectors is not None:
                    yield word

    def similarity(self, a: str, b: str) -> float:
        """The cosine of two words' vectors."""
        return float(unit_length(self[a]) @ unit_length(self[b]))

    def most_similar(self, word: str, count: int = 10) -> list[tuple[str, float]]:
        """The nearest other words, each with its cosine."""
        return self.nearest(self[word], count, exclude=[word])

    def analogy(self, a: str, b: str, c: str, count: int = 10) -> list[tuple[str, float]]:
        """`a` is to `b` as `c` is to what? The words nearest to b - a + c, but for those three."""
        target = unit_length(self[b]) - unit_length(self[a]) + unit_length(self[c])
        return self.nearest(target, count, exclude=[a, b, c])

    def nearest(
        self, vector: ArrayLike, count: int = 10, exclude: Iterable[str] = ()
    ) -> list[tuple[str, float]]:
        """The words nearest to any vector, each with its cosine."""
        if count < 1:
            raise CourseError(f"{option('count')} must be at least 1, not {count}")
        excluded = {self.find(word) for word in exclude}
        cosines = self.unit @ unit_length(np.asarray(vector, dtype=np.float32))
        wanted = min(count + len(excluded), len(self))
        # Sorting all would take longer than the cosines. Ties go to the commoner word.
        best = np.flatnonzero(~(cosines < np.partition(cosines, -wanted)[-wanted:][:1]))
        best = best[np.argsort(-cosines[best], kind="stable")][:wanted]
        others = [i for i in best.tolist() if i not in excluded]
        return [(self.words[i], float(cosines[i])) for i in others[:count]]

    def to_embedding(self, freeze: bool = True) -> torch.nn.Embedding:
        """A torch layer with a copy of the matrix; `index` gives each word's id."""
        import torch

        return torch.nn.Embedding.from_pretrained(torch.tensor(self.matrix), freeze=freeze)


def wikipedia_vectors() -> WordVectors:
    """Skip-gram's 30,000 vectors from 64M tokens of Wikipedia; data/README.md has the recipe."""
    return WordVectors.load(DATA / "wikipedia_vectors.bin.bz2")


def _as_in_text(word: str) -> str:
    """Without the punctuation of a sentence round it: "(Dog)," -> "dog", but "C++" -> "c++"."""
    return normalise(word).strip().lstrip("\"'([{“„«「『《¿¡").rstrip("\"')]}”»」』》.,;:!?。、")
