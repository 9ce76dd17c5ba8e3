"""The `%%exercise` cell magic and `check`, which together never let an answer stop Run All."""

import ast
import linecache
from importlib import import_module
from typing import Any

from IPython import get_ipython

from utils.errors import CourseError
from utils.exercises.judging import (
    CORRECT,
    NOT_ATTEMPTED,
    NOT_RIGHT,
    Exercise,
    Verdict,
    judge,
    learners_error,
)

_MARKS = {NOT_ATTEMPTED: "○", NOT_RIGHT: "✗", CORRECT: "✓"}
_crashed: set[str] = set()


def find_exercise(number: str) -> Exercise:
    """Exercise "3.2" is the second in `lesson_03.EXERCISES`."""
    try:
        lesson, position = map(int, number.split("."))
        exercises = import_module(f"utils.exercises.lesson_{lesson:02}").EXERCISES
        return dict(enumerate(exercises, start=1))[position]
    except (ValueError, KeyError, ModuleNotFoundError) as error:
        raise CourseError(f"there is no exercise {number!r}") from error


def run_exercise_cell(line: str, cell: str) -> Any:
    """Run a learner's cell, and print an error in it instead of raising it."""
    number, shell = line.strip(), get_ipython()
    shell.user_ns.pop(find_exercise(number).name, None)  # an earlier answer must not be judged
    _crashed.discard(number)
    filename, code = f"<exercise {number}>", "\n" + shell.transform_cell(cell)
    linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
    try:
        # ast.parse would put a frame of its own into the learner's traceback.
        tree: Any = compile(code, filename, "exec", ast.PyCF_ONLY_AST)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, filename, "exec"), shell.user_ns)
        if last:  # shown below the cell, as in any other
            return eval(compile(ast.Expression(last.value), filename, "eval"), shell.user_ns)
    except (Exception, SystemExit) as error:
        _crashed.add(number)
        print(learners_error(error))
    return None


def verdict_on(number: str) -> Verdict:
    exercise, names = find_exercise(number), get_ipython().user_ns
    if number in _crashed:
        return Verdict(NOT_RIGHT, "Your cell raised the error shown under it.")
    if exercise.name not in names:
        return Verdict(NOT_ATTEMPTED, f"Run the cell above; it must define `{exercise.name}`.")
    return judge(exercise, names[exercise.name])


def check(number: str) -> None:
    """Say whether the answer to an exercise such as "1.2" is right."""
    status, advice = verdict_on(number)
    print(f"{_MARKS[status]} Exercise {number}: {status}. {advice}".rstrip())
