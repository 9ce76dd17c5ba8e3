"""fastText with fewer rows: a common word trains most of its pieces as one row, its bundle.

All of a word's pieces take the same step. So the bundle, which starts as their mean, can collect
the steps and hand them on now and then. Until it does, other words do not see those steps, and
too many of them would overshoot together. So a piece that many words hold stays out of the
bundles, and a word with many look-alikes bundles nothing but its own row.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from utils.jit import inline, kernel
from utils.training.compiled.rows import Table, new_table
from utils.training.compiled.simd import load, store
from utils.training.compiled.step import add, mean_of
from utils.training.pieces import Pieces, bucket_count
from utils.training.settings import Settings

FEWEST_STEPS = 500  # that a word with a bundle takes in a run, so that it settles often enough
CROWDED_RATE = 5.0  # the most that the rates of the words that bundle one piece add up to
LOUDEST_ECHO = 6.0  # most English words stay below it, and serial numbers do not
TRIALS = 32  # of random steps, from which the echoes are estimated


class Bundles(NamedTuple):
    """Word w has a bundle if `w < len(settled)`. The bundles' rows come after the pieces'."""

    trained: Pieces  # the rows that take each word's steps; its bundle comes first
    weights: NDArray[np.float32]  # how many pieces each word's first row stands for
    contents: Pieces  # the pieces in each bundle
    settled: Table  # each bundle as it was when it last handed its steps on


def bundles_of(pieces: Pieces, steps: NDArray[np.float64], settings: Settings) -> Bundles:
    """`steps` says how often each word is a centre in the whole run, the commonest first."""
    count = int((steps >= FEWEST_STEPS).sum())
    lengths, own = np.diff(pieces.starts[: count + 1]), pieces.starts[:count]
    held, inside = pieces.rows[: lengths.sum()], np.zeros(len(pieces.rows), bool)
    inside[: len(held)] = np.bincount(held)[held] <= max(CROWDED_RATE / settings.lr, 1)
    inside[: len(held)] &= np.repeat(
        echoes(_only(pieces, inside), lengths) <= LOUDEST_ECHO, lengths
    )
    inside[own] = True
    contents, rows = _only(pieces, inside), pieces.rows.copy()
    rows[own], inside[own] = len(steps) + bucket_count(len(steps)) + np.arange(count), False
    trained = _only(pieces._replace(rows=rows), ~inside)
    weights = np.diff(contents.starts).clip(min=1).astype(np.float32)
    return Bundles(trained, weights, contents, new_table(count, settings.dim))


def _only(pieces: Pieces, kept: NDArray[np.bool_]) -> Pieces:
    lengths = np.add.reduceat(kept, pieces.starts[:-1], dtype=np.int32)
    return Pieces(pieces.rows[kept], np.cumsum(np.append(0, lengths)), pieces.damping)


def echoes(contents: Pieces, lengths: NDArray[np.int64]) -> NDArray[np.float64]:
    """The square of how far each word moves, on average, if all the others hand on a step of ±1.

    `lengths` counts all the pieces of each word that has a bundle.
    """
    starts, rng = contents.starts[: len(lengths) + 1], np.random.default_rng(0)
    squares = np.zeros(len(lengths))
    for signs in rng.choice([-1.0, 1.0], (TRIALS, len(lengths))):
        own = np.repeat(signs * contents.damping[: len(lengths)], np.diff(starts))
        others = np.bincount(contents.rows, own)[contents.rows] - own
        squares += (np.add.reduceat(others, starts[:-1]) / lengths) ** 2
    return squares / TRIALS


@inline
def rows_of(pieces: Pieces, word: int) -> NDArray[np.integer]:
    return pieces.rows[pieces.starts[word] : pieces.starts[word + 1]]


@inline
def settle(z: Table, bundles: Bundles, word: int) -> None:
    """Hand the steps that a bundle has collected to its pieces, and take their mean anew."""
    bundle, rows = z[rows_of(bundles.trained, word)[0]], rows_of(bundles.contents, word)
    steps = load(bundle) - load(bundles.settled[word])
    for row in rows:
        add(z[row], steps)
    mean = mean_of(z, rows)
    store(bundle, mean)
    store(bundles.settled[word], mean)


@kernel
def settle_all(z: Table, bundles: Bundles) -> None:
    for word in range(len(bundles.settled)):
        settle(z, bundles, word)
