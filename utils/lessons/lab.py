"""Giving a learner their own copy of the lessons, and opening it in JupyterLab."""

import hashlib
import json
import os
import sys
from pathlib import Path

from utils.errors import CourseError
from utils.lessons.catalogue import find_lessons
from utils.shipped import NOTEBOOKS

VERSIONS = ".lesson-versions"  # holds, for each lesson, the version that was copied


def _version(lesson: Path) -> str:
    """Depends on what the cells say, not on their outputs."""
    cells = json.loads(lesson.read_bytes())["cells"]
    return hashlib.sha256(json.dumps([cell["source"] for cell in cells]).encode()).hexdigest()


def copy_lessons(folder: Path) -> list[str]:
    """Copy the lessons that `folder` lacks. Returns those of which it holds an older version."""
    if folder.resolve() == NOTEBOOKS:
        raise CourseError(f"{folder} holds the course's originals: name another folder to study in")
    (folder / VERSIONS).mkdir(parents=True, exist_ok=True)
    outdated = []
    for lesson in find_lessons():
        copy, record = folder / lesson.name, folder / VERSIONS / lesson.stem
        version = _version(lesson).encode()
        if not os.path.lexists(copy):
            partial = record.with_suffix(".partial")  # so that a full disk leaves no half lesson
            partial.write_bytes(lesson.read_bytes())
            record.write_bytes(version)
            partial.rename(copy)
        elif record.exists() and record.read_bytes() != version:
            outdated.append(lesson.stem)
    return outdated


def _has_screen() -> bool:
    """Without one, Jupyter might start a text browser in the terminal that shows its address."""
    hints = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform != "linux" or any(os.environ.get(name) for name in hints)


def open_lab(folder: Path, browser: bool = True) -> int:
    """Serve `folder` on loopback, with Jupyter's token, until the learner stops it."""
    try:
        outdated = copy_lessons(folder)
    except OSError as error:
        raise CourseError(f"cannot copy the lessons to {folder}: {error.strerror}") from error
    print(f"Your lessons are in {folder}. Stop JupyterLab with Ctrl-C.", file=sys.stderr)
    if outdated:
        print(
            f"The course has a newer version of {', '.join(outdated)}. "
            "To get one, rename your copy and run this command again.",
            file=sys.stderr,
        )
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this Python's kernel, not one of the same name
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            "--ip=127.0.0.1",
            "--allow-root",
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--LabApp.default_url=/lab/tree/{find_lessons()[0].name}",
            *([] if browser and _has_screen() else ["--no-browser"]),
        ]
    )
    return 0
