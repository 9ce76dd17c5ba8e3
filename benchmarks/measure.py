"""Each measurement gets a process of its own, so that no run inherits another's memory."""

import math
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

# A child's peak starts from its parent's size, so a small launcher stands in between.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak resident size; NaN on Windows


def cost_of(command: Sequence[object], folder: Path | None = None) -> Cost:
    """Run a command from start to end. Python started in `folder` imports that folder's `utils`."""
    launcher = [] if sys.platform == "win32" else [sys.executable, "-IS", "-c", _LAUNCHER]
    began = perf_counter()
    run = subprocess.run([*launcher, *map(str, command)], cwd=folder, capture_output=True)
    seconds = perf_counter() - began
    if run.returncode:
        raise RuntimeError(run.stderr.decode(errors="replace"))
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(seconds, int(run.stdout) * unit / 1e6 if launcher else math.nan)


def course(*arguments: object) -> list[object]:
    return [sys.executable, "-m", "utils", *arguments]
