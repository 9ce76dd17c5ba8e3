"""A learner's folder, against a course that each test changes."""

import errno
import os
import shutil
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path
from random import Random

import nbformat
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from learners_folder import (
    answer,
    code_of,
    editing,
    exercise_at,
    files_in,
    judged,
    last_section,
    numbers_in,
    read,
    released_folder,
    renumbered,
    rewrite,
    sources,
    take_exercise,
)
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from utils.cli import main
from utils.language import LANGUAGES, folder_language
from utils.study import catalogue
from utils.study.carrying import LAST_SECTION
from utils.study.update import update_folder

START, DELTA, ADAM = "00_start_here.ipynb", "04_adadelta.ipynb", "05_adam.ipynb"
NEW = "17_new.ipynb"
RATE = "def corrected_rate(lr, betas, t):\n    return lr"
ADAMW = "def adamw(x, g, state, *, lr, betas, eps, decay):\n    return x  # 我的"


def reword(path):
    with editing(path) as cells:
        cells[0].source += " Newer."


def add_exercise(path, taken, old, new):
    if not path.exists():
        nbformat.write(new_notebook(cells=[new_markdown_cell("# New")]), path)
    with editing(path) as cells:
        cells += [cell | {"id": f"moved-{cell.id}"} for cell in renumbered(taken, old, new)]


def move_adamw(newer):
    """5.4 goes to a new lesson, and 5.5 takes its number."""
    add_exercise(newer / NEW, take_exercise(newer / ADAM, "5.4"), "5.4", "17.1")
    add_exercise(newer / ADAM, take_exercise(newer / ADAM, "5.5"), "5.5", "5.4")


TYPING = st.tuples(
    st.sampled_from(["code", "note", "raw", "edit", "overwrite", "answer", "attempt", "duplicate"]),
    st.sampled_from([START, DELTA, ADAM]),
    st.integers(0, 999),
    st.text(max_size=20) | st.sampled_from(["```", "x = (", "\n%%exercise 5.1\n", "</details>"]),
)


def type_into(path, how, spot, text):
    number = (numbers := numbers_in(path) or ["5.1"])[spot % len(numbers)]
    with editing(path) as cells:
        cell, at = cells[spot % len(cells)], spot % (len(cells) + 1)
        if how in ("answer", "overwrite") and number in numbers_in(path):
            cell = cells[exercise_at(cells, number)]
        if how == "overwrite" and "typed" not in cell.source:
            cell.source = text
        elif how in ("edit", "answer", "overwrite"):
            cell.source += f"\n{text}"
        elif how == "duplicate":
            cells.insert(at, cell | {"source": f"{cell.source}\n{text}"})
        else:
            new = {"note": new_markdown_cell, "raw": new_raw_cell}.get(how, new_code_cell)
            cells.insert(at, new(f"%%exercise {number}\n{text}" if how == "attempt" else text))


@settings(
    max_examples=30,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    rounds=st.lists(st.tuples(st.lists(TYPING, max_size=12), st.integers()), min_size=1, max_size=2)
)
def test_whatever_is_typed_is_still_in_a_lesson_after_an_update(course, newer, rounds):
    with tempfile.TemporaryDirectory() as root, pytest.MonkeyPatch.context() as patch:
        patch.setattr(catalogue, "NOTEBOOKS", later := shutil.copytree(newer, Path(root, "later")))
        course("lab", folder=(mine := Path(root, "mine")))
        typed = []
        for typing, seed in rounds:
            for how, name, spot, text in typing:
                typed.append(f"typed{len(typed)}: {text};")
                type_into(mine / name, how, spot, typed[-1])
            rewrite(later, Random(seed))
            said = course("lab", "--language", LANGUAGES[seed % 2], folder=mine)
            assert said.count(": updated") == 4, said
            now = "\n".join(text for path in mine.glob("*.ipynb") for text in sources(path))
            assert [text for text in typed if text not in now] == []
            for path in later.glob("*.ipynb"):
                assert numbers_in(mine / path.name) == numbers_in(path)
                nbformat.validate(read(mine / path.name))


