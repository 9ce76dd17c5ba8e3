"""word2vec's text and binary formats, and GloVe's, which is the text without its header."""

import re
from collections.abc import Iterable, Iterator
from io import BufferedReader
from itertools import chain, islice, takewhile
from pathlib import Path
from statistics import median_low
from typing import IO

import numpy as np

from utils.errors import CourseError, warn
from utils.text.reading.decoding import decoded
from utils.vectors.binary_rows import binary_batches
from utils.vectors.lines import short_lines
from utils.vectors.stored import NUMBERS_PER_BATCH, Batch, Contents, check_rows, check_size

_HEADER = re.compile(r"[ \t]*([0-9]{1,30})[ \t]+([0-9]{1,30})\s*")
_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.I | re.ASCII)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def write_text(file: IO[bytes], contents: Contents) -> None:
    file.write(b"%d %d\n" % contents.matrix.shape)
    row = "%s" + " %.9g" * contents.dim + "\n"  # nine digits bring every float32 back exactly
    for word, vector in zip(contents.words, contents.matrix, strict=True):
        file.write((row % (word, *vector.tolist())).encode())


def write_binary(file: IO[bytes], contents: Contents) -> None:
    file.write(b"%d %d\n" % contents.matrix.shape)
    for word, vector in zip(contents.words, contents.matrix, strict=True):
        file.write(word.encode() + b" " + vector.astype("<f4").tobytes() + b"\n")


def read(file: BufferedReader, path: Path, limit: int | None) -> Contents:
    """Read any of the three. A peek at the file must show at least one row."""
    first_line, _, body = file.peek().partition(b"\n")
    header = _HEADER.fullmatch(first_line.decode("latin-1"))
    if header and _is_binary(body, int(header[2]), path):
        count, dim = int(header[1]), int(header[2])
        check_size(path, count, dim)
        file.readline()
        return _collect(binary_batches(file, dim, path, limit), count, dim, path, limit)
    with decoded(file, errors="surrogateescape") as text:
        lines = enumerate(short_lines(text, path), start=1)
        return _read_text(((n, line) for n, line in lines if line.strip(" \t\n")), path, limit)


def _read_text(lines: Iterator[tuple[int, str]], path: Path, limit: int | None) -> Contents:
    if (first := next(lines, None)) is None:
        raise CourseError(f"{path} is empty")
    if header := _HEADER.fullmatch(first[1]):
        promised, dim = int(header[1]), int(header[2])
    else:
        promised, dim = None, _count_numbers(_fields(first[1]))
        if _fields(first[1]) != ["", *map(str, range(dim))]:  # or else pandas' names of columns
            lines = chain([first], lines)
        if dim == 0:
            raise CourseError(
                f"{path} is not a file of word vectors: line {first[0]} is neither a header "
                "nor a word followed by numbers"
            )
    check_size(path, promised or 0, dim)
    batches = _text_batches(islice(lines, limit), dim, path, promised is not None)
    return _collect(batches, promised, dim, path, limit)


def _is_binary(body: bytes, dim: int, path: Path) -> bool:
    """Both formats have the same header, so look at what follows it."""
    named_binary = ".bin" in [suffix.lower() for suffix in path.suffixes[-2:]]
    first_row = body.lstrip(b"\r\n").partition(b"\n")[0].decode("latin-1")
    if _count_numbers(_fields(first_row)) >= dim:
        return named_binary and dim == 1  # four bytes can spell a number by chance
    # A word in another encoding may hold any high byte, but no control byte.
    text_rows = re.search(rb"( -?\d\.\d+){2}", body[:4096])
    return named_binary or bool(
        re.search(rb"[\0-\x08]" if text_rows else rb"[\0-\x08\xf5-\xff]", body[:4096])
    )


