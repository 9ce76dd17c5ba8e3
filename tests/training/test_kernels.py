"""One span's step by each compiled model, against autograd on the readable models."""

import numpy as np
import pytest
import torch
from numba import njit
from readable_steps import CORPUS, cbow_windows, loss_over_noise, settings_of, skipgram_pairs

from utils.models.fasttext import fasttext_loss, pad_pieces, subword_vector
from utils.models.glove import glove_loss
from utils.models.negative_sampling import cbow_ns_loss, skipgram_ns_loss
from utils.text import Corpus
from utils.training.compiled import glove, kernels, step
from utils.training.compiled.bundles import settle_all
from utils.training.compiled.jobs import Job
from utils.training.compiled.rows import numbers, random_table, unpad
from utils.training.compiled.simd import load_lanes, store_lanes
from utils.training.compiled.word2vec import CBOW, FastText, SkipGram
from utils.training.spans import RUN

DIM, LR = 100, np.float32(0.1)


def shaken(table, seed):
    """Give a table a past, and return a trainable copy of it."""
    numbers(table, DIM)[:] = np.random.default_rng(seed).normal(0, 0.3, (len(table), DIM))
    return torch.tensor(numbers(table, DIM), dtype=torch.float64, requires_grad=True)


def one_span(kind, corpus=CORPUS, bearable=1e9, **options):
    model = kind(corpus, settings_of(kind, corpus, "compiled", dim=DIM, **options))
    model.bearable = bearable
    spans = model.draw(Job(0, len(corpus.ids), LR, np.uint64(1), 1))
    assert len(spans.repeats) == 1
    return model, spans, shaken(model.inputs, 0), shaken(model.outputs, 1)


def assert_stepped(table, tensor, gradient):
    """To three digits, since the factors of the matrix products keep only twelve bits."""
    found, wanted = tensor.detach().numpy() - numbers(table, DIM), (float(LR) * gradient).numpy()
    assert abs(wanted).max() > 0.01 and not table["x"][:, DIM:].any()
    np.testing.assert_allclose(found, wanted, atol=2e-3 * abs(wanted).max())


def test_the_sigmoid_is_close_everywhere():
    @njit
    def apply(scores):
        for k in range(0, len(scores), 16):
            store_lanes(scores, k, step.sigmoid(load_lanes(scores, k)))
        return scores

    scores = np.linspace(-20, 20, 4000, dtype=np.float32)
    np.testing.assert_allclose(apply(scores.copy()), 1 / (1 + np.exp(-scores)), atol=1e-5)
    odd = apply(np.float32([np.nan, np.inf, -np.inf, 0] * 4))
    assert ((odd >= 0) & (odd <= 1)).all()


@pytest.mark.parametrize(("window", "negatives"), [(1, 1), (5, 5), (11, 7)])
def test_skipgram_takes_the_gradient_step(window, negatives):
    model, spans, v, u = one_span(SkipGram, window=window, negatives=negatives)
    loss = sum(
        loss_over_noise(skipgram_ns_loss, (v, u), pairs, spans.noise[0], negatives) / window
        for pairs in skipgram_pairs(window)
    )
    by_v, by_u = torch.autograd.grad(loss, (v, u))
    model.update(spans, LR)
    assert_stepped(model.inputs, v, by_v)
    assert_stepped(model.outputs, u, by_u)


def test_cbow_gives_each_context_word_the_undivided_gradient():
    model, spans, u, v = one_span(CBOW, window=3)
    spans.radii[3] = 2
    by_u, by_v = torch.zeros_like(u), torch.zeros_like(v)
    for window in cbow_windows([2] * RUN, 3):
        loss = loss_over_noise(cbow_ns_loss, (v, u), window, spans.noise[0], 5)
        mine, theirs = torch.autograd.grad(loss, (u, v))
        by_u, by_v = by_u + window[2].sum() * mine, by_v + theirs
    model.update(spans, LR)
    assert_stepped(model.inputs, u, by_u)
    assert_stepped(model.outputs, v, by_v)


@pytest.mark.parametrize("span_count", [1, 2, 50])
def test_cbow_takes_each_centre_once_and_few_neighbours_together(span_count):
    spans = kernels.scattered_places(span_count, 3).reshape(-1, RUN)[:-1].astype(int)
    assert sorted(spans.flatten()) == list(range(3, 3 + span_count * RUN))
    within_a_window = abs(spans[:, :, None] - spans[:, None, :]) <= 10
    assert span_count < 50 or within_a_window.sum(2).max() == kernels.NEIGHBOURS


def one_fasttext_span(corpus=CORPUS, **options):
    """The same, with bundles that have no steps to hand on. z leaves their rows out."""
    model, spans, z, u = one_span(FastText, corpus, **options)
    end = len(corpus.words) + model.buckets
    model.inputs[end:] = model.bundles.settled
    settle_all(model.inputs, model.bundles)
    return model, spans, z[:end].detach().requires_grad_(), u


