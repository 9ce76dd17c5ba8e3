"""Lessons and sets of lessons that somebody has made their own."""

import re
import shutil
from itertools import product

import pytest
from learners_folder import (
    RELEASES,
    answer,
    code_of,
    editing,
    exercise_at,
    last_section,
    numbers_in,
    released_folder,
    sources,
    take_exercise,
)
from nbformat.v4 import new_code_cell, new_markdown_cell

from utils.study.catalogue import find_lessons
from utils.study.outlines import version_of
from utils.study.run import run_lessons

DELTA, ADAM = "04_adadelta.ipynb", "05_adam.ipynb"


def lessons_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


def reword_all(folder):
    for path in folder.glob("*.ipynb"):
        with editing(path) as cells:
            cells[0].source += " Newer."


def drop_fold_outs(cells):
    cells[:] = [cell for cell in cells if not cell.source.startswith("<details>")]


def cut_solutions(cells):
    for cell in cells:
        cell.source = re.sub(r"(?s)<details><summary>(Solution|解答).*?</details>", "", cell.source)


def add_exercise(cells):
    cells += [new_code_cell("%%exercise 5.6\nextra = ..."), new_code_cell('check("5.6")')]


def copy_exercise(cells):
    cells.append(new_code_cell(cells[exercise_at(cells, "5.5")].source.replace("5.5", "bonus")))


def replace_lesson(cells):
    cells[:] = [new_markdown_cell("# Adam, my way"), new_code_cell("1 + 1")]


OWN_LESSONS = product([add_exercise, copy_exercise, replace_lesson], [*RELEASES, "hand", "lab"])
TODAYS_HANDOUTS = [(drop_fold_outs, "lab"), (cut_solutions, "lab")]


@pytest.mark.parametrize(("change", "made_by"), [*OWN_LESSONS, *TODAYS_HANDOUTS])
def test_a_teachers_lesson_is_left_alone(course, newer, tmp_path, change, made_by):
    mine = tmp_path / "mine"
    if made_by == "hand":
        released_folder(mine, ("00", "03", "04", "05"), "0.2.0")
        shutil.rmtree(mine / ".lesson-versions")
    elif made_by == "lab":
        course("lab")
    else:
        released_folder(mine, ("00", "03", "04", "05"), made_by)
    with editing(mine / ADAM) as cells:
        change(cells)
    before = (mine / ADAM).read_bytes()
    reword_all(newer)
    for command in (["lab"], ["update"], ["lab", "--language", "zh"]):
        assert "05_adam: left as it is, since it" in course(*command)
    assert (mine / ADAM).read_bytes() == before and "Newer." in sources(mine / DELTA)[0]


def handout(folder, lessons, release, change=cut_solutions):
    for path in released_folder(folder, lessons, release).glob("*.ipynb"):
        with editing(path) as cells:
            change(cells)
    return folder


def with_solutions(folder):
    shown = re.compile("<summary>(Solution|解答)")
    return [p.name for p in folder.glob("*.ipynb") if any(map(shown.search, sources(p)))]


@pytest.mark.parametrize("change", [drop_fold_outs, cut_solutions])
@pytest.mark.parametrize("release", RELEASES)
def test_an_earlier_handout_is_updated_and_never_gets_its_solutions(
    course, newer, tmp_path, release, change
):
    mine = handout(tmp_path / "mine", ("04", "05"), release, change)
    answer(mine / ADAM, "5.1", "first_move = 1")
    with editing(mine / ADAM) as cells:
        cells.insert(4, new_markdown_cell(note := "<details>For Friday:\n```\n1\n```</details>"))
    old = lessons_in(mine)
    for language in ("en", "zh", "en"):
        reword_all(newer)
        assert course("lab", "--language", language).count(": updated") == 2
        assert sources(mine / ADAM)[0].count("Newer.") == sources(newer / ADAM)[0].count("Newer.")
        assert lessons_in(mine).keys() == old.keys() and not with_solutions(mine)
        assert note in sources(mine / ADAM) and "first_move = 1" in code_of(mine / ADAM, "5.1")
        assert numbers_in(mine / ADAM) == numbers_in(newer / ADAM)
    assert old.items() < lessons_in(mine / "earlier").items() and "up to date" in course("update")
    (mine / DELTA).write_bytes(b"damaged")
    assert "04_adadelta: damaged" in course("lab") and not with_solutions(mine)


def test_a_whole_course_without_solutions_gains_lessons_without_them_and_runs(course, tmp_path):
    course("lab", folder=(mine := handout(tmp_path / "mine", ("",), "0.1.0")))
    assert sorted(lessons_in(mine)) == [path.name for path in find_lessons()]
    assert not with_solutions(mine) and run_lessons([str(mine / "00_start_here.ipynb")]) == 0


