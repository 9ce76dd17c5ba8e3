"""Finds the lesson's functions that the learner has edited, and that an answer relies on."""

import ast
import inspect
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from utils.exercises.definitions import definitions

_SHOWN_FILE = re.compile(r"# Source: (utils/[\w/]+)\.py")


def edited_functions(
    cell: str, names: dict[str, Any], history: Iterable[str], wrong_turns: dict[str, Any]
) -> dict[str, Any]:
    """The course's version of each function that `cell` uses and the notebook holds otherwise."""
    used = _functions_used(cell, names) - definitions(cell).keys()
    mentioned = _names_in("\n".join([cell, *(_code(names[name]) for name in used)]))
    originals = {name: right for name, right in wrong_turns.items() if name in mentioned}
    for path in {shown[1] for past in history if (shown := _SHOWN_FILE.match(past))}:
        with suppress(ImportError):  # an older copy of a lesson may name a file that has moved
            module = import_module(path.replace("/", "."))
            for name in used:
                original = getattr(module, name, None)
                if inspect.isfunction(original) and _code(original) != _code(names[name]):
                    originals[name] = original
    return originals


def _names_in(code: str) -> list[str]:
    return re.findall(r"\w+", re.sub("(?:#|%%exercise).*", "", code))


def _functions_used(cell: str, names: dict[str, Any]) -> set[str]:
    """The notebook's functions that a cell names, and those that they name in turn."""
    used, unread = set(), [cell]
    while unread:
        for name in _names_in(unread.pop()):
            if name not in used and getattr(names.get(name), "__globals__", None) is names:
                used.add(name)
                unread.append(_code(names[name]))
    return used


def _code(function: Any) -> str:
    """Without comments or layout."""
    try:
        return ast.unparse(ast.parse(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError):
        return ""


@contextmanager
def restored(originals: dict[str, Any], names: dict[str, Any]) -> Iterator[None]:
    edited = {name: names[name] for name in originals}
    names.update(originals)
    try:
        yield
    finally:
        names.update(edited)
