"""From text files to a Corpus."""

from collections.abc import Callable, Iterable, Iterator

import regex

from utils.errors import CourseError
from utils.limits import LONGEST_WORD
from utils.shipped import COURSE_CORPUS
from utils.text.chinese import space_chinese
from utils.text.corpus import Corpus
from utils.text.files import Paths, read_texts

# Where a line too long for one block may be cut, from best to worst. (?r) searches backwards.
_BREAKS = [regex.compile(f"(?r){at}") for at in (r"\s", r"[^\w'’‘´\p{Cf}]|_", r"\p{Han}")]


def read_corpus(
    paths: Paths,
    min_count: int = 5,
    encoding: str | None = None,
    report: Callable[[int], object] | None = None,
) -> Corpus:
    """Read files and folders of raw text; keep the words that occur at least `min_count` times.

    `report`, if given, is called with the number of characters in each stretch of text read.
    """
    if min_count < 1:
        raise CourseError(f"--min-count must be at least 1, not {min_count}")
    from utils.text.numbering import Numbering  # imports numba, which queries can do without

    numbering, sources = Numbering(), []
    for name, blocks in read_texts(paths, encoding):
        sources.append(name)
        for text in _whole_words(blocks):
            numbering.add(space_chinese(text), name)
            if report:
                report(len(text))
    return numbering.finish(min_count, sources)


def course_corpus(min_count: int = 5) -> Corpus:
    """The text that ships with the course: Wikipedia's lead sections and WordNet's glosses."""
    return read_corpus(COURSE_CORPUS, min_count)


def _whole_words(blocks: Iterable[str]) -> Iterator[str]:
    """The same text, cut anew between lines, or between words where a line is very long."""
    text = ""
    for block in blocks:
        cut = _last_break(text)
        if cut:
            yield text[:cut]
        text = text[cut:] + block.replace("\r", "\n")
    yield text + "\n"


def _last_break(text: str) -> int:
    if cut := text.rfind("\n") + 1:
        return cut
    if len(text) <= LONGEST_WORD:
        return 0
    found = (match for pattern in _BREAKS if (match := pattern.search(text)))
    # With no break at all it is one word, and Numbering will refuse it.
    return next((match.end() for match in found), len(text))
