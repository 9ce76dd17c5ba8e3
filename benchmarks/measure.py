"""Each measurement gets a process of its own, so that no run inherits another's memory."""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")


def in_own_process(function: Callable[..., Result], *args: Any) -> Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def peak_megabytes() -> float:
    """The most main memory that this process has held so far."""
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 1e6
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    # On Linux, getrusage would count the parent process's peak too.
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def warm_up(model: str, **options: Any) -> None:
    """Train on a made-up text, which compiles the kernels or loads them from the cache."""
    from utils.text import Corpus
    from utils.training import train

    train(
        Corpus.from_lines(map(list, ["abcd", "efgh"] * 500)), model, sample=0, epochs=2, **options
    )
