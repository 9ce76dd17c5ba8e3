"""The spans against the readable pipeline, and one step against the readable models."""

import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st
from readable_steps import CORPUS, cbow_windows, loss_over_noise, settings_of, skipgram_pairs
from scipy.stats import chisquare
from torch.testing import assert_close

from utils.models.fasttext import fasttext_loss, pad_pieces, subword_vector
from utils.models.glove import glove_loss
from utils.models.negative_sampling import cbow_ns_loss, skipgram_ns_loss
from utils.text.corpus import Corpus
from utils.text.subsampling import discard
from utils.training.batched.glove import GloVe
from utils.training.batched.table import LONGEST_GRADIENT, Table
from utils.training.batched.word2vec import CBOW, FastText, SkipGram
from utils.training.options import Options
from utils.training.settings import resolve
from utils.training.spans import NO_LINE, RUN

LR = 0.3


def one_batch(kind, corpus=CORPUS, **options):
    model = kind(corpus, settings_of(kind, corpus, "torch", dim=6, **options))
    (batch,) = model.text.batches(*model.text.spans(0, len(corpus.ids)), parts=1)
    model.prepare([batch.centres])
    return model, batch


@given(st.lists(st.text("abcdef", min_size=1, max_size=40), min_size=1), st.integers(1, 20))
def test_spans_hold_the_pairs_of_the_readable_windows_averaged_over_the_radii(lines, m):
    corpus = Corpus.from_lines(map(list, lines))
    _, batch = one_batch(SkipGram, corpus, window=m)
    found, wanted = torch.zeros(2, 6, 6, dtype=torch.float64)
    places = torch.broadcast_tensors(batch.centres[:, :, None], batch.words[:, None])
    found.index_put_(places, batch.near.double(), accumulate=True)
    for pairs in skipgram_pairs(m, corpus):
        wanted.index_put_(pairs, torch.tensor(1 / m).double(), accumulate=True)
    assert_close(found, wanted, rtol=1e-5, atol=0)


def test_radius_noise_and_subsampling_follow_their_distributions():
    corpus = Corpus.from_lines([list("aaaaaaaabbbbccd" * 30_000)])
    model, batch = one_batch(CBOW, corpus)
    radii = model.contexts(batch).sum(2).flatten().long() // 2
    assert chisquare(radii.bincount()[1:]).pvalue > 0.001
    drawn = batch.noise.flatten().bincount().numpy()
    for power, fits in ((0.75, True), (0.73, False)):
        weights = corpus.counts**power
        assert (chisquare(drawn, weights / weights.sum() * drawn.sum()).pvalue > 0.001) == fits

    text = one_batch(SkipGram, corpus, sample=0.01)[0].text
    words, lines = map(text.centres, text.spans(0, len(corpus.ids)))
    p = discard(corpus.frequencies, 0.01)
    surplus = words[lines != NO_LINE].bincount().numpy() - corpus.counts * (1 - p)
    assert (abs(surplus) < 4 * np.sqrt(corpus.counts * p * (1 - p))).all()


def shake(*tables):
    """Give the tables a past, and return trainable copies of them."""
    generator = torch.Generator().manual_seed(1)
    return [
        t.weights.normal_(std=0.3, generator=generator).clone().requires_grad_() for t in tables
    ]


def assert_stepped(table, before, gradient):
    assert 0.05 < gradient.norm(dim=1).max() < LONGEST_GRADIENT
    assert_close(table.weights, before - LR * gradient)


def test_skipgram_takes_the_gradient_step():
    model, batch = one_batch(SkipGram, window=3, negatives=2)
    v, u = shake(model.v, model.u)
    all_pairs = skipgram_pairs(3)
    loss = sum(loss_over_noise(skipgram_ns_loss, (v, u), p, batch.noise[0], 2) for p in all_pairs)
    by_v, by_u = torch.autograd.grad(loss / 3, (v, u))
    count = sum(len(centres) for centres, _ in all_pairs)
    assert_close(model.step(batch, LR), torch.tensor([loss.item(), count]) / 3)
    assert_stepped(model.v, v, by_v)
    assert_stepped(model.u, u, by_u)


def test_cbow_gives_each_context_word_the_undivided_gradient():
    model, batch = one_batch(CBOW, window=3)
    v, u = shake(model.v, model.u)
    state = model.generator.get_state()
    reached = model.contexts(batch)[0]
    model.generator.set_state(state)
    distances = (torch.arange(RUN + 6) - torch.arange(3, RUN + 3)[:, None]).abs()
    by_v, by_u = torch.zeros_like(v), torch.zeros_like(u)
    for window in cbow_windows((reached * distances).amax(1).int().tolist(), 3):
        loss = loss_over_noise(cbow_ns_loss, (v, u), window, batch.noise[0], 5)
        mine, theirs = torch.autograd.grad(loss, (u, v))
        by_u, by_v = by_u + window[2].sum() * mine, by_v + theirs
    model.step(batch, LR)
    assert_stepped(model.v, v, by_v)
    assert_stepped(model.u, u, by_u)


def test_fasttext_gives_each_piece_the_undivided_gradient():
    model, batch = one_batch(FastText, window=1)
    z, u = shake(model.v, model.u)
    pieces, real = pad_pieces(model.rows.numpy(), model.starts.numpy())
    assert_close(torch.tensor(model.tables().inputs), subword_vector(z, pieces, real))
    by_z, by_u = torch.zeros_like(z), torch.zeros_like(u)
    for c, o in zip(*(part[:, None] for part in skipgram_pairs(1)[0]), strict=True):
        loss = loss_over_noise(fasttext_loss, (z, u), (pieces[c], real[c], o), batch.noise[0], 5)
        mine, theirs = torch.autograd.grad(loss, (z, u))
        by_z, by_u = by_z + real[c].sum() * mine, by_u + theirs
    model.step(batch, LR)
    assert_stepped(model.v, z, by_z)
    assert_stepped(model.u, u, by_u)


def test_a_glove_step_is_adagrad_on_the_readable_loss():
    settings = resolve(Options("glove", dim=6), CORPUS, "torch")
    model = GloVe(CORPUS, settings)
    tables = [model.v, model.u, model.b, model.c]
    v, u, b, c = copies = shake(*tables)
    data = torch.tensor([0, 0, 1, 3]), torch.tensor([1, 2, 2, 3]), torch.tensor([0.1, 2, 9, 80])
    loss = glove_loss(v, u, b[:, 0], c[:, 0], *data)
    assert_close(model.step(*data, LR), loss.detach())
    for table, x, g in zip(tables, copies, torch.autograd.grad(4 * loss, copies), strict=True):
        assert_close(table.weights, x - LR / torch.sqrt((g * g).mean(1, keepdim=True) + 1) * g)


def test_a_row_named_a_thousand_times_is_clipped_and_the_others_stay():
    table = Table(torch.zeros(3, 4))
    table.update(torch.ones(1000, dtype=torch.int64), torch.ones(1000, 4), LR)
    assert_close(
        table.weights, torch.tensor([[0.0], [-LR * LONGEST_GRADIENT / 2], [0]]).expand(3, 4)
    )
