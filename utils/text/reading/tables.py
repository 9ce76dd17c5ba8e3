"""The column of text in a table, whose rows are separated cells or JSON records."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, tee
from statistics import fmean, mode
from typing import Any

import regex

from utils.errors import CourseError, listed, option
from utils.text.reading.decoding import NoText
from utils.text.reading.lines import Changes
from utils.text.reading.segmenting import UNSPACED

Column = str | int | None
Texts = Iterator[str]
LONGEST_CELL = 50_000_000  # characters
SEPARATORS = {".tsv": "\t", ".tab": "\t", ".psv": "|"}  # a .csv may have any
SAMPLE = 500  # rows that the choice of a column goes by
TITLE_ROWS = 10  # at most, above the column names
_WORD = regex.compile(rf"[{UNSPACED}]{{1,2}}|(?<!\S)[^\s\p{{L}}]*+[^\s{UNSPACED}]+")
_NUMBER = re.compile(r"\s*[-+]?\d[\d\s.,:/+-]*(([AP]M|[TZ])[\d\s.:+-]*){0,2}")  # or a date
_DATE = re.compile(r"[\w ,]{4,18} \d\d:\d\d:\d\d[\w +-]{0,12}$")  # Sat Mar 04 08:17:45 PDT 2009
_CLAUSES = regex.compile(r"\p{Lu}([^,]|, \p{L}|(?<=\d),(?=\d{3}\b))*[.!?…\d]\s*")  # not cells
_SPEAKER = re.compile(r"(?![a-z]\S*$)(\d\w* )?\D*( \d+\W*)?$")  # no id, no label like "spam"


def mean_words(cells: Sequence[str]) -> float:
    """A word is roughly what has a letter between two spaces, or two Chinese characters."""
    return fmean([len(_WORD.findall(x[:2000])) for x in cells if x and not _DATE.match(x)] or [0])


def find_column(names: Sequence[str], column: Column) -> int | None:
    """The place of the column with this name, in any case, or with this number from 1."""
    wanted, names = str(column).strip(), [name.strip() for name in names]
    places = {str(n + 1): n for n in range(len(names))}
    places |= {name.lower(): names.index(name) for name in reversed(names)}
    return names.index(wanted) if wanted in names else places.get(wanted.lower())


def wordiest(columns: Sequence[Sequence[str]]) -> list[int]:
    """The columns that may be the text: three words a cell, and over a third of any other's."""
    means = list(map(mean_words, columns))
    return [n for n, mean in enumerate(means) if mean >= 3 and 3 * mean > max(means)]


def choose_column(names: list[str], likely: list[int], column: Column, label: object) -> int:
    """The place of the named column, or else of the only likely one."""
    if column is not None:
        if (place := find_column(names, column)) is None:
            raise NoText(f"{label} has no column {column!r}: its columns are {listed(names)}")
        return place
    if len(likely) == 1 or len(names) == 1:
        return likely[0] if likely else 0
    advice = f"name one of {listed(names)}, as in {option('column', names[(likely or [-1])[0]])}"
    kind, count = (CourseError, "several columns") if likely else (NoText, "no column")
    raise kind(f"{label} has {count} of running text: {advice}, or use {option('plain', True)}")


def read_rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line. A quotation mark that opens no cell is text."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    number = 1
    while True:
        (ahead, lines), first = tee(lines), number
        reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                taken = list(islice(lines, first + reader.line_num - number))
                tabs = separator == "\t" and taken[1:] and {line.count("\t") for line in taken}
                if row[1:] and tabs == {len(row) - 1}:  # two stray marks have joined whole rows
                    yield from enumerate((x.rstrip("\n").split("\t") for x in taken), number)
                elif any(row):
                    yield number, row
                number += len(taken)
            return
        except csv.Error:
            line = next(lines).rstrip("\n")
            escaped = csv.reader([line], delimiter=separator, escapechar="\\")  # as R and Spark do
            yield number, next(escaped) if '\\"' in line else line.split(separator)
            number += 1


class Table:
    """The shape of a table's first rows: the usual width, and the share of rows that has it."""

    def __init__(self, lines: Iterable[str], separator: str) -> None:
        self.rows = [row for _, row in islice(read_rows(lines, separator), SAMPLE)]
        self.separator, widths = separator, list(map(len, self.rows)) or [0]
        [(self.width, count)] = Counter(reversed(widths)).most_common(1)
        self.share = count / len(widths[widths.index(self.width) if count > 2 else 0 :])  # no title
        self.columns = list(zip(*(row for row in self.rows if len(row) == self.width), strict=True))
        ends = [cells[1:][-20:] for cells in self.columns]
        self.has_numbers = any(cells and all(map(_NUMBER.fullmatch, cells)) for cells in ends)

    def row_naming(self, column: Column) -> int:
        """The number, from 1, of the row that holds this name, or else 0."""
        top = self.rows[:TITLE_ROWS] if column and not str(column).isdecimal() else []
        full = [(n, row) for n, row in enumerate(top, 1) if any(row[1:]) or self.width == 1]
        return next((n for n, row in full if find_column(row, column) is not None), 0)

    def row_of_names(self) -> int:
        """The same for any names. pandas gives its index none, and numbers the nameless columns."""
        filled = [sum(map(bool, row)) for row in self.rows[:TITLE_ROWS]]
        for n in range(filled.index(max(filled)), -1, -1):
            row, cells = self.rows[n], {cell for cell in enumerate(self.rows[n]) if cell[1]}
            short = all(mean_words([cell]) <= 2 or cell.endswith("?") for cell in row)
            recurs = any(cells & set(enumerate(other)) for other in self.rows if other != row)
            data = recurs or any(map(_NUMBER.fullmatch, row)) or not (short or self.has_numbers)
            if row[:2] == ["", "0"] or row[1:] and filled[n] >= max(filled) - 1 and not data:
                return n + 1
        return 0


