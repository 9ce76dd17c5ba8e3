"""Give every token its number, quickly.

Tokenizing is slow, but text repeats itself. So a compiled loop cuts the bytes at white space
and looks each piece up in a hash table, and the tokenizer sees each distinct piece only once.
"""

from array import array
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from utils.errors import CourseError, option
from utils.jit import kernel
from utils.limits import LONGEST_WORD, MOST_WORDS
from utils.text.corpus import Corpus, rank_words

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int32]

NEWLINE, SPACE = 10, 32
LINE_END = 0  # both the piece and the word that stand for the end of a line
SLOTS = 1 << 21


class Numbering:
    """Collects a text in four bytes a token, with words numbered as they first appear."""

    def __init__(self, split: Callable[[str], list[str]]) -> None:
        self.split = split  # finds the words in a piece
        self.words = {"\n": LINE_END}
        self.tokens = array("i")
        self._forget_pieces(SLOTS)

    def _forget_pieces(self, slots: int) -> None:
        self.table = np.zeros(slots, np.int32)
        # Piece p is spelt pool[offsets[p]:offsets[p + 1]], with a space at its end ...
        self.pool = np.empty(16 * slots, np.uint8)
        self.offsets = np.zeros(slots, np.int32)
        # ... and stands for the words piece_words[starts[p]:starts[p + 1]].
        self.piece_words = array("i", [LINE_END])
        self.starts = array("i", [0, 1])

    def add(self, text: str, source: str) -> None:
        """Append a stretch of text that does not end inside a word."""
        data = np.frombuffer(text.encode(errors="replace") + b" ", np.uint8)
        known = len(self.starts) - 1
        room = min(len(self.table) * 3 // 4 - known, len(self.pool) - int(self.offsets[known]))
        if len(data) >= room:
            self._forget_pieces(max(SLOTS, 2 << len(data).bit_length()))
            known = 1
        pieces, now_known = _look_up(data, self.table, self.pool, self.offsets, known)
        new = self.pool[self.offsets[known] : self.offsets[now_known]].tobytes().decode()
        self._learn(new.split(" ")[:-1], source)
        tokens = _expand(pieces, np.asarray(self.starts), np.asarray(self.piece_words))
        self.tokens.frombytes(tokens.data.cast("B"))

    def _learn(self, pieces: list[str], source: str) -> None:
        words, piece_words = self.words, self.piece_words
        for piece in pieces:
            for word in self.split(piece):
                if len(word) > LONGEST_WORD:
                    raise CourseError(
                        f"{source} has a word of over {LONGEST_WORD:,} characters: {word[:20]}..."
                    )
                piece_words.append(words.setdefault(word, len(words)))
            self.starts.append(len(piece_words))
        if len(words) - 1 > MOST_WORDS:
            raise CourseError(f"{source} takes the text past {MOST_WORDS:,} distinct words")

    def finish(self, min_count: int, sources: list[str]) -> Corpus:
        """Renumber the tokens in place: by falling count, ties in alphabetical order."""
        tokens, words = np.asarray(self.tokens), list(self.words)
        counts = _count(tokens, len(words))
        line_ends, counts[LINE_END] = counts[LINE_END], 0
        if not counts.any():
            more = f" and {len(sources) - 1:,} more files" if len(sources) > 1 else ""
            raise CourseError(f"found no words in {sources[0] if sources else 'the input'}{more}")
        if counts.max() < min_count:
            raise CourseError(
                f"no word occurs {min_count} times (the commonest, {words[counts.argmax()]!r}, "
                f"has {counts.max()}): bring more text or lower {option('min_count')}"
            )
        kept, new_ids = rank_words(words, counts, min_count)
        line_starts = _renumber(tokens, new_ids, line_ends)
        return Corpus(
            [words[i] for i in kept.tolist()],
            counts[kept],
            tokens[: line_starts[-1]],
            line_starts,
            rare_tokens=int(counts.sum() - line_starts[-1]),
            sources=tuple(sources),
            min_count=min_count,
        )


@kernel
def _look_up(data: Bytes, table: Ints, pool: Bytes, offsets: Ints, known: int) -> tuple[Ints, int]:
    """The number of each piece of `data`, and how many pieces are known afterwards."""
    pieces = np.empty(len(data), np.int32)
    count = start = code = 0
    for stop, byte in enumerate(data):
        if byte > SPACE:
            code = ((code ^ int(byte)) * 16777619) & 0xFFFFFFFF  # FNV-1a
            continue
        length = stop - start
        if length > 0:
            slot = (code ^ (code >> 15)) & (len(table) - 1)
            while table[slot] and not _spelt(pool, offsets[table[slot]], data, start, length):
                slot = (slot + 1) & (len(table) - 1)
            if not table[slot]:  # a free slot, so the piece is new
                offset = offsets[known]
                for i in range(length):
                    pool[offset + i] = data[start + i]
                pool[offset + length] = SPACE
                table[slot], offsets[known + 1] = known, offset + length + 1
                known += 1
            pieces[count] = table[slot]
            count += 1
        if byte == NEWLINE:
            pieces[count] = LINE_END
            count += 1
        start, code = stop + 1, 0
    return pieces[:count], known


@kernel
def _spelt(pool: Bytes, offset: int, data: Bytes, start: int, length: int) -> bool:
    """Whether the piece at pool[offset] is data[start:start + length]."""
    i = 0
    # Unsigned indices spare numba its test for negative ones.
    while i < length and pool[np.uint64(offset + i)] == data[np.uint64(start + i)]:
        i += 1
    return (i == length) & (pool[offset + i] == SPACE)


@kernel
def _expand(pieces: Ints, starts: Ints, piece_words: Ints) -> Ints:
    """The words of all pieces, one after another."""
    total = 0
    for piece in pieces:
        total += starts[piece + 1] - starts[piece]
    tokens, count = np.empty(total, np.int32), 0
    for piece in pieces:
        i = starts[piece]
        while i < starts[piece + 1]:
            tokens[count] = piece_words[i]
            count, i = count + 1, i + 1
    return tokens


@kernel
def _count(tokens: Ints, size: int) -> NDArray[np.int64]:
    """np.bincount, without its copy of the tokens at eight bytes each."""
    counts = np.zeros(size, np.int64)
    for token in tokens:
        counts[token] += 1
    return counts


@kernel
def _renumber(tokens: Ints, new_ids: Ints, line_ends: int) -> NDArray[np.int64]:
    """Move the new id of each kept token to the front; return where the lines start."""
    line_starts = np.zeros(line_ends + 1, np.int64)
    count = lines = 0
    for token in tokens:
        if new_ids[token] >= 0:
            tokens[count] = new_ids[token]
            count += 1
        elif token == LINE_END and count > line_starts[lines]:
            lines += 1
            line_starts[lines] = count
    return line_starts[: lines + 1]