@pytest.mark.parametrize("command", ["lab", "update"])
def test_an_update_keeps_the_verdicts_that_still_hold(course, mine, newer, command):
    for number, code in {"5.1": "first_move = 1", "5.2": RATE, "5.4": ADAMW}.items():
        answer(mine / ADAM, number, code)
    with editing(newer / ADAM) as cells:
        cells[exercise_at(cells, "5.1") - 1].source += " Now with another rate."
        cells[exercise_at(cells, "5.2")].source = "%%exercise 5.2 corrected-rate\ndef renamed(t):"
    old, untouched = (mine / ADAM).read_bytes(), (mine / DELTA).read_bytes()
    assert course(command).splitlines()[:4] == [
        f"05_adam: updated; your old copy is {mine / 'earlier' / ADAM}",
        "  your answer to 5.1 is in place. The exercise has changed. Check it again.",
        "  your answer to 5.2 is in place. The exercise has changed. Check it again.",
        "  your answer to 5.4 is in place.",
    ]
    assert code_of(mine / ADAM, "5.2").startswith(RATE)
    assert code_of(mine / ADAM, "5.2").endswith("\n# def renamed(t):")
    assert code_of(mine / ADAM, "5.4") == ADAMW
    assert "1 of 5 solved; to check: 5.1, 5.2" in course("progress")
    assert (mine / "earlier" / ADAM).read_bytes() == old
    assert (mine / DELTA).read_bytes() == untouched

    after = files_in(mine)
    assert "up to date" in course("update") and files_in(mine) == after


def test_an_answer_follows_its_exercise_with_the_code_that_it_needs(course, mine, newer):
    answer(mine / ADAM, "5.4", "adamw = outer")
    answer(mine / ADAM, "5.5", "amsgrad = 1")
    with editing(mine / ADAM) as cells:
        cells.insert(20, new_code_cell("outer = inner"))
        cells.insert(15, new_code_cell("unrelated = 1"))
        cells.insert(10, new_code_cell("inner = 1"))
    move_adamw(newer)
    said = course("update")
    assert "5.4 is now in 17_new." in said and "5.5 is now 5.4." in said
    assert sources(mine / NEW)[2:4] == ["inner = 1", "outer = inner"]
    assert code_of(mine / NEW, "17.1") == "adamw = outer"
    assert code_of(mine / ADAM, "5.4") == "amsgrad = 1" and not last_section(mine / ADAM)
    assert "1 of 4 solved\n" in (said := course("progress")) and "to check: 17.1" in said


@pytest.mark.parametrize("answered", [False, True])
def test_a_moved_answer_replaces_no_other(course, mine, newer, answered):
    answer(mine / ADAM, "5.4", "adamw = 1")
    old = (mine / ADAM).read_bytes()
    move_adamw(newer)
    (mine / ADAM).unlink()
    course("lab")
    with editing(mine / NEW) as cells:
        cells.append(new_code_cell("scribble"))
    if answered:
        answer(mine / NEW, "17.1", "adamw = 12")
    (mine / ADAM).write_bytes(old)
    course("update")
    assert code_of(mine / NEW, "17.1") == ("adamw = 12" if answered else "adamw = 1")
    assert len(last_section(mine / ADAM)) == answered and sources(mine / NEW)[-1] == "scribble"


def test_a_dropped_exercise_is_not_taken_for_its_namesake_or_its_successor(course, mine, newer):
    assert code_of(mine / DELTA, "4.1") == code_of(mine / ADAM, "5.1")
    answer(mine / ADAM, "5.1", "first_move = 123")
    with editing(newer / ADAM) as cells:
        cells[exercise_at(cells, "5.1")].source = "%%exercise 5.1 another\nfirst_move = ..."
    assert "your answer to 5.1 is in the last section" in course("update")
    assert code_of(mine / DELTA, "4.1") == code_of(mine / ADAM, "5.1") == "first_move = ..."
    for language in ("zh", "en"):
        course("lab", "--language", language)
        assert sources(mine / ADAM)[-2] == LAST_SECTION[language]
        assert last_section(mine / ADAM) == ["%%exercise 5.1 adam-first-step\nfirst_move = 123"]
    assert LAST_SECTION.keys() == set(LANGUAGES)


