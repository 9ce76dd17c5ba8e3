"""The compiled back end's random draws, and how it shares out the text."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

from utils.text.corpus import Corpus
from utils.text.subsampling import discard
from utils.training.compiled.glove import GROUPS, cut_blocks
from utils.training.compiled.sampling import ONE, alias_table, draw_windows
from utils.training.compiled.word2vec import keep_table, lines_between, plan_jobs, slice_bounds
from utils.training.settings import Settings


@pytest.fixture(scope="module")
def one_line():
    return Corpus.from_lines([np.random.default_rng(0).zipf(1.5, 200_000).clip(max=60).astype(str)])


def draw(corpus, sample=0, lines=None):
    lines = corpus.line_starts if lines is None else lines
    noise = alias_table(corpus.counts**0.75)
    return draw_windows(corpus.ids, lines, keep_table(corpus, sample), noise, 5, 5, np.uint64(1))


@given(st.lists(st.floats(1, 1e6), min_size=1, max_size=40))
def test_alias_table_holds_the_exact_distribution(weights):
    weights = np.array(weights)
    own, other = alias_table(weights).T
    chance = own / ONE + np.bincount(other, 1 - own / ONE, len(weights))
    np.testing.assert_allclose(chance / len(weights), weights / weights.sum(), atol=1e-8)


def test_noise_follows_the_counts_to_the_power_three_quarters(one_line):
    drawn = np.bincount(draw(one_line).targets[:, 1:].ravel())
    for power, fits in ((0.75, True), (0.74, False)):
        weights = one_line.counts**power
        assert (stats.chisquare(drawn, weights / weights.sum() * drawn.sum())[1] > 1e-3) == fits


def test_subsampling_keeps_each_word_with_its_chance(one_line):
    kept = np.bincount(draw(one_line, sample=1e-4).words)
    n, p = one_line.counts, 1 - discard(one_line.frequencies, 1e-4)
    assert stats.chi2.sf(((kept - n * p) ** 2 / (n * p * (1 - p))).sum(), len(n)) > 1e-3


def test_windows_reach_one_to_five_words_equally_often(one_line):
    words, first, last, targets = draw(one_line)
    places = np.arange(len(words))[5:-5]
    assert (places - first[places] == last[places] - 1 - places).all()
    reaches = np.bincount(places - first[places])
    assert len(reaches) == 6 and reaches[0] == 0 and stats.chisquare(reaches[1:])[1] > 1e-3
    assert (targets[:, 0] == words).all()


def test_windows_stay_in_their_lines():
    words, first, last, _ = draw(Corpus.from_lines(map(list, ["aaa", "b", "cccccccc", "dd"] * 20)))
    assert len(words) == 13 * 20
    assert all(set(words[a:b]) == {w} for w, a, b in zip(words, first, last, strict=True))


def test_every_token_of_a_long_line_is_a_centre_once_an_epoch(one_line):
    settings = Settings(epochs=1, backend="compiled")
    jobs = list(plan_jobs(one_line, settings, np.random.default_rng(0)))
    assert len(jobs) > 4 and jobs[-1].done == 1
    assert all(a.lr > b.lr > 0 for a, b in zip(jobs, jobs[1:], strict=False))
    lines = [lines_between(one_line.line_starts, job.start, job.stop) for job in sorted(jobs)]
    centres = np.concatenate([draw(one_line, lines=part).words for part in lines])
    np.testing.assert_array_equal(centres, one_line.ids)


@given(st.lists(st.integers(1, 300), min_size=1, max_size=30))
def test_slices_are_short_and_strand_no_word(lengths):
    line_starts = np.cumsum([0, *lengths])
    bounds = slice_bounds(line_starts, 64)
    assert bounds[0] == 0 and bounds[-1] == line_starts[-1] and np.diff(bounds).max() <= 128
    assert 1 not in [abs(line_starts - bound).min() for bound in bounds]


def test_glove_blocks_hold_each_count_once_and_share_no_word_along_a_diagonal():
    x = sparse.csr_array(np.random.default_rng(0).poisson(2, (50, 50)).astype(np.float32))
    found = np.zeros(x.shape)
    for a, blocks in enumerate(cut_blocks(x, 10.0, np.random.default_rng(0))):
        for b, cells in enumerate(blocks):
            assert (cells["i"] % GROUPS == a).all() and (cells["j"] % GROUPS == b).all()
            np.add.at(found, (cells["i"], cells["j"]), np.exp(cells["log_x"]))
    np.testing.assert_allclose(found, x.toarray(), rtol=1e-6)
