import pytest
from hypothesis import given
from hypothesis import strategies as st

from utils.errors import CourseError
from utils.text import Corpus
from utils.text.blanks import around_blank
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


def test_a_blank_sees_the_nearest_known_words_on_each_side():
    assert around_blank("A b, x C ___ d x e f", set("abcdef"), m=2) == ["b", "c", "d", "e"]
    assert around_blank("_ a", {"a"}, m=2) == ["a"]


@pytest.mark.parametrize(
    ("text", "cause"), [("a b", "one blank"), ("a _ b __", "one blank"), ("x ___", "vocabulary")]
)
def test_a_sentence_that_cannot_be_filled_is_refused(text, cause):
    with pytest.raises(CourseError, match=cause):
        around_blank(text, {"a", "b"}, m=2)