@pytest.mark.parametrize("first_line", ["", "%%exercise 52\n", "\n%%exercise 5.2  # mine\n"])
def test_an_answer_is_found_without_its_first_line(course, mine, newer, first_line):
    with editing(mine / ADAM) as cells:
        cells[exercise_at(cells, "5.2")].source = first_line + RATE
    reword(newer / ADAM)
    course("update")
    comment = "  # mine" * ("#" in first_line)
    assert f"%%exercise 5.2 corrected-rate{comment}\n{RATE}" in sources(mine / ADAM)


def test_an_own_cell_hides_no_name_that_the_lesson_has_come_to_use(course, mine, newer):
    typed = ["gauge = 3", "unrelated = 1", "print(gauge)"]
    with editing(mine / ADAM) as cells:
        for at, code in zip((6, 9, 12), typed, strict=True):
            cells.insert(at, new_code_cell(code))
    with editing(newer / ADAM) as cells:
        cells[2].source += "\nfrom utils.new import gauge"
        cells.insert(20, new_code_cell("gauge(x)"))
    assert "your cell that sets gauge is further down" in course("update")
    order = ["unrelated = 1", "gauge(x)", "gauge = 3", "print(gauge)"]
    assert [text for text in sources(mine / ADAM) if text in order] == order


@pytest.mark.parametrize("cell_is_new", [False, True])
def test_an_own_cell_hides_a_name_only_from_cells_that_ran_on_it_before(
    course, newer, tmp_path, cell_is_new
):
    with editing(newer / ADAM) as cells:
        cells[2].source += "\ngauge = 1"
        cells.append(new_code_cell("print(gauge)"))
    course("lab")
    answer(mine := tmp_path / "mine" / ADAM, "5.2", "def corrected_rate(gauge):\n    return gauge")
    with editing(mine) as cells:
        cells.insert(6, new_code_cell("gauge = 3"))
    with editing(newer / ADAM) as cells:
        cells[-1 if cell_is_new else 0].source += "  # newer"
    course("update")
    assert (sources(mine)[-1] if cell_is_new else sources(mine)[6]) == "gauge = 3"


def test_edits_that_need_one_another_are_set_aside_together(course, newer, tmp_path):
    with editing(newer / ADAM) as cells:
        cells += map(new_code_cell, ["def gauge(): return 1", "size = gauge()", "print(size)"])
    course("lab")
    with editing(mine := tmp_path / "mine" / ADAM) as cells:
        for cell in cells[-3:]:
            cell.source = cell.source.replace("gauge", "meter").replace("print", "abs")
    course("lab", "--language", "zh")
    assert last_section(mine) == ["def meter(): return 1", "size = meter()"]
    assert sources(mine)[-6:-3] == ["def gauge(): return 1", "size = gauge()", "abs(size)"]


def second_attempt(path, first, between, code, where="a plain cell"):
    """Returns the position of the exercise's cell. The second attempt has the tick."""
    answer(path, "5.1", first)
    with editing(path) as cells:
        check = judged(cells[at := exercise_at(cells, "5.1") + 1], "5.1", "✓ Exercise {}", code)
        if where == "the check's cell":
            check.source = code
        else:
            cells.insert(at, new_code_cell("%%exercise 5.1\n" * (where == "a second cell") + code))
        cells[at:at] = map(new_code_cell, between)
    return at - 1


@pytest.mark.parametrize("where", ["a second cell", "a plain cell", "the check's cell"])
@pytest.mark.parametrize(
    ("first", "between", "code"),
    [
        ("from math import log\nfirst_move = 1 / 0", [], "first_move = log(2)"),
        ("from math import *\nfirst_move = 1", [], "first_move = log(2)"),
        ("moves = []\nmoves.append(1)\nfirst_move = 0", [], "first_move = moves"),
        ("half = 1\nfirst_move = 1", [], "half = half / 2\nfirst_move = half"),
        ("half = 1\nfirst_move = 1", ["half = 0.5"], "first_move = half"),
        ("half = 1", ["whole = 2 * half"], "first_move = whole"),
    ],
)
def test_an_answer_still_runs_after_all_that_it_builds_on(
    course, mine, where, first, between, code
):
    code += '\ncheck("5.1")' * (where == "the check's cell")
    at = second_attempt(mine / ADAM, first, between, code, where)
    for language in ("zh", "en", "zh"):
        assert "last section" not in course("lab", "--language", language)
        assert "1 of 5 solved\n" in course("progress")
        wanted = [first, *between, f"%%exercise 5.1 adam-first-step\n{code}", 'check("5.1")']
        assert sources(mine / ADAM)[at : at + len(wanted)] == wanted


