"""The lessons' own cells, on a learner's text that is too little, unreadable or unknown."""

import ast
from itertools import chain
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest

from utils.errors import CourseError
from utils.shipped import DATA
from utils.study.catalogue import find_lessons
from utils.vectors import WordVectors
from utils.vectors.questions import read_pairs


class Lesson(SimpleNamespace):
    """A lesson's imports, and then only the cells that a test runs."""

    def __init__(self, number, **names):
        cells = nbformat.read(find_lessons([number])[0], as_version=4).cells
        super().__init__(_cells=[cell.source for cell in cells if cell.cell_type == "code"])
        self.run("start_lesson()", only=ast.Import | ast.ImportFrom)
        vars(self).update(device="cpu", seed=0, **names)

    def run(self, *marks, only=ast.stmt):
        for mark in marks:
            [cell] = [cell for cell in self._cells if mark in cell]
            kept = [node for node in ast.parse(cell).body if isinstance(node, only)]
            exec("\n".join(map(ast.unparse, kept)), vars(self))
        return self


def scores_on(words):
    lesson = Lesson("14").run("def scores_of(", only=ast.FunctionDef)
    words = list(dict.fromkeys(words))
    matrix = np.random.default_rng(0).standard_normal((len(words), 5))
    scores = lesson.scores_of(WordVectors(words, matrix))
    return scores, lesson.plot_scores({"yours": scores}, title="Scores")


@pytest.mark.parametrize(("pairs", "unscored"), [(2, 3), (3, 3), (12, 3), (60, 2)])
def test_lesson_14_shows_no_score_on_a_few_questions(pairs, unscored):
    rated = read_pairs(DATA / "wordsim353.tsv", None, None)[:pairs]
    analogy = ["boy", "girl", "brother", "sister"]
    scores, picture = scores_on(chain(analogy, *(pair[:2] for pair in rated)))
    (wordsim, covered), _, (accuracy, asked) = scores
    assert np.isnan(wordsim) == (pairs < 30) and np.isnan(accuracy) and covered > 0 and asked > 0
    assert sum("too few" in text.get_text() for text in picture.axes[0].texts) == unscored


READ, TRAIN, SAVE = "read_corpus(TEXT", "vectors = train(corpus", "vectors.save(path)"


@pytest.fixture
def after_one_text(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = saved((DATA / "chinese_sample.txt").read_bytes())
    lesson = Lesson("14", TEXT=text).run(READ, TRAIN, SAVE)
    (tmp_path / "my-vectors.npz").unlink()
    return lesson


@pytest.mark.parametrize("steps", [[READ, TRAIN], [READ], [TRAIN], []], ids=str)
@pytest.mark.parametrize("same_file", [False, True])
def test_lesson_14_never_saves_an_earlier_texts_vectors(after_one_text, steps, same_file, saved):
    lesson = after_one_text
    undecodable = saved("我们喜欢学习".encode("gbk"), "text.txt" if same_file else "other.txt")
    if not (same_file and READ in steps):
        lesson.TEXT = undecodable
    if READ in steps:
        for step in steps:
            with pytest.raises(CourseError):
                lesson.run(step)
    else:
        lesson.run(*steps)
    with pytest.raises(CourseError, match="Nothing is saved"):
        lesson.run(SAVE)
    assert not list(undecodable.parent.glob("*.npz"))


@pytest.mark.parametrize(
    "step", [TRAIN, "picks = [", "def neighbours_of(", "find_themes(vectors", "def scores_of("]
)
def test_lesson_14_says_in_one_line_why_it_cannot_go_on_after_a_failed_read(after_one_text, step):
    after_one_text.run("picks = [").TEXT = "absent.txt"
    with pytest.raises(CourseError, match="cannot read"):
        after_one_text.run(READ)
    after_one_text.live = lambda draw, word: draw("a")
    with pytest.raises(CourseError, match="no vectors yet"):
        after_one_text.run(step)


def test_lesson_18_writes_the_likeliest_entry_at_a_temperature_of_zero():
    lesson = Lesson("18").run("def write(")
    model = lesson.longer_trained(lesson.attention)
    first, second = (lesson.write(model, "dog (noun):", temperature=0) for _ in range(2))
    assert first == second and len(first.split()) > 3


def test_lesson_14_saves_nothing_for_a_text_that_was_read_but_not_trained_on(after_one_text):
    after_one_text.TEXT = DATA / "chinese_sample.txt"
    with pytest.raises(CourseError, match="Nothing is saved"):
        after_one_text.run(READ, SAVE)
    assert after_one_text.run(TRAIN, SAVE).path.exists()


@pytest.fixture(scope="module")
def look_up():
    lesson = Lesson("15").run(
        "wordnet_nouns()", "study of past", "wikipedia_vectors()", "def embed("
    )
    return lesson.run("def look_up(", only=ast.FunctionDef).look_up


def test_the_reverse_dictionary_lists_only_what_it_found_with_its_gloss(look_up):
    picture = look_up("pizza")
    assert "TF-IDF finds nothing, and your vectors say" in picture.alt_text()
    assert [len(ax.texts) for ax in picture.axes] == [0, 4]
    listed = look_up("dissolution").axes[0]
    hits = {
        a.get_text(): b.get_text()
        for a, b in zip(listed.get_yticklabels(), listed.texts, strict=True)
    }
    assert len(hits) < 4 and hits["divorce"] == "the legal dissolution of a marriage"


def test_the_reverse_dictionary_names_the_words_that_it_left_out(look_up):
    assert "Left out" not in look_up("end of a marriage").alt_text()
    assert "no vector: “marrriage”, “芯片” |" in look_up("end of Marrriage 芯片").alt_text()
    many = " ".join(letter * 30 for letter in "abcdefgh")
    assert "and 2 more" in look_up(f"dog {many}").alt_text()
    for query, named in [("marrriage", "“marrriage”"), ("", ""), ("?!", "")]:
        with pytest.raises(CourseError, match=f"Nothing was found.*{named}"):
            look_up(query)
