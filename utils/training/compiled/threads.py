"""Plain Python threads over short jobs, so that Ctrl-C never waits for more than one job."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


@contextmanager
def thread_map(threads: int) -> Iterator[Map]:
    """Gives a `map` that works on `threads` threads, a few jobs ahead of whoever reads it."""
    pool = ThreadPoolExecutor(threads)
    compiled = False

    def in_order(function: Callable[[Any], Any], jobs: Iterable[Any]) -> Iterator[Any]:
        nonlocal compiled
        jobs = iter(jobs)
        if not compiled:  # the first job may have to compile: do it here, where Ctrl-C is heard
            yield from map(function, islice(jobs, 1))
            compiled = True
        running: deque[Future[Any]] = deque()
        for job in jobs:
            running.append(pool.submit(function, job))
            if len(running) > 4 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    try:
        yield map if threads == 1 else in_order
    finally:
        pool.shutdown(cancel_futures=True)