@pytest.mark.parametrize("code", ["first_move = 2 * first_move", "first_move *= 2"])
def test_an_answer_that_only_changes_an_earlier_one_loses_its_tick_and_nothing_else(
    course, mine, code
):
    at = second_attempt(mine / ADAM, "first_move = 1", [], code)
    assert "continues an earlier attempt" in course("lab", "--language", "zh")
    assert "0 of 5 solved; to check: 5.1" in course("progress")
    wanted = ["first_move = 1", f"%%exercise 5.1 adam-first-step\n{code}"]
    assert sources(mine / ADAM)[at : at + 2] == wanted


def test_a_second_attempt_that_stands_alone_takes_the_first_ones_place(course, mine):
    second_attempt(mine / ADAM, "first_move = 1", [], "first_move = 2")
    course("lab", "--language", "zh")
    assert [text for text in sources(mine / ADAM) if "first_move = 2" in text] == [
        "%%exercise 5.1 adam-first-step\nfirst_move = 2"
    ]
    assert last_section(mine / ADAM) == ["%%exercise 5.1 adam-first-step\nfirst_move = 1"]


@pytest.mark.parametrize("between", ["print(1)", "print(first_move)"])
def test_an_answer_above_its_cell_stays_there_too_only_if_it_is_needed(course, mine, between):
    with editing(mine / ADAM) as cells:
        judged(cells[at := exercise_at(cells, "5.1") + 1], "5.1", "✓ {}", code := "first_move = 2")
        cells[at - 1 : at - 1] = map(new_code_cell, [code, between])
    course("lab", "--language", "zh")
    assert code_of(mine / ADAM, "5.1") == code
    assert (code in sources(mine / ADAM)) == ("first_move" in between)


@pytest.mark.parametrize("set_in", ["a cell of one's own", "the first attempt"])
def test_code_that_an_answer_needs_still_hides_no_name_of_the_lesson(
    course, newer, tmp_path, set_in
):
    with editing(newer / ADAM) as cells:
        cells[2].source += "\ngauge = 1"
        cells += [new_code_cell("print(gauge)")] * (set_in == "the first attempt")
    course("lab")
    first = ("gauge = 3\nfirst_move = 0", []) if "first" in set_in else ("pass", ["gauge = 3"])
    second_attempt(mine := tmp_path / "mine" / ADAM, *first, "first_move = gauge")
    with editing(newer / ADAM) as cells:
        cells.append(new_markdown_cell("More") if "first" in set_in else new_code_cell("gauge"))
    assert "It needs code from your cell further down" in course("update")
    assert "to check: 5.1" in course("progress")
    assert [text for text in sources(mine) if "gauge" in text][-1].startswith("gauge = 3")


@pytest.mark.parametrize("editor", ["renumbers the ids", "writes CRLF"])
def test_an_edit_stays_in_place_whatever_the_editor(course, mine, newer, editor):
    with editing(mine / ADAM) as cells:
        cells[2].source += "\nseed = 7"
        cells.insert(2, new_code_cell("device = None"))
        code = [cell.source for cell in cells if cell.cell_type == "code"]
        for n, cell in enumerate(cells):
            cell.id = str(n) if editor == "renumbers the ids" else cell.id
            cell.source = cell.source.replace("\n", "\r\n" if editor == "writes CRLF" else "\n")
    assert "to check" not in course("progress")
    reword(newer / ADAM)
    assert "last section" not in course("update")
    now = [cell.source for cell in read(mine / ADAM).cells if cell.cell_type == "code"]
    assert [text.replace("\r", "") for text in now] == code


def test_an_unchecked_answer_is_not_told_that_its_exercise_has_changed(course, mine):
    path = mine / "03_rmsprop.ipynb"
    [heading] = [text for text in sources(path) if " spike-recovery\n" in text]
    answer(path, heading.split()[1], "recovery_steps = 1", printed="", recorded=False)
    assert "is in place.\n" in course("lab", "--language", "zh")


