"""From text files, or from text in memory, to a Corpus."""

import os
import re
from collections.abc import Callable, Iterable
from itertools import chain
from numbers import Integral
from typing import Any

from utils.errors import CourseError, option, warn
from utils.shipped import COURSE_CORPUS
from utils.text.corpus import Corpus, is_missing
from utils.text.reading.files import AnyPath
from utils.text.reading.kinds import Reader
from utils.text.reading.segmenting import add_spaces, keeping
from utils.text.reading.tables import Column

Text = AnyPath | Iterable[Any]
TOKENS = ("words", "spaces")


def read_corpus(
    paths: Text,
    min_count: int = 5,
    encoding: str | None = None,
    report: Callable[[int], object] | None = None,
    *,
    column: Column = None,
    tokens: str = "words",
    keep: AnyPath | Iterable[str] = (),
    plain: bool = False,
) -> Corpus:
    """Read files, folders, lists of tokens or a pandas column, and number the words.

    Words that occur less than `min_count` times are left out. `column` names a table's text.
    `tokens="spaces"` keeps each token as typed. `keep` is a list, or a file, of words never to be
    cut. With `plain`, text is taken as it stands, whatever its kind, markup and line breaks.
    `report` is called with the number of characters in each stretch of text read.
    """
    if not isinstance(min_count, Integral) or min_count < 1:
        raise CourseError(f"{option('min_count')} must be a whole number from 1, not {min_count!r}")
    if tokens not in TOKENS:
        raise CourseError(f"{option('tokens')} must be words or spaces, not {tokens!r}")
    if hasattr(paths, "columns"):
        raise CourseError('this is a whole table: give its column of text, as in table["review"]')
    several = isinstance(paths, Iterable) and not isinstance(paths, str)
    rows: Any = (row for row in (paths if several else [paths]) if not is_missing(row))
    if (first := next(rows, None)) is None:
        raise CourseError("found no words in the input: it is empty")
    rows = chain([first], rows)
    if not isinstance(first, str | os.PathLike):
        return Corpus.from_lines(rows, min_count)
    from utils.text.reading.numbering import Numbering  # imports numba, which queries do without

    reader = Reader(encoding, column, plain, as_typed=tokens == "spaces")
    pattern, split = keeping(_words_to_keep(keep, encoding))
    numbering = Numbering(str.split if reader.as_typed else split)
    # In a list, strings are always paths. Path.exists would raise on a long sentence.
    in_memory = isinstance(first, str) and hasattr(paths, "__array__") and not os.path.exists(first)  # noqa: PTH110
    for text in reader.read_cells(map(str, rows)) if in_memory else reader.read_files(rows):
        numbering.add(text if reader.as_typed else add_spaces(text, pattern), reader.sources[-1])
        if report:
            report(len(text))
    if done := [f"{how} ({n:,} {of}{'s' * (n > 1)})" for (how, of), n in reader.done.items() if n]:
        warn(f"{'; '.join(done)}. {option('plain', True)} takes the text as it stands")
    return numbering.finish(min_count, reader.sources)


def course_corpus(min_count: int = 5) -> Corpus:
    """The text that ships with the course: Wikipedia's lead sections and WordNet's glosses."""
    return read_corpus(COURSE_CORPUS, min_count, plain=True)


def _words_to_keep(keep: AnyPath | Iterable[str], encoding: str | None) -> list[str]:
    if isinstance(keep, str | os.PathLike):
        entries = re.split("[\n,，、;]", "".join(Reader(encoding, plain=True).read_files([keep])))
        # jieba's own lists give a count and a part of speech after the word.
        keep = [re.sub(r"(^\s*|\s+)\d+(\s+[a-z]+)?\s*$", "", entry) for entry in entries]
    words = [word.strip() for word in keep or () if word.strip()]
    if spaced := [word for word in words if len(word.split()) > 1]:
        raise CourseError(f"a word to keep cannot hold a space: {spaced[0]!r}")
    return words
