"""What lesson 6 says and does not stop to prove."""

from functools import partial

import pytest
import torch
from lesson_settings import setting_in

from utils.lessons.skip_gram.figures import MAP_WORDS, map_positions
from utils.models.runner import fit, minibatches, random_table
from utils.models.skipgram import skipgram_gradient, skipgram_loss, softmax
from utils.optim import Adam
from utils.text import course_corpus
from utils.text.stream import token_stream
from utils.text.vocabulary import keep_words
from utils.text.windows import windows
from utils.vectors import WordVectors, score_similarity

setting = partial(setting_in, "06")


def centre_vectors(rows, data, seed):
    generator = torch.Generator().manual_seed(seed)
    tables = [random_table(rows, generator=generator, **setting("random_table")) for _ in "vu"]
    batches = minibatches(data, generator=generator, **setting("minibatches"))
    fit(skipgram_loss, tables, batches, Adam(tables, **setting("Adam")))
    return tables[0].detach()


def test_the_example_that_is_worked_by_hand():
    v_c, u = torch.ones(2), torch.tensor([[-1.0, 1], [-1, 0], [2, 0], [1, -1]])
    p = softmax(u @ v_c)
    assert p.tolist() == pytest.approx([0.10, 0.04, 0.76, 0.10], abs=0.005)
    assert (-p[:2].log()).tolist() == pytest.approx([2.28, 3.28], abs=0.005)
    assert skipgram_gradient(v_c, u, 0).tolist() == pytest.approx([-2.48, 1], abs=0.005)


def test_an_epoch_on_the_whole_corpus_needs_68_times_the_scores():
    corpus = course_corpus()
    small = keep_words(corpus, **setting("keep_words"))
    whole, ours = (len(text.ids) * len(text.words) for text in (corpus, small))
    assert round(whole / ours) == 68 and len(corpus.words) == 32_296
    assert round(len(corpus.ids) / len(small.ids)) == 3


def test_shared_context_alone_brings_two_words_together():
    """Half the lines call yellow by a new name, so that the two names never meet."""
    tiny = keep_words(course_corpus(), 55, 355)
    ids, lines = token_stream(tiny)
    ids[(ids == tiny.index["yellow"]) & (lines % 2 == 1)] = 300
    centres, contexts, mask = windows(ids, lines, **setting("windows"))
    v = centre_vectors(301, [centres, contexts, mask & (contexts != centres[:, None])], seed=0)
    [(nearest, cosine)] = WordVectors([*tiny.words, "blick"], v).most_similar("blick", 1)
    assert nearest == "yellow" and cosine > 0.9


@pytest.mark.slow_audit
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_map_and_the_score_hold_for_other_seeds(seed):
    small = keep_words(course_corpus(), **setting("keep_words"))
    v = centre_vectors(1500, windows(*token_stream(small), **setting("windows")), seed)
    assert 0.5 < score_similarity(WordVectors(small.words, v)).spearman < 0.7
    rows = [small.index[word] for group in MAP_WORDS for word in group]
    points = torch.tensor(map_positions(v[rows].numpy()))
    nearest = torch.cdist(points, points).fill_diagonal_(torch.inf).argmin(1)
    groups = torch.tensor([n for n, group in enumerate(MAP_WORDS) for _ in group])
    assert (groups[nearest] == groups).float().mean() > 0.85
