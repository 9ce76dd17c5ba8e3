"""word2vec's text and binary formats, and GloVe's, which is the text without its header."""

import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

import numpy as np

from utils.errors import CourseError
from utils.limits import LONGEST_WORD
from utils.text.files import decode, numbered_lines
from utils.vectors.contents import Contents, Floats, check_rows, check_size

Batch = tuple[list[str], Floats]

_HEADER = re.compile(r"[ \t]*([0-9]{1,30})[ \t]+([0-9]{1,30})\s*")
_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.I | re.ASCII)
_NUMBERS_PER_BATCH = 200_000


def write_text(file: IO[bytes], contents: Contents) -> None:
    count, dim = contents.matrix.shape
    file.write(f"{count} {dim}\n".encode())
    row = "%s" + " %.9g" * dim + "\n"  # nine digits bring every float32 back exactly
    for word, vector in zip(contents.words, contents.matrix, strict=True):
        file.write((row % (word, *vector.tolist())).encode())


def write_binary(file: IO[bytes], contents: Contents) -> None:
    count, dim = contents.matrix.shape
    file.write(f"{count} {dim}\n".encode())
    for word, vector in zip(contents.words, contents.matrix, strict=True):
        file.write(word.encode() + b" " + vector.astype("<f4").tobytes() + b"\n")


def read(head: bytes, rest: Iterable[bytes], path: Path, limit: int | None) -> Contents:
    """Read any of the three; `head` is the start of the file, and holds at least one row."""
    first_line, _, body = head.partition(b"\n")
    header = _HEADER.fullmatch(first_line.decode("latin-1"))
    if header and _is_binary(body, int(header[2]), path):
        count, dim = int(header[1]), int(header[2])
        check_size(path, count, dim)
        rows = islice(_binary_rows(chain([body], rest), dim, path), limit)
        return _collect(_binary_batches(rows, dim), count, dim, path, limit)

    lines = numbered_lines(decode(chain([head], rest)), path)
    if (first := next(lines, None)) is None:
        raise CourseError(f"{path} is empty")
    if header := _HEADER.fullmatch(first[1]):
        promised, dim = int(header[1]), int(header[2])
    else:
        promised, dim = None, _count_numbers(_fields(first[1]))
        lines = chain([first], lines)
        if dim == 0:
            raise CourseError(
                f"{path} is not a file of word vectors: line {first[0]} is neither a header "
                "nor a word followed by numbers"
            )
    check_size(path, promised or 0, dim)
    return _collect(_text_batches(islice(lines, limit), dim, path), promised, dim, path, limit)


def _is_binary(body: bytes, dim: int, path: Path) -> bool:
    """Both formats have the same header, so look at what follows it."""
    named_binary = ".bin" in [suffix.lower() for suffix in path.suffixes[-2:]]
    first_row = body.lstrip(b"\r\n").partition(b"\n")[0].decode("latin-1")
    if _count_numbers(_fields(first_row)) >= dim:
        return named_binary and dim == 1  # four bytes can spell a number by chance
    return named_binary or bool(re.search(rb"[\0-\x08\xf5-\xff]", body[:4096]))


def _collect(
    batches: Iterable[Batch], promised: int | None, dim: int, path: Path, limit: int | None
) -> Contents:
    """Join the batches. Memory grows with what is read, never with what the header claims."""
    words: dict[str, None] = {}
    numbers = bytearray()
    repeated = []
    for batch_words, matrix in batches:
        check_rows(path, batch_words, matrix)
        fresh = []
        for row, word in enumerate(batch_words):
            if word in words:
                repeated.append(word)
            else:
                words[word] = None
                fresh.append(row)
        numbers += matrix[fresh].tobytes()
        check_size(path, len(words), dim)
    found = len(words) + len(repeated)
    if promised is not None and (found > promised or found < promised and found != limit):
        last = f", the last being {next(reversed(words))!r}" if words else ""
        fault = "is cut short" if found < promised else "has too many rows"
        raise CourseError(
            f"{path} {fault}: its header says {promised:,} words, but it holds {found:,}{last}"
        )
    if repeated:
        examples = ", ".join(map(repr, repeated[:3]))
        warnings.warn(
            f"{path} repeats {len(repeated):,} of its words ({examples}): kept the first of each",
            stacklevel=5,
        )
    return Contents(list(words), np.frombuffer(numbers, np.float32).reshape(-1, dim))


