"""Lesson folders as the releases made them, a learner's edits to one, and a rewritten course.

The archive holds what `course lab` of each release wrote. Under "…-worked" are lessons that were
then edited, and run with that release. All outputs but the checks' were removed.
"""

import json
import re
import tarfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell, new_output

from utils.study.outlines import RELEASED, courses_in

ARCHIVE = Path(__file__).with_name("released_folders.tar.xz")
RELEASES = ["0.1.0", "0.2.0", "0.2.0-zh"]
START_CELL = """from utils.exercises.notebook import check
from utils.lessons.start import start_lesson
start_lesson(tiny_tensors=True)"""


@cache
def _released_files():
    with tarfile.open(ARCHIVE) as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


def released_folder(folder, lessons=("",), release="0.1.0"):
    for name, data in _released_files().items():
        top, _, name = name.partition("/")
        if top == release and (path := folder / name).name.startswith((*lessons, ".", "course")):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    return folder


def worked_folder(folder, release):
    return released_folder(released_folder(folder, release=release), release=f"{release}-worked")


def later_course(folder, lessons=("",)):
    """The lessons of 0.2.0 with ids in their exercises, which no change to today's can upset."""
    course = courses_in(RELEASED)[RELEASED / "0.2.0-en.json"]
    for path in released_folder(folder, lessons, "0.2.0").glob("*.ipynb"):
        with editing(path) as cells:
            for task in course[path.stem].tasks:
                at = exercise_at(cells, task.number)
                cells[at].source = cells[at].source.replace("\n", f" {task.id}\n", 1)
                cells[at + 2].source, *question = cells[at + 2].source.split("\n\n### ", 1)
                cells[at + 3 : at + 3] = [new_markdown_cell(f"### {text}") for text in question]
    return folder


def rewrite(folder, random):
    """Reword, move and drop cells, and drop, renumber and exchange the exercises of all lessons."""
    paths = sorted(folder.glob("*.ipynb"))
    exercises = {path: [] for path in paths}
    for path in paths:
        for number in numbers_in(path):
            taken = take_exercise(path, number)
            if (fate := random.random()) > 0.15:
                taken[1].source += "\n# a new starter" * (fate > 0.9)
                exercises[random.choice(paths) if fate < 0.35 else path].append((number, taken))
    for path in paths:
        with editing(path) as cells:
            parts = [[cell] for cell in cells[3:] if random.random() > 0.3]
            for [cell] in parts:
                cell.source += "\n# reworded" * (random.random() < 0.5)
            random.shuffle(exercises[path])
            for n, (number, taken) in enumerate(exercises[path], start=1):
                parts.append(renumbered(taken, number, f"{int(path.name[:2])}.{n}"))
            random.shuffle(parts)
            cells[2].source += "\n# other imports"
            cells[3:] = [cell for part in parts for cell in part]
            for n, cell in enumerate(cells):
                cell.id = f"new-{n}" if random.random() < 0.5 else cell.id
            if len({cell.id for cell in cells}) < len(cells):
                for n, cell in enumerate(cells):
                    cell.id = f"cell-{n:03}"


def read(path) -> NotebookNode:
    notebook = from_dict(json.loads(path.read_bytes()))
    for cell in notebook.cells:
        cell.source = "".join(cell.source)
    return notebook


def sources(path):
    return [cell.source for cell in read(path).cells]


@contextmanager
def editing(path):
    yield (notebook := read(path)).cells
    path.write_text(json.dumps(notebook), encoding="utf-8")


def position(cells, start):
    [found] = [n for n, cell in enumerate(cells) if cell.source.startswith(start)]
    return found


def exercise_at(cells, number):
    heading = re.compile(rf"%%exercise {re.escape(number)}\s")
    return next(n for n, c in enumerate(cells) if c.cell_type == "code" and heading.match(c.source))


def numbers_in(path):
    code = [cell.source for cell in read(path).cells if cell.cell_type == "code"]
    return [text.split()[1] for text in code if text.startswith("%%exercise ")]


def code_of(path, number):
    cells = read(path).cells
    return cells[exercise_at(cells, number)].source.partition("\n")[2]


def last_section(path):
    cells = [cell for cell in read(path).cells if "earlier-work" in cell.metadata.get("tags", [])]
    assert all(cell.cell_type != "code" for cell in cells)
    assert not cells or cells == read(path).cells[-len(cells) :]
    return [cell.source for cell in cells[1:]]


def take_exercise(path, number):
    """Its question, its cell, its check and its fold-outs."""
    with editing(path) as cells:
        at = exercise_at(cells, number)
        taken, cells[at - 1 : at + 3] = cells[at - 1 : at + 3], []
    return taken


def renumbered(taken, old, new):
    for cell in taken:
        cell.source = re.sub(rf"(?<=[ \"]){re.escape(old)}\b", new, cell.source, count=1)
    return taken


def judged(check, number, printed, code=None):
    check.outputs = [new_output("stream", text=printed.format(number))] if printed else []
    if code is not None:
        check.outputs.append(new_output("display_data", {}, metadata={"checked_cell": code}))
    return check


def answer(path, number, code, printed="✓ Exercise {}: correct.", counts=(7, 8), recorded=True):
    """Leave the exercise and its check as JupyterLab would save them."""
    with editing(path) as cells:
        exercise, check = cells[(at := exercise_at(cells, number)) : at + 2]
        exercise.source = "\n".join([exercise.source.partition("\n")[0], code])
        exercise.execution_count, check.execution_count = counts
        judged(check, number, printed, exercise.source if recorded else None)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
