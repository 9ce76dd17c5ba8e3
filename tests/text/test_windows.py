import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from utils.device import random_generator
from utils.text.corpus import Corpus
from utils.text.stream import token_stream
from utils.text.windows import context_of, pairs, windows

texts = st.lists(st.lists(st.sampled_from("abcdef"), max_size=9), max_size=6)


def as_lists(contexts, mask):
    return [row[real].tolist() for row, real in zip(contexts, mask, strict=True)]


@given(texts, st.integers(1, 11))
def test_windows_and_pairs_equal_a_plain_loop(text, m):
    corpus = Corpus.from_lines(map(list, text))
    lines = [[corpus.index[word] for word in line] for line in text]
    expected = [(centre, context_of(line, t, m)) for line in lines for t, centre in enumerate(line)]
    centres, contexts, mask = windows(*token_stream(corpus), m)
    assert list(zip(centres.tolist(), as_lists(contexts, mask), strict=True)) == expected
    flat = torch.stack(pairs(centres, contexts, mask), dim=1).tolist()
    assert flat == [[centre, word] for centre, around in expected for word in around]


def test_the_docstrings_example():
    centres, contexts, mask = windows(torch.tensor([7, 8, 9]), torch.zeros(3), 1)
    assert contexts.tolist() == [[0, 8], [7, 9], [8, 0]]
    assert [t.tolist() for t in pairs(centres, contexts, mask)] == [[7, 8, 8, 9], [8, 7, 9, 8]]


@pytest.mark.parametrize("m", [1, 2, 5])
def test_windows_equal_d2l_at_its_widest_radius(m, monkeypatch):
    from d2l import torch as d2l

    monkeypatch.setattr(d2l.random, "randint", lambda low, high: high)
    corpus = Corpus.from_lines(map(list, ["abcdefgh", "ba", "hgfedcbaabc"]))
    lines = [[corpus.index[w] for w in corpus.line(n)] for n in range(corpus.line_count)]
    centres, contexts, mask = windows(*token_stream(corpus), m)
    assert (centres.tolist(), as_lists(contexts, mask)) == d2l.get_centers_and_contexts(lines, m)


def test_the_random_radius_is_uniform_and_the_same_on_both_sides():
    ids = torch.arange(20_000)
    mask = windows(ids, torch.zeros_like(ids), 5, random_generator(0))[2][5:-5]
    radius = mask[:, 5:].sum(1)
    distance = torch.tensor([5, 4, 3, 2, 1, 1, 2, 3, 4, 5])
    assert torch.equal(mask, distance <= radius[:, None])
    assert radius.min() == 1
    assert chisquare(radius.bincount(minlength=6)[1:]).pvalue > 0.001
