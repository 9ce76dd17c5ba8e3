import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from utils.text.cooccurrence import count_cooccurrences
from utils.text.corpus import Corpus


@given(st.lists(st.text("abcde", min_size=1, max_size=15), min_size=1), st.integers(1, 12))
def test_counts_follow_the_definition(lines, window):
    corpus = Corpus.from_lines(map(list, lines))
    expected = np.zeros((len(corpus.words),) * 2)
    for line in lines:
        for i, a in enumerate(line):
            for j, b in enumerate(line):
                if 0 < abs(i - j) <= window:
                    expected[corpus.index[a], corpus.index[b]] += 1 / abs(i - j)
    counts = count_cooccurrences(corpus, window)
    np.testing.assert_allclose(counts.toarray(), expected, rtol=1e-6)
    assert counts.nnz == np.count_nonzero(expected)


def test_no_pair_is_lost_between_the_stretches_of_a_long_line():
    tokens, window = 50_000, 100
    counts = count_cooccurrences(Corpus.from_lines([["a", "b"] * (tokens // 2)]), window)
    expected = 2 * sum((tokens - d) / d for d in range(1, window + 1))
    assert counts.sum() == pytest.approx(expected, abs=1)
