"""Is there enough text, and which defaults suit its size?"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from utils.errors import CourseError
from utils.text.corpus import Corpus
from utils.text.subsampling import discard
from utils.training.settings import Settings

COMMON = 30  # by default, subsampling spares a word that occurs no more often than this
SMALL = 2_000_000  # by default, a text with fewer tokens gets more epochs
MOST_EPOCHS = 200
LARGE = 3_000_000  # by default, a text with more tokens gets a lower rate of SGD


def check_corpus(corpus: Corpus) -> None:
    """Refuse a text in which no word has another word beside it."""
    if len(corpus.words) < 2:
        raise CourseError(
            "the text has fewer than two distinct words that reach min-count, so there is nothing "
            "to compare: give more text, or lower min-count"
        )
    if corpus.line_count == len(corpus.ids):
        raise CourseError(
            "no line has two words that reach min-count, so no word has a context: "
            "give running text, not a list of words"
        )


def has_context(corpus: Corpus) -> NDArray[np.bool_]:
    """For each word, whether it ever shares its line. If not, nothing can train its vector."""
    alone = corpus.ids[corpus.line_starts[:-1][np.diff(corpus.line_starts) == 1]]
    return np.bincount(alone, minlength=len(corpus.words)) < corpus.counts


def suit_to_text(
    settings: Settings, corpus: Corpus, *, sample: bool, epochs: bool, lr: bool
) -> Settings:
    """Fit to the size of the text those of the three options that the user left free."""
    tokens = len(corpus.ids)
    if sample:
        settings = replace(settings, sample=min(max(settings.sample, COMMON / tokens), 1))
    if epochs and tokens < SMALL:
        more = round(settings.epochs * (SMALL / tokens) ** (2 / 3))
        settings = replace(settings, epochs=min(more, MOST_EPOCHS))
    if lr and tokens > LARGE and settings.backend == "compiled" and settings.model != "glove":
        settings = replace(settings, lr=round(settings.lr * (LARGE / tokens) ** (1 / 6), 4))
    return settings


def check_subsampling(corpus: Corpus, settings: Settings) -> None:
    """Refuse to drop nearly all of a text, if that leaves too little to learn from."""
    if settings.model == "glove" or not settings.sample:
        return
    kept = corpus.counts @ (1 - discard(corpus.frequencies, settings.sample))
    if kept < 0.2 * len(corpus.ids) and kept * settings.epochs < 100 * len(corpus.words):
        raise CourseError(
            f"sample {settings.sample:g} would keep only about {kept:,.0f} of the text's "
            f"{len(corpus.ids):,} tokens, too few to learn from: leave sample out, or set it to 0"
        )