def _collect(
    batches: Iterable[Batch], promised: int | None, dim: int, path: Path, limit: int | None
) -> Contents:
    """Join the batches. Memory grows with what is read, never with what the header claims."""
    words: dict[str, None] = {}
    numbers = bytearray()
    repeated, garbled = [], []
    for batch_words, matrix in batches:
        if _STRAY_BYTE.search("".join(batch_words)):
            garbled += [_spelt_out(word) for word in batch_words if _STRAY_BYTE.search(word)]
            batch_words = list(map(_spelt_out, batch_words))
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
    if found - 1 == promised and next(reversed(words)) == "<unk>":
        promised = found  # GloVe adds this row, and leaves it out of its count
    if promised is not None and (found > promised or found < promised and found != limit):
        last = f", the last being {next(reversed(words))!r}" if words else ""
        fault = "is cut short" if found < promised else "has too many rows"
        raise CourseError(
            f"{path} {fault}: its header says {promised:,} words, but it holds {found:,}{last}"
        )
    if repeated:
        examples = ", ".join(map(repr, repeated[:3]))
        warn(f"{path} repeats {len(repeated):,} of its words ({examples}): kept the first of each")
    if garbled:
        warn(
            f"{path} has words that are not UTF-8, {len(garbled):,} in all "
            f"({', '.join(garbled[:3])}): their stray bytes are spelt out"
        )
    return Contents(words, np.frombuffer(numbers, np.float32).reshape(-1, dim))


def _spelt_out(word: str) -> str:
    """Stray bytes as escapes, which keep two such words apart where "\\ufffd" would not."""
    return word.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _text_batches(
    lines: Iterator[tuple[int, str]], dim: int, path: Path, has_header: bool
) -> Iterator[Batch]:
    while batch := list(islice(lines, NUMBERS_PER_BATCH // dim)):
        try:
            words, matrix = _parse([line.rstrip(" \t\n").split(" ", 1) for _, line in batch], dim)
        except ValueError:  # a word with spaces, other spacing, or a fault
            # Where the header is wrong, every row is too long.
            sure = has_header and any(_count_numbers(_fields(line)) == dim for _, line in batch)
            words, matrix = _parse([_split_with_care(*row, dim, path, sure) for row in batch], dim)
        if not batch[-1][1].endswith(("\n", " ")):
            _check_last_number(*batch[-1], dim, path)
        yield words, matrix


def _parse(rows: list[list[str]], dim: int) -> Batch:
    numbers = [text for _, text in rows]
    matrix = np.loadtxt(numbers, np.float32, comments=None, delimiter=" ", ndmin=2)
    if matrix.shape != (len(rows), dim):
        raise ValueError("rows of the wrong length")
    return [word for word, _ in rows], matrix


def _split_with_care(number: int, line: str, dim: int, path: Path, sure_of_dim: bool) -> list[str]:
    """A row's word and numbers. The word may hold spaces: "route 66", but not "route 0.1234"."""
    fields = _fields(line)
    found = _count_numbers(fields)
    usual = max(median_low(map(_decimals, fields[-dim:])), 1) if found > dim else 0
    in_word = sure_of_dim and all(_decimals(field) < usual for field in fields[-found:-dim])
    if found < dim or found > dim and not in_word:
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
    *others, last = map(_decimals, _fields(line)[-dim:])
    if last < min(others, default=0):
        raise CourseError(
            f"{path}, line {number}: seems cut short in its last number; if not, add a newline"
        )
    warn(f"{path}, line {number}: no final newline, so it may be cut short")


def _decimals(number: str) -> int:
    return len(number.partition(".")[2])


def _fields(line: str) -> list[str]:
    return re.split("[ \t]+", line.rstrip(" \t\r\n"))  # str.split would also cut at U+00A0


def _count_numbers(fields: list[str]) -> int:
    """How many numbers the row ends in. Its first field is a word, even if that is 1990."""
    return len(list(takewhile(_NUMBER.fullmatch, reversed(fields[1:]))))
