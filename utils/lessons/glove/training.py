"""Lesson 11's training loop, which runs on any loss of one cell, and the repair."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from utils.models.glove import glove_weight
from utils.models.runner import random_table
from utils.training.models import ADAGRAD_EPS

DIM, EPOCHS, BATCH, RATE = 64, 8, 8192, 0.3
Cells = tuple[Tensor, ...]


class Model(NamedTuple):
    v: Tensor
    u: Tensor
    b: Tensor
    c: Tensor

    def fitted_counts(self, i: int) -> Tensor:
        """The whole row of word i, as the model believes it to be."""
        return (self.u @ self.v[i] + self.b[i] + self.c).exp()


def fill_empty_cells(x: Tensor, count: float = 0.001, weight: float = 0.1) -> tuple[Tensor, Tensor]:
    """The count to fit in each cell, and its weight. Cells above 0 keep their x and h(x)."""
    empty = x == 0
    return torch.where(empty, count, x), torch.where(empty, weight, glove_weight(x))


def cell_batches(counts: sparse.csr_array, generator: torch.Generator) -> list[Cells]:
    """The rows, columns and counts of the cells above 0, in minibatches, for all the epochs.

    They are shuffled only once: drawing each minibatch afresh would cost a third of a step.
    """
    cells, device = counts.tocoo(), generator.device
    order = torch.randperm(cells.nnz, generator=generator, device=device)
    parts = (cells.row.astype(np.int64), cells.col.astype(np.int64), cells.data)
    i, j, x = (torch.as_tensor(part, device=device)[order].split(BATCH) for part in parts)
    epoch: list[Cells] = list(zip(i, j, x, strict=True))
    return epoch * EPOCHS


def with_random_cells(
    batches: Iterable[Cells], word_counts: np.ndarray, generator: torch.Generator
) -> Iterator[Cells]:
    """Each minibatch, and as many random cells with the count 0. Words are drawn by √frequency."""
    device = generator.device
    urn = torch.repeat_interleave(torch.tensor(word_counts).sqrt().round().long()).to(device)
    for i, j, x in batches:
        more_i, more_j = urn[
            torch.randint(len(urn), (2, len(x)), generator=generator, device=device)
        ]
        yield torch.cat([i, more_i]), torch.cat([j, more_j]), torch.cat([x, torch.zeros_like(x)])


def adagrad_on_rows(table: Tensor, s: Tensor, rows: Tensor, g: Tensor, lr: float) -> None:
    """AdaGrad for the given rows alone, with one sum of squares s for each row."""
    table, g = table.unsqueeze(-1).flatten(1), g.unsqueeze(-1).flatten(1)  # a bias is a row of one
    s.index_add_(0, rows, g.norm(dim=1) ** 2 / g.shape[1])
    rates = lr / torch.sqrt(s.index_select(0, rows) + ADAGRAD_EPS)
    table.index_add_(0, rows, -rates[:, None] * g)


def train_glove(
    loss: Callable[..., Tensor],
    batches: Iterable[Cells],
    size: int,
    generator: torch.Generator,
    lr: float = RATE,
) -> Model:
    """One step for each minibatch (i, j, x, h), on the words that occur in it."""
    v, u = (random_table(size, DIM, generator, scale=0.01).detach() for _ in range(2))
    b, c, *squares = torch.zeros(6, size, device=generator.device)
    model = Model(v, u, b, c)
    for i, j, x, h in batches:
        words = (i, j, i, j)
        rows = [t.index_select(0, w).requires_grad_() for t, w in zip(model, words, strict=True)]
        gradients = torch.autograd.grad(loss(*rows, x, h).sum(), rows, materialize_grads=True)
        for table, s, w, g in zip(model, squares, words, gradients, strict=True):
            adagrad_on_rows(table, s, w, g, lr)
    return model
