"""One update by each compiled kernel, against autograd on the readable models."""

import numpy as np
import pytest
import torch

from utils.models.fasttext import fasttext_loss, pad_pieces, subword_vector
from utils.models.glove import glove_loss
from utils.models.negative_sampling import cbow_ns_loss, skipgram_ns_loss
from utils.optim import AdaGrad
from utils.training.compiled import glove, kernels
from utils.training.compiled.rows import new_table, numbers, random_table, unpad
from utils.training.compiled.sampling import Windows

DIM, LR = 100, np.float32(0.1)
NOISE = [5, 6, 7]


def filled(rows, seed):
    """A table, and a trainable torch copy of it."""
    table = new_table(rows, DIM)
    numbers(table, DIM)[:] = np.random.default_rng(seed).normal(0, 0.4, (rows, DIM))
    return table, torch.tensor(numbers(table, DIM), dtype=torch.float64, requires_grad=True)


def first_window_only(words):
    """The first word is the centre and the others its context; they have no windows themselves."""
    places = np.arange(len(words), dtype=np.int32)
    last = np.where(places == 0, len(words), places + 1).astype(np.int32)
    targets = np.array([[word, *NOISE] for word in words], dtype=np.uint32)
    return Windows(np.array(words, dtype=np.uint32), places, last, targets)


def assert_stepped(table, tensor, times=1):
    assert tensor.grad.abs().max() > 0.01
    expected = (tensor - times * float(LR) * tensor.grad).detach()
    np.testing.assert_allclose(numbers(table, DIM), expected, atol=5e-6)
    assert not table["x"][:, DIM:].any()


def test_sigmoid_table_is_close_everywhere():
    scores = np.linspace(-20, 20, 4001, dtype=np.float32)
    found = [kernels.sigmoid(score) for score in scores]
    np.testing.assert_allclose(found, 1 / (1 + np.exp(-scores)), atol=1.5e-5)
    assert all(0 <= kernels.sigmoid(np.float32(x)) <= 1 for x in ("nan", "inf", "-inf"))


def test_skipgram_takes_the_gradient_step():
    (inputs, v), (outputs, u) = filled(8, 0), filled(8, 1)
    loss = skipgram_ns_loss(v, u, torch.tensor([2]), torch.tensor([1]), torch.tensor([NOISE]))
    loss.backward()
    found = kernels.skipgram(inputs, outputs, first_window_only([1, 2]), LR)
    assert found == pytest.approx((loss.item(), 1), rel=1e-5)
    assert_stepped(inputs, v)
    assert_stepped(outputs, u)


def test_cbow_gives_each_context_word_the_undivided_gradient():
    (inputs, u), (outputs, v) = filled(8, 0), filled(8, 1)
    contexts, mask = torch.tensor([[2, 3, 2]]), torch.ones(1, 3, dtype=torch.bool)
    loss = cbow_ns_loss(v, u, torch.tensor([1]), contexts, mask, torch.tensor([NOISE]))
    loss.backward()
    found = kernels.cbow(inputs, outputs, first_window_only([1, 2, 3, 2]), LR)
    assert found == pytest.approx((loss.item(), 1), rel=1e-5)
    assert_stepped(inputs, u, times=3)
    assert_stepped(outputs, v)


def test_fasttext_gives_each_piece_the_undivided_gradient():
    (inputs, z), (outputs, u) = filled(8, 0), filled(8, 1)
    table = np.array([0, 4, 1, 4, 5, 6], dtype=np.int32), np.array([0, 2, 6])
    pieces, mask = pad_pieces(*table)
    loss = fasttext_loss(z, u, pieces[1:], mask[1:], torch.tensor([0]), torch.tensor([NOISE]))
    loss.backward()
    ring = new_table(6, DIM).reshape(2, 3)
    found = kernels.fasttext(inputs, outputs, first_window_only([0, 1]), LR, table, ring)
    assert found == pytest.approx((loss.item(), 1), rel=1e-5)
    assert_stepped(inputs, z, times=4)
    assert_stepped(outputs, u)

    means = subword_vector(torch.tensor(numbers(inputs, DIM)), pieces, mask)
    kernels.compose(inputs, table)
    np.testing.assert_allclose(numbers(inputs, DIM)[:2], means, atol=1e-6)


@pytest.mark.parametrize("count", [0.5, 40.0])
def test_glove_takes_adagrad_steps(count):
    (vs, v), (us, u) = filled(4, 0), filled(4, 1)
    b, c = (torch.zeros(4, dtype=torch.float64, requires_grad=True) for _ in range(2))
    sides = [glove.Side(t, new_table(4, DIM), np.zeros((4, 2), np.float32)) for t in (vs, us)]
    i, j, x = np.int32([1]), np.int32([3]), np.float32([count])
    cells = glove.shuffled_cells(i, j, x, 10.0, np.uint64(0))
    optimizer = AdaGrad([v, u, b, c], lr=0.01, eps=float(glove.EPS))
    for _ in range(3):
        optimizer.zero_grad()
        loss = glove_loss(v, u, b, c, *map(torch.tensor, (i, j, x)))
        loss.backward()
        optimizer.step()
        assert glove.glove(*sides, cells, np.float32(0.01)) == pytest.approx(loss.item(), rel=1e-4)
    for side, vectors, biases in zip(sides, (v, u), (b, c), strict=True):
        np.testing.assert_allclose(numbers(side.vectors, DIM), vectors.detach(), atol=1e-6)
        np.testing.assert_allclose(side.biases[:, 0], biases.detach(), atol=1e-6)


@pytest.mark.parametrize("dim", [1, 16, 100])
def test_tables_are_aligned_and_lose_nothing_when_unpadded(dim):
    table = random_table(9000, dim, np.random.default_rng(0))
    assert table.ctypes.data % 64 == table.itemsize % 64 == 0
    before = numbers(table, dim).copy()
    np.testing.assert_array_equal(unpad(table, dim), before)
