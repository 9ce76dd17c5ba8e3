"""A text as numbers: its vocabulary, and the id of every token."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Word `i` is `words[i]` and occurs `counts[i]` times; the commonest word has id 0.

    Line `n` is `ids[line_starts[n]:line_starts[n + 1]]`. No line is empty, and no window
    reaches from one line into the next.
    """

    words: list[str]
    counts: NDArray[np.int64]
    ids: NDArray[np.int32]
    line_starts: NDArray[np.int64]
    rare_tokens: int = 0  # left out, since their words fell short of `min_count`
    sources: tuple[str, ...] = ()  # the names of the files read

    @classmethod
    def from_lines(cls, lines: Iterable[Sequence[str]], min_count: int = 1) -> "Corpus":
        """Number the words by falling count, ties in alphabetical order; drop the rare ones."""
        lines = list(lines)
        counts = Counter(word for line in lines for word in line)
        words = sorted((w for w in counts if counts[w] >= min_count), key=lambda w: (-counts[w], w))
        index = {word: i for i, word in enumerate(words)}
        rows = [row for line in lines if (row := [index[w] for w in line if w in index])]
        return cls(
            words,
            np.array([counts[word] for word in words], dtype=np.int64),
            np.array([i for row in rows for i in row], dtype=np.int32),
            np.cumsum([0, *map(len, rows)], dtype=np.int64),
            rare_tokens=sum(count for count in counts.values() if count < min_count),
        )

    def __repr__(self) -> str:
        return (
            f"Corpus({len(self.ids):,} tokens, {len(self.words):,} distinct words, "
            f"{self.line_count:,} lines)"
        )

    @cached_property
    def index(self) -> dict[str, int]:
        """The id of each word."""
        return {word: i for i, word in enumerate(self.words)}

    @property
    def frequencies(self) -> NDArray[np.float64]:
        """Each word's share of all tokens."""
        return self.counts / self.counts.sum()

    @property
    def line_count(self) -> int:
        return len(self.line_starts) - 1

    def line(self, number: int) -> list[str]:
        """The words of one line."""
        start, stop = self.line_starts[number], self.line_starts[number + 1]
        return [self.words[i] for i in self.ids[start:stop]]

    def line_numbers(self) -> NDArray[np.int32]:
        """For each token, the line that it stands in."""
        return np.repeat(np.arange(self.line_count, dtype=np.int32), np.diff(self.line_starts))
