"""What lesson 18 says and does not stop to prove, and the model that comes with it."""

import numpy as np
import pytest
import torch
from lesson_settings import calls_in

from tools.routes.simulated_device import GPU, simulated_device
from utils.errors import CourseError
from utils.lessons.a_small_language_model import puzzle
from utils.lessons.a_small_language_model.shipped_model import longer_trained, train_longer
from utils.lessons.dictionary import dictionary, encode, start_of_entry, tokenizer
from utils.models.language_training import mean_loss, minibatches
from utils.models.transformer import Size, Transformer
from utils.shipped import DICTIONARY_MODEL


def test_no_held_out_word_has_an_entry_in_another_part():
    training, validation, test = ({e.split(" (")[0].lower() for e in part} for part in dictionary())
    assert not (training & validation or training & test or validation & test)
    assert len(test) / len(training | validation | test) == pytest.approx(1 / 20, abs=0.003)


def test_an_entry_comes_back_from_its_ids():
    entries = dictionary().test[::100]
    assert [*map(tokenizer().decode, encode(entries))] == [f"\n {entry}\n" for entry in entries]


def test_the_puzzles_starts_differ_only_in_the_ending():
    ids = puzzle.start_ids()
    assert [tokenizer().decode([i]) for i in ids[:, puzzle.ENDING]] == list(puzzle.ENDINGS)
    assert (ids != ids[0]).any(0).sum() == 1
    assert [len(puzzle.cases(ending)) for ending in puzzle.ENDINGS] == [10, 5, 20, 74]


@pytest.mark.parametrize("typed", ["", " \n", "狗" * 20])
def test_a_start_that_is_empty_or_leaves_no_room_is_refused(typed):
    with pytest.raises(CourseError, match="a word or a short phrase"):
        start_of_entry(typed)


def test_stray_white_space_does_not_change_a_start():
    assert start_of_entry(" wug\n (noun): ") == start_of_entry("wug (noun):")


def test_the_shipped_model_is_small_and_has_the_loss_that_its_notice_gives():
    assert DICTIONARY_MODEL.stat().st_size < 3e6
    test = minibatches(encode(dictionary().test), "cpu")
    assert mean_loss(longer_trained(), test) == pytest.approx(2.83, abs=0.005)


def test_a_model_file_that_holds_python_objects_is_refused(tmp_path):
    np.savez(tmp_path / "model.npz", tokens=np.array([{}]))
    with pytest.raises(ValueError, match="allow_pickle"):
        longer_trained(path=tmp_path / "model.npz")


def test_the_larger_size_trains_on_the_simulated_device():
    [(_, size)] = calls_in("18", "Size", in_cells_with="train_longer(")
    texts = encode(dictionary().test[:1])
    torch.manual_seed(0)
    with simulated_device():
        model, batches = Transformer(Size(**size)).to(GPU), minibatches(texts, GPU)
        before = mean_loss(model, batches)
        assert mean_loss(train_longer(model, texts), batches) < before - 1
        assert model.tokens.device == GPU
