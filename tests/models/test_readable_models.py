import math

import numpy as np
import pytest
import torch
from torch.autograd import grad
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, embedding_bag
from torch.testing import assert_close

from utils.device import random_generator
from utils.models.cbow import cbow_gradient, cbow_loss, masked_mean
from utils.models.fasttext import fasttext_loss, pad_pieces
from utils.models.glove import glove_loss, glove_weight
from utils.models.negative_sampling import (
    cbow_ns_loss,
    negative_sampling_gradients,
    negative_sampling_loss,
    negative_sampling_step,
    skipgram_ns_loss,
)
from utils.models.runner import fit, minibatches, random_table
from utils.models.skipgram import (
    skipgram_context_gradient,
    skipgram_gradient,
    skipgram_loss,
    softmax,
)
from utils.text.windows import pairs, windows

WINDOWS = windows(torch.tensor([3, 1, 4, 1, 5, 2, 6]), torch.tensor([0, 0, 0, 0, 0, 1, 1]), 2)


def normal(*shapes):
    generator = random_generator(0)
    return [
        torch.randn(shape, generator=generator, dtype=torch.float64, requires_grad=True)
        for shape in shapes
    ]


def noise_for(words):
    return torch.randint(7, (len(words), 3), generator=random_generator(1))


def yes_or_no_loss(inputs, table, seen, noise):
    scores = torch.einsum("nd,nkd->nk", inputs, table[torch.cat([seen[:, None], noise], dim=1)])
    labels = torch.zeros_like(scores)
    labels[:, 0] = 1
    return binary_cross_entropy_with_logits(scores, labels, reduction="sum") / len(seen)


def context_means(u):
    _, contexts, mask = WINDOWS
    return torch.stack([u[row[real]].mean(0) for row, real in zip(contexts, mask, strict=True)])


def test_softmax_survives_huge_scores():
    scores = torch.tensor([[1000.0, 999.0, -1000.0], [0.0, 1.0, 2.0]])
    assert_close(softmax(scores), scores.softmax(-1))


def test_skipgram_loss_is_the_cross_entropy_of_the_pairs():
    v, u = normal((7, 4), (7, 4))
    centres, contexts = pairs(*WINDOWS)
    assert_close(skipgram_loss(v, u, *WINDOWS), cross_entropy(v[centres] @ u.T, contexts))


def test_skipgram_gradients_equal_autograd():
    v, u = normal((7, 4), (7, 4))
    loss = skipgram_loss(v, u, torch.tensor([2]), torch.tensor([[5]]), torch.tensor([[True]]))
    by_v, by_u = grad(-loss, [v, u])
    assert_close(skipgram_gradient(v[2], u, 5), by_v[2])
    assert_close(skipgram_context_gradient(v[2], u, 5), by_u)


def test_masked_mean_ignores_padding_and_survives_an_empty_window():
    vectors = torch.tensor([[2.0], [4.0], [9.0]])
    assert masked_mean(vectors, torch.tensor([True, True, False])).tolist() == [3]
    assert masked_mean(vectors, torch.tensor([False] * 3)).tolist() == [0]


def test_cbow_loss_is_the_cross_entropy_of_the_centres():
    v, u = normal((7, 4), (7, 4))
    assert_close(cbow_loss(v, u, *WINDOWS), cross_entropy(context_means(u) @ v.T, WINDOWS[0]))


def test_cbow_gradient_equals_autograd():
    v, u = normal((7, 4), (7, 4))
    contexts = torch.tensor([[0, 1, 4, 6]])
    (by_u,) = grad(-cbow_loss(v, u, torch.tensor([2]), contexts, contexts > 0), u)
    assert_close(cbow_gradient(u[[1, 4, 6]], v, 2).expand(3, 4), by_u[[1, 4, 6]])
    assert not by_u[0].any()