@pytest.mark.parametrize(("epochs", "bundle_count"), [(1, 0), (250, 2), (500, 12)])
def test_fasttext_gives_each_piece_the_undivided_gradient(epochs, bundle_count):
    # At this rate, the pieces that three words hold stay out of the bundles.
    model, spans, z, u = one_fasttext_span(window=1, epochs=epochs, lr=2.0)
    assert len(model.bundles.settled) == bundle_count
    pieces, real = pad_pieces(model.pieces.rows, model.pieces.starts)
    by_z, by_u = torch.zeros_like(z), torch.zeros_like(u)
    for c, o in zip(*(part[:, None] for part in skipgram_pairs(1)[0]), strict=True):
        loss = loss_over_noise(fasttext_loss, (z, u), (pieces[c], real[c], o), spans.noise[0], 5)
        mine, theirs = torch.autograd.grad(loss, (z, u))
        by_z, by_u = by_z + real[c].sum() * model.pieces.damping[c.item()] * mine, by_u + theirs
    model.crowd = np.float32(1e9)
    model.update(spans, LR)
    settle_all(model.inputs, model.bundles)
    assert_stepped(model.inputs[: len(z)], z, by_z)
    assert_stepped(model.outputs, u, by_u)
    model.update(spans, LR)  # so that `tables` has steps to hand on
    stepped = model.inputs.copy()
    settle_all(stepped, model.bundles._replace(settled=model.bundles.settled.copy()))
    rows, (words, _, buckets) = torch.tensor(numbers(stepped, DIM)), model.tables()
    np.testing.assert_allclose(words, subword_vector(rows, pieces, real), atol=1e-6)
    np.testing.assert_array_equal(buckets, rows[len(words) : len(z)])


def test_a_piece_that_a_whole_span_holds_takes_only_the_steps_of_a_few():
    corpus, steps = Corpus.from_lines([[f"item{n:x}" for n in range(RUN)]]), []
    for crowd in (RUN, 3):
        model, spans, z, _ = one_fasttext_span(corpus, epochs=1)
        model.crowd = np.float32(crowd)
        model.update(spans, LR)
        own, shared = model.pieces.rows[:2]  # the word's own row, and "<it"
        steps.append((z.detach().numpy() - numbers(model.inputs, DIM))[[own, shared]])
    np.testing.assert_allclose(steps[1], [[1], [3 / RUN]] * steps[0], atol=1e-6)


def test_a_word_that_repeats_a_piece_moves_no_further_than_another():
    model, *_ = one_span(FastText, Corpus.from_lines([["0" * 256, "dog"]]))
    rows, starts, damping = model.pieces
    for word in range(2):
        held = np.bincount(rows[starts[word] : starts[word + 1]])
        assert damping[word] * (held @ held) / held.sum() == pytest.approx(1)


def test_a_span_of_one_word_takes_a_shorter_step_in_the_same_direction():
    steps = []
    for bearable in (1e9, 12):
        model, spans, v, _ = one_span(SkipGram, Corpus.from_lines([["a"] * RUN]), bearable)
        model.update(spans, LR)
        steps.append(v.detach().numpy() - numbers(model.inputs, DIM))
    ratio = np.linalg.norm(steps[1]) / np.linalg.norm(steps[0])
    assert ratio < 1 / RUN
    np.testing.assert_allclose(steps[1], ratio * steps[0], atol=1e-4)


def test_the_shown_loss_is_the_readable_one():
    corpus = Corpus.from_lines([["a", "b"]])
    model, spans, v, u = one_span(SkipGram, corpus)
    pair = torch.tensor([0]), torch.tensor([1])
    loss = loss_over_noise(skipgram_ns_loss, (v, u), pair, spans.noise[0], 5)
    assert model.update(spans, LR) == pytest.approx([loss.item(), 1], rel=2e-3)


@pytest.mark.parametrize("count", [0.5, 40.0])
def test_glove_takes_adagrad_steps_with_one_sum_a_row(count):
    sides = [
        glove.Side(random_table(1, DIM, np.random.default_rng(0)), np.zeros(1, glove.EXTRA))
        for _ in "vu"
    ]
    v, u = (shaken(side.vectors, n) for n, side in enumerate(sides))
    b, c = (torch.zeros(1, dtype=torch.float64, requires_grad=True) for _ in range(2))
    counts = np.int32([0]), np.int32([0]), np.float32([count])
    cells, _ = glove.shuffled_blocks(counts, 10.0, np.uint64(0))
    squares = [0, 0, 0, 0]
    for _ in range(3):
        loss = glove_loss(v, u, b, c, *map(torch.tensor, counts))
        for n, (x, g) in enumerate(
            zip((v, u, b, c), torch.autograd.grad(loss, (v, u, b, c)), strict=True)
        ):
            squares[n] += (g * g).mean()
            x.data -= 0.01 * g / (squares[n] + 1).sqrt()
        found = glove.glove(*sides, cells, np.float32(0.01), np.float32(DIM))
        assert found == pytest.approx(loss.item(), rel=1e-4)
    for side, vectors, biases in zip(sides, (v, u), (b, c), strict=True):
        np.testing.assert_allclose(numbers(side.vectors, DIM), vectors.detach(), atol=1e-6)
        np.testing.assert_allclose(side.extras["bias"], biases.detach(), atol=1e-6)


@pytest.mark.parametrize("dim", [1, 16, 100])
def test_tables_are_aligned_and_lose_nothing_when_unpadded(dim):
    table = random_table(9000, dim, np.random.default_rng(0))
    assert table.ctypes.data % 64 == table.itemsize % 64 == 0
    before = numbers(table, dim).copy()
    np.testing.assert_array_equal(unpad(table, dim), before)
