"""Handing lessons out, and collecting them."""

import csv
import io
import shutil

import pytest
from learners_folder import answer, editing, files_in, numbers_in, sources

from utils.cli import main
from utils.study.catalogue import find_lessons

RMSPROP, DELTA, ADAM = "03_rmsprop.ipynb", "04_adadelta.ipynb", "05_adam.ipynb"


def lessons_in(folder):
    """Each with whether it has a solution."""
    texts = {path.name: "".join(sources(path)) for path in folder.glob("*.ipynb")}
    return {name: "Solution</summary>" in text for name, text in texts.items()}


@pytest.mark.parametrize("solutions", [True, False])
@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("names", [["5"], ["rmsprop", "04", ADAM]])
def test_a_handout_stays_as_chosen(course, newer, tmp_path, launches, names, language, solutions):
    said = course("copy", *names, "--language", language, *["--no-solutions"] * (not solutions))
    mine, chosen = tmp_path / "mine", [RMSPROP, DELTA, ADAM][-len(names) :]
    assert not launches and ("without" in said) != solutions
    assert ("中文" in sources(mine / ADAM)[0]) == (language == "zh")
    answer(mine / ADAM, "5.1", "first_move = 1")
    for command in (["lab"], ["update"], ["lab", "--language", "en"]):
        with editing(newer / ADAM) as cells:
            cells[0].source += " Newer."
        assert "05_adam: updated" in course(*command)
        assert lessons_in(mine) == dict.fromkeys(chosen, solutions)
    assert "first_move = 1" in "".join(sources(mine / ADAM))
    assert solutions or not any(lessons_in(mine / "earlier").values())
    (mine / ADAM).unlink()
    course("lab")
    assert lessons_in(mine) == dict.fromkeys(chosen, solutions)
    assert "00_start_here" not in course("progress")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_solution_of_todays_course_is_left_and_every_hint_is(course, tmp_path, language):
    course("copy", "--no-solutions", "--language", language)
    course("lab")
    for original in find_lessons():
        copied = tmp_path / "mine" / original.name
        text, whole = "".join(sources(copied)), "".join(sources(original))
        assert "Solution</summary>" not in text and "解答</summary>" not in text
        assert text.count("<details>") == whole.count("<details>") - whole.count("Solution</sum")
        assert numbers_in(copied) == numbers_in(original)


def test_more_lessons_can_follow_but_none_is_replaced(course, newer, tmp_path):
    course("copy", "3")
    before = files_in(mine := tmp_path / "mine")
    assert "already holds 03_rmsprop" in course("copy", "3", "4", "--no-solutions", status=1)
    assert "another language" in course("copy", "4", "--language", "zh", status=1)
    assert "no lesson '77'" in course("copy", "4", "77", status=1)
    assert files_in(mine) == before
    course("copy", "4", "--no-solutions")
    assert lessons_in(mine) == {RMSPROP: True, DELTA: False}


@pytest.fixture
def handed_in(course, newer, tmp_path, monkeypatch):
    course("copy", "4", "5", "--no-solutions")
    monkeypatch.chdir(tmp_path)
    return lambda name: shutil.copytree(tmp_path / "mine", tmp_path / name)


def table(capsys, *folders):
    assert main(["progress", "--csv", "--", *folders]) == 0
    return [*csv.reader(io.StringIO(capsys.readouterr().out))][1:]


def test_a_row_for_each_folder_and_lesson(handed_in, tmp_path, capsys):
    answer(handed_in("one") / ADAM, "5.1", "first_move = 1")
    answer(renamed := handed_in("学生") / ADAM, "5.2", "corrected_rate = 1")
    renamed.rename(renamed.with_name("adam (1).ipynb"))
    shutil.rmtree(tmp_path / "学生" / ".lesson-versions")
    (tmp_path / "学生" / DELTA).write_bytes(b"{")
    (tmp_path / "empty").mkdir()
    assert table(capsys, "one", "学生", "empty") == [
        ["one", "04_adadelta", "4", "0", "0", "0", ""],
        ["one", "05_adam", "5", "1", "0", "0", ""],
        ["学生", "04_adadelta", "4", "0", "0", "0", "damaged: not a whole notebook"],
        ["学生", "05_adam", "5", "1", "0", "0", "saved as adam (1).ipynb"],
        ["empty", "04_adadelta", "4", "0", "0", "0", "not in this folder"],
        ["empty", "05_adam", "5", "0", "0", "0", "not in this folder"],
    ]
    assert main(["progress", "one", "empty"]) == 0
    assert capsys.readouterr().out.splitlines()[2].split() == ["one", "05_adam", *"5100"]
    assert main(["progress", "one", "typo"]) == 1 and "typo is not" in capsys.readouterr().err


def test_of_two_copies_the_one_with_more_answers_counts(handed_in, capsys):
    lesson = handed_in("one") / ADAM
    answer(shutil.copy(lesson, lesson.with_name("05_adam (1).ipynb")), "5.1", "first_move = 1")
    assert table(capsys, "one")[1][3:] == ["1", "0", "0", "saved as 05_adam (1).ipynb"]
    answer(lesson, "5.2", "corrected_rate = 1", "✗ Exercise {}: not right yet.")
    assert table(capsys, "one")[1][3:] == ["0", "1", "0", "also saved as 05_adam (1).ipynb"]


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "＝1+1"])
def test_a_students_text_stays_text(handed_in, capsys, name):
    handed_in(name), handed_in("a,=1;=2")
    assert [row[0] for row in table(capsys, name, "a,=1;=2")] == [f"'{name}"] * 2 + ["a,=1;=2"] * 2
