"""Every lesson's first code cell, which installs the course on Colab, and its link to Colab."""

import re
import tomllib

from nbformat import NotebookNode

from tools.source_cells import ROOT

CELL = """\
# On Colab this installs the course. Anywhere else it does nothing.
import sys
from importlib import invalidate_caches, metadata

if "google.colab" in sys.modules and not list(metadata.distributions(name="momentum-to-glove")):
    import subprocess

    from google.colab import files

    course = "{address}"
    if not course:
        print("Choose the course's wheel (.whl) or zip file. Its README says how to get one.")
        course = "./" + next(iter(files.upload()))
    pip = [sys.executable, "-m", "pip", "install", "--no-deps"]  # Colab's own packages stay
    extras = ["d2l==0.17.0", "icu4py", "opencc", "puremagic", "rjieba", "webencodings"]
    install = subprocess.run([*pip, course, *extras], capture_output=True, text=True)
    if install.returncode:
        raise RuntimeError(install.stderr)
    invalidate_caches()"""
LINK = re.compile(r"\n\n\[Open in Colab\]\(\S+\)")
GITHUB = re.compile(r"https://github\.com/([\w.-]+/[\w.-]+?)(\.git)?/?")


def course_address() -> str:
    """The course's public git address, or "" while it has none."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    return settings["tool"]["course"]["address"]


def write_colab_parts(notebook: NotebookNode, filename: str, address: str) -> None:
    """Bring the set-up cell, and the link under the title, in line with `address`."""
    first_code = next(cell for cell in notebook.cells if cell.cell_type == "code")
    first_code.source = CELL.format(address=f"git+{address}" if address else "")
    title, _, rest = LINK.sub("", notebook.cells[0].source).partition("\n")
    if repository := GITHUB.fullmatch(address):  # Colab opens notebooks from no other git host
        page = f"github/{repository[1]}/blob/main/notebooks/{filename}"
        title += f"\n\n[Open in Colab](https://colab.research.google.com/{page})"
    notebook.cells[0].source = f"{title}\n{rest}"