@pytest.mark.parametrize("saved_by", ["Jupyter", "Colab"])
def test_an_answer_keeps_the_imports_that_it_took_from_the_lesson(course, mine, newer, saved_by):
    answer(mine / ADAM, "5.1", "first_move = cmath.sqrt(halfway([1]))")
    with editing(mine / ADAM) as cells:
        cells[2].source += "\nimport cmath, glob\nfrom statistics import mode, median as halfway"
        for cell in cells if saved_by == "Colab" else []:
            cell.metadata["id"] = cell.pop("id")
    with editing(newer / ADAM) as cells:
        cells[2].source += "\n# other imports"
    for language in ("en", "zh"):
        course("lab", "--language", language)
        assert sources(mine / ADAM)[3] == "from statistics import median as halfway\nimport cmath"
        assert len(last_section(mine / ADAM)) == 1
        nbformat.validate(read(mine / ADAM))


def test_own_cells_and_edits_of_unchanged_cells_stay_where_they_are(course, mine, newer):
    answer(mine / ADAM, "5.1", "first_move = helper()")
    with editing(mine / ADAM) as cells:
        cells.insert(exercise_at(cells, "5.1"), new_code_cell("def helper(): return 1"))
        cells[5:5] = [new_markdown_cell("A note"), new_code_cell("print(1)"), new_raw_cell("raw")]
        cells[2].source += "\nimport itertools"
        cells[3].source += " (I see!)"
        cells += [new_code_cell(cells[1].source)]
        cells.insert(0, new_markdown_cell("My name"))
    before = sources(mine / ADAM)
    for _ in range(2):
        reword(newer / ADAM)
        before[1] += " Newer."
        course("update")
        assert sources(mine / ADAM) == before and "1 of 5 solved\n" in course("progress")


def test_own_code_stays_above_what_uses_it_when_cells_move(course, mine, newer):
    answer(mine / ADAM, "5.5", "amsgrad = outer")
    with editing(mine / ADAM) as cells:
        cells.insert(30, new_code_cell("outer = inner"))
        cells.insert(20, new_code_cell("inner = 1"))
    taken = take_exercise(newer / ADAM, "5.5")
    with editing(newer / ADAM) as cells:
        cells[5:5] = taken
    course("update")
    assert sources(mine / ADAM)[6:8] == ["inner = 1", "outer = inner"]
    assert exercise_at(read(mine / ADAM).cells, "5.5") == 8


def test_own_code_stays_above_own_code_that_uses_it(course, mine, newer):
    with editing(mine / ADAM) as cells:
        cells.insert(30, new_code_cell("print(inner)"))
        cells.insert(20, new_code_cell("inner = 1"))
    with editing(newer / ADAM) as cells:
        cells.insert(5, cells.pop(29))
    course("update")
    assert sources(mine / ADAM)[6:8] == ["inner = 1", "print(inner)"]


def test_notes_around_an_exercise_follow_it_to_its_new_number(course, mine, newer):
    with editing(mine / ADAM) as cells:
        at = exercise_at(cells, "5.5")
        cells.insert(at + 2, new_markdown_cell("under the check"))
        cells.insert(at, new_markdown_cell("above the exercise"))
    question, *taken = take_exercise(newer / ADAM, "5.5")
    with editing(newer / ADAM) as cells:
        cells.insert(5, question)
    add_exercise(newer / ADAM, taken, "5.5", "5.9")
    course("update")
    above, _, check, under, _ = sources(mine / ADAM)[-5:]
    assert (above, check, under) == ("above the exercise", 'check("5.9")', "under the check")


def test_a_check_of_ones_own_keeps_no_verdict_that_is_out_of_date(course, mine, newer):
    answer(mine / ADAM, "5.1", "first_move = 1")
    with editing(mine / ADAM) as cells:
        cells.append(cells[exercise_at(cells, "5.1") + 1] | {"id": "own"})
    with editing(newer / ADAM) as cells:
        cells[exercise_at(cells, "5.1") - 1].source += " Now with another rate."
    course("update")
    assert "0 of 5 solved; to check: 5.1" in course("progress")


def test_a_check_of_ones_own_goes_on_checking_the_same_exercise(course, mine, newer):
    own = "rate = 5.5\ncheck('{}')\ncheck(\"5.1\")  # not 5.5"
    with editing(mine / ADAM) as cells:
        cells.append(new_code_cell(own.format("5.5")))
    move_adamw(newer)
    course("update")
    assert own.format("5.4") in sources(mine / ADAM)


