"""Copy today's code from utils/ into the lessons, run them on the CPU and save their outputs."""

import argparse
import os
import time
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.colab_cell import course_address, write_colab_parts
from tools.source_cells import current_source
from utils.lessons.catalogue import find_lessons
from utils.lessons.run import execute

WIDGET = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def drop_dead_widgets(cell: NotebookNode) -> None:
    """A widget dies with its kernel, and would show as an error when the notebook is opened."""
    for output in cell.outputs:
        output.get("data", {}).pop(WIDGET, None)
    cell.outputs = [output for output in cell.outputs if output.get("data") != {}]


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    write_colab_parts(notebook, path.name, course_address())
    for cell in code:
        cell.source = current_source(cell.source)
    execute(notebook, path.parent)
    for cell in code:
        drop_dead_widgets(cell)
    notebook.metadata = nbformat.from_dict(METADATA)
    nbformat.write(notebook, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="names or numbers; all by default")
    os.environ.update(COURSE_DEVICE="cpu", COURSE_SEED="0")
    for path in find_lessons(parser.parse_args().lessons):
        began = time.perf_counter()
        refresh(path)
        print(f"{path.stem:32}{time.perf_counter() - began:4.0f} s", flush=True)


if __name__ == "__main__":
    main()
