"""The tuning, seeds and controls behind lesson 11's repair. Each training takes up to a minute."""

from functools import cache, partial

import pytest
import torch

from utils.lessons.glove.training import (
    RATE,
    cell_batches,
    fill_empty_cells,
    train_glove,
    with_random_cells,
)
from utils.models.glove import cell_loss, glove_weight
from utils.shipped import DATA
from utils.text import course_corpus
from utils.text.cooccurrence import count_cooccurrences
from utils.training import train
from utils.vectors import WordVectors, score_similarity

COUNT, WEIGHT = fill_empty_cells.__defaults__


@cache
def corpus_and_counts():
    corpus = course_corpus()
    return corpus, count_cooccurrences(corpus, window=10)


def is_empty(i, j):
    return torch.as_tensor(corpus_and_counts()[1][i.numpy().copy(), j.numpy().copy()] == 0)


def plain(batches, generator):
    return ((i, j, x, glove_weight(x)) for i, j, x in batches)


def repaired(batches, generator, **settings):
    mixed = with_random_cells(batches, corpus_and_counts()[0].counts, generator)
    return ((i, j, *fill_empty_cells(x, **settings)) for i, j, x in mixed)


def only_truly_empty(batches, generator):
    for i, j, x, h in repaired(batches, generator):
        yield i, j, x, h * ((x != COUNT) | is_empty(i, j))


@cache
def scores(prepare, lr=RATE, loss=cell_loss, seed=0):
    """On MEN, which picks the settings, and on WordSim-353, which the lesson reports."""
    corpus, counts = corpus_and_counts()
    generator = torch.Generator().manual_seed(seed)
    batches = prepare(cell_batches(counts, generator), generator)
    model = train_glove(loss, batches, len(corpus.words), generator, lr)
    vectors = WordVectors(corpus.words, model.u + model.v)
    return [score_similarity(vectors, s).spearman for s in (DATA / "men_unseen.tsv", "wordsim353")]


def test_the_trombone_is_rare_but_its_row_is_telling():
    corpus, counts = corpus_and_counts()
    trombone = corpus.index["trombone"]
    met = {corpus.words[j] for j in counts[[trombone]].indices}
    assert corpus.counts[trombone] == 7 and {"brass", "trumpet", "valve"} <= met


def test_most_of_the_random_cells_are_empty():
    corpus, counts = corpus_and_counts()
    generator = torch.Generator().manual_seed(0)
    i, j, x = next(with_random_cells(cell_batches(counts, generator), corpus.counts, generator))
    assert 0.88 < is_empty(i[x == 0], j[x == 0]).float().mean() < 0.95
    assert not is_empty(i[x > 0], j[x > 0]).any()


@pytest.mark.slow_audit
@pytest.mark.parametrize("prepare", [plain, repaired])
def test_neither_model_gains_from_another_rate(prepare):
    others = [scores(prepare, lr)[0] for lr in (RATE / 2, RATE * 2)]
    assert max(others) < scores(prepare)[0] + 0.02


@pytest.mark.slow_audit
def test_the_gain_comes_from_the_cells_that_really_are_empty():
    assert scores(only_truly_empty)[1] > 0.65


@pytest.mark.slow_audit
def test_keeping_the_vectors_short_is_no_substitute():
    def penalised(strength, v_i, u_j, *rest):
        return cell_loss(v_i, u_j, *rest) + strength * (v_i**2 + u_j**2).sum(-1)

    men, wordsim = max(scores(plain, loss=partial(penalised, s)) for s in (0.0001, 0.0007, 0.005))
    assert men < scores(repaired)[0] - 0.1 and wordsim < scores(repaired)[1] - 0.1


@pytest.mark.slow_audit
def test_the_repair_holds_for_another_seed():
    assert scores(repaired, seed=1)[1] > 0.66


@pytest.mark.slow_audit
@pytest.mark.parametrize(
    "settings",
    [{"count": COUNT / 3}, {"count": COUNT * 3}, {"weight": WEIGHT / 2}, {"weight": WEIGHT * 2}],
)
def test_another_count_or_weight_gains_little(settings):
    assert scores(partial(repaired, **settings))[0] < scores(repaired)[0] + 0.02


def test_the_compiled_model_with_more_dimensions_and_epochs_is_little_better():
    vectors = train(corpus_and_counts()[0], "glove", seed=0, device="cpu")
    assert 0.47 < score_similarity(vectors).spearman < 0.56
