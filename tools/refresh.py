"""Copy today's code from utils/ into the lessons, run them on the CPU and save their outputs."""

import argparse
import os
import re
import sys
import time
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.colab_cell import course_address, write_colab_parts
from tools.source_cells import current_source, starter
from utils.study.catalogue import find_lessons
from utils.study.dead_widgets import drop_widgets
from utils.study.run import execute, first_failed_claim

FOLDED = ("# Check", "# On Colab")  # how the cells begin whose code is out of the way
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def fold(cell: NotebookNode) -> None:
    """JupyterLab and Colab each have a key of their own for hidden code."""
    hidden = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    for key in hidden:
        cell.metadata.pop(key, None)
    cell.metadata.update(hidden if cell.source.startswith(FOLDED) else {})


def refresh(path: Path) -> str | None:
    """Save the lesson whatever its claims say, and return the first that failed."""
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    write_colab_parts(notebook, path.name, course_address())
    for cell in notebook.cells:
        cell.source = current_source(cell.source)
    for cell, fold_outs in zip(notebook.cells, notebook.cells[2:], strict=False):
        if "your-turn" in cell.metadata.get("tags", []):
            cell.source = cell.source.partition("\n")[0] + "\n" + starter(fold_outs.source)
    for cell in code:
        fold(cell)
        if heading := re.match(r"%%exercise \S+ (\S+)", cell.source):
            cell.metadata.exercise = heading[1]
    nbformat.write(notebook, path)  # the checker finds the exercises there
    execute(notebook, path.parent)
    notebook.metadata = nbformat.from_dict(METADATA)
    drop_widgets(notebook)
    nbformat.write(notebook, path)
    return first_failed_claim(notebook)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="names or numbers; all by default")
    os.environ.update(COURSE_DEVICE="cpu", COURSE_SEED="0")
    failed = False
    for path in find_lessons(parser.parse_args().lessons):
        began = time.perf_counter()
        problem = refresh(path)
        print(f"{path.stem:32}{time.perf_counter() - began:4.0f} s  {problem or ''}", flush=True)
        failed |= bool(problem)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
