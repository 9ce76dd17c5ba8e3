"""The compiled back end's random draws and counts, taken from the models as `train` makes them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from readable_steps import settings_of
from scipy import sparse, stats

from utils.text.cooccurrence import count_cooccurrences
from utils.text.corpus import Corpus
from utils.text.subsampling import discard
from utils.training.compiled.counting import count_all, index_text
from utils.training.compiled.glove import GROUPS, GloVe
from utils.training.compiled.jobs import plan_jobs, slice_bounds
from utils.training.compiled.sampling import ONE, alias_table
from utils.training.compiled.word2vec import SkipGram
from utils.training.spans import RUN

texts = st.lists(st.text("abcdefghijklmnopqrst", min_size=1, max_size=40), min_size=1)


@pytest.fixture(scope="module")
def one_line():
    return Corpus.from_lines([np.random.default_rng(0).zipf(1.5, 200_000).clip(max=60)])


def draws(corpus, **options):
    """Every job's spans, in the order of the text."""
    model = SkipGram(corpus, settings_of(SkipGram, corpus, "compiled", **{"epochs": 1} | options))
    return [model.draw(job) for job in sorted(plan_jobs(corpus, model.settings, model.rng))]


def centres(corpus, **options):
    return np.concatenate([spans.words[spans.lines >= 0] for spans in draws(corpus, **options)])


@given(st.lists(st.floats(1, 1e6), min_size=1, max_size=40))
def test_alias_table_holds_the_exact_distribution(weights):
    weights = np.array(weights)
    own, other = alias_table(weights / weights.sum()).T
    chance = own / ONE + np.bincount(other, 1 - own / ONE, len(weights))
    np.testing.assert_allclose(chance / len(weights), weights / weights.sum(), atol=1e-8)


def test_noise_follows_the_counts_to_the_power_three_quarters(one_line):
    drawn = np.bincount(np.concatenate([s.noise.ravel() for s in draws(one_line, epochs=8)]))
    for power, fits in ((0.75, True), (0.74, False)):
        weights = one_line.counts**power
        assert (stats.chisquare(drawn, weights / weights.sum() * drawn.sum())[1] > 1e-3) == fits


def test_subsampling_keeps_each_word_with_its_chance(one_line):
    kept = np.bincount(centres(one_line, sample=1e-4))
    n, p = one_line.counts, 1 - discard(one_line.frequencies, 1e-4)
    assert stats.chi2.sf(((kept - n * p) ** 2 / (n * p * (1 - p))).sum(), len(n)) > 1e-3


def test_radii_are_one_to_five_equally_often(one_line):
    radii = np.bincount(np.concatenate([spans.radii for spans in draws(one_line)]))
    assert len(radii) == 6 and radii[0] == 0 and stats.chisquare(radii[1:])[1] > 1e-3


def test_every_token_of_a_long_line_is_a_centre_once_an_epoch(one_line):
    np.testing.assert_array_equal(centres(one_line), one_line.ids)
    settings = settings_of(SkipGram, one_line, "compiled", epochs=1)
    jobs = list(plan_jobs(one_line, settings, np.random.default_rng(0)))
    assert len(jobs) > 4 and jobs[-1].done == 1
    assert all(a.lr > b.lr > 0 for a, b in zip(jobs, jobs[1:], strict=False))


@given(texts, st.integers(1, 20))
def test_spans_cover_the_lines_and_leave_room_for_all_that_a_kernel_reads(lines, window):
    corpus = Corpus.from_lines(map(list, lines))
    for spans in draws(corpus, window=window):
        words, line_of, radii, noise, repeats = spans
        real = np.flatnonzero(line_of >= 0)
        assert real.tolist() == list(range(window, window + len(real)))
        assert len(repeats) == len(noise) - 1 == -(-len(real) // RUN)
        assert len(words) == len(radii) >= (len(repeats) + 1) * RUN + 2 * window
        assert len(set(line_of[line_of < 0])) == len(words) - len(real)
        for n in range(len(real) // RUN):
            assert repeats[n] == np.bincount(words[real][n * RUN :][:RUN]).max()
    wanted = [word for line in lines if len(line) > 1 for word in line]
    assert [corpus.words[i] for i in centres(corpus, window=window)] == wanted


@given(st.lists(st.integers(1, 300), min_size=1, max_size=30))
def test_slices_are_short_and_strand_no_word(lengths):
    line_starts = np.cumsum([0, *lengths])
    bounds = slice_bounds(line_starts, 64)
    assert bounds[0] == 0 and bounds[-1] == line_starts[-1] and np.diff(bounds).max() <= 128
    assert 1 not in [abs(line_starts - bound).min() for bound in bounds]


@given(texts, st.integers(1, 12))
def test_both_back_ends_get_the_readable_counts(lines, window):
    corpus = Corpus.from_lines(map(list, lines))
    wanted = count_cooccurrences(corpus, window).toarray()
    i, j, x = count_all(corpus, window)
    assert len(x) == np.count_nonzero(wanted)
    np.testing.assert_allclose(sparse.coo_array((x, (i, j)), wanted.shape).toarray(), wanted, 1e-5)

    model = GloVe(corpus, settings_of(GloVe, corpus, "compiled", window=window))
    found = np.zeros_like(wanted)
    for a in range(GROUPS):
        for b, cells in enumerate(model.blocks(index_text(corpus), (a, np.uint64(a)))):
            places = cells["i"] * GROUPS + a, cells["j"] * GROUPS + b
            np.add.at(found, places, np.exp(cells["log_x"]))
    np.testing.assert_allclose(found, wanted, rtol=1e-5)
