"""What would go wrong or slow on a GPU, found without one."""

import numpy as np
import pytest
import torch
from pretend_gpu import MetaGenerator, WrongPlace, pretend_gpu

from utils.models import cbow, fasttext, glove, negative_sampling, runner, skipgram
from utils.text.corpus import Corpus
from utils.text.ngrams import piece_table
from utils.text.noise import draw_noise, noise_distribution, noise_table
from utils.text.stream import subsample, token_stream
from utils.text.windows import pairs, windows
from utils.training import hardware
from utils.training.batched.table import Table
from utils.training.models import MODELS
from utils.training.options import Options
from utils.training.settings import resolve

CORPUS = Corpus.from_lines(map(list, ["abcdefghijklmno", "acegikm"] * 5))
GENERATOR = MetaGenerator()


@pytest.fixture
def waits_of(monkeypatch):
    monkeypatch.setattr("utils.training.batched.model.random_generator", lambda *_: GENERATOR)

    def train(model, batch_size):
        monkeypatch.setattr(hardware, "batch_size", lambda *_: batch_size)
        settings = resolve(Options(model, dim=4, epochs=1, sample=0), CORPUS, "torch")
        with pretend_gpu() as waits:
            list(settings.kind.on("torch")(CORPUS, settings).train())
        return waits

    return train


@pytest.mark.parametrize("model", MODELS)
def test_the_back_end_stays_on_the_device_and_more_steps_add_no_waits(model, waits_of):
    assert waits_of(model, batch_size=32) == waits_of(model, batch_size=1000) != []


def plant(monkeypatch, fault):
    update = Table.update

    def faulty(table, rows, gradients, lr):
        fault(rows)
        update(table, rows, gradients, lr)

    monkeypatch.setattr(Table, "update", faulty)


@pytest.mark.parametrize(
    "wait",
    [
        lambda rows: rows.sum().item(),
        lambda rows: bool(rows.any()),
        lambda rows: rows[rows > 0],
        lambda rows: rows.nonzero(),
        lambda rows: rows.tolist(),
        lambda rows: torch.arange(3).to(rows.device),
        lambda rows: torch.tensor([1, 2], device=rows.device),
    ],
)
def test_a_planted_wait_is_caught(wait, waits_of, monkeypatch):
    plant(monkeypatch, wait)
    assert len(waits_of("skipgram", 32)) > len(waits_of("skipgram", 1000))


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (lambda rows: rows + torch.ones(rows.shape), WrongPlace),
        (lambda rows: rows[torch.arange(1)], WrongPlace),
        (lambda rows: torch.rand(3, generator=GENERATOR), WrongPlace),
        (lambda rows: torch.rand(3, device=rows.device), WrongPlace),
        (lambda rows: rows.double().sum(), WrongPlace),
        (lambda rows: rows.unique(), NotImplementedError),
    ],
)
def test_a_planted_fault_is_caught(fault, error, waits_of, monkeypatch):
    plant(monkeypatch, fault)
    with pytest.raises(error):
        waits_of("skipgram", 1000)


def test_the_pipeline_waits_only_where_a_length_changes():
    with pretend_gpu() as waits:
        ids, lines = token_stream(CORPUS, "meta")
        table = noise_table(noise_distribution(CORPUS.frequencies), "meta")
        waits.clear()
        made = [*windows(ids, lines, 2, GENERATOR), draw_noise(table, (4, 5), GENERATOR)]
        assert waits == []
        made += [*pairs(*made[:3]), *subsample(ids, lines, table.float(), GENERATOR)]
        assert set(waits) == {"mask"}
    assert all(tensor.is_meta for tensor in made)


def readable_models():
    """Each loss with its tables and its data."""
    v, u = (runner.random_table(len(CORPUS.words) + 9, 4, GENERATOR) for _ in range(2))
    b, c = (torch.zeros(len(v), device="meta", requires_grad=True) for _ in range(2))
    ids, contexts, mask = windows(*token_stream(CORPUS, "meta"), 2)
    pieces, real = fasttext.pad_pieces(*piece_table(CORPUS.words, 9), "meta")
    return {
        skipgram.skipgram_loss: ([v, u], [ids, contexts, mask]),
        cbow.cbow_loss: ([v, u], [ids, contexts, mask]),
        negative_sampling.skipgram_ns_loss: ([v, u], [ids, ids, contexts]),
        negative_sampling.cbow_ns_loss: ([v, u], [ids, contexts, mask, contexts]),
        fasttext.fasttext_loss: ([v, u], [pieces[ids], real[ids], ids, contexts]),
        glove.glove_loss: ([v, u, b, c], [ids, ids, ids.float()]),
    }


def test_the_readable_models_train_with_one_wait_at_the_end():
    with pretend_gpu() as waits:
        for loss, (tables, data) in readable_models().items():
            waits.clear()
            batches = runner.minibatches(data, 64, GENERATOR)
            losses = runner.fit(loss, tables, batches, torch.optim.SGD(tables, lr=0.1))
            assert waits == ["copy"], loss.__name__
            assert losses.shape == (2,) and losses.dtype == np.float64


def test_the_hand_derived_gradients_stay_on_the_device():
    v = torch.empty(5, 4, device="meta")
    with pretend_gpu() as waits:
        gradients = [
            skipgram.skipgram_gradient(v[0], v, 1),
            skipgram.skipgram_context_gradient(v[0], v, 1),
            cbow.cbow_gradient(v[:2], v, 1),
            *negative_sampling.negative_sampling_gradients(v[0], v[1], v),
        ]
    assert waits == [] and all(gradient.is_meta for gradient in gradients)
