"""What lesson 7 says and does not stop to prove."""

from functools import partial

import pytest
import torch
from lesson_settings import setting_in

from utils.lessons.cbow.blanks import centres_near, make_blanks, pair_counts, share_solved
from utils.models.cbow import cbow_loss, masked_mean
from utils.models.runner import fit, minibatches, random_table
from utils.optim import Adam
from utils.text import course_corpus
from utils.text.vocabulary import keep_words

setting = partial(setting_in, "07")


@pytest.fixture(scope="module")
def small():
    return keep_words(course_corpus(), **setting("keep_words"))


@pytest.fixture(scope="module")
def blanks(small):
    return make_blanks(small, "cpu")


def trained(training, seed, lr):
    generator = torch.Generator().manual_seed(seed)
    v, u = (random_table(1500, generator=generator, **setting("random_table")) for _ in "vu")
    batches = minibatches(training, generator=generator, **setting("minibatches"))
    fit(cbow_loss, [v, u], batches, Adam([v, u], lr=lr))
    return lambda contexts, mask: masked_mean(u.detach()[contexts], mask) @ v.detach().T


def test_the_example_that_is_worked_by_hand():
    v, u = torch.tensor([[1.0, -1], [1, 1], [-1, 1]]), torch.tensor([[3.0, -1], [-1, 3]])
    assert (u @ v.T).tolist() == [[4, 2, -4], [-4, 2, 4]]
    masks = torch.tensor([[[True, True]], [[True, False]], [[False, True]]])
    both, *alone = (cbow_loss(v, u, torch.tensor([1]), torch.tensor([[0, 1]]), m) for m in masks)
    assert both == pytest.approx(0.24, abs=0.005) and min(alone) > 2


def test_the_courses_sentence_is_held_out(small, blanks):
    assert "instrument" in centres_near(["musical", "played", "means"], blanks[1], small)


def test_no_training_window_has_the_composers_clues(small, blanks):
    assert not centres_near(["german", "wrote", "music"], blanks[0], small)


def test_most_held_out_contexts_are_new(blanks):
    training, held_out = (
        [*map(bytes, contexts.masked_fill(~mask, -1).sort().values.short().numpy())]
        for _, contexts, mask in blanks
    )
    seen = set(training)
    assert sum(bag not in seen for bag in held_out) > 0.7 * len(held_out)


def test_no_clue_is_its_own_answer(blanks):
    for centres, contexts, mask in blanks:
        assert mask.any(1).all() and not (mask & (contexts == centres[:, None])).any()


def test_the_cut_drops_city_and_family_and_keeps_but_and_than(small):
    commonest = course_corpus().words[: setting("keep_words")["start"]]
    assert {"city", "family"} <= set(commonest) and {"but", "than"} <= set(small.words)


@pytest.mark.slow_audit
def test_both_sides_are_tuned_on_other_windows_than_the_held_out_ones(blanks):
    to_train, to_tune = zip(*((part[:-30_000], part[-30_000:]) for part in blanks[0]), strict=True)
    lr = setting("Adam")["lr"]
    by_rate = [share_solved(trained(to_train, 0, k * lr), to_tune) for k in (1, 0.5, 2)]
    (extra,) = pair_counts.__defaults__
    by_extra = [share_solved(pair_counts(to_train, k * extra), to_tune) for k in (1, 0.5, 2)]
    for chosen, *others in (by_rate, by_extra):
        assert chosen > max(others)


@pytest.mark.slow_audit
@pytest.mark.parametrize("seed", [1, 2])
def test_counting_pairs_stays_slightly_ahead(blanks, seed):
    training, held_out = blanks
    cbow = share_solved(trained(training, seed, **setting("Adam")), held_out)
    assert 0 < share_solved(pair_counts(training), held_out) - cbow < 0.025
