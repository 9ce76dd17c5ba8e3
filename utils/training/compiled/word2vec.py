"""Runs the skip-gram, CBOW and fastText kernels over a corpus, a short slice at a time."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from utils.text.corpus import Corpus
from utils.text.ngrams import piece_table
from utils.text.subsampling import discard
from utils.training.compiled import kernels
from utils.training.compiled.rows import new_table, random_table, unpad
from utils.training.compiled.sampling import ONE, Windows, alias_table, draw_windows
from utils.training.compiled.threads import thread_map
from utils.training.settings import Settings, bucket_count


class Job(NamedTuple):
    """One pass over the tokens from `start` to `stop`; `done` is the share of all work after it."""

    start: int
    stop: int
    lr: np.float32
    seed: np.uint64
    done: float


def fit_word2vec(
    corpus: Corpus, settings: Settings, report: Callable[[float, float], None]
) -> tuple[NDArray[np.float32], NDArray[np.float32] | None]:
    """The word vectors, and for fastText the n-gram vectors."""
    rng = np.random.default_rng(settings.seed)
    size, dim = len(corpus.words), settings.dim
    buckets = bucket_count(size) if settings.model == "fasttext" else 0
    pieces = piece_table(corpus.words, buckets) if buckets else None
    inputs, outputs = random_table(size + buckets, dim, rng), new_table(size, dim)
    keep = keep_table(corpus, settings.sample)
    noise = alias_table(corpus.counts**0.75)

    def draw(job: Job) -> tuple[Job, Windows]:
        lines = lines_between(corpus.line_starts, job.start, job.stop)
        shape = settings.window, settings.negatives
        return job, draw_windows(corpus.ids, lines, keep, noise, *shape, job.seed)

    def update(job: Job, windows: Windows) -> tuple[float, tuple[float, int]]:
        if pieces:
            ring = new_table(2 * (2 * settings.window + 1), dim).reshape(2, -1)
            return job.done, kernels.fasttext(inputs, outputs, windows, job.lr, pieces, ring)
        kernel = kernels.cbow if settings.model == "cbow" else kernels.skipgram
        return job.done, kernel(inputs, outputs, windows, job.lr)

    jobs = plan_jobs(corpus, settings, rng)
    with thread_map(settings.threads) as spread:
        if settings.seed is None:  # all threads write to the tables at once, without locks
            results = spread(lambda job: update(*draw(job)), jobs)
        else:  # the threads draw ahead, and this one makes the updates in a fixed order
            results = (update(*drawn) for drawn in spread(draw, jobs))
        for done, (loss, measured) in results:
            if measured:
                report(done, loss / measured)

    if pieces:
        kernels.compose(inputs, pieces)
    vectors = unpad(inputs, dim)
    return vectors[:size], vectors[size:] if pieces else None


def keep_table(corpus: Corpus, sample: float) -> NDArray[np.uint32]:
    """For each word, the largest random number at which a token of it survives subsampling."""
    chance = 1 - discard(corpus.frequencies, sample) if sample else np.ones(len(corpus.words))
    return (chance * (ONE - 1)).astype(np.uint32)


def plan_jobs(corpus: Corpus, settings: Settings, rng: np.random.Generator) -> Iterator[Job]:
    """Every slice once an epoch, in a random order, at a rate that falls in a line to zero."""
    cost = settings.window * (1 + settings.negatives) * settings.dim
    length = min(max(2**29 // cost, 64), 2**15)  # at most a fraction of a second's work
    slices = list(pairwise(slice_bounds(corpus.line_starts, length).tolist()))
    done, total = 0, settings.epochs * len(corpus.ids)
    for _ in range(settings.epochs):
        for i in rng.permutation(len(slices)):
            start, stop = slices[i]
            lr = np.float32(settings.lr * (1 - (done + (stop - start) / 2) / total))
            done += stop - start
            yield Job(start, stop, lr, rng.integers(2**64, dtype=np.uint64), done / total)


def slice_bounds(line_starts: NDArray[np.int64], length: int) -> NDArray[np.int64]:
    """Cuts about `length` tokens apart: between lines where a line ends nearby, else inside one."""
    cuts = np.arange(0, line_starts[-1], length)
    after = np.searchsorted(line_starts, cuts, side="right")
    for nearby in (line_starts[after - 1], line_starts[after]):
        cuts = np.where(abs(nearby - cuts) < length // 4, nearby, cuts)
    return np.unique([0, *cuts, line_starts[-1]])


def lines_between(line_starts: NDArray[np.int64], start: int, stop: int) -> NDArray[np.int64]:
    """The bounds of the lines, or parts of lines, that make up one slice."""
    first, last = np.searchsorted(line_starts, [start + 1, stop])
    return np.concatenate([[start], line_starts[first:last], [stop]])
