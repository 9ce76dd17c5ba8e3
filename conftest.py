"""Settings shared by the tests and the notebooks."""

import os
import re
import shutil
import signal
import tempfile
import tomllib
from pathlib import Path

import pytest
import torch
from filelock import FileLock
from hypothesis import settings
from lesson_parts import exercises_in, live_figure_count
from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbCell, IPyNbFile

from utils.study.sharing import ONE_THREAD, lessons_at_once, slowest_first

os.environ["COURSE_DEVICE"] = "cpu"  # the saved outputs come from the CPU
os.environ["COURSE_SEED"] = "0"
if not torch.cuda.is_available():
    os.environ["TRITON_INTERPRET"] = "1"  # it must be set before Triton is imported

# Some tests end an endless loop by Ctrl-C, which a script's background job would ignore.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("course", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("course")

IN_KERNEL = Path(__file__).parent / "tests" / "lessons" / "in_kernel.py"


@pytest.fixture
def saved(tmp_path):
    def save(data, name="text.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    return save


@pytest.fixture
def ipython_startup(tmp_path, monkeypatch):
    """New kernels find the start-up file that an install puts in place, as it is today."""
    root = Path(__file__).parent
    settings = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
    wheel = settings["tool"]["hatch"]["build"]["targets"]["wheel"]
    ((source, target),) = wheel["shared-data"].items()
    installed = tmp_path / target.replace("etc/ipython", "profile_default")
    installed.parent.mkdir(parents=True)
    shutil.copy(root / source, installed)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """After a lesson's own cells, try its live figures and solutions in the same kernel."""
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        calls = {"live figures": ("live_figures_survive", (live_figure_count(collector.nb),))}
        for shown in exercises_in(collector.nb):
            arguments = shown.number, shown.solution
            calls[f"solution {shown.number}"] = "solution_is_correct", arguments
        for name, (function, arguments) in calls.items():
            code = f"import runpy\nrunpy.run_path({str(IN_KERNEL)!r})[{function!r}](*{arguments!r})"
            options = {"skip": False, "check": False, "check_exception": False}
            cell, number = new_code_cell(code), len(report.result)
            report.result.append(
                IPyNbCell.from_parent(
                    collector, name=name, cell_num=number, cell=cell, options=options
                )
            )
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """nbval counts code cells from 0. Say where to find one in the notebook."""
    report = yield
    if report.failed and isinstance(item, IPyNbCell):
        report.longrepr = f"{item.path.stem}, {_place_of(item)}\n{report.longrepr}"
    return report


def _place_of(item):
    heading = ""
    for cell in item.parent.nb.cells:
        if cell is item.cell:
            return f"code cell [{item.cell_num + 1}]{heading}"
        if cell.cell_type == "markdown" and (found := re.findall(r"(?m)^##+ (.*)", cell.source)):
            heading = f', under "{found[-1]}"'
    return item.name


def pytest_xdist_auto_num_workers():
    return lessons_at_once()


def pytest_xdist_setupnodes():
    os.environ.update(ONE_THREAD)  # the workers, and their kernels, inherit it


def pytest_collection_modifyitems(items):
    """Workers take the lessons first; the many short files of tests then fill the gaps."""
    if "PYTEST_XDIST_WORKER" in os.environ:
        items.sort(key=lambda item: (not isinstance(item, IPyNbCell), slowest_first(item.path)))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """Kernels that start at the same moment may pick the same free port, so workers take turns."""
    run = os.environ.get("PYTEST_XDIST_TESTRUNUID")
    if run and isinstance(item, IPyNbCell) and item.parent.kernel is None:
        with FileLock(Path(tempfile.gettempdir(), f"kernels-{run}.lock")):
            return (yield)
    return (yield)