def _binary_rows(blocks: Iterable[bytes], dim: int, path: Path) -> Iterator[tuple[str, bytes]]:
    data = b""
    for block in blocks:
        data, start = data + block, 0
        while (space := data.find(b" ", start)) >= 0 and (end := space + 1 + 4 * dim) <= len(data):
            yield data[start:space].lstrip(b"\n").decode(), data[space + 1 : end]
            start = end
        data = data[start:]
        if len(data) > 4 * (LONGEST_WORD + dim + 1):
            raise CourseError(f"{path} is damaged: a word runs past {LONGEST_WORD:,} characters")
    if data.strip():
        word = data.strip().partition(b" ")[0][:50].decode(errors="replace")
        raise CourseError(f"{path} is cut short at the word {word!r}")


def _binary_batches(rows: Iterator[tuple[str, bytes]], dim: int) -> Iterator[Batch]:
    while batch := list(islice(rows, _NUMBERS_PER_BATCH // dim)):
        words, vectors = zip(*batch, strict=True)
        matrix = np.frombuffer(b"".join(vectors), "<f4").reshape(-1, dim)
        yield list(words), matrix.astype(np.float32, copy=False)


def _text_batches(lines: Iterator[tuple[int, str]], dim: int, path: Path) -> Iterator[Batch]:
    while batch := list(islice(lines, _NUMBERS_PER_BATCH // dim)):
        try:
            words, matrix = _parse([line.rstrip(" \t\n").split(" ", 1) for _, line in batch], dim)
        except ValueError:  # a word with spaces, other spacing, or a fault
            words, matrix = _parse([_split_with_care(*line, dim, path) for line in batch], dim)
        if not batch[-1][1].endswith(("\n", " ")):
            _check_last_number(*batch[-1], dim, path)
        yield words, matrix


def _parse(rows: list[list[str]], dim: int) -> Batch:
    numbers = [text for _, text in rows]
    matrix = np.loadtxt(numbers, np.float32, comments=None, delimiter=" ", ndmin=2)
    if matrix.shape != (len(rows), dim):
        raise ValueError("rows of the wrong length")
    return [word for word, _ in rows], matrix


def _split_with_care(number: int, line: str, dim: int, path: Path) -> list[str]:
    """A row's word and numbers. The word may hold spaces, but not end in a number after one."""
    fields = _fields(line)
    if (found := _count_numbers(fields)) != dim:
        raise CourseError(
            f"{path}, line {number}: expected a word and {dim} numbers, but the row of "
            f"{fields[0][:50]!r} ends in {found}"
        )
    word = line.rstrip(" \t\n")
    for field in reversed(fields[-dim:]):
        word = word.removesuffix(field).rstrip(" \t")
    return [word, " ".join(fields[-dim:])]


def _check_last_number(number: int, line: str, dim: int, path: Path) -> None:
    """Programs end every row with a newline, so a file without one may have lost digits."""
    *others, last = (len(field.partition(".")[2]) for field in _fields(line)[-dim:])
    if last < min(others, default=0):
        raise CourseError(
            f"{path}, line {number}: seems cut short in its last number; if not, add a newline"
        )
    warnings.warn(f"{path}, line {number}: no final newline, so it may be cut short", stacklevel=7)


def _fields(line: str) -> list[str]:
    return re.split("[ \t]+", line.rstrip(" \t\r\n"))  # str.split would also cut at U+00A0


def _count_numbers(fields: list[str]) -> int:
    """How many numbers the row ends in. Its first field is a word, even if that is 1990."""
    count = 0
    while count < len(fields) - 1 and _NUMBER.fullmatch(fields[-1 - count]):
        count += 1
    return count