def test_a_swap_of_exercises_that_is_stopped_halfway_loses_neither(course, mine, newer):
    answer(mine / DELTA, "4.4", "dog = 44")
    answer(mine / ADAM, "5.5", "amsgrad = 55")
    dog, amsgrad = take_exercise(newer / DELTA, "4.4"), take_exercise(newer / ADAM, "5.5")
    add_exercise(newer / DELTA, amsgrad, "5.5", "4.4")
    add_exercise(newer / ADAM, dog, "4.4", "5.5")
    assert next(update_folder(mine)).startswith("04_adadelta: updated")
    course("update")
    assert code_of(mine / DELTA, "4.4") == "amsgrad = 55"
    assert last_section(mine / DELTA)[0].endswith("dog = 44")


@pytest.mark.parametrize("cell_changed", [True, False])
def test_an_edit_that_cannot_stay_goes_to_the_last_section(course, mine, newer, cell_changed):
    answer(mine / ADAM, "5.1", "first_move = my_guess")
    with editing(mine / ADAM) as cells:
        cells[2].source = edit = cells[2].source * cell_changed + "\nmy_guess = 1"
    with editing(newer / ADAM) as cells:
        cells[2 if cell_changed else 0].source += "\n# newer"
    assert "may need code from the last section" in course("update")
    assert last_section(mine / ADAM) == [edit] and "to check: 5.1" in course("progress")
    assert sources(mine / ADAM)[2] == sources(newer / ADAM)[2]


def test_a_later_update_overwrites_nothing_in_earlier(course, mine, newer):
    old = []
    for attempt in range(3):
        answer(mine / ADAM, "5.1", f"first_move = {attempt}")
        old.append((mine / ADAM).read_bytes())
        reword(newer / ADAM)
        course("update")
    kept = ["05_adam.ipynb", "05_adam-2.ipynb", "05_adam-3.ipynb"]
    assert [(mine / "earlier" / name).read_bytes() for name in kept] == old


