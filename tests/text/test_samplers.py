import numpy as np
import pytest
import torch
from scipy.stats import chi2, chisquare

from utils.device import random_generator
from utils.text.noise import TICKETS, draw_noise, noise_distribution, noise_table
from utils.text.stream import subsample
from utils.text.subsampling import discard


def zipf(size):
    weight = 1 / np.arange(1, size + 1)
    return weight / weight.sum()


def test_the_noise_distribution_flattens_the_frequencies():
    assert noise_distribution(np.array([16, 1]) / 17) == pytest.approx([8 / 9, 1 / 9])
    assert noise_distribution(zipf(9), power=1) == pytest.approx(zipf(9))
    assert noise_distribution(zipf(4), power=0) == pytest.approx([0.25] * 4)


def test_noise_follows_its_distribution_and_no_other():
    p = noise_distribution(zipf(200))
    drawn = draw_noise(noise_table(p), (40_000, 5), random_generator(0))
    seen = np.bincount(drawn.flatten(), minlength=200)
    assert chisquare(seen, p * seen.sum()).pvalue > 0.001
    assert chisquare(seen, noise_distribution(zipf(200), 0.72) * seen.sum()).pvalue < 0.001


def test_the_rarest_of_a_million_words_keep_their_chance():
    p = noise_distribution(zipf(1_000_000))
    table = noise_table(p).numpy()
    assert table[-1] == TICKETS
    np.testing.assert_allclose(np.diff(table, prepend=0) / TICKETS, p, rtol=0.004)


def test_the_first_and_last_ticket_go_to_words_that_have_a_chance(monkeypatch):
    monkeypatch.setattr(torch, "randint", lambda *_, **__: torch.tensor([0, TICKETS - 1]))
    table = noise_table(np.array([0, 0.5, 0.5, 0]))
    assert draw_noise(table, (2,), random_generator(0)).tolist() == [1, 2]


def test_chances_that_fall_short_of_one_still_draw_only_real_words():
    assert draw_noise(noise_table(np.array([0.1, 0.1])), (100,), random_generator(0)).max() == 1


def test_subsampling_drops_each_word_with_its_chance():
    n, p = 20_000, discard(zipf(30), t=0.02)
    ids = torch.arange(30).repeat(n)
    p_discard = torch.tensor(p, dtype=torch.float32)
    kept, places = subsample(ids, torch.arange(len(ids)), p_discard, random_generator(0))
    assert torch.equal(kept, ids[places]) and (places.diff() > 0).all()
    dropped, common = n - np.bincount(kept), p > 0
    assert 0 < common.sum() < 30 and not dropped[~common].any()
    statistic = ((dropped - n * p)[common] ** 2 / (n * p * (1 - p))[common]).sum()
    assert chi2.sf(statistic, common.sum()) > 0.001
