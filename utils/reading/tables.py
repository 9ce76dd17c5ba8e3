"""The text column of a table, as programs and spreadsheets save one."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from utils.errors import CourseError
from utils.reading.columns import SAMPLE, Column, choose_column, find_column, word_count, wordiest
from utils.reading.decoding import lines_of

Row = list[str]

SEPARATORS = "\t;|,"  # of two that fit equally well, the first is the rarer in prose
LONGEST_CELL = 50_000_000  # characters
TITLE_ROWS = 10  # at most, above the column names
_NUMBER = re.compile(r"\s*[-+]?\d[\d\s.,:/TZ+-]*")  # or a date


def holds_table(lines: list[str], column: Column, guess: bool) -> bool:
    """Whether a file with no table's name is one: Excel saves tab-separated text as .txt."""
    lines = [line for line in lines[:SAMPLE] if line.strip()]
    if column is None and not (guess and len(lines) > 2 and "\t" in lines[-1].strip()):
        return False
    rows = [row for _, row in _rows(lines, "\t" if column is None else _separator(lines))]
    width, share = _usual_width(rows)
    if width < 2 or share < 0.9:
        return False
    columns = _columns(rows, width)
    if column is not None:
        return any(find_column(row, column) is not None for row in rows[:TITLE_ROWS])
    return sum(map(any, columns)) > 1 and len(wordiest(columns)) == 1


def table_texts(blocks: Iterable[str], label: str, column: Column) -> Iterator[str]:
    """The chosen cell of each row as a line."""
    lines = lines_of(blocks)
    start = list(islice(lines, SAMPLE))
    separator = _separator(start)
    rows = _rows(chain(start, lines), separator)
    sample = list(islice(rows, SAMPLE))
    if not sample:
        return iter([])
    cells = [row for _, row in sample]
    width, _ = _usual_width(cells)
    body = _rows_above_data(cells, width, column)
    header = cells[body - 1] if body else []
    width = max(width, len(header))
    names = [name.strip() or str(n) for n, name in enumerate((header + [""] * width)[:width], 1)]
    place = choose_column(names, _columns(cells[body:], width), column, label)
    end = None if place == width - 1 else place + 1  # the last cell may hold bare separators

    def texts() -> Iterator[str]:
        for number, row in chain(sample[body:], rows):
            if end and any(row[width:]):
                raise CourseError(
                    f"{label}, line {number}: {len(row)} cells where the table has {width}; "
                    f"put a cell that holds {separator!r} in double quotes"
                )
            yield separator.join(row[place:end]) + "\n"

    return texts()


def _rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, Row]]:
    """Each row that is not empty, with the number of its first line."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    lines, number = iter(lines), 1
    taken: list[str] = []
    put_back: deque[str] = deque()

    def take() -> Iterator[str]:
        while (line := put_back.popleft() if put_back else next(lines, None)) is not None:
            taken.append(line)
            yield line

    while True:
        try:
            for row in csv.reader(take(), delimiter=separator, skipinitialspace=True, strict=True):
                if any(row):
                    yield number, row
                number += len(taken)
                taken.clear()
            return
        except csv.Error:  # a quotation mark that is part of the text, and opens no cell
            yield number, taken[0].rstrip("\n").split(separator)
            put_back.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _separator(lines: list[str]) -> str:
    """The one that cuts most rows into equally many cells. A comma if there is one column."""

    def fit(separator: str) -> float:
        width, share = _usual_width([row for _, row in _rows(lines, separator)])
        return share if width > 1 else 0

    best = max(SEPARATORS, key=fit)
    return best if fit(best) else ","


def _usual_width(rows: list[Row]) -> tuple[int, float]:
    """The commonest number of cells, and the share of rows that have it."""
    [(width, count)] = Counter(map(len, reversed(rows))).most_common(1) or [(0, 0)]
    return width, count / max(len(rows), 1)


def _columns(rows: list[Row], width: int) -> list[list[str]]:
    return [[row[n] for row in rows if n < len(row)] for n in range(width)]


def _rows_above_data(rows: list[Row], width: int, column: Column) -> int:
    """How many rows the title and the column names take; 0 if there are no names."""
    top = rows[:TITLE_ROWS]
    if column is not None and not str(column).isdecimal():
        for n, row in enumerate(top):
            if find_column(row, column) is not None and (width == 1 or sum(map(bool, row)) > 1):
                return n + 1
    filled = [sum(map(bool, row)) for row in top]
    numbers_below = any(
        all(map(_NUMBER.fullmatch, c)) for c in _columns(rows[1:][-20:], width) if c
    )
    for n, row in enumerate(top):
        if filled[n] < min(width, 2) or filled[n] < max(filled) - 1:
            continue  # a title. pandas leaves one name out, that of its index
        no_numbers = not any(map(_NUMBER.fullmatch, row))
        if no_numbers and (numbers_below or max(map(word_count, row)) <= 2):
            fuller_next = n + 1 < len(top) and filled[n] < filled[n + 1] and row[0]
            if not (fuller_next and _rows_above_data(rows[n + 1 :], width, None) == 1):
                return n + 1
        elif filled[n] == max(filled):
            break
    return 0
