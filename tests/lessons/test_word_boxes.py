"""What the lessons' word boxes make of a word as people type it."""

import numpy as np
import pytest

from utils.errors import CourseError
from utils.lessons.cbow.blanks import read_blank
from utils.lessons.subwords.figures import typed_word
from utils.vectors import WordVectors

TYPED = [("hello ", "hello"), (" Hello!", "hello"), ("don't", "don't"), ("Don’t\t", "don't")]


@pytest.mark.parametrize(("typed", "word"), TYPED)
def test_a_typed_word_is_found_in_a_vocabulary(typed, word):
    vectors = WordVectors(["hello", "don't", "other"], np.eye(3))
    assert vectors.most_similar(typed) == vectors.most_similar(word)
    assert read_blank(f"{typed} ___", vectors.index)[0][:-1] == [word]


def test_a_blank_sees_the_nearest_known_words_on_each_side():
    words, roles = read_blank("A b, c x D ___ e x", set("abcde"))
    assert [w for w, role in zip(words, roles, strict=True) if role == "context"] == list("bcde")


@pytest.mark.parametrize(
    ("text", "cause"), [("a b", "one blank"), ("a _ b __", "one blank"), ("x ___", "vocabulary")]
)
def test_a_sentence_that_cannot_be_filled_is_refused(text, cause):
    with pytest.raises(CourseError, match=cause):
        read_blank(text, {"a", "b"})


@pytest.mark.parametrize(("typed", "word"), TYPED)
def test_lesson_10_reads_a_typed_word(typed, word):
    assert typed_word(typed) == word


@pytest.mark.parametrize("typed", ["", " ", "?!", "two words", "a" * 25])
def test_what_is_not_one_word_is_refused(typed):
    with pytest.raises(CourseError, match="one word"):
        typed_word(typed)
