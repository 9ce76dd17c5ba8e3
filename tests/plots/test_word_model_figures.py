"""The figures of lessons 6 and 7 must still appear after a learner's loss has diverged."""

import math

import numpy as np
import pytest
import torch

from utils.lessons.cbow.figures import plot_guesses
from utils.lessons.skip_gram.figures import MAP_WORDS, animate_steps, plot_map
from utils.plots.words import plot_neighbours

pytestmark = pytest.mark.filterwarnings("error")

INDEX = {word: row for row, word in enumerate(word for group in MAP_WORDS for word in group)}


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, 1e38, 0.0])
def test_diverged_values_are_drawn(bad):
    rankings = {"some": [("a", bad), ("b", 0.5)], "none": []}
    pictures = [
        plot_neighbours(rankings, title="t"),
        plot_guesses("ab", {"clue": torch.tensor([bad, 0.5])}, title="t"),
        animate_steps("ab", np.eye(2), [[1, 0], [bad, bad], [bad, bad]], lr=0.5, title="t"),
        plot_map(np.full((len(INDEX), 4), bad), INDEX, title="t"),
    ]
    assert all(picture.png() for picture in pictures)


def test_no_word_of_the_map_covers_another():
    groups = np.random.default_rng(0).normal(size=(len(MAP_WORDS), 1, 32))
    table = groups + 0.1 * np.random.default_rng(1).normal(size=(len(MAP_WORDS), 6, 32))
    picture = plot_map(table.reshape(-1, 32), INDEX, title="t")
    picture.png()
    boxes = [text.get_window_extent() for text in picture.axes[0].texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(INDEX)
