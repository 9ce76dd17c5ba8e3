"""`train`: text in, word vectors out."""

from dataclasses import asdict
from itertools import compress
from typing import Any

from utils.errors import CourseError
from utils.progress import progress_bar
from utils.reading import read_corpus
from utils.reading.files import Paths
from utils.text.corpus import Corpus
from utils.training.amount import check_corpus, check_subsampling, has_context, suit_to_text
from utils.training.settings import Settings
from utils.training.watch import Watch
from utils.vectors import WordVectors


def train(
    corpus: Corpus | Paths,
    model: str = "skipgram",
    *,
    dim: int | None = None,
    window: int | None = None,
    negatives: int | None = None,
    min_count: int | None = None,
    sample: float | None = None,
    epochs: int | None = None,
    lr: float | None = None,
    threads: int | None = None,
    seed: int | None = None,
    device: str = "auto",
    backend: str = "auto",
    **reading: Any,
) -> WordVectors:
    """Train "skipgram", "cbow", "fasttext" or "glove" on a Corpus, a path or a list of paths.

    An option left at None takes the default for the model and the size of the text, and the
    result's `settings` say which. `sample=0` turns subsampling off. With a `seed`, the compiled
    back end gives the same bytes every time, on any number of threads.
    """
    settings = Settings.given(
        model=model,
        dim=dim,
        window=window,
        negatives=negatives,
        min_count=min_count,
        sample=sample,
        epochs=epochs,
        lr=lr,
        threads=threads,
        seed=seed,
        device=device,
        backend=backend,
    )
    if not isinstance(corpus, Corpus):
        corpus = read_corpus(corpus, settings.min_count, **reading)
    elif min_count is not None and corpus.counts.min(initial=min_count) < min_count:
        raise CourseError("a Corpus has its words already: give min_count when reading the text")
    check_corpus(corpus)
    settings = suit_to_text(
        settings, corpus, sample=sample is None, epochs=epochs is None, lr=lr is None
    )
    check_subsampling(corpus, settings)

    # Imported only now: numba and torch are each slow to load, and a run needs just one.
    if settings.backend == "compiled":
        from utils.training.compiled import fit
    else:
        from utils.training.batched import fit

    tokens = settings.epochs * len(corpus.ids)
    with progress_bar(total=tokens, desc=model, unit=" words", unit_scale=True) as bar:
        watch = Watch(corpus, settings, bar)
        try:
            matrix, ngram_vectors = fit(corpus, settings, watch)
        except MemoryError:
            raise CourseError("out of memory: lower dim, or raise min-count") from None
    watch.check_result(matrix, ngram_vectors)
    record = asdict(settings)
    del record["threads"]  # a seeded run saves the same bytes on any number of them
    trained = has_context(corpus)
    words = list(compress(corpus.words, trained))
    return WordVectors(words, matrix if trained.all() else matrix[trained], ngram_vectors, record)
