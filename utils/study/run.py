"""Running lessons without a browser."""

import asyncio
import os
import re
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, Self, TypeVar

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from utils.device import device_name
from utils.lessons.claims import failed_claims
from utils.study.catalogue import find_lessons
from utils.study.cells import verdicts
from utils.study.sharing import ONE_THREAD, lessons_at_once, slowest_first

AT_ONCE_ON_A_GPU = 2  # they share the card's memory
Result = TypeVar("Result")


class _Kernels:
    """Threads that run notebooks. Leaving the `with` early kills the kernels that are at work.

    On the main thread, nbclient would swallow Ctrl-C and report a dead kernel.
    """

    def __init__(self, at_once: int) -> None:
        self.pool = ThreadPoolExecutor(at_once)
        self.environment = os.environ | (ONE_THREAD if at_once > 1 else {})
        self.jobs: list[Future[Any]] = []
        self.clients: list[Any] = []

    def start(self, job: Callable[..., Result], *arguments: Any) -> Future[Result]:
        self.jobs.append(self.pool.submit(job, *arguments))
        return self.jobs[-1]

    def execute(self, notebook: NotebookNode, folder: Path) -> None:
        only_ours = KernelSpecManager(kernel_dirs=[])  # so "python3" is no other Python's kernel
        manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=only_ours)
        client = NotebookClient(
            notebook,
            km=manager,
            resources={"metadata": {"path": str(folder)}},
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            extra_arguments=["--log-level=ERROR"],
        )
        self.clients.append((client, manager))
        # `client.execute` would leave its event loop, and two sockets, open.
        asyncio.run(client.async_execute(cleanup_kc=True, env=self.environment))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        begun = [job for job in self.jobs if not job.cancel()]
        while wait(begun, timeout=0.05).not_done:
            for client, manager in self.clients:
                if client.code_cells_executed and (kernel := manager.provisioner.process):
                    client.log.disabled = True
                    kernel.kill()
        self.pool.shutdown()


def _result_of(job: Future[Result]) -> Result:
    while not wait([job], timeout=0.2).done:  # Windows hears Ctrl-C only in between
        pass
    return job.result()


def execute(notebook: NotebookNode, folder: Path) -> None:
    """Run every cell in a fresh kernel of this Python, and put the outputs in `notebook`."""
    with _Kernels(1) as kernels:
        _result_of(kernels.start(kernels.execute, notebook, folder))


def run_lessons(names: list[str]) -> int:
    """Print a line for each lesson, and return 1 if any failed. No notebook is changed.

    They run side by side: in the order of `names`, or all of them with the slowest first.
    """
    paths = find_lessons(names) if names else sorted(find_lessons(), key=slowest_first)
    at_once = min(len(paths), lessons_at_once())
    if at_once > AT_ONCE_ON_A_GPU and _on_a_gpu():
        at_once = AT_ONCE_ON_A_GPU
    failed = False
    with _Kernels(at_once) as kernels:
        jobs = [kernels.start(_timed_run, path, kernels) for path in paths]
        for path, (problem, answers, seconds) in zip(paths, map(_result_of, jobs), strict=True):
            outcome = f"FAILED {problem}" if problem else "passed"
            print(f"{path.stem:32}{seconds:4.0f} s  {outcome}{answers}", flush=True)
            failed |= bool(problem)
    return int(failed)


def _on_a_gpu() -> bool:
    """A device that is named but absent is left for the lessons to report."""
    named = os.environ.get("COURSE_DEVICE") or "auto"
    return (device_name() if named == "auto" else named) != "cpu"


def _timed_run(path: Path, kernels: _Kernels) -> tuple[str | None, str, float]:
    began = time.perf_counter()
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError):
        return "because it is not a notebook", "", 0
    problem = _first_problem(notebook, path.parent, kernels)
    answers = _copy_at_hand(path) if path in find_lessons() else _answers(notebook)
    return problem, answers, time.perf_counter() - began


def _copy_at_hand(original: Path) -> str:
    """In a learner's folder, "passed" would seem to be about the learner's file."""
    copy = Path(original.name)
    is_other = copy.is_file() and not copy.samefile(original)
    return f"; this is the course's original. To run yours, name {copy}" if is_other else ""


def _answers(notebook: NotebookNode) -> str:
    """A wrong answer never stops a lesson, so "passed" alone says nothing of them."""
    marks = {number: mark for cell in notebook.cells for number, mark in verdicts(cell).items()}
    right, wrong, untried = map([*marks.values()].count, "✓✗○")
    return f"; answers: {right} right, {wrong} wrong, {untried} untried" if marks else ""


def _first_problem(notebook: NotebookNode, folder: Path, kernels: _Kernels) -> str | None:
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in cells:
        cell.execution_count, cell.outputs = None, []
    try:
        kernels.execute(notebook, folder)
    except CellExecutionError as error:
        number = max(cell.execution_count or 0 for cell in cells)
        message = re.sub(r"\s+", " ", error.evalue)
        return f"in code cell {number}: {error.ename}: {message}"
    except DeadKernelError:
        return "because the kernel died, perhaps for lack of memory"
    return first_failed_claim(notebook)


def first_failed_claim(notebook: NotebookNode) -> str | None:
    for cell in notebook.cells:
        printed = "".join(output.get("text", "") for output in cell.get("outputs", []))
        if failed := failed_claims(printed):
            return f"in code cell {cell.execution_count}: ✗ {failed[0]}"
    return None