def find_table(lines: Iterable[str], fewest: int = 2, suffix: str = "") -> Table:
    """With the separator that makes most rows equally wide. In a tie, the rarer in prose."""
    copies = tee((re.sub(r"&#?\w+;", "&", x) for x in lines), 4)  # an entity's ";" parts nothing
    tables = list(map(Table, copies, SEPARATORS.get(suffix, "\t;|,")))
    return max((t for t in tables if t.width >= fewest), key=lambda t: t.share, default=tables[-1])


def holds_table(lines: list[str], column: Column, cut_off: bool) -> bool:
    """Whether a file of another name is a table: by the column asked for, or else by its tabs."""
    if column is not None:
        found = (table := find_table(lines)).row_naming(column) > 0 or str(column).isdecimal()
        return found and table.share > 0.9 and table.width > 1
    rows, likely = (table := Table(lines, "\t")).rows, wordiest(table.columns)
    widths = set(map(len, rows[lines[0][0] == '"' : len(rows) // (1 + cut_off)]))  # R's names aside
    even = len(widths) == 1 and len(rows) > 2 and sum(map(any, table.columns)) > 1
    play = widths == {2} and likely == [1] and mode(bool(_SPEAKER.match(r[0])) for r in rows)
    return even and not play and 0 < len(likely) <= 1 + table.has_numbers


def table_texts(lines: Texts, name: str, column: Column, done: Changes, suffix: str) -> Texts:
    """The chosen cell of each row."""
    lines, *ahead = tee(lines, 4)  # popped, or a copy would hold on to every line
    if not (table := find_table(ahead.pop(), suffix=suffix)).rows:
        return
    first, separator = table.rows[0], table.separator
    even = (next(ahead.pop())[0] == '"' or separator != ",") and (table.share > 0.9 or first[1:])
    above = table.rows[max([*map(len, table.rows)].index(table.width) - 1, 0)]
    above[:0] = [""] if even and len(above) == table.width - 1 else []  # R's unnamed row names
    alone = len(first) == 1 and (table.share < 0.9 or first == [column])
    prose = mode(bool(_CLAUSES.fullmatch(line)) for line in islice(ahead.pop(), SAMPLE))
    prose = prose and separator == "," and column is None and not table.row_of_names()
    if prose or alone and not table.has_numbers:
        table.width = 1  # and its commas are not quoted
    body = table.row_naming(column) or (table.row_of_names() if table.width > 1 else 0)
    width = max(table.width, len(header := table.rows[body - 1] if body else []))
    names = [cell.strip() or str(n) for n, cell in enumerate((header + [""] * width)[:width], 1)]
    cells = [[row[n] for row in table.rows[body:] if row[n:]] for n in range(width)]
    place = choose_column(names, wordiest(cells), column, name)
    count, end = 0, None if place == width - 1 else place + 1  # the last may hold separators
    done["left out a table's title", "row"] += max(body - 1, 0)
    for count, (number, row) in enumerate(islice(read_rows(lines, separator), body, None), 1):  # noqa: B007
        if end and any(row[width:]):
            wrong = f"{name}, line {number}: {len(row)} cells where the table has {width}"
            raise CourseError(f"{wrong}; put a cell that holds {separator!r} in double quotes")
        text = separator.join(row[place:end] if row[1:] else row)  # a lone cell goes on from above
        done["left out missing values", "row"] += (missing := text in ("NA", "NULL", r"\N"))
        yield "" if missing else text
    done[f"took the column {names[place]!r}", "row"] += count if column is None and width > 1 else 0


def record_texts(lines: Texts, name: str, column: Column, done: Changes) -> Texts:
    """Each record's text. The field `b` inside `a` is called "a.b"."""
    sample = list(islice(records := _records(lines, name), SAMPLE))
    fields = [dict(_fields(record)) for record in sample]
    if not (keys := list(dict.fromkeys(chain(*fields)))):
        return
    cells = [[record[key] for record in fields if key in record] for key in keys]
    likely = wordiest([texts if 2 * len(texts) >= len(sample) else [] for texts in cells])
    chosen, lacking = keys[choose_column(keys, likely, column, name)], 0
    spelt = next((key for key in sample[0] if key.lower() == chosen), chosen)
    for total, record in enumerate(chain(sample, records), 1):  # noqa: B007
        if not isinstance(text := record.get(spelt), str):  # nested, spelt otherwise, or absent
            text = "\n\n".join(texts := [text for key, text in _fields(record) if key == chosen])
            lacking += not texts
        yield text
    if 2 * lacking > total:
        raise CourseError(f"{name}: {lacking:,} of {total:,} records have no {chosen!r}")
    done[f"took the column {chosen!r}", "row"] += total - lacking if keys[1:] and not column else 0
    done[f"left out what has no field {chosen!r}", "record"] += lacking


def _records(lines: Iterator[str], name: str) -> Iterator[dict[str, Any]]:
    parse = json.JSONDecoder(strict=False).decode
    for number, line in enumerate(lines, start=1):
        try:
            if not line.isspace():
                yield value if isinstance(value := parse(line), dict) else {"": value}
        except (ValueError, RecursionError):
            raise CourseError(f"{name}, line {number}: expected one whole JSON record") from None


def _fields(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each string in a record, with its key in lower case. A list of tokens is one string."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _fields(inner, f"{key}.{name}".lstrip(".").lower())
    elif not isinstance(value, list):
        yield key, value if isinstance(value, str) else ""
    elif all(isinstance(item, str | int) and " " not in str(item) for item in value):
        yield key, " ".join(map(str, value))
    else:
        yield from chain.from_iterable(_fields(item, key) for item in value)
