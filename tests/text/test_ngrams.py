import pytest
from hypothesis import given
from hypothesis import strategies as st

from utils.text.ngrams import fnv1a, ngram_buckets, ngrams, piece_table

words = st.text(st.characters(codec="utf-8"), min_size=1, max_size=12)


def test_ngrams_mark_both_ends():
    assert ngrams("dog") == ["<do", "<dog", "<dog>", "dog", "dog>", "og>"]
    assert ngrams("where", 3, 3) == ["<wh", "whe", "her", "ere", "re>"]


def test_hash_has_the_published_values():
    assert [fnv1a(text) for text in ("", "a", "foobar")] == [0x811C9DC5, 0xE40C292C, 0xBF9CF968]


def test_buckets_are_gensims():
    fasttext = pytest.importorskip("gensim.models.fasttext")
    for word in ("a", "dogcatcher", "café", "芯片", "किताब", "x😀"):
        assert ngram_buckets(word, 2_000_000) == fasttext.ft_ngram_hashes(word, 3, 6, 2_000_000)


@given(st.lists(words, min_size=1, max_size=6), st.integers(1, 2_000_000))
def test_piece_table_lists_the_own_row_and_then_the_buckets(vocabulary, buckets):
    rows, starts = piece_table(vocabulary, buckets)
    assert starts[-1] == len(rows)
    for i, word in enumerate(vocabulary):
        expected = [i, *(len(vocabulary) + b for b in ngram_buckets(word, buckets))]
        assert rows[starts[i] : starts[i + 1]].tolist() == expected
