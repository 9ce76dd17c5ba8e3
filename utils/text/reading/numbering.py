"""Give every token its number, quickly.

Tokenizing is slow, but text repeats itself. So a compiled loop cuts the bytes at white space
and looks each piece up in a hash table, and the tokenizer sees each distinct piece only once.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable
from itertools import accumulate, chain, count

import numpy as np
from numpy.typing import NDArray

from utils.errors import CourseError, option
from utils.jit import inline, kernel
from utils.limits import LONGEST_WORD, MOST_WORDS
from utils.text.corpus import Corpus, rank_words

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int32 | np.uint32]  # unsigned where they index, which spares a test of the sign
Keys = NDArray[np.uint64]
NEWLINE, SPACE = 10, 32
LINE_END = 0  # both the piece and the word that stand for the end of a line
SLOTS = 1 << 21  # in the table; each holds a key, and the number of its piece


class Numbering:
    """Collects a text in four bytes a token, with words numbered as they first appear."""

    def __init__(self, split: Callable[[str], list[str]]) -> None:
        self.split = split  # finds the words in a piece
        self.words: defaultdict[str, int] = defaultdict(count(1).__next__, {"\n": LINE_END})
        self.tokens, self.counts = array("i"), array("q", [0])
        # Piece p stands for the words piece_words[starts[p]:starts[p + 1]].
        self.piece_words, self.starts = array("I", [LINE_END]), array("I", [0, 1])
        self.table = np.zeros((SLOTS, 2), np.uint64)

    def add(self, text: str, source: str) -> None:
        """Append a stretch of text that does not end inside a word."""
        data = np.frombuffer(text.encode(errors="replace") + (b" " + bytes(16)), np.uint8)
        eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))  # 8 bytes from each place on
        keys, ends = _cut(data[:-16], eights)
        if 2 * (len(self.starts) + len(keys)) > len(self.table):  # it may fill up: start afresh
            self.table = np.zeros((max(SLOTS, 4 << len(keys).bit_length()), 2), np.uint64)
            del self.piece_words[1:], self.starts[2:]
        pieces, new = _look_up(data, keys, ends, self.table, len(self.starts) - 1)
        self._learn(new.tobytes().decode().split(" ")[:-1], source)
        tokens = _expand(pieces, *map(np.asarray, (self.starts, self.piece_words, self.counts)))
        self.tokens.frombytes(tokens.data.cast("B"))

    def _learn(self, new: list[str], source: str) -> None:
        found = [[x] if x.isascii() and x.isalpha() and x.islower() else self.split(x) for x in new]
        words = list(chain.from_iterable(found))
        if len(word := max(words, key=len, default="")) > LONGEST_WORD:
            raise CourseError(f"{source} has a word of over {LONGEST_WORD:,} letters: {word:.20}")
        self.piece_words.extend(map(self.words.__getitem__, words))
        self.starts.extend(accumulate(map(len, found), initial=self.starts.pop()))
        self.counts.frombytes(bytes(8 * (len(self.words) - len(self.counts))))
        if len(self.words) - 1 > MOST_WORDS:
            raise CourseError(f"{source} takes the text past {MOST_WORDS:,} distinct words")

    def finish(self, min_count: int, sources: list[str]) -> Corpus:
        """Renumber the tokens in place: by falling count, ties in alphabetical order."""
        tokens, counts, words = np.asarray(self.tokens), np.asarray(self.counts), list(self.words)
        line_ends, counts[LINE_END] = counts[LINE_END], 0
        if not counts.any():
            raise CourseError(f"found no words in {sources[0]}{' or others' * (len(sources) > 1)}")
        if counts.max() < min_count:
            most = f"the commonest, {words[counts.argmax()]!r}, has {counts.max()}"
            advice = f"bring more text or lower {option('min_count')}"
            raise CourseError(f"no word occurs {min_count} times ({most}): {advice}")
        kept, new_ids = rank_words(words, counts, min_count)
        line_starts = _renumber(tokens.view(np.uint32), new_ids, line_ends)
        ids, rare = tokens[: line_starts[-1]], int(counts.sum() - line_starts[-1])
        words = [words[i] for i in kept.tolist()]
        return Corpus(words, counts[kept], ids, line_starts, rare, tuple(sources), min_count)


@inline
def _mixed(key: np.uint64, eight: np.uint64, length: int) -> np.uint64:
    """The key, with the first `length` of eight more bytes stirred in."""
    bits = np.uint64(4 * min(max(length, 0), 8))
    key ^= eight & ~(~np.uint64(0) << bits << bits)  # one shift by 64 would be undefined
    key = (key ^ key >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    key = (key ^ key >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return key ^ key >> np.uint64(32)


@kernel
def _cut(data: Bytes, eights: Keys) -> tuple[Keys, Ints]:
    """The key of each piece, and where it ends. A line's end is a piece with the key 0.

    Pieces are told apart by these 64 bits alone: among a million, two agree once in 37M tables.
    """
    gaps, found = np.empty(len(data), np.int32), np.uint64(0)
    for place, byte in enumerate(data):
        gaps[found] = place
        found += np.uint64(byte <= SPACE)  # no branch for the processor to guess wrong
    keys, ends = np.empty(2 * found, np.uint64), np.empty(2 * found, np.int32)
    pieces = start = 0
    for end in gaps[:found]:
        key = _mixed(np.uint64(0), eights[start], end - start)
        key = _mixed(key, eights[start + 8], end - start - 8)
        for place in range(start + 16, end, 8):
            key = _mixed(key, eights[place], end - place)
        keys[pieces], ends[pieces] = key, end
        pieces += end > start
        keys[pieces] = 0
        pieces += data[end] == NEWLINE
        start = end + 1
    return keys[:pieces], ends[:pieces]


@kernel
def _look_up(data: Bytes, keys: Keys, ends: Ints, table: Keys, known: int) -> tuple[Ints, Bytes]:
    """The number of each piece, and the new pieces' spellings, each followed by a space."""
    pieces, new, size = np.empty(len(keys), np.uint32), np.empty(len(data), np.uint8), 0
    last = np.uint64(len(table) - 1)
    for n, key in enumerate(keys):
        slot = key & last
        while (table[slot, 0] != key) & (table[slot, 0] != 0):
            slot = (slot + np.uint64(1)) & last
        if table[slot, 0] != key:
            table[slot, 0], table[slot, 1], known = key, known, known + 1
            start = ends[n]
            while start > 0 and data[start - 1] > SPACE:
                start -= 1
            for place in range(start, ends[n] + 1):
                new[size], size = max(data[place], SPACE), size + 1
        pieces[n] = table[slot, 1]
    return pieces, new[:size]


@kernel
def _expand(pieces: Ints, starts: Ints, piece_words: Ints, counts: NDArray[np.int64]) -> Ints:
    """The words of all pieces, one after another. They are counted on the way."""
    tokens, size = np.empty((starts[1:][pieces] - starts[pieces]).sum(), np.int32), 0
    for piece in pieces:
        for i in range(starts[piece], starts[piece + 1]):
            tokens[size], size = piece_words[i], size + 1
            counts[piece_words[i]] += 1
    return tokens


@kernel
def _renumber(tokens: Ints, new_ids: Ints, line_ends: int) -> NDArray[np.int64]:
    """Move the new id of each kept token to the front; return where the lines start."""
    line_starts, size, lines = np.zeros(line_ends + 1, np.int64), 0, 0
    for token in tokens:
        if new_ids[token] >= 0:
            tokens[size], size = new_ids[token], size + 1
        elif token == LINE_END and size > line_starts[lines]:
            line_starts[lines + 1], lines = size, lines + 1
    return line_starts[: lines + 1]
