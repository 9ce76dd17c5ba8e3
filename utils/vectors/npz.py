"""The course's own format: NumPy arrays in a zip archive, without pickles."""

import json
import zipfile
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from utils.errors import CourseError
from utils.vectors.stored import Contents, check_contents

VERSION = 1
ARRAYS = {"format_version", "words", "matrix", "settings", "ngram_vectors"}
_DAMAGE = (KeyError, MemoryError, RuntimeError, SyntaxError, TokenError, TypeError, ValueError)


def write(file: IO[bytes], contents: Contents) -> None:
    arrays: dict[str, Any] = {
        "format_version": np.array(VERSION, "<i8"),
        "words": _to_json(contents.words),  # NumPy's own strings would drop a final NUL
        "matrix": contents.matrix,
        "settings": _to_json(contents.settings),
    }
    if contents.ngram_vectors is not None:
        arrays["ngram_vectors"] = contents.ngram_vectors
    np.savez(file, **arrays)


def read(archive: zipfile.ZipFile, path: Path, limit: int | None) -> Contents:
    try:
        arrays = _arrays(archive)
        if (version := int(arrays.get("format_version", 0))) == VERSION:
            words, settings = (json.loads(arrays[name].tobytes()) for name in ("words", "settings"))
            if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
                raise ValueError("its words are not a list of strings")
            contents = Contents(words, arrays["matrix"], arrays.get("ngram_vectors"), settings)
    except _DAMAGE as error:
        raise CourseError(f"{path} is damaged: {error!s:.200}") from None
    if not version:
        raise CourseError(f"{path} is damaged, or is not this course's .npz: it has no version")
    if version != VERSION:
        raise CourseError(f"{path} has format version {version}: update the course to open it")
    check_contents(path, contents)
    if limit is not None:
        contents.words, contents.matrix = words[:limit], contents.matrix[:limit].copy()
    return contents


def _arrays(archive: zipfile.ZipFile) -> dict[str, Any]:
    """Every array, each read to its end, where its checksum is tested. np.load is less strict."""
    arrays = {}
    for member in archive.infolist():
        if b"PK\x01\x02" in member.comment + member.extra:
            raise ValueError("one entry of its directory swallows the next")
        with archive.open(member) as file:  # which compares the name with the directory's
            if (name := member.filename.removesuffix(".npy")) in ARRAYS:
                arrays[name] = np.lib.format.read_array(file, allow_pickle=False)
                if file.read(1):
                    raise ValueError(f"its {name} is longer than it says")
    return arrays


def _to_json(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(value, ensure_ascii=False).encode(), np.uint8)
