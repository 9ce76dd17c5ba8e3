"""Find a user's files, unpack them and turn their bytes into text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from os import PathLike
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any

import webencodings

from utils.errors import CourseError
from utils.limits import LONGEST_ROW

AnyPath = str | PathLike[str]
Paths = AnyPath | Iterable[AnyPath]

BLOCK_BYTES = 1 << 18
_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype"}
_OFFICE = "a Word or other office file: save it as plain text"
_SIGNATURES = {
    rb"%PDF-": "a PDF: export its text first",
    rb"\xd0\xcf\x11\xe0|\{\\rtf": _OFFICE,
    rb"(?s).{257}ustar(\0|  \0)": "a tar archive: unpack it first",
    rb"\d+ \d+\r?\n\S+( -?\d+\.\d+(e.\d+)?){2}": "a file of word vectors",
}


class NotText(CourseError):
    """A file that holds something other than plain text."""


def list_files(paths: Paths) -> list[tuple[Path, bool]]:
    """Each file that `paths` stand for, and whether it was named rather than found in a folder."""
    files = []
    for given in [paths] if isinstance(paths, str | PathLike) else paths:
        path = Path(given).expanduser()
        with explained(path):
            if not path.is_dir():
                path.stat()  # a missing file fails now, not after all others are read
                files.append((path, True))
            elif found := [(file, False) for file in _walk(path)]:
                files += found
            else:
                raise CourseError(f"the folder {path} holds no files")
    return files


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    if folder.resolve() in above:  # a link that leads in a circle
        return
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _walk(path, (*above, folder.resolve()))
        elif path.is_file():
            yield path


def read_texts(paths: Paths, encoding: str | None = None) -> Iterator[tuple[str, Iterator[str]]]:
    """The name of each text, and its contents in blocks.

    What is not text is an error if it was named, and else left out with a warning.
    """
    left_out: list[str] = []
    any_text = False
    for path, named in list_files(paths):
        try:
            for name, file in _members(path):
                try:
                    blocks = text_blocks(file, name, encoding)
                except NotText as error:
                    if named and name == str(path):
                        raise
                    left_out.append(str(error))
                else:
                    any_text = True
                    yield name, blocks
        except NotText as error:
            if named:
                raise
            left_out.append(str(error))
    if left_out and not any_text:
        raise NotText(f"found no plain text: {left_out[0]}")
    for reason in left_out[:5]:
        warnings.warn(f"left out: {reason}", stacklevel=3)
    if len(left_out) > 5:
        warnings.warn(f"left out {len(left_out) - 5:,} more that are not text", stacklevel=3)


def _members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """The file itself, or each visible file of a zip archive, unpacked."""
    with explained(path), path.open("rb") as file:
        is_zip = file.peek(4).startswith(b"PK\x03\x04")
        if not is_zip:
            yield str(path), unpacked(file, path)
            return
        with zipfile.ZipFile(file) as archive:
            if _OFFICE_MEMBERS & set(archive.namelist()):
                raise NotText(f"{path} is {_OFFICE}")
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                name = PurePosixPath(member.filename)
                if member.flag_bits & 1:
                    raise CourseError(f"{path} needs a password: unpack it first")
                if not member.is_dir() and not any(p.startswith(".") for p in name.parts):
                    with archive.open(member) as inner:
                        yield f"{name} in {path}", unpacked(inner, name)


def unpacked(file: IO[bytes], name: PurePath) -> IO[bytes]:
    """The file's bytes, decompressed if its name ends in .gz, .bz2 or .xz."""
    unpack = _UNPACKERS.get(name.suffix.lower())
    return unpack(file) if unpack else file


def text_blocks(file: IO[bytes], name: str, encoding: str | None = None) -> Iterator[str]:
    """The text of an open file, in blocks. Raises NotText at once if it holds something else."""
    with explained(name):
        head = file.read(BLOCK_BYTES)
        for signature, kind in _SIGNATURES.items():
            if re.match(signature, head):
                raise NotText(f"{name} is {kind}")
        start = "".join(decode([head[:1024]], encoding, errors="replace"))
        if start.count("\0") > 2:  # real text has a stray one at most
            raise NotText(f"{name} is not text, or is UTF-16 or UTF-32 and needs --encoding")

    def blocks() -> Iterator[str]:
        with explained(name):
            yield from decode(chain([head], iter(lambda: file.read(BLOCK_BYTES), b"")), encoding)

    return blocks()


def decode(
    blocks: Iterable[bytes], encoding: str | None = None, errors: str = "strict"
) -> Iterator[str]:
    """Bytes to text: as the byte order mark says, else in `encoding`, else in UTF-8."""
    try:
        "a".encode(encoding or "utf-8")  # unlike a lookup, this refuses rot13 and its like
        codec = codecs.lookup(encoding or "utf-8")
    except (LookupError, ValueError):
        raise CourseError(f"unknown encoding {encoding!r}: try utf-8, gbk or cp1252") from None
    if codec.name == "utf-32":  # the web knows no UTF-32, and would take its mark for UTF-16's
        return codecs.iterdecode(blocks, codec.name, errors)
    return webencodings.iter_decode(blocks, webencodings.Encoding(codec.name, codec), errors)[0]


def numbered_lines(blocks: Iterable[str], name: AnyPath) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number. A line keeps its end, as "\\n"."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    number, rest = 0, ""
    for block in chain(blocks, [""]):
        *lines, rest = (rest + newlines.decode(block, final=not block)).split("\n")
        for line in lines:
            number += 1
            if line.strip(" \t"):
                yield number, line + "\n"
        if len(rest) > LONGEST_ROW:
            raise CourseError(f"{name}, line {number + 1}: over {LONGEST_ROW:,} characters long")
    if rest.strip(" \t"):
        yield number + 1, rest


@contextmanager
def explained(
    name: AnyPath, remedy: str = "name its encoding, as in --encoding gbk or --encoding cp1252"
) -> Iterator[None]:
    """Turn whatever goes wrong in reading a file into one line that names it."""
    try:
        yield
    except UnicodeError as error:
        tried = getattr(error, "encoding", "").upper().replace("CHARMAP", "") or "that encoding"
        raise CourseError(f"{name} is not text in {tried}: {remedy}") from None
    except (
        OSError,
        EOFError,
        NotImplementedError,
        lzma.LZMAError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        where = getattr(error, "filename", None) or name
        raise CourseError(f"cannot read {where}: {cause}") from None
