import subprocess
import sys

import nbformat
import pytest
from learners_folder import (
    START_CELL,
    answer,
    code_of,
    editing,
    exercise_at,
    files_in,
    judged,
    last_section,
    released_folder,
    take_exercise,
)
from nbformat.v4 import new_code_cell, new_notebook

from utils.study.run import execute

START, DELTA, ADAM = "00_start_here.ipynb", "04_adadelta.ipynb", "05_adam.ipynb"
RIGHT, WRONG = "✓ Exercise {}: correct.", "✗ Exercise {}: not right."


def test_progress_counts_what_is_solved_names_the_next_and_changes_nothing(course, mine):
    answer(mine / START, "0.1", "length = abs")
    answer(mine / ADAM, "5.1", "first_move = 1", "✓ 练习 {}：正确。")
    answer(mine / ADAM, "5.2", "rate = 1", f"✓ my own print\n{WRONG} Hint:\n✓ or not")
    (mine / "03_rmsprop.ipynb").unlink()
    before = files_in(mine)
    assert course("progress").splitlines() == [
        "00_start_here  1 of 1 solved",
        "03_rmsprop     not in this folder",
        "04_adadelta    0 of 4 solved",
        "05_adam        1 of 5 solved; not right yet: 5.2",
        "",
        "Solved 2 of 14 exercises, as last saved.",
        "Next: exercise 4.1 in 04_adadelta.ipynb",
    ]
    assert files_in(mine) == before


@pytest.mark.parametrize(
    "saved",
    [
        {"printed": ""},
        {"printed": "○ Exercise {}: not attempted yet."},
        {"printed": "✓ Exercise 5.11: correct."},
        {"counts": (9, 8), "recorded": False},
        {"counts": (None, 8), "recorded": False},
        {"code": "first_move = ..."},
    ],
    ids=["cleared", "as shipped", "another's", "run since", "not run", "undone"],
)
def test_an_answer_without_a_verdict_of_its_own_is_not_solved(course, mine, saved):
    answer(mine / ADAM, "5.1", **{"code": "first_move = 1"} | saved)
    assert "0 of 5 solved; to check: 5.1\n" in course("progress")


def test_a_verdict_holds_only_for_the_code_that_was_checked(course, mine):
    path, right = mine / START, "\ndef length(x):\n    return x.norm()  # 我的\n\n"
    answer(path, "0.1", right, printed="")
    with editing(path) as cells:
        at = exercise_at(cells, "0.1")
        execute(run := new_notebook(cells=[new_code_cell(START_CELL), *cells[at : at + 2]]), mine)
        cells[at : at + 2] = run.cells[1:]
    for code, state in [(right, "1 of 1"), (right.strip(), "1 of 1"), ("length = 1", "0 of 1")]:
        with editing(path) as cells:
            cells[at].source = f"%%exercise 0.1\n{code}"
        assert f" {state} solved" in course("progress").splitlines()[0]


@pytest.mark.parametrize("heading", ["%%exercise 5.1\n", ""])
@pytest.mark.parametrize("own_check", [False, True])
@pytest.mark.parametrize("last", [RIGHT, WRONG])
def test_after_a_restart_the_attempt_last_judged_counts(course, mine, heading, own_check, last):
    answer(mine / ADAM, "5.1", "first_move = 1", WRONG if last == RIGHT else RIGHT, (40, 41))
    with editing(mine / ADAM) as cells:
        at = exercise_at(cells, "5.1")
        second = new_code_cell(heading + "first_move = 2", execution_count=4)
        if own_check:
            cells[at + 2 : at + 2] = [second, check := new_code_cell('check("5.1")')]
        else:
            cells[at + 1 : at + 2] = [second, check := cells[at + 1]]
        judged(check, "5.1", last, second.source).execution_count = 5
        if last == WRONG:  # without the time, ✓ is taken for the last
            check.metadata.execution = {"iopub.execute_input": "2025-01-01T10:00:00Z"}
    state = "1 of 5 solved\n" if last == RIGHT else "0 of 5 solved; not right yet: 5.1\n"
    assert state in course("progress")
    course("lab", "--language", "zh")
    assert state in course("progress") and code_of(mine / ADAM, "5.1") == "first_move = 2"
    assert last_section(mine / ADAM)[0].endswith("\nfirst_move = 1")


def test_where_the_code_was_not_recorded_the_attempt_run_before_the_check_counts(course, mine):
    answer(mine / ADAM, "5.1", "first_move = 1", counts=(40, 5), recorded=False)
    with editing(mine / ADAM) as cells:
        second = new_code_cell("%%exercise 5.1\nfirst_move = 2", execution_count=4)
        cells.insert(exercise_at(cells, "5.1") + 1, second)
    course("lab", "--language", "zh")
    assert "1 of 5 solved" in course("progress") and code_of(mine / ADAM, "5.1") == "first_move = 2"


def test_progress_is_not_fooled_by_deleted_renamed_or_damaged_work(course, mine):
    take_exercise(mine / ADAM, "5.3")
    answer(mine / DELTA, "4.1", "first_move = 1")
    (mine / DELTA).rename(mine / "mine\x1b.ipynb")
    (mine / START).write_text('{"cells": [3]}', encoding="utf-8")
    nbformat.write(new_notebook(cells=[new_code_cell("1")]), mine / "Untitled.ipynb")
    said = course("progress")
    assert "damaged" in said and "0 of 5 solved" in said and "Solved 0 of 14" in said
    assert "1 of 4 solved; a copy of 04_adadelta" in said
    assert "\x1b" not in said and "Untitled" not in said


@pytest.mark.parametrize("command", ["progress", "update"])
def test_a_folder_without_lessons_is_refused(course, tmp_path, command):
    for folder in (tmp_path, tmp_path / "typo"):
        assert "no lessons in" in course(command, folder=folder, status=1)
    assert not list(tmp_path.iterdir())


def test_progress_imports_nothing_heavy(tmp_path):
    program = "import sys, utils.cli; assert utils.cli.main() == 0; print(*sys.modules)"
    command = [sys.executable, "-c", program, "progress", released_folder(tmp_path, ("00",))]
    heavy = {b"torch", b"matplotlib", b"numba", b"nbformat", b"IPython", b"babel"}
    assert not heavy & set(subprocess.check_output(command).split())
