"""Read the word pairs and analogy questions that vectors are scored on."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from utils.errors import CourseError
from utils.text.files import explained, numbered_lines, text_blocks, unpacked
from utils.text.tokenizing import normalise

_RATING = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d{1,2})?")


def read_pairs(path: Path, encoding: str | None = None) -> list[tuple[str, str, float]]:
    """Rows of two words and a rating, perhaps under a row of column names."""
    pairs = []
    for row, (number, cells) in enumerate(_rows(path, encoding)):
        if len(cells) == 3 and cells[0] and cells[1] and _RATING.fullmatch(cells[2]):
            pairs.append((cells[0], cells[1], float(cells[2].replace(",", "."))))
        elif not (row == 0 and len(cells) == 3 and cells[2][0].isalpha() and cells[2] != "nan"):
            raise CourseError(
                f"{path}, line {number}: expected two words and a rating, not {_shown(cells)}"
            )
    if not pairs:
        raise CourseError(f"{path} holds no word pairs")
    return pairs


def read_analogies(path: Path, encoding: str | None = None) -> dict[str, list[list[str]]]:
    """Rows of four words, by category; a row such as ": capitals" starts a category."""
    categories: dict[str, list[list[str]]] = {}
    name = "questions"
    for number, cells in _rows(path, encoding):
        if cells[0].startswith(":"):
            name = " ".join(cells).lstrip(": ")
        elif len(cells) == 4 and all(cells):
            categories.setdefault(name, []).append(cells)
        else:
            raise CourseError(f"{path}, line {number}: expected four words, not {_shown(cells)}")
    if not categories:
        raise CourseError(f"{path} holds no analogy questions")
    return categories


def _rows(path: Path, encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    """The normalised cells of each line that is neither empty nor a comment."""
    with explained(path), path.open("rb") as file:
        blocks = text_blocks(unpacked(file, path), str(path), encoding)
        for number, line in numbered_lines(blocks, path):
            line = normalise(line).strip(" \n")
            if delimiter := next((d for d in "\t;," if line.count(d) >= 2), None):
                try:
                    [cells] = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
                except csv.Error as error:
                    raise CourseError(f"{path}, line {number}: {error}") from None
                cells = [cell.strip() for cell in cells]
            else:
                cells = line.split()
            while cells and not cells[-1]:  # spreadsheets pad their rows
                cells.pop()
            if cells and not line.lstrip('"').startswith(("#", "sep=")):  # Excel's hint
                yield number, cells


def _shown(cells: list[str]) -> str:
    return repr(" | ".join(cells)[:80])
