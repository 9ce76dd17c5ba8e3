"""The dictionary that the language models of lessons 18 and 20 read."""

import lzma
import zlib
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from utils.errors import CourseError
from utils.models.transformer import VOCABULARY
from utils.shipped import DICTIONARY
from utils.text import ByteBPE

NEWLINE = ord("\n")  # the id before and after each entry
LONGEST_START = 32  # tokens, which leaves a model room for a definition


class Entries(NamedTuple):
    """Lines such as "trumpet (verb): proclaim on, or as if on, a trumpet"."""

    training: list[str]
    validation: list[str]
    test: list[str]


@cache
def dictionary() -> Entries:
    """Split by the word, so that no held-out word has an entry in the training set."""
    entries = Entries([], [], [])
    parts = [entries.test] * 2 + [entries.validation] + [entries.training] * 37
    for line in lzma.decompress(DICTIONARY.read_bytes()).decode().splitlines():
        word = line.partition(" (")[0].lower()
        parts[zlib.crc32(word.encode()) % len(parts)].append(line)
    return entries


def _joined(entries: list[str]) -> str:
    """With a space before each word, so that it has the tokens that it has in a definition."""
    return "".join(f" {entry}\n" for entry in entries)


@cache
def tokenizer() -> ByteBPE:
    """Byte-level BPE, learnt from the training entries."""
    return ByteBPE.train(_joined(dictionary().training), merges=VOCABULARY - 256)


def encode(entries: list[str]) -> list[list[int]]:
    """The ids of each entry, from the newline before it to the newline after it."""
    ids = [NEWLINE, *tokenizer().encode(_joined(entries))]
    ends = [position for position, i in enumerate(ids) if i == NEWLINE]
    return [ids[start : end + 1] for start, end in pairwise(ends)]


def start_of_entry(text: str) -> list[int]:
    """The ids of the beginning of an entry, for a model to continue."""
    ids = encode([" ".join(text.split())])[0][:-1]
    if not text.strip() or len(ids) > LONGEST_START:
        raise CourseError("The model needs a word or a short phrase to start from.")
    return ids
