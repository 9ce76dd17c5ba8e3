"""Cells that are run in a fresh kernel, before those that they need."""

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from utils.language import LANGUAGE_FILE

SET_UP = """
from utils.exercises.notebook import check
from utils.lessons.start import start_lesson
device, seed = start_lesson()
"""
ABOVE = "from utils.optim import bowl"
ANSWER, CHECK = "%%exercise 1.2 ramp-step\nfinal_step = 1.5 * len(bowl.start) / 2", 'check("1.2")'


@pytest.fixture
def run(tmp_path, ipython_startup):
    def run(*cells):
        notebook = new_notebook(cells=[new_code_cell(cell) for cell in cells])
        return NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()

    return run


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


@pytest.mark.parametrize(("language", "above"), [("en", "the cells above"), ("zh", "上面")])
def test_a_saved_verdict_stands_until_the_answer_can_be_judged(run, tmp_path, language, above):
    (tmp_path / LANGUAGE_FILE).write_text(language, encoding="utf-8")
    solved = run(SET_UP, ABOVE, ANSWER + " + 1", CHECK, ANSWER, CHECK)
    nbformat.write(solved, tmp_path / "01_momentum.ipynb")
    cells = run(ANSWER, CHECK, SET_UP, CHECK, ANSWER, CHECK, ABOVE, CHECK, ANSWER, CHECK).cells
    for cell in cells[:-2]:
        if cell.source in (ANSWER, CHECK):
            assert above in printed(cell) and printed(cell).count("\n") == 1
        if cell.source == CHECK:
            assert printed(cell).startswith("✓")
            assert cell.outputs[-1] == solved.cells[-1].outputs[-1]
    assert cells[-1].outputs == solved.cells[-1].outputs


def test_a_check_between_its_import_and_the_start_is_early_too(run):
    cells = run("from utils.exercises.notebook import check", CHECK).cells
    assert "Run the cells above" in printed(cells[1])


def test_a_check_is_early_however_it_is_typed(run):
    for cell in run("check('1.2')", 'check("1.2")  # again').cells:
        assert "Run the cells above" in printed(cell)


def test_without_a_saved_verdict_and_in_other_notebooks_nothing_is_made_up(run):
    cells = run(CHECK, "print([n for n in dir() if 'early' in n])", "check = print", CHECK).cells
    assert printed(cells[0]).startswith("○ Exercise 1.2: not attempted yet. Run the cells above")
    assert [printed(cell) for cell in cells[1:]] == ["[]\n", "", "1.2\n"]
