"""The torch back end: large batches on any device, built for the GPU."""

import torch

from utils.device import random_generator
from utils.errors import CourseError
from utils.text.corpus import Corpus
from utils.training.batched.loops import Report, fit_glove, fit_word2vec
from utils.training.batched.word2vec import Vectors
from utils.training.settings import Settings

CPU_BATCH, GPU_BATCH = 1_024, 16_384


def fit(
    corpus: Corpus, settings: Settings, report: Report, batch_size: int | None = None
) -> Vectors:
    """The word vectors, and fastText's n-gram vectors. `batch_size` counts centre words."""
    on_cpu = settings.device == "cpu"
    batch_size = batch_size or (CPU_BATCH if on_cpu else GPU_BATCH)
    loop = fit_glove if settings.model == "glove" else fit_word2vec
    threads_before = torch.get_num_threads()
    # torch's rounding depends on how it shares work among threads, so a seed means one thread.
    torch.set_num_threads(1 if on_cpu and settings.seed is not None else settings.threads)
    try:
        generator = random_generator(settings.seed, settings.device)
        return loop(corpus, settings, report, generator, batch_size)
    except RuntimeError as error:  # only CUDA's allocator has a class of its own for this
        if "out of memory" not in str(error):
            raise
    finally:
        torch.set_num_threads(threads_before)
    # Raised out here, so that no traceback keeps the tables alive on the GPU.
    raise CourseError(
        f"the {settings.device} device has too little free memory for {len(corpus.ids):,} tokens "
        f"and {len(corpus.words):,} words of {settings.dim} dimensions: lower --dim, raise "
        "--min-count, or train with --device cpu"
    )