def test_one_lesson_without_solutions_takes_none_from_the_others(course, newer, tmp_path):
    mine = released_folder(tmp_path / "mine", ("00", "03", "05"), "0.2.0")
    with editing(mine / "03_rmsprop.ipynb") as cells:
        cut_solutions(cells)
    course("lab")
    assert sorted(with_solutions(mine)) == ["00_start_here.ipynb", DELTA, ADAM]


@pytest.mark.parametrize("change", [cut_solutions, add_exercise])
def test_so_is_one_that_the_teachers_own_course_wrote(course, newer, tmp_path, change):
    original = (newer / ADAM).read_bytes()
    with editing(newer / ADAM) as cells:
        change(cells)
    course("lab")
    (newer / ADAM).write_bytes(original)
    before = lessons_in(tmp_path / "mine")
    assert "left as it is" in course("lab") and lessons_in(tmp_path / "mine") == before


def test_so_is_any_that_a_changed_release_0_2_0_wrote(course, newer, tmp_path):
    mine = released_folder(tmp_path / "mine", ("05",), "0.2.0")
    with editing(mine / ADAM) as cells:
        cells[0].source += " For my class."
    (mine / ".lesson-versions" / "05_adam").write_bytes(version_of({"cells": cells}).encode())
    before = lessons_in(mine)
    assert "no release's lesson" in course("lab") and lessons_in(mine) == before


def test_an_exercise_that_a_later_release_drops_was_no_teachers(
    course, newer, tmp_path, monkeypatch
):
    original = (newer / ADAM).read_bytes()
    with editing(newer / ADAM) as cells:
        add_exercise(cells)
    monkeypatch.setattr("importlib.metadata.version", lambda package: "0.9.0")
    course("lab")
    answer(path := tmp_path / "mine" / ADAM, "5.6", "extra = 1")
    (newer / ADAM).write_bytes(original)
    monkeypatch.setattr("importlib.metadata.version", lambda package: "0.10.0")
    course("lab")
    assert last_section(path) == ["%%exercise 5.6\nextra = 1"]


def test_a_learner_who_deletes_or_borrows_an_exercise_is_no_teacher(course, mine, newer):
    take_exercise(mine / ADAM, "5.3")
    with editing(mine / ADAM) as cells:
        del cells[exercise_at(cells, "5.1") + 2]
        cells.append(new_code_cell("%%exercise 4.1\nfirst_move = 4"))
    reword_all(newer)
    course("lab")
    assert code_of(mine / ADAM, "5.3") == code_of(newer / ADAM, "5.3")
    assert last_section(mine / ADAM) == ["%%exercise 4.1\nfirst_move = 4"]


@pytest.mark.parametrize("chosen", [("01", "02", "03", "04", "05"), ("09",), ("0",)])
@pytest.mark.parametrize("made_by", ["0.1.0", "0.2.0", "today"])
@pytest.mark.parametrize("records", [True, False])
def test_a_chosen_set_stays_so(course, tmp_path, launches, chosen, made_by, records):
    mine = tmp_path / "mine"
    course("lab") if made_by == "today" else released_folder(mine, release=made_by)
    for path in mine.glob("*.ipynb"):
        if not path.name.startswith(chosen):
            path.unlink()
    if not records:
        shutil.rmtree(mine / ".lesson-versions")
    names = sorted(lessons_in(mine))
    course("lab"), course("update")
    assert sorted(lessons_in(mine)) == names
    assert f"--LabApp.default_url=/lab/tree/{names[0]}" in launches[-1]


def test_so_does_a_set_that_the_teachers_own_course_wrote(course, newer, tmp_path):
    others = {path: path.read_bytes() for path in newer.glob("0[03]*.ipynb")}
    for path in others:
        path.unlink()
    course("lab")
    for path, data in others.items():
        path.write_bytes(data)
    course("lab")
    assert sorted(lessons_in(tmp_path / "mine")) == [DELTA, ADAM]


def test_an_answer_whose_exercise_has_left_the_chosen_set_stays_in_its_lesson(course, mine, newer):
    for name in ("00_start_here.ipynb", DELTA):
        (mine / name).unlink()
    answer(mine / ADAM, "5.4", "adamw = 1")
    with editing(newer / DELTA) as cells:
        cells += take_exercise(newer / ADAM, "5.4")
    course("lab")
    assert not (mine / DELTA).exists() and last_section(mine / ADAM)[0].endswith("adamw = 1")


def test_a_lesson_that_was_renamed_or_alone_deleted_comes_back(course, mine):
    everything = lessons_in(mine)
    (mine / ADAM).unlink()
    course("lab")
    assert lessons_in(mine) == everything
    for name in everything:
        (mine / name).rename(mine / f"old {name}")
    (mine / f"old {DELTA}").rename(mine / DELTA)
    course("lab")
    assert everything.items() < lessons_in(mine).items()
