"""GloVe, compiled: AdaGrad over the non-zero counts, in blocks that threads never share.

The words are dealt into GROUPS groups, which cuts the counts into a grid of blocks. Blocks on one
diagonal of the grid have no row and no column in common, so they can be trained side by side, and
the result is the same however many threads there are.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from utils.jit import inline, kernel
from utils.text.corpus import Corpus
from utils.training.compiled.counting import Counts, Index, count_rows, index_text
from utils.training.compiled.rows import Table, numbers, random_table
from utils.training.compiled.sampling import below, random_bits
from utils.training.compiled.simd import load, prefetch, store, total
from utils.training.compiled.threads import thread_map
from utils.training.models import ADAGRAD_EPS
from utils.training.results import Progress, Tables
from utils.training.settings import Settings

GROUPS = 16
EPS = np.float32(ADAGRAD_EPS)
CELL = np.dtype([("i", np.uint32), ("j", np.uint32), ("log_x", np.float32), ("h", np.float32)])
# AdaGrad keeps one sum of squares for a word's whole vector, and one for its bias.
EXTRA = np.dtype([("bias", np.float32), ("bias_squares", np.float32), ("squares", np.float32)])
Cells = NDArray[np.void]


class Side(NamedTuple):
    """The parameters of one group, as centres or as contexts. Word w is row w // GROUPS."""

    vectors: Table
    extras: Any


@inline
def adagrad(row: Any, extra: Any, slope: Any, other: Any, lr: np.float32, dim: np.float32) -> None:
    """One word's step. Its gradients are slope * other for its vector, and slope for its bias."""
    extra.squares += slope * slope * total(other * other) / dim
    extra.bias_squares += slope * slope
    store(row, load(row) - lr * slope / np.sqrt(extra.squares + EPS) * other)
    extra.bias -= lr * slope / np.sqrt(extra.bias_squares + EPS)


@kernel
def glove(centre: Side, context: Side, cells: Cells, lr: np.float32, dim: np.float32) -> float:
    """A step on h(x) (u.v + b + c - log x)^2 for each cell in turn. Returns the summed loss."""
    (vs, b), (us, c) = centre, context
    loss = 0.0
    for n in range(len(cells)):
        soon = cells[min(n + 8, len(cells) - 1)]
        prefetch(vs[soon.i])
        prefetch(us[soon.j])
        i, j = cells[n].i, cells[n].j
        v, u = load(vs[i]), load(us[j])
        error = total(u * v) + b[i].bias + c[j].bias - cells[n].log_x
        loss += cells[n].h * error * error
        slope = np.float32(2) * cells[n].h * error
        adagrad(vs[i], b[i], slope, u, lr, dim)
        adagrad(us[j], c[j], slope, v, lr, dim)
    return loss


@kernel
def shuffled_blocks(counts: Counts, xmax: float, state: np.uint64) -> tuple[Cells, Any]:
    """The counts with their logs and weights, sorted by j's group and shuffled within it."""
    i, j, x = counts
    sizes = np.zeros(GROUPS + 1, np.int64)
    for word in j:
        sizes[word % GROUPS + 1] += 1
    starts = sizes.cumsum()
    cells, free = np.empty(len(x), CELL), starts.copy()
    for n in range(len(x)):
        cell, share = cells[free[j[n] % GROUPS]], min(x[n] / xmax, 1)
        free[j[n] % GROUPS] += 1
        cell.i, cell.j, cell.log_x = i[n] // GROUPS, j[n] // GROUPS, np.log(np.float64(x[n]))
        cell.h = np.sqrt(share * np.sqrt(share))  # the power 3/4
    spare = np.empty(1, CELL)
    for group in range(GROUPS):
        block = cells[starts[group] : starts[group + 1]]
        for n in range(len(block)):
            state, bits, _ = random_bits(state)
            place = below(bits, n + 1)
            spare[0] = block[n]
            block[n] = block[place]
            block[place] = spare[0]
    return cells, starts


class GloVe:
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.corpus, self.settings = corpus, settings
        self.rng, size = np.random.default_rng(settings.seed), len(corpus.words)
        rows = -(-size // GROUPS)
        tables = random_table(2 * GROUPS * rows, settings.dim, self.rng)
        self.vectors = tables.reshape(2, GROUPS, rows)
        self.centres, self.contexts = (
            [Side(group, np.zeros(rows, EXTRA)) for group in side] for side in self.vectors
        )

    def blocks(self, index: Index, job: tuple[int, np.uint64]) -> list[Cells]:
        """The counts of the words in one group with the words in each group."""
        group, seed = job
        words = np.arange(group, len(self.corpus.words), GROUPS)
        counts = count_rows(index, words, self.settings.window)
        cells, starts = shuffled_blocks(counts, self.settings.xmax, seed)
        return np.split(cells, starts[1:-1])

    def update(self, block: tuple[int, int, Cells]) -> float:
        a, b, cells = block
        lr, dim = np.float32(self.settings.lr), np.float32(self.settings.dim)
        return glove(
            self.centres[a],
            self.contexts[b],
            cells,
            lr,
            dim,
        )

    def train(self) -> Iterator[Progress]:
        epochs, seeds = self.settings.epochs, self.rng.integers(2**64, size=GROUPS, dtype=np.uint64)
        with thread_map(self.settings.threads) as spread:
            grid = list(spread(partial(self.blocks, index_text(self.corpus)), enumerate(seeds)))
        with thread_map(self.settings.threads) as spread:
            for epoch in range(epochs):
                for turn, shift in enumerate(self.rng.permutation(GROUPS), start=1):
                    partners = enumerate(np.roll(range(GROUPS), shift))
                    diagonal = [(a, b, grid[a][b]) for a, b in partners]
                    count = sum(len(cells) for *_, cells in diagonal)
                    # Handing out a small job takes longer than doing it.
                    loss = sum((spread if count > 50_000 else map)(self.update, diagonal))
                    yield Progress((epoch + turn / GROUPS) / epochs, loss, count)

    def tables(self) -> Tables:
        v, u = (numbers(side.T.flatten(), self.settings.dim) for side in self.vectors)
        return Tables(v[: len(self.corpus.words)], u[: len(self.corpus.words)])
