import asyncio
import errno
import gc
import os
from copy import deepcopy
from unittest.mock import Mock

import nbformat
import pytest
from learners_folder import START_CELL, answer
from nbclient.exceptions import CellExecutionError
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_notebook, new_output

from utils.cli import main
from utils.errors import CourseError
from utils.progress_widget import WIDGET
from utils.shipped import NOTEBOOKS
from utils.study import catalogue
from utils.study.catalogue import find_lessons
from utils.study.lab import open_lab
from utils.study.lab_files import MARK, LabFiles
from utils.study.run import execute, run_lessons


def write_notebook(path, *sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


@pytest.fixture
def course(tmp_path, monkeypatch):
    (folder := tmp_path / "course").mkdir()
    monkeypatch.setattr(catalogue, "NOTEBOOKS", folder)
    for name in ("20_a", "21_b", "22_c"):
        write_notebook(
            folder / f"{name}.ipynb", name, "title", f"%%exercise 1.1 {name}\nx = ...", "check(1.1)"
        )
    return folder


def test_a_new_folder_gets_the_lessons_as_they_are(course, tmp_path, launches):
    open_lab(mine := tmp_path / "my 课程")
    assert [p.read_bytes() for p in sorted(mine.glob("*.ipynb"))] == [
        path.read_bytes() for path in find_lessons()
    ]
    assert "--LabApp.default_url=/lab/tree/20_a.ipynb" in launches[0]


def test_lab_opens_the_lesson_last_worked_on_also_after_renewing_it(course, tmp_path, launches):
    open_lab(mine := tmp_path / "mine")
    answer(mine / "20_a.ipynb", "1.1", "x = 1")
    run = nbformat.read(mine / "21_b.ipynb", as_version=4)
    run.metadata.language_info = {"name": "python", "version": "3.11.0"}
    nbformat.write(run, mine / "21_b.ipynb")
    for name, time in {"20_a": 2000, "21_b": 1000, "22_c": 4000}.items():
        os.utime(mine / f"{name}.ipynb", (time, time))
    write_notebook(course / "21_b.ipynb", "newer")
    open_lab(mine)
    open_lab(mine)
    os.utime(mine / "21_b.ipynb", (3000, 3000))
    open_lab(mine)
    opened = [argument[-10:-6] for call in launches for argument in call if "_url" in argument]
    assert opened == ["20_a", "20_a", "20_a", "21_b"]


def test_lab_opens_with_a_damaged_lesson_or_a_full_disk(
    course, tmp_path, launches, capsys, monkeypatch
):
    open_lab(mine := tmp_path / "mine")
    (mine / "20_a.ipynb").write_bytes(b'{"cells": [')
    write_notebook(course / "21_b.ipynb", "newer")
    monkeypatch.setattr(os, "fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
    open_lab(mine)
    said = capsys.readouterr().err
    assert len(launches) == 2 and "No space left" in said
    assert (mine / "20_a.ipynb").read_bytes() == b'{"cells": ['


@pytest.mark.parametrize("command", [["lab"], ["lab", "--language", "zh"], ["update"]])
def test_the_originals_are_not_for_studying_in(course, command, capsys):
    assert main([*command, str(course)]) == 1 and "originals" in capsys.readouterr().err
    assert sorted(course.iterdir()) == find_lessons()


def test_a_file_in_place_of_the_folder_is_refused(course, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CourseError, match="cannot make the folder"):
        open_lab(tmp_path / "file")


def lab_files(folder):
    return LabFiles(root_dir=str(folder), notary=NotebookNotary(db_file=":memory:", secret=b"test"))


class Tab:
    def __init__(self, files):
        self.files, self.notebook = files, asyncio.run(files.get("a.ipynb"))["content"]

    def save(self, code):
        self.notebook.cells[0].source = code
        asyncio.run(
            self.files.save({"type": "notebook", "content": deepcopy(self.notebook)}, "a.ipynb")
        )


def code_in(folder):
    return sorted(nbformat.read(path, 4).cells[0].source for path in folder.glob("*.ipynb"))


@pytest.mark.parametrize("restarted", [False, True])
def test_lab_keeps_a_version_that_the_saving_tab_has_not_seen(tmp_path, restarted):
    nbformat.write(new_notebook(cells=[new_code_cell("given")]), tmp_path / "a.ipynb")
    old = Tab(files := lab_files(tmp_path))
    old.save("morning")
    old.save("noon")
    new = Tab(files := lab_files(tmp_path) if restarted else files)
    new.save("afternoon")
    assert not (tmp_path / "earlier").exists()
    old.files = files
    old.save("evening")
    old.save("night")
    assert code_in(tmp_path) == ["night"] and code_in(tmp_path / "earlier") == ["afternoon"]
    assert MARK not in (tmp_path / "a.ipynb").read_text(encoding="utf-8")


def test_lab_keeps_what_a_checkpoint_replaces(tmp_path):
    nbformat.write(new_notebook(cells=[new_code_cell("given")]), tmp_path / "a.ipynb")
    checkpoint = asyncio.run((files := lab_files(tmp_path)).create_checkpoint("a.ipynb"))
    Tab(files).save("a week's work")
    asyncio.run(files.restore_checkpoint(checkpoint["id"], "a.ipynb"))
    assert code_in(tmp_path) == ["given"] and code_in(tmp_path / "earlier") == ["a week's work"]


def test_lab_neither_opens_nor_saves_a_widget_that_has_no_state(tmp_path):
    def shown(model_id, **data):
        return new_output("display_data", data | {WIDGET: {"model_id": model_id}})

    still, kept = {"text/plain": "Live figure"}, {WIDGET: {"model_id": "kept"}}
    outputs = [shown("bar"), shown("live", **still), shown("kept")]
    state = {"application/vnd.jupyter.widget-state+json": {"state": {"kept": {}}}}
    notebook = new_notebook(cells=[new_code_cell(outputs=outputs)], metadata={"widgets": state})
    nbformat.write(notebook, tmp_path / "old.ipynb")
    files = lab_files(tmp_path)
    opened = asyncio.run(files.get("old.ipynb"))["content"]
    asyncio.run(files.save({"type": "notebook", "content": notebook}, "new.ipynb"))
    for result in (opened, nbformat.read(tmp_path / "new.ipynb", as_version=4)):
        assert [output.data for output in result.cells[0].outputs] == [still, kept]


def test_a_bar_leaves_no_widget_in_any_jupyter_even_if_its_loop_fails(tmp_path):
    cell = new_code_cell(
        "from utils.progress import progress_bar\n"
        "for _ in progress_bar(range(2)):\n"
        "    with progress_bar(total=1):\n"
        "        pass\n"
        "for n in progress_bar(range(2)):\n"
        "    1 / n"
    )
    with pytest.raises(CellExecutionError, match="ZeroDivisionError"):
        execute(new_notebook(cells=[cell]), tmp_path)
    assert [output.data for output in cell.outputs if "data" in output] == [{}] * 4


@pytest.mark.parametrize("name", ["1", "01", "momentum", "01_momentum"])
def test_a_lesson_is_found_by_number_or_name(name):
    assert find_lessons([name]) == [NOTEBOOKS / "01_momentum.ipynb"]


def test_an_unknown_lesson_lists_the_known_ones():
    with pytest.raises(CourseError, match="01_momentum"):
        find_lessons(["nadam"])


@pytest.mark.parametrize("name", ["03_rmsprop.ipynb", "./03_rmsprop.ipynb", "mine/03_rmsprop"])
def test_a_missing_file_is_not_taken_for_the_courses_lesson(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["run", name]) == 1
    printed, error = capsys.readouterr()
    assert not printed and name in error


@pytest.mark.parametrize(
    ("place", "is_said"), [("mine", True), ("empty", False), ("course", False)]
)
def test_run_says_when_it_has_passed_over_a_copy(course, monkeypatch, capsys, place, is_said):
    write_notebook(course / "20_a.ipynb", "1")
    for name in ("mine", "empty"):
        (course.parent / name).mkdir()
    write_notebook(course.parent / "mine" / "20_a.ipynb", "1 / 0")
    monkeypatch.chdir(course.parent / place)
    assert run_lessons(["20_a"]) == 0
    assert ("To run yours, name 20_a.ipynb" in capsys.readouterr().out) == is_said


def test_run_counts_the_answers_of_a_copy_as_they_are_judged_now(tmp_path, capsys):
    answers = {"0.1": "1 / 0", "0.2": "1 / 0", "0.3": "length = ..."}
    answers["0.4"] = "def length(x):\n    return x.norm()"
    pairs = [(f"%%exercise {n} vector-length\n", f'check("{n}")') for n in answers]
    path = write_notebook(tmp_path / "copy.ipynb", START_CELL, *sum(pairs, ()))
    for number, code in answers.items():
        answer(path, number, code)  # saved with a ✓
    assert run_lessons([str(path)]) == 0
    assert capsys.readouterr().out.endswith("passed; answers: 1 right, 2 wrong, 1 untried\n")


def test_run_reports_each_notebook_and_changes_none(tmp_path, capsys):
    bad = write_notebook(tmp_path / "bad.ipynb", "x = 1", "assert x == 2, 'too\\nsmall'", "x")
    good = write_notebook(tmp_path / "good.ipynb", "print(1)")
    before = good.read_bytes()
    assert run_lessons([str(bad), str(good)]) == 1
    first, second = capsys.readouterr().out.splitlines()
    assert first.endswith("FAILED in code cell 2: AssertionError: too small")
    assert second.endswith("passed") and good.read_bytes() == before


@pytest.mark.parametrize("code", ["1", "1 / 0", "import os; os._exit(1)"])
def test_a_run_leaves_nothing_open_however_it_ends(code, tmp_path, recwarn):
    gc.collect()
    recwarn.clear()
    run_lessons([str(write_notebook(tmp_path / "a.ipynb", code))])
    gc.collect()
    assert [str(found.message) for found in recwarn if found.category is ResourceWarning] == []


def test_a_failed_claim_lets_the_notebook_run_on_and_fails_the_run(tmp_path, capsys):
    cell = "from utils.lessons.claims import claim\nclaim(1 > 2, 'one is larger')"
    path = write_notebook(tmp_path / "a.ipynb", "x = 1", cell, "open('reached', 'w').close()")
    assert run_lessons([str(path)]) == 1 and (tmp_path / "reached").exists()
    assert capsys.readouterr().out.endswith("FAILED in code cell 2: ✗ one is larger\n")


def test_in_a_notebook_a_mistake_shows_as_one_line_in_pythons_terms(tmp_path):
    (tmp_path / "old.txt").write_bytes("我们喜欢学习".encode("gbk"))
    cell = new_code_cell("from utils.text import read_corpus\nread_corpus('old.txt')")
    with pytest.raises(CellExecutionError):
        execute(new_notebook(cells=[cell]), tmp_path)
    [line] = cell.outputs[0].traceback
    assert 'encoding="gbk"' in line and "\n" not in line
