"""What lesson 8 says and does not stop to prove."""

from collections import Counter

import numpy as np
import pytest
from lesson_names import names_from

from utils.lessons.subsampling.exercises import EXERCISES
from utils.lessons.subsampling.thinned_text import RATE, quick_skipgram
from utils.plots.sentence import CENTRE_POSITION
from utils.vectors import score_similarity
from utils.vectors.scores import spearman
from utils.vectors.word_vectors import WordVectors


@pytest.fixture(scope="module")
def lesson():
    wanted = "corpus f ids centres nearby observed ratios sentence p_discard copies kept"
    return names_from("08", f"{wanted} subsample three_epochs keep_all plans", seed=7)


def test_the_counts_in_the_prose(lesson):
    corpus, observed = lesson["corpus"], lesson["observed"]
    assert len(corpus.words) == 32_296 and (lesson["f"].cumsum() < 0.5).sum() + 1 == 251
    a, keyboard = corpus.index["a"], corpus.index["keyboard"]
    assert (observed.sum(), observed[a], observed[keyboard]) == (1995, 273, 10)
    assert corpus.counts[keyboard] == 64
    windows_left = corpus.counts @ (1 - lesson["p_discard"].numpy())
    assert round(windows_left / 1e6, 1) == 1.3 and windows_left * 32_296 > 40e9
    common = lesson["ratios"][[corpus.index[word] for word in ("the", "is", "a", "that")]]
    assert (abs(np.log(common)) < np.log(5)).all()
    assert score_similarity(WordVectors(corpus.words, np.eye(32_296, 2))).covered == 340


def test_keyboard_enters_the_window_in_about_a_third_of_the_epochs(lesson):
    kept = lesson["kept"][lesson["kept"][:, CENTRE_POSITION]]
    survivors_between = kept[:, CENTRE_POSITION + 1 : -1].sum(1)
    assert 0.3 < (kept[:, -1] & (survivors_between < 2)).float().mean() < 0.42


def test_the_rank_correlation_that_is_worked_by_hand():
    assert spearman([1, 2, 3, 4], [1, 3, 2, 4]) == pytest.approx(0.8)


def test_the_phrases_that_the_solution_names(lesson):
    lines = [lesson["corpus"].line(i) for i in range(20_000)]
    best = Counter(EXERCISES["phrase-scores"].right(lines, 5)).most_common(10)
    assert {" ".join(pair) for pair, _ in best} > {"los angeles", "sri lanka", "prime minister"}


@pytest.mark.slow_audit
def test_the_rate_is_tuned_and_a_wider_window_recovers_nearly_two_thirds(lesson):
    means = {}
    for name, (p_discard, m) in lesson["plans"].items():
        scores = []
        for seed in range(100, 108):
            text = lesson["three_epochs"](p_discard)
            runs = (quick_skipgram(text, m=m, seed=seed, lr=k * RATE) for k in (1, 2 / 3, 3 / 2))
            scores.append([score_similarity(run).spearman for run in runs])
        means[name], *others = np.mean(scores, axis=0)
        assert means[name] > max(others) - 0.01  # single runs differ by more
    gain, recovered = (means[name] - means["whole text"] for name in ("subsampled", "wider window"))
    assert gain > 0.03 and 0.45 < recovered / gain < 0.8
