"""Write a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from utils.errors import CourseError
from utils.signals import sigterm_as_interrupt


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CourseError(f"cannot make the folder {path}: {error.strerror}") from None


def check_writable(path: Path) -> None:
    """Fail now if `replacing(path)` is bound to fail later."""
    with _draft_beside(path):
        pass


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete and on the disk."""
    with sigterm_as_interrupt(), _draft_beside(path) as draft:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path.resolve())


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    target = path.resolve()  # write through a link rather than over it
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        if not target.parent.is_dir():
            raise CourseError(f"cannot write {path}: there is no folder {target.parent}")
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise CourseError(f"cannot write {path}: it is a folder or read-only")
        draft.touch(exist_ok=False)
        if target.exists():
            with suppress(OSError):  # some file systems have no permissions
                shutil.copymode(target, draft)
        yield draft
    except OSError as error:
        raise CourseError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
