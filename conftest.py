"""Settings shared by the tests and the notebooks."""

import os
from pathlib import Path

import pytest
from hypothesis import settings
from lesson_parts import exercises_in, live_figure_count
from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbCell, IPyNbFile

os.environ["COURSE_DEVICE"] = "cpu"  # the saved outputs come from the CPU
os.environ["COURSE_SEED"] = "0"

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
