"""Byte pair encoding: pieces of words, learnt by joining the commonest neighbours."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from numbers import Integral

from utils.errors import CourseError
from utils.text.merging import apply_merges, learn_merges

END = "</w>"  # the end of a word: one symbol, not four characters

Symbols = tuple[str, ...]
Pair = tuple[str, str]

# A word, with the single space that leads to the next word; or any other white space.
WORD_OR_SPACE = re.compile(r"(\S+)(?: (?=\S))?|(\s)")


def count_pairs(words: Mapping[Symbols, int]) -> Counter[Pair]:
    """How often each symbol stands just before each other one, given each word's count."""
    pairs: Counter[Pair] = Counter()
    for symbols, count in words.items():
        for pair in pairwise(symbols):
            pairs[pair] += count
    return pairs


def merge(symbols: Symbols, pair: Pair) -> Symbols:
    """Join the pair wherever it stands, from the left: a, a, a becomes aa, a."""
    merged: list[str] = []
    for symbol in symbols:
        joins = merged and (merged[-1], symbol) == pair
        merged.append(merged.pop() + symbol if joins else symbol)
    return tuple(merged)


def encode_word(word: str, merges: Sequence[Pair]) -> Symbols:
    """Spell the word out, then make each merge in the order in which it was learnt."""
    symbols = (*word, END)
    for pair in merges:
        symbols = merge(symbols, pair)
    return symbols


@dataclass(frozen=True, repr=False)
class BPE:
    """A list of merges, which cuts any text into pieces and puts it together again.

    >>> bpe = BPE.train({"low": 5, "lower": 2}, merges=3)
    >>> bpe.encode("low lowest")
    ['low</w>', 'low', 'e', 's', 't', '</w>']
    """

    merges: list[Pair]

    @classmethod
    def train(cls, counts: Mapping[str, int], merges: int) -> "BPE":
        """Learn up to `merges` merges. Of equally common pairs, the first in sorted order wins."""
        if not isinstance(counts, Mapping):
            raise CourseError('BPE learns from word counts, such as {"low": 5, "lower": 2}')
        for word, count in counts.items():
            if not isinstance(word, str) or not isinstance(count, Integral) or count < 0:
                raise CourseError(f"expected a word and its count, not {word!r}: {count!r}")
        words = {(*word, END): int(count) for word, count in counts.items() if count}
        return cls(learn_merges(words, merges, allowed=_keeps_the_end_apart))

    def __repr__(self) -> str:
        return f"BPE({len(self.merges):,} merges)"

    def encode(self, text: str) -> list[str]:
        """The pieces of a text.

        One space between two words is implied by the end mark. Any other white space, like any
        character that training never saw, is a piece of its own.
        """
        found = WORD_OR_SPACE.findall(text)
        words = {word for word, _ in found}
        pieces = {word: apply_merges((*word, END), self._rank) for word in words}
        return [piece for word, space in found for piece in (pieces[word] if word else [space])]

    def decode(self, pieces: Iterable[str]) -> str:
        """The text that `encode` cut into these pieces."""
        text = []
        for previous, piece in pairwise(["", *pieces]):
            if previous.endswith(END) and not piece.isspace():
                text.append(" ")
            text.append(piece.removesuffix(END))
        return "".join(text)

    @cached_property
    def _rank(self) -> dict[Pair, int]:
        return {pair: rank for rank, pair in enumerate(self.merges)}


def _keeps_the_end_apart(pair: Pair) -> bool:
    """A text may hold the characters "</w>". Joined, they would pass for the end mark."""
    return END not in pair[0] + pair[1].removesuffix(END)
