from hypothesis import given
from hypothesis import strategies as st

from utils.text import Corpus
from utils.text.vocabulary import keep_words


@given(st.lists(st.lists(st.sampled_from("abcdef"))), st.integers(0, 3), st.integers(3, 8))
def test_keeping_words_equals_reading_a_text_without_the_others(lines, start, stop):
    corpus = Corpus.from_lines(map(list, lines))
    kept = corpus.words[start:stop]
    expected = Corpus.from_lines([word for word in line if word in kept] for line in lines)
    small = keep_words(corpus, start, stop)
    assert small.words == expected.words
    for name in ("counts", "ids", "line_starts"):
        assert getattr(small, name).tolist() == getattr(expected, name).tolist()
