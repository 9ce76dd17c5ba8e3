import numpy as np
import pytest

from utils.errors import CourseError
from utils.text.ngrams import ngram_buckets
from utils.vectors import WordVectors


def random_vectors(words, **options):
    return WordVectors(words, np.random.default_rng(0).normal(size=(len(words), 8)), **options)


def test_neighbours_and_analogies_agree_with_gensim():
    theirs = pytest.importorskip("gensim.models").KeyedVectors(8)
    ours = random_vectors([f"w{i}" for i in range(200)])
    theirs.add_vectors(ours.words, ours.matrix)
    for got, wanted in [
        (ours.most_similar("w3"), theirs.most_similar("w3")),
        (ours.analogy("w1", "w2", "w3"), theirs.most_similar(["w2", "w3"], ["w1"])),
    ]:
        assert list(dict(got)) == list(dict(wanted))
        assert dict(got) == pytest.approx(dict(wanted), abs=1e-6)
    assert ours.similarity("w1", "w2") == pytest.approx(theirs.similarity("w1", "w2"), abs=1e-6)


def test_an_analogy_never_answers_with_its_own_words():
    vectors = WordVectors("abcd", [[1, 0], [1, 0.1], [0, 1], [-1, 0]])
    assert [word for word, _ in vectors.analogy("A", "b", "c")] == ["d"]


@pytest.mark.parametrize(
    ("query", "row"),
    [("Paris", 0), ("paris", 1), ("PARIS", 1), ("rome", 2), ("CAFE\u0301", 3), ("Don’t,", 4)],
)
def test_a_word_is_found_as_typed_and_else_as_normalised(query, row):
    vectors = random_vectors(["Paris", "paris", "Rome", "café", "don't"])
    assert query in vectors and np.array_equal(vectors[query], vectors.matrix[row])


def test_an_unknown_word_gets_close_spellings():
    with pytest.raises(CourseError, match="^'rivr' is not among .*close spellings: 'river'$"):
        random_vectors(["river", "stone"]).most_similar("rivr")


def test_fasttext_answers_for_an_unknown_word():
    table = np.random.default_rng(1).normal(size=(50, 8))
    vectors = random_vectors(["river", "stone"], ngram_vectors=table)
    assert vectors["Rivr"] == pytest.approx(table[ngram_buckets("rivr", 50)].mean(0), abs=1e-6)
    assert len(vectors.most_similar("rivr")) == 2 and "rivr" not in vectors
    with pytest.raises(CourseError):
        vectors[" "]


@pytest.mark.filterwarnings("error")
def test_zero_huge_and_tiny_vectors_give_no_nan():
    vectors = WordVectors(["zero", "huge", "tiny"], [[0, 0], [3e38, 3e38], [1e-44, 1e-44]])
    assert vectors.most_similar("huge") == [("tiny", pytest.approx(1)), ("zero", 0)]
    assert vectors.most_similar("zero") == [("huge", 0), ("tiny", 0)]
    assert vectors.analogy("huge", "huge", "zero") == [("tiny", 0)]


def test_the_embedding_is_a_copy_of_the_matrix():
    vectors = random_vectors(["a", "b"])
    layer = vectors.to_embedding(freeze=False)
    assert np.array_equal(layer.weight.detach()[vectors.index["b"]], vectors["b"])
    assert layer.weight.requires_grad and not vectors.to_embedding().weight.requires_grad
    layer.weight.data.zero_()
    assert vectors.matrix.all()


def test_shapes_must_fit():
    with pytest.raises(CourseError, match="2 words need"):
        WordVectors("ab", [[1.0]])


@pytest.mark.parametrize("query", ["C++", "C#", "#c", ".c", "c*", "$c"])
def test_a_sign_that_is_part_of_a_name_is_not_dropped(query):
    vectors = random_vectors(["c", "java"])
    assert query not in vectors and "(C)," in vectors
    with pytest.raises(CourseError, match="is not among"):
        vectors.similarity(query, "c")
