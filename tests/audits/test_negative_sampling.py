"""What lesson 9 says and does not stop to prove."""

import numpy as np
import pytest
import torch
from lesson_names import names_from

from utils.models.negative_sampling import negative_sampling_gradients, negative_sampling_loss
from utils.text import course_corpus
from utils.text.noise import TICKETS, noise_table
from utils.vectors import score_analogies, score_similarity

WORD2VEC = "corpus f lottery ids p_discard minibatches word2vec questions wanted"


def test_the_pair_that_is_worked_by_hand():
    pair = [torch.tensor(rows) for rows in ([2.0, 0], [-0.25, 1.5], [[1.0, -1], [-1, -1]])]
    assert negative_sampling_loss(*pair) == pytest.approx(3.23, abs=0.005)
    _, by_u_o, by_u_noise = negative_sampling_gradients(*pair)
    errors = torch.cat([by_u_o[None], by_u_noise])[:, 0] / 2
    assert errors.tolist() == pytest.approx([-0.62, 0.88, 0.12], abs=0.005)


def test_undivided_powers_leave_all_tickets_to_36_words():
    weights = course_corpus().frequencies ** 0.75
    assert weights.sum() == pytest.approx(8.5, abs=0.05)
    assert (noise_table(weights) < TICKETS).sum() + 1 == 36


@pytest.mark.slow_audit
def test_on_fresh_seeds_the_score_holds_and_queen_is_usually_missed():
    queens = 0
    for seed in range(11, 16):
        lesson = names_from("09", WORD2VEC, seed=seed)
        vectors, _ = lesson["word2vec"]()
        answers = [vectors.analogy(*question.split())[0][0] for question in lesson["questions"]]
        assert np.sum(np.array(answers) == lesson["wanted"]) >= 5
        assert score_similarity(vectors).spearman >= 0.6
        assert 0.05 < score_analogies(vectors).accuracy < 0.1
        queens += vectors.analogy("man", "king", "woman")[0][0] == "queen"
    assert queens <= 2


@pytest.mark.slow_audit
def test_without_noise_the_loss_vanishes_and_the_vectors_are_useless():
    vectors, losses = names_from("09", WORD2VEC, seed=0)["word2vec"](K=0)
    assert losses[-1] < 0.01 and score_similarity(vectors).spearman < 0.2
