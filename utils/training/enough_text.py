"""Refusing a text that cannot be learnt from, before any work is done on it."""

import numpy as np
from numpy.typing import NDArray

from utils.errors import CourseError, option
from utils.text.corpus import Corpus
from utils.training.settings import Settings, cure_for_too_little, examples_per_epoch


def check_corpus(corpus: Corpus) -> None:
    """Refuse a text in which no word has another word beside it."""
    rare = (
        f" once rare words are left out (see {option('min_count')})" if corpus.rare_tokens else ""
    )
    if len(corpus.words) < 2:
        raise CourseError(f"the text has fewer than two distinct words{rare}: give more text")
    if corpus.line_count == len(corpus.ids):
        raise CourseError(
            f"no line has two words{rare}, so no word has a context: "
            "give running text, not a list of words"
        )


def has_context(corpus: Corpus) -> NDArray[np.bool_]:
    """For each word, whether it ever shares its line. If not, nothing can train its vector."""
    alone = corpus.ids[corpus.line_starts[:-1][np.diff(corpus.line_starts) == 1]]
    return np.bincount(alone, minlength=len(corpus.words)) < corpus.counts


def check_subsampling(corpus: Corpus, settings: Settings) -> None:
    """Refuse to drop nearly all of a text, if that leaves too little to learn from."""
    if "sample" not in settings.kind.options:
        return
    kept = examples_per_epoch(corpus, settings)
    if kept < 0.2 * len(corpus.ids) and kept * settings.epochs < 100 * len(corpus.words):
        cure = cure_for_too_little(corpus, settings) or f"try {option('sample', 0)}"
        raise CourseError(
            f"subsampling would keep only about {kept:,} of the text's {len(corpus.ids):,} tokens, "
            f"too few to learn from: {cure}"
        )
