"""Plant each fault of faults.toml in a copy of the course, and see whether it is caught."""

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
    lesson: str  # its number, or the folder of the tests that must fail instead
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
    if not fault.lesson.isdecimal():
        return
    path = lesson_in(root, fault.lesson)
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        cell.source = current_source(cell.source, root)
    nbformat.write(notebook, path)


def lesson_in(root: Path, number: str) -> Path:
    return next((root / "notebooks").glob(f"{number}_*.ipynb"))


def first_failure(lesson: str, fault: Fault | None = None) -> str | None:
    """On a copy of the course, run some tests, or a lesson with nbval and none of the tests."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for part in ("utils", "data", "notebooks"):
            shutil.copytree(ROOT / part, root / part)
        if fault:
            plant(fault, root)
        if lesson.isdecimal():
            target = ["--nbval", "--nbval-current-env", str(lesson_in(root, lesson))]
        else:
            for part in ("tests", "tools", "benchmarks"):
                shutil.copytree(ROOT / part, root / part)
            for part in ("conftest.py", "pyproject.toml"):
                shutil.copy(ROOT / part, root)
            target = [lesson]
        environment = {"PYTHONPATH": folder, "COURSE_DEVICE": "cpu", "COURSE_SEED": "0"}
        run = subprocess.run(
            [sys.executable, "-m", "pytest", "-x", "-rf", *target],
            cwd=root,
            env=os.environ | environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    failure = re.search(r"^FAILED \S+::(Cell (\d+)|\w+)", run.stdout, re.MULTILINE)
    if run.returncode and not failure:
        raise RuntimeError(f"pytest did not run:\n{run.stdout}{run.stderr}")
    return failure and (f"code cell {int(failure[2]) + 1}" if failure[2] else failure[1])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="numbers, or folders of tests; all by default")
    chosen = [name.zfill(2) for name in parser.parse_args().lessons]
    faults = [fault for fault in listed_faults() if not chosen or fault.lesson in chosen]
    missed = 0
    for lesson in sorted({fault.lesson for fault in faults}):
        if cell := first_failure(lesson):
            sys.exit(f"{lesson} fails in {cell} with no fault planted: mend that first.")
        for fault in (fault for fault in faults if fault.lesson == lesson):
            cell = first_failure(lesson, fault)
            missed += not cell
            print(
                f"{lesson}  {fault.name:60}{f'caught in {cell}' if cell else 'MISSED'}", flush=True
            )
    print(f"{len(faults) - missed} of {len(faults)} faults caught")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
