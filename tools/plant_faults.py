"""Plant each fault of faults.toml in a copy of the course, and see whether its lesson fails."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

import nbformat

from tools.source_cells import ROOT, current_source


class Fault(NamedTuple):
    name: str
    lesson: str
    file: str
    old: str
    new: str


def listed_faults() -> list[Fault]:
    listing = tomllib.loads((ROOT / "tools" / "faults.toml").read_text(encoding="utf-8"))
    return [Fault(**entry) for entry in listing["fault"]]


def plant(fault: Fault, root: Path) -> None:
    """Change the file under `root`, and every cell of the lesson that shows its source."""
    text = (root / fault.file).read_text(encoding="utf-8")
    if text.count(fault.old) != 1:
        raise ValueError(f"{fault.name}: {fault.old!r} is not in {fault.file} exactly once")
    (root / fault.file).write_text(text.replace(fault.old, fault.new), encoding="utf-8")
    path = lesson_in(root, fault.lesson)
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        cell.source = current_source(cell.source, root)
    nbformat.write(notebook, path)


def lesson_in(root: Path, number: str) -> Path:
    return next((root / "notebooks").glob(f"{number}_*.ipynb"))


def first_failing_cell(lesson: str, fault: Fault | None = None) -> str | None:
    """Run nbval alone, with none of the project's tests, on a copy of the course."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for part in ("utils", "data", "notebooks"):
            shutil.copytree(ROOT / part, root / part)
        if fault:
            plant(fault, root)
        command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-x", "-rf"]
        environment = {"PYTHONPATH": folder, "COURSE_DEVICE": "cpu", "COURSE_SEED": "0"}
        run = subprocess.run(
            [*command, str(lesson_in(root, lesson))],
            cwd=root,
            env=os.environ | environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    failure = re.search(r"^FAILED \S+::Cell (\d+)", run.stdout, re.MULTILINE)
    if run.returncode and not failure:
        raise RuntimeError(f"nbval did not run:\n{run.stdout}{run.stderr}")
    return f"code cell {int(failure[1]) + 1}" if failure else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", type=int, help="lesson numbers; all by default")
    chosen = parser.parse_args().lessons
    faults = [fault for fault in listed_faults() if not chosen or int(fault.lesson) in chosen]
    missed = 0
    for lesson in sorted({fault.lesson for fault in faults}):
        if cell := first_failing_cell(lesson):
            sys.exit(f"Lesson {lesson} fails in {cell} with no fault planted: mend that first.")
        for fault in (fault for fault in faults if fault.lesson == lesson):
            cell = first_failing_cell(lesson, fault)
            missed += not cell
            print(
                f"{lesson}  {fault.name:60}{f'caught in {cell}' if cell else 'MISSED'}", flush=True
            )
    print(f"{len(faults) - missed} of {len(faults)} faults caught")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
