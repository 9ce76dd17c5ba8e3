import numpy as np
import pytest
import torch

from utils.errors import CourseError
from utils.text import Corpus, course_corpus
from utils.training import batched
from utils.training.batched.table import Table
from utils.training.settings import MODELS, Settings
from utils.vectors import WordVectors, score_similarity

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
needs_mps = pytest.mark.skipif(not torch.backends.mps.is_available(), reason="needs an Apple GPU")
GPUS = [pytest.param("cuda", marks=needs_cuda), pytest.param("mps", marks=needs_mps)]

TOPICS = [["cat", "dog", "horse", "sheep", "wolf"], ["red", "blue", "green", "pink", "white"]]
_rng = np.random.default_rng(0)
CORPUS = Corpus.from_lines(_rng.choice(TOPICS[n % 2], 8).tolist() for n in range(200))


def fit(model="skipgram", report=lambda share, loss: None, corpus=CORPUS, size=None, **options):
    options = {"dim": 16, "sample": 0, "epochs": 3, "seed": 0} | options
    return batched.fit(corpus, Settings(model, backend="torch", **options), report, size)


@pytest.mark.parametrize("device", ["cpu", *GPUS])
@pytest.mark.parametrize("model", MODELS)
def test_a_small_text_is_learnt_even_when_a_gpu_batch_would_swallow_it(model, device):
    reports = []
    matrix, ngrams = fit(model, lambda *r: reports.append(r), size=16_384, device=device)
    assert matrix.shape == (10, 16) and matrix.dtype == np.float32
    assert (ngrams is not None) == (model == "fasttext")
    vectors = WordVectors(CORPUS.words, matrix)
    for topic in TOPICS:
        assert all(vectors.most_similar(word, 1)[0][0] in topic for word in topic)
    shares, losses = zip(*reports, strict=True)
    assert list(shares) == sorted(set(shares)) and shares[-1] == 1
    assert losses[-1] < losses[0]


def test_a_small_text_gets_small_batches(monkeypatch):
    sizes = []
    monkeypatch.setattr(Table, "update", lambda table, rows, *_: sizes.append(len(rows)))
    fit(size=16_384, epochs=1)
    assert len(sizes) >= 2 * batched.loops.FEWEST_STEPS  # each step updates two tables


@pytest.mark.parametrize("model", MODELS)
def test_a_seed_gives_the_same_bytes_whatever_the_threads(model):
    one, three, other = (
        fit(model, epochs=1, threads=threads, seed=seed)[0].tobytes()
        for threads, seed in [(1, 7), (3, 7), (1, 8)]
    )
    assert one == three != other


@pytest.mark.parametrize(("seed", "used"), [(None, 3), (0, 1)])
def test_threads_are_set_and_restored_even_after_an_interrupt(seed, used):
    before, seen = torch.get_num_threads(), []

    def interrupt(share, loss):
        seen.append(torch.get_num_threads())
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(report=interrupt, threads=3, seed=seed)
    assert seen == [used] and torch.get_num_threads() == before


def test_every_token_of_one_long_line_is_a_centre_once_an_epoch(monkeypatch):
    corpus, seen = Corpus.from_lines(map(list, ["abcdefg" * 30_000])), []

    def step(model, batch, lr):
        seen.append(batch.centres[batch.near.any(2)])
        return torch.ones(2)

    monkeypatch.setattr(batched.word2vec.SkipGram, "step", step)
    fit(corpus=corpus, epochs=2)
    assert torch.cat(seen).bincount().tolist() == [60_000] * 7


@pytest.mark.parametrize("model", ["skipgram", "cbow", "fasttext"])
def test_a_stretch_that_subsampling_empties_does_no_harm(model):
    assert np.isfinite(fit(model, sample=1e-20)[0]).all()


@pytest.mark.parametrize("model", ["skipgram", "cbow", "fasttext"])
def test_batches_without_a_pair_do_not_make_untrained_vectors_look_trained(model):
    corpus, losses = Corpus.from_lines(map(list, ["abcd" * 4] + ["a"] * 48)), []
    fit(model, lambda share, loss: losses.append(loss), corpus, lr=1e-9)
    assert losses == pytest.approx([6 * np.log(2)] * 3, rel=0.005)


@pytest.mark.parametrize(
    ("raised", "expected", "message"),
    [
        (torch.OutOfMemoryError("CUDA out of memory."), CourseError, "too little free memory"),
        (RuntimeError("MPS backend out of memory"), CourseError, "too little free memory"),
        (RuntimeError("something else"), RuntimeError, "something else"),
    ],
)
def test_a_full_device_gets_a_clear_message(raised, expected, message, monkeypatch):
    def fail(*_):
        raise raised

    monkeypatch.setattr(Table, "update", fail)
    with pytest.raises(expected, match=message) as caught:
        fit()
    assert caught.value.__context__ is None


@needs_cuda
def test_a_cuda_gpu_that_is_really_too_small_gets_that_message():
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(1e-5)
    try:
        with pytest.raises(CourseError, match="too little free memory"):
            fit("fasttext", dim=2000, device="cuda")
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


def wordsim(model, device, size=None):
    corpus, settings = course_corpus(), Settings(model, backend="torch", device=device, seed=0)
    matrix, _ = batched.fit(corpus, settings, lambda share, loss: None, size)
    return score_similarity(WordVectors(corpus.words, matrix), "wordsim353").spearman


def test_16384_centres_a_batch_still_give_good_vectors():
    assert wordsim("skipgram", "cpu", 16_384) >= 0.60


@pytest.mark.parametrize("device", GPUS)
@pytest.mark.parametrize(
    ("model", "floor"), [("skipgram", 0.62), ("cbow", 0.58), ("fasttext", 0.60), ("glove", 0.45)]
)
def test_the_defaults_give_good_vectors_on_a_gpu(model, floor, device):
    assert wordsim(model, device) >= floor
