"""The spans against the readable pipeline, and one step against the readable models."""

from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare
from torch.testing import assert_close

from utils.device import random_generator
from utils.models.fasttext import fasttext_loss, pad_pieces, subword_vector
from utils.models.glove import glove_loss
from utils.models.negative_sampling import cbow_ns_loss, skipgram_ns_loss
from utils.text.corpus import Corpus
from utils.text.ngrams import piece_table
from utils.text.noise import noise_distribution
from utils.text.stream import token_stream
from utils.text.subsampling import discard
from utils.text.windows import pairs, windows
from utils.training.batched.glove import GloVe
from utils.training.batched.spans import NO_LINE, NOISE_SETS, RUN, Text
from utils.training.batched.table import EPS, Table
from utils.training.batched.word2vec import CBOW, FastText, SkipGram
from utils.training.settings import Settings, bucket_count

LINES = ["a dog chased the dogs of the dogcatcher", "alone", "the cat saw a dog and a cat"] * 3
CORPUS = Corpus.from_lines(line.split() for line in LINES)
LR = 0.3


def one_batch(corpus, **options):
    text = Text(corpus, Settings(**{"sample": 0} | options), random_generator(0))
    (batch,) = text.batches(*text.spans(0, len(corpus.ids)), parts=1)
    return batch


def as_windows(batch):
    """Centres, contexts, mask and noise sets, for the centres that have a context."""
    has_context = batch.near.any(2)
    words, noise = (t[:, None].expand(-1, RUN, -1)[has_context] for t in (batch.words, batch.noise))
    return batch.centres[has_context], words, batch.near[has_context], noise.chunk(NOISE_SETS, 1)


def pair_counts(*window):
    return Counter(map(tuple, torch.stack(pairs(*window), dim=1).tolist()))


@given(st.lists(st.text("abcdef", min_size=1, max_size=40), min_size=1), st.integers(1, 20))
def test_spans_hold_exactly_the_pairs_of_the_readable_windows(lines, m):
    corpus = Corpus.from_lines(map(list, lines))
    with pytest.MonkeyPatch.context() as patch:  # always the widest radius
        patch.setattr(torch, "randint", lambda *a, **_: torch.full(a[-1], a[-2] - 1))
        batch = one_batch(corpus, window=m)
    assert pair_counts(*as_windows(batch)[:3]) == pair_counts(*windows(*token_stream(corpus), m))


def test_radius_noise_and_subsampling_follow_their_distributions():
    corpus = Corpus.from_lines(map(list, ["aaaaaaaabbbbccd" * 3000]))
    batch = one_batch(corpus)
    radii = batch.near.sum(2).flatten() // 2
    assert chisquare(radii.bincount()[1:]).pvalue > 0.001
    expected = noise_distribution(corpus.frequencies) * batch.noise.numel()
    assert chisquare(batch.noise.flatten().bincount(), expected).pvalue > 0.001

    text = Text(corpus, Settings(sample=0.01), random_generator(0))
    words, lines = map(text.centres, text.spans(0, len(corpus.ids)))
    p = discard(corpus.frequencies, 0.01)
    surplus = words[lines != NO_LINE].bincount().numpy() - corpus.counts * (1 - p)
    assert (abs(surplus) < 4 * np.sqrt(corpus.counts * p * (1 - p))).all()


def shake(*tables):
    """Give the tables a past, so that the size of a gradient shows in the step."""
    generator = random_generator(1)
    for table in tables:
        table.weights.normal_(std=0.5, generator=generator)
        table.squares.uniform_(1, 2, generator=generator)
    return [table.weights.clone().requires_grad_() for table in tables]


def assert_step_follows(step, tables, copies, mean_loss, count):
    gradients = torch.autograd.grad(mean_loss * count, copies)
    squares = [t.squares + (g * g).mean(1) for t, g in zip(tables, gradients, strict=True)]
    assert_close(step(), mean_loss.detach())
    for table, x, g, s in zip(tables, copies, gradients, squares, strict=True):
        assert_close(table.squares, s)
        assert_close(table.weights, x - LR / torch.sqrt(s + EPS)[:, None] * g)


@pytest.mark.parametrize("kind", [SkipGram, CBOW, FastText])
def test_a_step_is_adagrad_on_the_readable_loss(kind):
    model, batch = kind(CORPUS.words, 6, random_generator(0)), one_batch(CORPUS, negatives=3)
    v, u = shake(model.v, model.u)
    centres, contexts, mask, noise_sets = as_windows(batch)
    if kind is CBOW:
        losses = [cbow_ns_loss(v, u, centres, contexts, mask, noise) for noise in noise_sets]
    else:
        centres, contexts = pairs(centres, contexts, mask)
        noise_sets = [noise.repeat_interleave(mask.sum(1), dim=0) for noise in noise_sets]
    if kind is SkipGram:
        losses = [skipgram_ns_loss(v, u, centres, contexts, noise) for noise in noise_sets]
    if kind is FastText:
        pieces, real = pad_pieces(*piece_table(CORPUS.words, bucket_count(len(CORPUS.words))))
        assert_close(torch.tensor(model.vectors()[0]), subword_vector(v, pieces, real))
        pieces, real = pieces[centres], real[centres]
        losses = [fasttext_loss(v, u, pieces, real, contexts, noise) for noise in noise_sets]
    model.prepare([batch.centres])
    loss, tables = torch.stack(losses).mean(), [model.v, model.u]
    assert_step_follows(
        lambda: torch.div(*model.step(batch, LR)), tables, [v, u], loss, len(centres)
    )


def test_a_glove_step_is_adagrad_on_the_readable_loss():
    model = GloVe(5, 6, 10.0, random_generator(0))
    tables = [model.v, model.u, model.b, model.c]
    v, u, b, c = copies = shake(*tables)
    data = torch.tensor([0, 0, 1, 3]), torch.tensor([1, 2, 2, 3]), torch.tensor([0.1, 2, 9, 80])
    loss = glove_loss(v, u, b[:, 0], c[:, 0], *data)
    assert_step_follows(lambda: model.step(*data, LR), tables, copies, loss, 4)


def test_a_row_named_a_thousand_times_moves_by_lr_and_the_others_not_at_all():
    table = Table(torch.zeros(3, 4))
    table.update(torch.ones(1000, dtype=torch.int64), torch.ones(1000, 4), LR)
    assert_close(table.weights, torch.tensor([[0.0], [-LR], [0.0]]).expand(3, 4))
