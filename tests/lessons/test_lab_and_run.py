import shutil

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

from tools.colab_cell import CELL
from utils.errors import CourseError
from utils.lessons import catalogue
from utils.lessons.catalogue import find_lessons
from utils.lessons.lab import copy_lessons, open_lab
from utils.lessons.run import execute, run_lessons
from utils.shipped import NOTEBOOKS


def write_notebook(path, *sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


def test_a_learners_work_is_kept_and_a_newer_version_is_announced(tmp_path, monkeypatch):
    course, mine = tmp_path / "course", tmp_path / "my 课程"
    course.mkdir()
    monkeypatch.setattr(catalogue, "NOTEBOOKS", course)
    for name in ("00_a", "01_b"):
        write_notebook(course / f"{name}.ipynb", "1")
    assert copy_lessons(mine) == []
    work = write_notebook(mine / "01_b.ipynb", "my answer").read_bytes()
    assert copy_lessons(mine) == []

    newer = write_notebook(course / "01_b.ipynb", "2").read_bytes()
    assert copy_lessons(mine) == ["01_b"]
    assert (mine / "01_b.ipynb").read_bytes() == work

    shutil.move(mine / "01_b.ipynb", mine / "old.ipynb")
    assert copy_lessons(mine) == []
    assert (mine / "01_b.ipynb").read_bytes() == newer


def test_the_originals_are_not_for_studying_in():
    with pytest.raises(CourseError, match="originals"):
        copy_lessons(NOTEBOOKS)


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CourseError, match="cannot copy"):
        open_lab(tmp_path / "file")


@pytest.mark.parametrize("name", ["1", "01", "momentum", "01_momentum", "01_momentum.ipynb"])
def test_a_lesson_is_found_by_number_or_name(name):
    assert find_lessons([name]) == [NOTEBOOKS / "01_momentum.ipynb"]


def test_an_unknown_lesson_lists_the_known_ones():
    with pytest.raises(CourseError, match="01_momentum"):
        find_lessons(["nadam"])


def test_run_reports_each_notebook_and_changes_none(tmp_path, capsys):
    bad = write_notebook(tmp_path / "bad.ipynb", "x = 1", "assert x == 2, 'too\\nsmall'", "x")
    good = write_notebook(tmp_path / "good.ipynb", "print(1)")
    before = good.read_bytes()
    assert run_lessons([str(bad), str(good)]) == 1
    first, second = capsys.readouterr().out.splitlines()
    assert first.endswith("FAILED in code cell 2: AssertionError: too small")
    assert second.endswith("passed") and good.read_bytes() == before


def test_in_a_notebook_a_mistake_shows_as_one_line_in_pythons_terms(tmp_path):
    (tmp_path / "old.txt").write_bytes("我们喜欢学习".encode("gbk"))
    cell = new_code_cell("from utils.text import read_corpus\nread_corpus('old.txt')")
    with pytest.raises(CellExecutionError):
        execute(new_notebook(cells=[cell]), tmp_path)
    [line] = cell.outputs[0].traceback
    assert 'encoding="gbk"' in line and "\n" not in line


@pytest.mark.parametrize("torch_first", [False, True])
def test_a_lessons_threads_never_spin(tmp_path, monkeypatch, torch_first):
    monkeypatch.delenv("OMP_WAIT_POLICY", raising=False)
    cells = [
        "import torch" if torch_first else "",
        CELL.format(address=""),
        "import torch\nfrom utils.lessons.start import start_lesson\n_ = start_lesson()",
        "print(os.environ.get('OMP_WAIT_POLICY') or torch.get_num_threads())",
    ]
    execute(notebook := new_notebook(cells=[*map(new_code_cell, cells)]), tmp_path)
    assert notebook.cells[-1].outputs[0].text.strip() == ("1" if torch_first else "PASSIVE")