@pytest.mark.parametrize("command", ["lab", "update"])
def test_a_damaged_copy_is_put_aside_and_a_second_one_left_alone(course, mine, newer, command):
    (mine / START).write_bytes(half := (mine / START).read_bytes()[:999])
    second = shutil.copy(mine / ADAM, mine / "05_adam-Copy1.ipynb").read_bytes()
    answer(mine / ADAM, "5.2", RATE)
    reword(newer / ADAM)
    said = course(command)
    assert "00_start_here: damaged" in said and (mine / "earlier" / START).read_bytes() == half
    assert read(mine / START) == read(newer / START) and code_of(mine / ADAM, "5.2") == RATE
    assert (mine / "05_adam-Copy1.ipynb").read_bytes() == second
    assert [line for line in said.splitlines() if "Copy1" in line] == [
        "'05_adam-Copy1.ipynb' stays as it is. It is a copy of an older 05_adam, and may not run."
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_lesson_in_an_encoding_that_jupyter_refuses_is_saved_again(course, mine, encoding):
    answer(mine / ADAM, "5.4", ADAMW)
    before = nbformat.read(mine / ADAM, 4)
    (mine / ADAM).write_bytes(marked := (mine / ADAM).read_bytes().decode().encode(encoding))
    assert "05_adam: saved again as plain UTF-8" in course("lab")
    assert nbformat.read(mine / ADAM, 4) == before
    assert (mine / "earlier" / ADAM).read_bytes() == marked


@pytest.mark.parametrize("keeps_the_id", ["upper", "lower"])
@pytest.mark.parametrize("is_judged", [False, True])
def test_an_answer_that_was_split_in_two_stays_whole(course, mine, newer, keeps_the_id, is_judged):
    answer(mine / ADAM, "5.1", "first_move = 2 * half")
    with editing(mine / ADAM) as cells:
        at = exercise_at(cells, "5.1")
        heading, lower = cells[at].source.split("\n")
        halves = {"upper": new_code_cell(f"{heading}\nhalf = 1"), "lower": new_code_cell(lower)}
        halves[keeps_the_id].id = cells[at].id
        cells[at + 1].outputs = cells[at + 1].outputs if is_judged else []
        cells[at : at + 1] = halves.values()
    reword(newer / ADAM)
    assert "last section" not in course("update")
    now = "\n".join(sources(mine / ADAM))
    assert f'{heading}\nhalf = 1\n{lower}\ncheck("5.1")' in now


def test_a_check_that_was_merged_into_its_answer_gets_the_new_number(course, mine, newer):
    answer(mine / ADAM, "5.5", 'x = 1\ncheck("5.5")')
    move_adamw(newer)
    course("update")
    assert code_of(mine / ADAM, "5.4") == 'x = 1\ncheck("5.4")'


def test_an_answer_with_its_check_in_it_moves_to_another_lesson(course, mine, newer):
    answer(mine / ADAM, "5.4", 'x = 1\ncheck("5.4")')
    move_adamw(newer)
    said = course("update")
    assert "your answer to 5.4 is now in 17_new" in said and "last section" not in said
    assert code_of(mine / NEW, "17.1") == 'x = 1\ncheck("17.1")'


def test_an_update_names_the_lessons_that_it_does_not_bring_back(course, mine):
    assert "Not in this folder" not in course("update")
    for name in START, DELTA:
        (mine / name).unlink()
    assert "Not in this folder: '00_start_here', '04_adadelta'. `course copy" in course("update")


KILLED_WHILE_SAVING = """\
import os, sys
from jupyter_server.services.contents.fileio import atomic_writing
with atomic_writing(sys.argv[1]):
    os._exit(0)"""


@pytest.mark.parametrize("command", ["lab", "update"])
@pytest.mark.parametrize("outdated", [False, True])
def test_a_save_that_was_cut_off_gives_way_to_the_one_before(
    course, mine, newer, command, outdated
):
    answer(mine / ADAM, "5.2", RATE)
    whole, progress = (mine / ADAM).read_bytes(), course("progress")
    subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, mine / ADAM], check=True)
    assert (mine / ADAM).read_bytes() == b"" and course("progress") == progress
    if outdated:
        reword(newer / ADAM)
    said = course(command)
    assert "05_adam: a save was cut off" in said and "up to date" not in said
    assert code_of(mine / ADAM, "5.2") == RATE
    assert (mine / "earlier/05_adam-2.ipynb" if outdated else mine / ADAM).read_bytes() == whole
    assert "cut off" not in course(command)


@pytest.mark.parametrize("version", [None, b"unknown \xff"])
def test_answers_are_carried_without_a_record_of_the_version(course, tmp_path, newer, version):
    mine = released_folder(tmp_path / "mine", ("05",), "0.2.0")
    answer(mine / ADAM, "5.2", RATE)
    shutil.rmtree(records := mine / ".lesson-versions")
    if version:
        records.mkdir()
        (records / "05_adam").write_bytes(version)
        (records / "0.3.0-0.json").write_bytes(b"[")
    reword(newer / ADAM)
    course("update")
    assert code_of(mine / ADAM, "5.2") == RATE and "Newer." in sources(mine / ADAM)[0]


def test_a_link_or_a_folder_is_left_alone_and_the_rest_is_updated(course, mine, newer, tmp_path):
    (mine / ADAM).rename(target := tmp_path / "elsewhere")
    (mine / ADAM).symlink_to(target)
    (mine / DELTA).unlink()
    (mine / DELTA).mkdir()
    before = target.read_bytes()
    for name in (START, DELTA, ADAM):
        reword(newer / name)
    assert "could not update 04_adadelta, 05_adam" in course("update", status=1)
    assert target.read_bytes() == before and read(mine / START) == read(newer / START)


