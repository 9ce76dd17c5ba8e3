"""Give torch no more threads than there are free cores.

torch's threads spin while they wait for each other. That is fastest on an idle machine, but if two
of them must share a core, each spins while the other cannot run, and work takes ten times as long.
Threads that sleep instead cost up to 70% on an idle machine, so the number follows the load.
"""

import _thread
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

SECONDS = 0.2  # between two looks at the load
_fixed = threading.Event()  # set while a training run has its own say


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class FreeCores:
    """Counts the cores that were idle, or at work for this process, since the last count."""

    def __init__(self) -> None:
        self.count = usable_cores()
        self.then, self.ours = time.monotonic(), _seconds_ours()

    def __call__(self) -> int:
        if (elapsed := time.monotonic() - self.then) >= SECONDS:
            ours = _seconds_ours()
            self.count = max(int((ours - self.ours) / elapsed + 0.3), 1)
            self.then, self.ours = self.then + elapsed, ours
        return self.count


def _seconds_ours() -> float:
    import psutil

    times = psutil.cpu_times(percpu=True)
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(len(times))
    # A container may list only its own cores, under other numbers.
    mine = times if len(times) <= len(allowed) else [times[n] for n in allowed if n < len(times)]
    return time.process_time() + sum(core.idle + getattr(core, "iowait", 0) for core in mine)


@contextmanager
def torch_threads(most: int) -> Iterator[Callable[[], None]]:
    """Work on up to `most` threads. Gives a function that fits them to the load; call it often."""
    import torch

    free, before = FreeCores(), torch.get_num_threads()

    def fit_to_load() -> None:
        if (wanted := min(most, free())) != torch.get_num_threads():
            torch.set_num_threads(wanted)

    _fixed.set()
    try:
        fit_to_load()
        yield fit_to_load
    finally:
        torch.set_num_threads(before)
        _fixed.clear()


@cache
def follow_the_load() -> None:
    """From now on, fit the main thread's torch to the load, unless the user sets a number."""
    import torch

    free, most = FreeCores(), torch.get_num_threads()
    current = most

    def adjust(*_: object) -> None:
        nonlocal current
        if not _fixed.is_set() and torch.get_num_threads() == current:
            current = min(most, free.count)
            torch.set_num_threads(current)

    def watch() -> None:
        while True:
            time.sleep(SECONDS)
            if min(most, free()) != current:
                _thread.interrupt_main(unused)  # only a thread itself can change its number

    if most > 1 and threading.current_thread() is threading.main_thread():
        unused = getattr(signal, "SIGURG", signal.SIGILL)
        signal.signal(unused, adjust)
        threading.Thread(target=watch, daemon=True).start()
