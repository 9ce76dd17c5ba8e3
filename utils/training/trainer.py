"""`train`: text in, word vectors out."""

import re
from collections.abc import Iterable
from contextlib import closing, nullcontext
from itertools import compress

from utils.cores import torch_threads
from utils.errors import CourseError, option, warn
from utils.progress import progress_bar
from utils.text.corpus import Corpus
from utils.text.reading.corpora import Text, read_corpus
from utils.text.reading.files import AnyPath
from utils.text.reading.tables import Column
from utils.training import hardware
from utils.training.enough_text import check_corpus, check_subsampling, has_context
from utils.training.models import MODELS, OPTIONAL
from utils.training.monitor import FEWEST_WORDS, Monitor
from utils.training.options import MIN_COUNT, Options
from utils.training.results import Tables, mean_row, on_host
from utils.training.settings import Settings
from utils.vectors import WordVectors


def train(
    corpus: Corpus | Text,
    model: str = "skipgram",
    *,
    dim: int | None = None,
    window: int | None = None,
    negatives: int | None = None,
    min_count: int | None = None,
    sample: float | None = None,
    xmax: float | None = None,
    epochs: int | None = None,
    lr: float | None = None,
    threads: int | None = None,
    seed: int | None = None,
    device: str = "auto",
    backend: str = "auto",
    encoding: str | None = None,
    column: Column = None,
    tokens: str = "words",
    keep: AnyPath | Iterable[str] = (),
    plain: bool = False,
) -> WordVectors:
    """Train "skipgram", "cbow", "fasttext" or "glove" on a Corpus, or on what `read_corpus` reads.

    An option left at None takes the default for the model and the size of the text, and the
    result's `settings` say which. `sample=0` turns subsampling off. With a `seed`, the CPU gives
    the same bytes every time, on any number of threads. The last five options are `read_corpus`'s.
    """
    options = Options(
        model=model,
        dim=dim,
        window=window,
        negatives=negatives,
        min_count=min_count,
        sample=sample,
        xmax=xmax,
        epochs=epochs,
        lr=lr,
        threads=threads,
        seed=seed,
        device=device,
        backend=backend,
    )
    hardware.named_device(options)  # a missing one is refused before the text is read
    if not isinstance(corpus, Corpus):
        least = options.min_count or MIN_COUNT
        corpus = read_corpus(
            corpus, least, encoding, column=column, tokens=tokens, keep=keep, plain=plain
        )
    elif min_count is not None and corpus.counts.min(initial=min_count) < min_count:
        raise CourseError("a Corpus has its words already: give min_count when reading the text")
    for name in sorted(OPTIONAL.difference(MODELS[model].options)):
        if getattr(options, name) is not None:
            warn(f"{model} has no use for {option(name)}")
    check_corpus(corpus)
    settings = hardware.settings_for(options, corpus)
    check_subsampling(corpus, settings)
    return _word_vectors(corpus, settings, fit(corpus, settings))


def fit(corpus: Corpus, settings: Settings) -> Tables:
    """Run the model on its back end, and hand back only tables that have learnt something."""
    on_torch, tokens = settings.backend == "torch", settings.epochs * len(corpus.ids)
    monitor = Monitor(corpus, settings)
    threads = torch_threads(hardware.torch_thread_count(settings)) if on_torch else nullcontext()
    try:
        with (
            threads,
            progress_bar(total=tokens, desc=settings.model, unit=" words", unit_scale=True) as bar,
        ):
            model = settings.kind.on(settings.backend)(corpus, settings)
            with closing(model.train()) as reports:
                for progress in reports:
                    monitor.follow(progress)
                    bar.set_postfix_str(f"loss {monitor.latest:.3f}", refresh=False)
                    bar.update(round(progress.done * tokens) - bar.n)
            tables = model.tables()
    except (MemoryError, RuntimeError) as error:  # of torch's, only CUDA's has a class of its own
        if isinstance(error, RuntimeError) and not re.search(
            "out of memory|allocate memory", str(error)
        ):
            raise
    else:
        monitor.check(tables)
        return tables
    model = None  # raised out here and without the model, so that no traceback holds its tables
    elsewhere = "" if settings.device == "cpu" else f", or train with {option('device', 'cpu')}"
    raise CourseError(
        f"the {settings.device} has too little free memory for {len(corpus.ids):,} tokens and "
        f"{len(corpus.words):,} words of {settings.dim} dimensions: lower {option('dim')}, "
        f"raise {option('min_count')}{elsewhere}"
    )


def _word_vectors(corpus: Corpus, settings: Settings, tables: Tables) -> WordVectors:
    matrix, trained = tables.inputs, has_context(corpus)
    if settings.kind.adds_tables:
        matrix += tables.outputs
    if not trained.all():
        matrix = matrix[trained]
    if settings.kind.centred and len(matrix) >= FEWEST_WORDS:
        matrix -= mean_row(matrix)
    words = compress(corpus.words, trained.tolist())
    ngrams = None if tables.ngram_vectors is None else on_host(tables.ngram_vectors)
    return WordVectors(words, on_host(matrix), ngrams, settings.record())