@pytest.mark.parametrize(
    ("call", "stop", "status"),
    [("fsync", OSError(errno.ENOSPC, "No space left"), 1), ("replace", KeyboardInterrupt(), 130)],
)
def test_stopping_at_any_write_loses_nothing(course, mine, newer, tmp_path, call, stop, status):
    answer(mine / ADAM, "5.2", RATE)
    answer(mine / ADAM, "5.4", ADAMW)
    move_adamw(newer)
    old, real = (mine / ADAM).read_bytes(), getattr(os, call)
    course("update", folder=shutil.copytree(mine, whole := tmp_path / "whole"))
    for last in count():
        folder, calls = shutil.copytree(mine, tmp_path / str(last)), count()

        def failing(*arguments, calls=calls, last=last):
            if next(calls) == last:
                raise stop
            return real(*arguments)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, call, failing)
            if (result := main(["update", str(folder)])) == 0:
                break
        assert result == status and old in files_in(folder).values()
        course("update", folder=folder)
        assert list(map(read, sorted(folder.glob("*.ipynb")))) == list(
            map(read, sorted(whole.glob("*.ipynb")))
        )
        assert [path.read_bytes() for path in folder.glob("earlier/05*")] == [old]
    assert last >= 6


@pytest.mark.parametrize("writes", range(1, 9))
def test_a_first_copy_that_was_stopped_is_finished(course, newer, tmp_path, writes):
    calls = iter(range(writes))
    with pytest.MonkeyPatch.context() as patch, pytest.raises(RuntimeError):
        patch.setattr(os, "fsync", lambda _: next(calls))
        course("lab")
    course("lab")
    assert len(list((tmp_path / "mine").glob("*.ipynb"))) == 4


def test_a_save_during_the_update_is_not_overwritten(course, mine, newer, monkeypatch):
    def save_once_the_old_file_is_kept(_):
        if (mine / "earlier").exists():
            answer(mine / ADAM, "5.1", "first_move = 2")

    reword(newer / ADAM)
    monkeypatch.setattr(os, "fsync", save_once_the_old_file_is_kept)
    assert "saved just now" in course("update", status=1)
    assert code_of(mine / ADAM, "5.1") == "first_move = 2"


def test_a_folder_switches_its_language_and_remembers_it(course, mine, newer):
    answer(mine / ADAM, "5.2", RATE)
    english, solved = read(mine / ADAM), course("progress")
    course("lab", "--language", "zh")
    assert read(mine / ADAM).cells[0].source.startswith("中文") and course("progress") == solved
    assert read(mine / "earlier" / ADAM) == english

    chinese = files_in(mine)
    course("lab"), course("lab", "--language", "zh"), course("update")
    assert files_in(mine) == chinese
    reword(newer / ADAM)
    course("update")
    assert read(mine / ADAM).cells[0].source.startswith("中文")
    assert "Newer." in read(mine / ADAM).cells[0].source

    course("lab", "--language", "en")
    assert read(mine / START) == read(newer / START)
    assert code_of(mine / ADAM, "5.2") == RATE and course("progress") == solved


def test_a_word_typed_in_place_of_the_id_stays(course, newer, mine):
    with editing(mine / ADAM) as cells:
        cells[exercise_at(cells, "5.2")].source = f"%%exercise 5.2 unsure\n{RATE}"
    reword(newer / ADAM)
    course("update")
    assert f"%%exercise 5.2 corrected-rate  # unsure\n{RATE}" in sources(mine / ADAM)


def test_a_lesson_that_receives_an_answer_keeps_one_pasted_from_elsewhere(course, newer, mine):
    answer(mine / ADAM, "5.4", ADAMW)
    add_exercise(newer / DELTA, take_exercise(newer / ADAM, "5.4"), "5.4", "4.9")
    shutil.copy(newer / DELTA, mine)
    with editing(mine / DELTA) as cells:
        cells.append(new_code_cell(pasted := "%%exercise 3.1\nrare_step = 7"))
    course("update")
    assert code_of(mine / DELTA, "4.9") == ADAMW and last_section(mine / DELTA) == [pasted]


@pytest.mark.parametrize("command", [["lab"], ["update"], ["lab", "--language", "en"]])
def test_a_folder_that_lost_its_hidden_files_keeps_or_switches_its_language(course, mine, command):
    course("lab", "--language", "zh")
    answer(mine / ADAM, "5.2", RATE)
    (mine / ".language").unlink(), shutil.rmtree(mine / ".lesson-versions")
    course(*command)
    wanted = "en" if "en" in command else "zh"
    assert folder_language(mine) == wanted and code_of(mine / ADAM, "5.2") == RATE
    for lesson in (START, ADAM):
        assert read(mine / lesson).cells[0].source.startswith("中文") == (wanted == "zh")
    assert LAST_SECTION[wanted] not in sources(mine / ADAM)
