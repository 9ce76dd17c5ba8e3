"""The English text of each catalogue."""

import ast
from collections.abc import Iterable
from pathlib import Path

from tools.source_cells import ROOT
from utils.language import CHECKER
from utils.lessons.checks import checks_of
from utils.shipped import LESSONS, NOTEBOOKS, lesson_home
from utils.study.editions import passages


def english(name: str) -> list[str]:
    """A lesson's prose, messages and hints, or else the messages outside the lessons' folders."""
    if name == CHECKER:
        found = _messages(f for f in (ROOT / "utils").rglob("*.py") if f.parents[1] != LESSONS)
    else:
        prose = passages(NOTEBOOKS / f"{name}.ipynb")
        found = prose + _messages(lesson_home(name).glob("*.py")) + _hints(name)
    return list(dict.fromkeys(filter(None, found)))


def _messages(files: Iterable[Path]) -> list[str]:
    """The string of each call `translate("…")`."""
    nodes = (node for file in sorted(files) for node in ast.walk(ast.parse(file.read_bytes())))
    return [
        str(node.args[0].value)
        for node in nodes
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", None) == "translate"
        and isinstance(node.args[0], ast.Constant)
    ]


def _hints(lesson: str) -> list[str]:
    return [
        hint
        for exercise in checks_of(lesson).values()
        for hint in (*(hint for _, hint in exercise.mistakes), exercise.hint, exercise.slow_hint)
    ]