@pytest.mark.parametrize("batch", [(), (6,)])
def test_negative_sampling_gradients_equal_autograd(batch):
    vectors = normal((*batch, 4), (*batch, 4), (*batch, 3, 4))
    expected = grad(negative_sampling_loss(*vectors).sum(), vectors)
    assert_close(negative_sampling_gradients(*vectors), expected)


def test_a_step_is_sgd_on_the_summed_loss_even_where_words_repeat():
    v, u = normal((4, 3), (4, 3))
    batch = [torch.tensor(ids) for ids in ([2, 0, 2], [1, 1, 3], [[0, 0], [3, 1], [0, 2]])]
    by_v, by_u = grad(3 * skipgram_ns_loss(v, u, *batch), (v, u))
    expected = v - 0.1 * by_v, u - 0.1 * by_u
    negative_sampling_step(v.detach(), u.detach(), *batch, 0.1)
    assert_close((v, u), expected)


def test_negative_sampling_losses_are_binary_cross_entropies():
    v, u = normal((7, 4), (7, 4))
    centres, contexts = pairs(*WINDOWS)
    noise = noise_for(centres)
    expected = yes_or_no_loss(v[centres], u, contexts, noise)
    assert_close(skipgram_ns_loss(v, u, centres, contexts, noise), expected)
    noise = noise_for(WINDOWS[0])
    expected = yes_or_no_loss(context_means(u), v, WINDOWS[0], noise)
    assert_close(cbow_ns_loss(v, u, *WINDOWS, noise), expected)


def test_fasttext_averages_the_pieces_of_each_word():
    z, u = normal((9, 4), (7, 4))
    rows, starts = np.array([0, 7, 8, 1, 2, 8, 8, 5]), np.array([0, 3, 4, 8])
    means = embedding_bag(torch.tensor(rows), z, torch.tensor(starts[:-1]), mode="mean")
    contexts = torch.tensor([4, 0, 6])
    noise = noise_for(contexts)
    loss = fasttext_loss(z, u, *pad_pieces(rows, starts), contexts, noise)
    assert_close(loss, yes_or_no_loss(means, u, contexts, noise))


def test_glove_weight_rises_to_one_and_stays():
    assert glove_weight(torch.tensor([0, 10 / 16, 10, 1e6])).tolist() == [0, 1 / 8, 1, 1]


def test_glove_loss_of_one_pair():
    v, u = torch.tensor([[1.0, 2.0], [0, 0]]), torch.tensor([[0, 0], [3.0, -1.0]])
    b, c = torch.tensor([0.5, 9]), torch.tensor([9, 0.25])
    loss = glove_loss(v, u, b, c, torch.tensor([0]), torch.tensor([1]), torch.tensor([10 / 16]))
    assert loss.item() == pytest.approx((1.75 - math.log(10 / 16)) ** 2 / 8)


def test_minibatches_keep_rows_together_and_show_each_once_an_epoch():
    rows = torch.arange(10)
    batches = list(minibatches([rows, -rows], 4, random_generator(0), epochs=2))
    assert [len(a) for a, _ in batches] == [4, 4, 2] * 2
    assert all(torch.equal(a, -b) for a, b in batches)
    first, second = torch.cat([a for a, _ in batches]).split(10)
    assert sorted(first.tolist()) == sorted(second.tolist()) == rows.tolist()
    assert not torch.equal(first, second)


def test_fit_learns_which_word_comes_with_which():
    generator = random_generator(0)
    data = windows(torch.arange(6), torch.arange(6) // 2, 1)
    v, u = random_table(6, 4, generator), random_table(6, 4, generator)
    batches = minibatches(data, 6, generator, epochs=100)
    losses = fit(skipgram_loss, [v, u], batches, torch.optim.SGD([v, u], lr=2))
    assert losses.dtype == np.float64 and len(losses) == 100
    assert losses[0] == pytest.approx(math.log(6), abs=0.05) and losses[-1] < 0.05
    assert (v @ u.T).argmax(1).tolist() == [1, 0, 3, 2, 5, 4]
