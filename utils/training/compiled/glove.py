"""GloVe, compiled: AdaGrad over the non-zero counts, in blocks that threads never share.

The words are dealt into GROUPS groups, which cuts the counts into a grid of blocks. Blocks on one
diagonal of the grid have no row and no column in common, so they can be trained side by side, and
the result is the same however many threads there are.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from utils.jit import inline, kernel
from utils.text.cooccurrence import count_cooccurrences
from utils.text.corpus import Corpus
from utils.training.compiled.rows import Table, new_table, numbers, random_table
from utils.training.compiled.sampling import below, random_bits
from utils.training.compiled.simd import dot, load, prefetch, sqrt, store
from utils.training.compiled.threads import thread_map
from utils.training.settings import Settings

GROUPS = 16
EPS = np.float32(1.0)  # AdaGrad's epsilon; this large, it keeps the first steps short
CELL = np.dtype([("i", np.uint32), ("j", np.uint32), ("log_x", np.float32), ("h", np.float32)])
Cells = NDArray[np.void]


class Side(NamedTuple):
    """The parameters of the centre words or of the context words, with AdaGrad's sums."""

    vectors: Table
    squares: Table
    biases: NDArray[np.float32]  # a row for each word: its bias, and that bias's sum of squares


@inline
def adagrad(row: Any, squares: Any, g: Any, lr: np.float32) -> None:
    s = load(squares) + g * g
    store(squares, s)
    store(row, load(row) - lr * g / sqrt(s + EPS))


@inline
def adagrad_bias(bias: NDArray[np.float32], g: np.float32, lr: np.float32) -> None:
    bias[1] += g * g
    bias[0] -= lr * g / np.sqrt(bias[1] + EPS)


@kernel
def glove(centre: Side, context: Side, cells: Cells, lr: np.float32) -> float:
    """A step on h(x) (u.v + b + c - log x)^2 for each cell in turn. Returns the summed loss."""
    (vs, v_squares, b), (us, u_squares, c) = centre, context
    loss = 0.0
    for n in range(len(cells)):
        soon = cells[min(n + 2, len(cells) - 1)]
        for row in (vs[soon.i], v_squares[soon.i], us[soon.j], u_squares[soon.j]):
            prefetch(row)
        i, j = cells[n].i, cells[n].j
        v, u = load(vs[i]), load(us[j])
        error = dot(u, v) + b[i, 0] + c[j, 0] - cells[n].log_x
        loss += cells[n].h * error * error
        slope = np.float32(2) * cells[n].h * error
        adagrad(vs[i], v_squares[i], slope * u, lr)
        adagrad(us[j], u_squares[j], slope * v, lr)
        adagrad_bias(b[i], slope, lr)
        adagrad_bias(c[j], slope, lr)
    return loss


@kernel
def shuffled_cells(i: Any, j: Any, x: NDArray[np.float32], xmax: float, state: np.uint64) -> Cells:
    """The counts x[n] of the pairs (i[n], j[n]) in a random order, with their logs and weights."""
    cells = np.zeros(len(x), dtype=CELL)
    for n in range(len(x)):
        state, bits, _ = random_bits(state)
        place = below(bits, n + 1)
        cells[n] = cells[place]
        cell, count = cells[place], np.float64(x[n])
        cell.i, cell.j, cell.log_x, cell.h = i[n], j[n], np.log(count), min(count / xmax, 1) ** 0.75
    return cells


def cut_blocks(x: sparse.csr_array, xmax: float, rng: np.random.Generator) -> list[list[Cells]]:
    """Block [a][b] holds the counts of the words in group a with the words in group b."""
    grid: list[list[Cells]] = [[] for _ in range(GROUPS)]
    for a, blocks in enumerate(grid):
        band = x[a::GROUPS].tocoo()
        groups = band.col % GROUPS
        for b in range(GROUPS):
            n = np.flatnonzero(groups == b)
            i, j = band.row[n] * GROUPS + a, band.col[n]
            seed = rng.integers(2**64, dtype=np.uint64)
            blocks.append(shuffled_cells(i, j, band.data[n], xmax, seed))
    return grid


def fit_glove(
    corpus: Corpus, settings: Settings, report: Callable[[float, float], None]
) -> tuple[NDArray[np.float32], None]:
    """The sum of each word's two vectors."""
    rng = np.random.default_rng(settings.seed)
    grid = cut_blocks(count_cooccurrences(corpus, settings.window), settings.xmax, rng)
    size, dim, lr = len(corpus.words), settings.dim, np.float32(settings.lr)
    centre, context = (
        Side(random_table(size, dim, rng), new_table(size, dim), np.zeros((size, 2), np.float32))
        for _ in range(2)
    )
    with thread_map(settings.threads) as spread:
        for epoch in range(settings.epochs):
            for turn, shift in enumerate(rng.permutation(GROUPS), start=1):
                diagonal = [grid[a][(a + shift) % GROUPS] for a in range(GROUPS)]
                loss = sum(spread(lambda cells: glove(centre, context, cells, lr), diagonal))
                if count := sum(map(len, diagonal)):
                    report((epoch + turn / GROUPS) / settings.epochs, loss / count)
    return numbers(centre.vectors, dim) + numbers(context.vectors, dim), None
