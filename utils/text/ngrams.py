"""fastText's pieces of a word: character n-grams, hashed into buckets."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

SHORTEST, LONGEST = 3, 6
_FNV_START = 2166136261


def ngrams(word: str, shortest: int = 3, longest: int = 6) -> list[str]:
    """Every run of `shortest` to `longest` characters in the word, with its ends marked.

    >>> ngrams("dog")
    ['<do', '<dog', '<dog>', 'dog', 'dog>', 'og>']
    """
    marked = f"<{word}>"
    runs = [(start, n) for start in range(len(marked)) for n in range(shortest, longest + 1)]
    return [marked[start : start + n] for start, n in runs if start + n <= len(marked)]


def fnv1a(ngram: str) -> int:
    """The 32-bit FNV-1a hash of the n-gram's UTF-8 bytes, as fastText computes it.

    >>> fnv1a("a")
    3826002220
    """
    signed = np.frombuffer(ngram.encode("utf-8"), np.int8)  # as fastText reads bytes
    return reduce(_fnv_step, signed.astype(np.uint32).tolist(), _FNV_START)


def _fnv_step(value: Any, byte: Any) -> Any:
    return (value ^ byte) * 16777619 & 0xFFFFFFFF


def ngram_buckets(word: str, buckets: int) -> list[int]:
    """The bucket that each of the word's n-grams falls into."""
    return [fnv1a(ngram) % buckets for ngram in ngrams(word)]


def piece_table(words: Sequence[str], buckets: int) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Where each word's pieces lie in a table of `len(words) + buckets` rows.

    Word `i` is made of `rows[starts[i]:starts[i + 1]]`: its own row `i`, and then
    `len(words) + b` for each `b` in `ngram_buckets(word, buckets)`.
    """
    lengths = np.fromiter(map(len, words), np.int64) + 2
    ends = np.cumsum(lengths)
    hashes = _hashes_of_runs(f"<{'><'.join(words)}>")
    room = np.repeat(ends, lengths) - np.arange(len(hashes))  # characters left in the word
    fits = room[:, None] >= np.arange(SHORTEST, LONGEST + 1)
    rows = (hashes[fits] % buckets + len(words)).astype(np.int32)
    sizes = sum((lengths + 1 - n).clip(min=0) for n in range(SHORTEST, LONGEST + 1))
    starts = np.concatenate([[0], np.cumsum(sizes)])
    own_rows = np.arange(len(words))
    return np.insert(rows, starts[:-1], own_rows), starts + np.arange(len(starts))


def _hashes_of_runs(text: str) -> NDArray[np.uint32]:
    """`fnv1a(text[i:i + n])` for all i at once, with a column for each length n."""
    padded = (text + " " * (LONGEST + 3)).encode("utf-8")  # a character has up to 4 bytes
    data = np.frombuffer(padded, dtype=np.int8).astype(np.uint32)
    first_bytes = np.flatnonzero(data & 0xC0 != 0x80)
    sizes = np.diff(first_bytes)
    later = [np.flatnonzero(sizes > k) for k in (1, 2, 3)]  # the characters with a k-th byte
    value, columns, firsts = np.full(len(text), _FNV_START, np.uint32), [], data[first_bytes]
    for n in range(LONGEST):
        value = _fnv_step(value, firsts[n : n + len(text)])
        for k, wide in enumerate(later, start=1):
            wide = wide[(n <= wide) & (wide < n + len(text))]
            value[wide - n] = _fnv_step(value[wide - n], data[first_bytes[wide] + k])
        columns.append(value)
    return np.stack(columns[SHORTEST - 1 :], axis=1)
