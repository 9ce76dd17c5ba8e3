import multiprocessing
import sys

import numpy as np
import pytest
import torch

from utils.device import device_trouble
from utils.errors import CourseError
from utils.text import Corpus, course_corpus
from utils.training import hardware, train
from utils.training.batched.table import Table
from utils.training.batched.word2vec import SkipGram
from utils.training.models import MODELS
from utils.training.options import Options
from utils.training.settings import resolve
from utils.vectors import score_similarity

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
needs_mps = pytest.mark.skipif(bool(device_trouble("mps")), reason="needs an Apple GPU")
GPUS = [
    pytest.param("cuda", marks=[needs_cuda, pytest.mark.gpu]),
    pytest.param("mps", marks=[needs_mps, pytest.mark.gpu]),
]

TOPICS = [["cat", "dog", "horse", "sheep", "wolf"], ["red", "blue", "green", "pink", "white"]]
_rng = np.random.default_rng(0)
CORPUS = Corpus.from_lines(_rng.choice(TOPICS[n % 2], 8).tolist() for n in range(200))


def fit(model="skipgram", corpus=CORPUS, **options):
    return train(corpus, model, backend="torch", **{"dim": 16, "epochs": 3, "seed": 0} | options)


def reports(model, corpus, **options):
    settings = resolve(Options(model, **{"dim": 16, "sample": 0} | options), corpus, "torch")
    return list(settings.kind.on("torch")(corpus, settings).train())


@pytest.fixture
def gpu_batches(monkeypatch):
    monkeypatch.setattr(hardware, "CPU_BATCH", hardware.GPU_BATCH)


@pytest.mark.parametrize("device", ["cpu", *GPUS])
@pytest.mark.parametrize("model", MODELS)
def test_a_small_text_is_learnt_even_when_a_gpu_batch_would_swallow_it(model, device, gpu_batches):
    vectors = fit(model, device=device, epochs=10)
    assert vectors.matrix.shape == (10, 16)
    assert (vectors.ngram_vectors is not None) == (model == "fasttext")
    for topic in TOPICS:
        assert all(vectors.most_similar(word, 1)[0][0] in topic for word in topic)


@pytest.mark.parametrize("model", MODELS)
def test_progress_rises_to_one(model):
    shares = [progress.done for progress in reports(model, CORPUS, epochs=3)]
    assert shares == sorted(set(shares)) and shares[-1] == 1


def test_a_small_text_gets_small_batches_at_a_rate_that_falls_to_zero(monkeypatch, gpu_batches):
    rates = []
    monkeypatch.setattr(Table, "update", lambda table, rows, gradients, lr: rates.append(lr))
    reports("skipgram", CORPUS, epochs=1, lr=1)
    steps = len(rates) // 2  # each updates two tables
    assert steps >= hardware.FEWEST_STEPS
    assert rates[::2] == pytest.approx(1 - np.arange(steps) / steps)


@pytest.mark.filterwarnings("ignore:the vectors are barely")
@pytest.mark.parametrize("model", MODELS)
def test_a_seed_gives_the_same_bytes_whatever_the_threads(model):
    one, three, other = (
        fit(model, threads=threads, seed=seed).matrix.tobytes()
        for threads, seed in [(1, 7), (3, 7), (1, 8)]
    )
    assert one == three != other


@pytest.mark.parametrize(("seed", "used"), [(None, 3), (0, 1)])
def test_threads_are_set_and_restored_even_after_an_interrupt(seed, used, monkeypatch):
    before, seen = torch.get_num_threads(), []

    def interrupt(*_):
        seen.append(torch.get_num_threads())
        raise KeyboardInterrupt

    monkeypatch.setattr(Table, "update", interrupt)
    with pytest.raises(KeyboardInterrupt):
        fit(threads=3, seed=seed)
    assert seen == [used] and torch.get_num_threads() == before


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_trains():
    torch.ones(10**7).sum()  # starts the threads that the child will lack
    options = {"dim": 2000, "seed": None, "threads": 2, "model": "fasttext", "epochs": 2}
    child = multiprocessing.get_context("fork").Process(target=fit, kwargs=options, daemon=True)
    child.start()
    child.join(120)
    child.kill()
    assert child.exitcode == 0


def test_every_token_of_one_long_line_is_a_centre_once_an_epoch(monkeypatch):
    corpus, seen = Corpus.from_lines(map(list, ["abcdefg" * 30_000])), []

    def step(model, batch, lr):
        seen.append(batch.centres[batch.near.sum(2) > 0])
        return torch.ones(2)

    monkeypatch.setattr(SkipGram, "step", step)
    reports("skipgram", corpus, epochs=2)
    assert torch.cat(seen).bincount().tolist() == [60_000] * 7


@pytest.mark.parametrize("model", ["skipgram", "cbow", "fasttext"])
def test_a_stretch_that_subsampling_empties_does_no_harm(model):
    assert [examples for *_, examples in reports(model, CORPUS, epochs=1, sample=1e-20)] == [0]


@pytest.mark.parametrize("model", ["skipgram", "cbow", "fasttext"])
def test_batches_without_a_pair_do_not_make_untrained_vectors_look_trained(model):
    corpus = Corpus.from_lines(map(list, ["abcd" * 4] + ["a"] * 48))
    with pytest.raises(CourseError, match="still random"):
        fit(model, corpus, lr=1e-9)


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


@pytest.mark.gpu
@needs_cuda
def test_a_cuda_gpu_that_is_really_too_small_gets_that_message():
    torch.cuda.empty_cache()
    room = 2**23  # bytes; with less, even the test of whether the card works would fail
    torch.cuda.set_per_process_memory_fraction(room / torch.cuda.mem_get_info()[1])
    try:
        with pytest.raises(CourseError, match="too little free memory"):
            fit("fasttext", dim=2000, device="cuda")
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


def test_a_gpus_batches_give_much_the_same_vectors_as_the_compiled_loops(gpu_batches):
    corpus = course_corpus()
    ours, compiled, again = (
        train(corpus, backend=b, seed=n) for n, b in enumerate(["torch", "compiled", "compiled"])
    )

    def shared_neighbours(a, b):
        lists = [
            (dict(a.most_similar(w)), dict(b.most_similar(w))) for w in corpus.words[100:3100:10]
        ]
        return np.mean([len(x.keys() & y.keys()) for x, y in lists])

    assert score_similarity(ours).spearman >= 0.64
    assert shared_neighbours(ours, compiled) > 0.9 * shared_neighbours(again, compiled)


@pytest.mark.parametrize("device", GPUS)
@pytest.mark.parametrize(
    ("model", "floor"), [("skipgram", 0.62), ("cbow", 0.58), ("fasttext", 0.60), ("glove", 0.45)]
)
def test_the_defaults_give_good_vectors_on_a_gpu(model, floor, device):
    vectors = train(course_corpus(), model, backend="torch", device=device, seed=0)
    assert score_similarity(vectors).spearman >= floor
