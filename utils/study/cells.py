"""Reading a saved notebook as plain JSON, which is quick and runs none of it."""

import hashlib
import json
import re
from collections.abc import Iterable
from typing import Any

from utils.exercises.definitions import definitions, uses
from utils.language import LANGUAGES

Notebook = dict[str, Any]
Cell = dict[str, Any]

_HEADING = re.compile(
    r"\s*%%exercise +(?P<number>[\w.-]+)(?: +(?P<id>[\w-]+))?(?P<comment> *#.*)?[ \t]*(?:\n|$)"
)
_CHECK = re.compile(r"""^check\(\s*["']?([\w.-]+)""", re.MULTILINE)


def parse(data: bytes) -> Notebook | None:
    """None for a damaged notebook, so that the functions below need not fear one."""
    try:
        notebook = json.loads(data)
        notebook["metadata"] = dict(notebook.get("metadata", {}))
        for cell in notebook["cells"]:
            source(cell), tags(cell), verdicts(cell), judged_code(cell)
            run_count(cell), run_time(cell)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None
    return notebook


def serialize(notebook: Notebook) -> bytes:
    """The bytes that Jupyter would write."""
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)
    return (text + "\n").encode(errors="backslashreplace")


def language(notebook: Notebook) -> str:
    """The edition that the notebook says it is."""
    mark = notebook["metadata"].get("course")
    return next((name for name in LANGUAGES if mark == {"language": name}), "en")


def filled_cells(notebook: Notebook) -> list[Cell]:
    """Running the last cell adds an empty one, which is nobody's work."""
    return [cell for cell in notebook["cells"] if source(cell).strip()]


def is_code(cell: Cell) -> bool:
    return cell["cell_type"] == "code"


def source(cell: Cell) -> str:
    return "".join(cell["source"]).replace("\r\n", "\n")


def defined(some: Iterable[Cell]) -> set[str]:
    return {name for cell in some if is_code(cell) for name in definitions(source(cell))}


def used(some: Iterable[Cell]) -> set[str]:
    return {name for cell in some if is_code(cell) for name in uses(body(cell))}


def tags(cell: Cell) -> list[str]:
    return list(cell.get("metadata", {}).get("tags", []))


def cell_id(cell: Cell) -> str:
    """Older formats have no ids, and Colab keeps them in the metadata."""
    return str(cell.get("id") or cell.get("metadata", {}).get("id") or fingerprint(source(cell)))


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.strip().encode(errors="backslashreplace")).hexdigest()[:10]


def run_count(cell: Cell) -> int:
    """The number that the kernel gave the cell, or 0. It starts again with each restart."""
    return int(cell.get("execution_count") or 0)


def run_time(cell: Cell) -> str:
    """When the cell was last run, in ISO form, if that was recorded, as `course lab` does."""
    return str(cell.get("metadata", {}).get("execution", {}).get("iopub.execute_input", ""))


def heading(cell: Cell) -> re.Match[str] | None:
    """An exercise's first line. Up to release 0.2.0 it had a number, but no id."""
    return _HEADING.match(source(cell)) if is_code(cell) else None


def body(cell: Cell) -> str:
    """The code without its `%%exercise` line."""
    return source(cell)[first.end() if (first := heading(cell)) else 0 :]


def checked_numbers(cell: Cell) -> list[str]:
    return _CHECK.findall(source(cell)) if is_code(cell) else []


def renumbered(cell: Cell, numbers: dict[str, str]) -> Cell:
    """The cell with its checks turned to the exercises' new numbers."""
    if not numbers.keys() & checked_numbers(cell):
        return cell
    code = _CHECK.sub(lambda m: m[0].removesuffix(m[1]) + numbers.get(m[1], m[1]), source(cell))
    return cell | {"source": code.splitlines(keepends=True)}


def number_pattern(number: str) -> str:
    return rf"(?<![\d.]){re.escape(number)}(?!\d)"


def verdicts(cell: Cell) -> dict[str, str]:
    """The mark that each of the cell's checks printed, by the exercise's number."""
    printed = "".join("".join(output.get("text", "")) for output in cell.get("outputs", []))
    return {
        number: mark
        for number in checked_numbers(cell)
        for mark in re.findall(rf"(?m)^([○✗✓]).*?{number_pattern(number)}", printed)
    }


def judged_code(check: Cell) -> list[str]:
    """The answers as they were when they got their verdicts. Release 0.1.0 did not record them."""
    found = (output.get("metadata", {}).get("checked_cell") for output in check.get("outputs", []))
    return [body({"cell_type": "code", "source": text}).strip() for text in found if text]
