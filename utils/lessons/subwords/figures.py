"""Words cut into pieces."""

from collections.abc import Callable, Collection, Mapping, Sequence

from utils.errors import CourseError
from utils.plots.picture import Picture
from utils.plots.sentence import (
    CENTRE_POSITION,
    CENTRE_WORD,
    SENTENCE,
    Sentence,
    plot_sentences,
    window_roles,
)
from utils.plots.words import LONGEST_WORD
from utils.text.bpe import END, Symbols
from utils.text.tokenizing import split_words


def _marking(pieces: Sequence[str], marked: Collection[str], role: str) -> Sentence:
    return pieces, [role if piece in marked else "plain" for piece in pieces]


def plot_ngrams(ngrams: Callable[[str], Sequence[str]], other: str, *, title: str) -> Picture:
    """The course's sentence, its centre word's n-grams, and those that another word shares."""
    own, others = (list(ngrams(word))[:60] for word in (CENTRE_WORD, other))
    rows = {
        "": (SENTENCE, window_roles(len(SENTENCE), CENTRE_POSITION, m=2)),
        f'the n-grams of "{CENTRE_WORD}"': _marking(own, own, "centre"),
        f'the n-grams of "{other}"': _marking(others, own, "centre"),
    }
    return plot_sentences(rows, title=title)


def plot_symbols(cuts: Mapping[int, Sequence[Symbols]], *, title: str) -> Picture:
    """A sentence's pieces after each number of merges. Those that a merge made are dark."""
    rows = {}
    for merges, words in cuts.items():
        symbols = [symbol for word in words for symbol in word]
        merged = {symbol for symbol in symbols if len(symbol) > 1} - {END}
        rows[f"{merges} merges: {len(symbols)} pieces"] = _marking(symbols, merged, "noise")
    picture = plot_sentences(rows, title=title)
    picture.legends.clear()  # the dark boxes are no noise words here
    return picture


def typed_word(text: str) -> str:
    """The one word in a box, spelt as the corpus would: " Don’t! " -> "don't"."""
    words = split_words(text)
    if len(words) != 1 or len(words[0]) > LONGEST_WORD:
        raise CourseError(f"Type one word of up to {LONGEST_WORD} letters.")
    return words[0]
