"""From text files to a Corpus."""

import lzma
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from utils.shipped import COURSE_CORPUS
from utils.text.corpus import Corpus
from utils.text.tokenizing import tokenize

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


def read_corpus(paths: Paths, min_count: int = 5, encoding: str | None = None) -> Corpus:
    """Read text files; keep the words that occur at least `min_count` times."""
    lines = []
    for path in map(Path, [paths] if isinstance(paths, str | PathLike) else paths):
        with (lzma.open if path.suffix == ".xz" else open)(
            path, "rt", encoding=encoding or "utf-8"
        ) as file:
            lines += [tokenize(line) for line in file]
    return Corpus.from_lines(lines, min_count)


def course_corpus(min_count: int = 5) -> Corpus:
    """The text that ships with the course: Wikipedia's lead sections and WordNet's glosses."""
    return read_corpus(COURSE_CORPUS, min_count)
