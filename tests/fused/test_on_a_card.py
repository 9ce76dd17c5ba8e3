"""What only a real card shows: many programs at once, and its memory."""

import _thread
import threading

import numpy as np
import pytest
import torch
from floors import every_model_with_its_floors
from look_alikes import LOOK_ALIKES, baskets, share_placed_right

from benchmarks.card import repeated
from utils.errors import CourseError
from utils.text import course_corpus
from utils.training import train
from utils.training.models import MODELS
from utils.training.monitor import Monitor
from utils.vectors import score_analogies, score_similarity

pytest.importorskip("triton", "3.5")
pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU"),
    pytest.mark.filterwarnings("error:training goes on"),
]
every_model = pytest.mark.parametrize("model", MODELS)
TOPICS = np.array([[f"{a}{b}{a}" for b in "abcdefghij"] for a in "klmn"])


@pytest.fixture(scope="module")
def course():
    return course_corpus()


def fused(corpus, model, **options):
    vectors = train(corpus, model, device="cuda", **options)
    assert vectors.settings["backend"] == "fused"
    return vectors


def topic_lines(tokens, length=10, words=10):
    choices = np.random.default_rng(0).integers(words, size=(tokens // length, length))
    return TOPICS[np.arange(len(choices))[:, None] % 4, choices].tolist()


def knows_the_topics(vectors):
    known = [word for word in TOPICS.flatten().tolist() if word in vectors.index]
    return all(vectors.most_similar(word, 1)[0][0][0] == word[0] for word in known)


@every_model_with_its_floors
@pytest.mark.parametrize("t4_tiles", [False, True])
def test_the_defaults_reach_the_compiled_back_ends_floors(
    course, model, wordsim, analogies, t4_tiles, monkeypatch
):
    if t4_tiles:
        monkeypatch.setattr("utils.training.fused.word2vec.has_matrix_units", lambda device: False)
    vectors = fused(course, model)
    assert score_similarity(vectors).spearman >= wordsim
    assert score_analogies(vectors).accuracy >= analogies


@every_model
@pytest.mark.parametrize(
    ("tokens", "length"), [(400, 10), (40_000, 2), (40_000, 10), (3_000_000, 2), (3_000_000, 10)]
)
def test_a_tiny_vocabulary_is_learnt_in_short_and_long_lines(model, tokens, length):
    assert knows_the_topics(fused(topic_lines(tokens, length, words=4), model))


@every_model
@pytest.mark.parametrize("junk", [["0" * 256] * 10, ["ha"] * 1000, ["page", "one"]], ids=len)
def test_a_text_that_is_half_one_repeated_line_is_learnt(model, junk):
    lines = topic_lines(1_000_000) + [junk] * (1_000_000 // len(junk))
    vectors = fused(lines, model, **{} if model == "glove" else {"sample": 0})
    assert abs(vectors.matrix).max() < 20 and knows_the_topics(vectors)


@pytest.mark.parametrize("model", ["skipgram", "cbow", "fasttext"])
@pytest.mark.parametrize(
    "options", [{"window": 20}, {"negatives": 25}, {"lr": 0.15}, {"sample": 0}], ids=str
)
def test_heavy_settings_stay_stable(course, model, options):
    if model != "cbow" and "negatives" in options:  # CBOW's kernel has room for no more
        options = {"negatives": 30}
    assert score_similarity(fused(course, model, **options)).spearman > 0.5


@pytest.mark.parametrize("name", LOOK_ALIKES)
@pytest.mark.parametrize("tokens", [20_000, 200_000])
def test_words_that_share_most_of_their_pieces_are_told_apart(name, tokens):
    lines, shelves = baskets(name, words=600, tokens=tokens)
    assert share_placed_right(fused(lines, "fasttext"), shelves) > 0.98


@every_model
def test_divergence_stops_the_run(model):
    with pytest.raises(CourseError, match="diverged"):
        fused(topic_lines(4000), model, lr=1e4)


@every_model
def test_an_interrupt_stops_a_long_run(course, model, monkeypatch):
    shares = []

    def follow(monitor, progress):
        if not shares:
            threading.Timer(0.05, _thread.interrupt_main).start()
        shares.append(progress.done)

    monkeypatch.setattr(Monitor, "follow", follow)
    with pytest.raises(KeyboardInterrupt):
        fused(course, model, epochs=10_000)
    assert shares[-1] < 0.1


@every_model
def test_more_text_takes_little_more_memory_than_its_tokens(course, model):
    def peak(copies):
        torch.cuda.reset_peak_memory_stats()
        fused(repeated(course, copies), model, epochs=1)
        return torch.cuda.max_memory_allocated()

    assert peak(70) - peak(14) < 8 * 56 * len(course.ids)
