"""Finds an exercise's check. The notebooks alone say where each exercise stands."""

import json
from functools import cache
from importlib import import_module
from pathlib import Path

from utils.errors import CourseError
from utils.exercises.definitions import definitions
from utils.exercises.judging import Exercise
from utils.exercises.session import Place
from utils.language import translate
from utils.shipped import NOTEBOOKS, lesson_home


def checks_of(lesson: str) -> dict[str, Exercise]:
    """By id, for a lesson such as "05_adam"."""
    home = lesson_home(lesson)
    if not (home / "exercises.py").exists():
        return {}
    return import_module(f"utils.lessons.{home.name}.exercises").EXERCISES


def find_place(name: str) -> Place:
    """By the exercise's id. A number alone means the exercise that has that number today."""
    for lesson in sorted(NOTEBOOKS.glob("*.ipynb")):
        for position, (code, exercise_id) in enumerate(_code_cells(lesson)):
            if exercise_id and name in (exercise_id, code.split()[1]):
                exercise = checks_of(lesson.stem)[exercise_id]
                return Place(exercise, _names(lesson, position), _names(lesson, None))
    raise CourseError(translate("there is no exercise {number}").format(number=repr(name)))


@cache
def _code_cells(lesson: Path) -> list[tuple[str, str]]:
    """Each with its exercise's id, or "" if it is no exercise."""
    cells = [cell for cell in json.loads(lesson.read_bytes())["cells"] if "outputs" in cell]
    return [("".join(cell["source"]), cell["metadata"].get("exercise", "")) for cell in cells]


@cache
def _names(lesson: Path, end: int | None) -> frozenset[str]:
    own_cells = (code for code, exercise_id in _code_cells(lesson)[:end] if not exercise_id)
    return frozenset(name for code in own_cells for name in definitions(code))
