import numpy as np
import pandas as pd
import pytest
import torch
from samples import contents, expected, lines_of

from utils.errors import CourseError
from utils.text import Corpus, read_corpus
from utils.training import train
from utils.vectors import WordVectors

SENTENCES = ["The dog barks.", "我们喜欢学习", "the cat, the dog"]
TOKENS = [["the", "dog", "barks"], ["我们", "喜欢", "学习"], ["the", "cat", "the", "dog"]]
GIVEN = {
    "lists": lambda: [None, *TOKENS, float("nan"), []],
    "generator": lambda: (tuple(line) for line in TOKENS),
    "sentences": lambda: pd.Series([np.nan, *SENTENCES, None], index=[9, 8, 7, 6, 5]),
    "string dtype": lambda: pd.Series([None, *SENTENCES], dtype="string"),
    "column of lists": lambda: pd.Series([*TOKENS, pd.NA]),
    "array": lambda: np.array(SENTENCES),
}


@pytest.mark.parametrize("kind", GIVEN)
def test_text_in_memory_reads_as_the_same_text_in_a_file(kind):
    assert contents(read_corpus(GIVEN[kind](), 1)) == expected("\n".join(SENTENCES))


@pytest.mark.parametrize("wrap", [list, iter, lambda lines: pd.Series(map(" ".join, lines))])
def test_train_takes_text_in_memory(wrap):
    lines = [["cat", "dog", "cow"], ["red", "blue", "pink"]] * 300
    assert train(wrap(lines), dim=16, seed=0).most_similar("cat", 1)[0][0] in lines[0]


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        (SENTENCES, "taken as a path.*tokenize"),
        (["long " * 900], "taken as a path.*tokenize"),
        (pd.DataFrame({"review": SENTENCES}), "give its column"),
        ([1, 2], "list of tokens"),
        ([[["a"]]], "a token must be"),
        ([], "empty"),
    ],
)
def test_what_is_no_text_gets_advice(given, advice):
    with pytest.raises(CourseError, match=advice):
        train(given)


@pytest.mark.parametrize("lines", [SENTENCES, "one text", [b"the dog"]])
def test_strings_are_never_cut_into_characters(lines):
    with pytest.raises(CourseError, match="list of tokens"):
        Corpus.from_lines(lines)


@pytest.mark.parametrize("kind", [list, np.array, torch.tensor])
def test_ids_become_words(kind, tmp_path):
    corpus = Corpus.from_lines([kind([7, 10, 7]), ["7", None, 10.0]])
    assert lines_of(corpus) == [["7", "10", "7"], ["7", "10"]] and corpus.rare_tokens == 0
    WordVectors(corpus.words, np.eye(2)).save(tmp_path / "ids.txt")
    assert WordVectors.load(tmp_path / "ids.txt").words == ["7", "10"]


def test_rare_words_leave_and_ties_go_by_the_alphabet():
    corpus = Corpus.from_lines([["b", "x", "a"], ["y"], ["a", "b", "c", "c", "c"]], min_count=2)
    assert contents(corpus) == (["c", "a", "b"], [3, 2, 2], [2, 1, 1, 2, 0, 0, 0], [0, 2, 7])
    assert corpus.rare_tokens == 2


def test_a_column_of_paths_is_read_as_files(saved):
    assert contents(read_corpus(pd.Series([str(saved("the dog"))]), 1)) == expected("the dog")
