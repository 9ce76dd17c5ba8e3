import shutil

import nbformat
import pytest

from tools.colab_cell import write_colab_parts
from tools.plant_faults import lesson_in, listed_faults, plant
from tools.source_cells import ROOT, current_source


def test_every_listed_fault_still_applies():
    faults = listed_faults()
    assert len(faults) >= 15
    for fault in faults:
        assert (ROOT / fault.file).read_text(encoding="utf-8").count(fault.old) == 1, fault.name


def test_a_planted_fault_reaches_the_cell_that_shows_it(tmp_path):
    shutil.copytree(ROOT / "utils" / "optim", tmp_path / "utils" / "optim")
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    plant(next(fault for fault in listed_faults() if fault.name == "momentum climbs"), tmp_path)
    cells = nbformat.read(lesson_in(tmp_path, "01"), as_version=4).cells
    (changed,) = (cell.source for cell in cells if cell.source != current_source(cell.source))
    assert "return x + state.v\n```" in changed


@pytest.mark.parametrize(
    ("address", "links"), [("https://github.com/OWNER/NAME.git", 1), ("file:///course", 0)]
)
def test_an_address_is_written_once_and_can_be_taken_back(address, links):
    path = lesson_in(ROOT, "01")
    notebook, unset = (nbformat.read(path, as_version=4) for _ in range(2))
    write_colab_parts(unset, path.name, "")
    for _ in range(2):
        write_colab_parts(notebook, path.name, address)
    assert f'course = "git+{address}"' in notebook.cells[1].source
    link = "github/OWNER/NAME/blob/main/notebooks/01_momentum.ipynb"
    assert notebook.cells[0].source.count(link) == links
    write_colab_parts(notebook, path.name, "")
    assert notebook == unset
