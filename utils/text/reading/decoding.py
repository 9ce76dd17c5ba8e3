"""From a file's bytes to its text, and one-line errors for what goes wrong on the way."""

import codecs
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from utils.errors import CourseError, option

_ENCODING_OF_MARK = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",  # first: it starts as UTF-16's does
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8-sig",
}
_DAMAGE = (OSError, EOFError, NotImplementedError, lzma.LZMAError, zipfile.BadZipFile, zlib.error)


class NoText(CourseError):
    """A file that holds something other than running text."""


def decoded(file: Any, encoding: str | None = None, errors: str = "strict") -> TextIO:
    """A binary file as text: as its byte order mark says, else in `encoding`, else in UTF-8."""
    marked = (name for marks, name in _ENCODING_OF_MARK.items() if file.peek(4).startswith(marks))
    try:
        return io.TextIOWrapper(file, next(marked, encoding or "utf-8"), errors)
    except (LookupError, TypeError):
        raise CourseError(f"unknown encoding {encoding!r}: try utf-8, gbk or cp1252") from None


@contextmanager
def explained(name: object, refusal: type[CourseError] = CourseError) -> Iterator[None]:
    """Turn whatever goes wrong in reading a file into one line that names it."""
    try:
        yield
    except UnicodeError as error:
        place = getattr(error, "object", b"")[max(getattr(error, "start", 0) - 20, 0) :][:30]
        raise refusal(
            f"{name} does not decode at {repr(place)[1:]}: save it as UTF-8, or name its encoding, "
            f"as in {option('encoding', 'gbk')} or {option('encoding', 'cp1252')}"
        ) from None
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        where = getattr(error, "filename", None) or name
        raise CourseError(f"cannot read {where}: {cause}") from None
