"""Cut the epochs into short jobs, each with its own rate and random numbers."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from utils.text.corpus import Corpus
from utils.training.settings import Settings


class Job(NamedTuple):
    """One pass over the tokens from `start` to `stop`; `done` is the share of all work after it."""

    start: int
    stop: int
    lr: np.float32
    seed: np.uint64
    done: float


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
