"""The cache of machine code, on a small package of the test's own."""

import os
import subprocess
import sys

import pytest

KERNEL = """
from helper import step
from utils.jit import kernel

@kernel
def total(x):
    return x + step()
"""
HELPER = "from utils.jit import inline\n\n@inline\ndef step():\n    return {}\n"


@pytest.fixture
def run(saved, tmp_path):
    saved(KERNEL, "loops.py"), saved(HELPER.format(1), "helper.py")

    def run(before="", **env):
        """The kernel's result, and whether its code came from the cache."""
        show = "print(total(1), bool(total.stats.cache_hits))"
        command = [sys.executable, "-B", "-c", f"from loops import total\n{before}\n{show}"]
        env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | env
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True).strip()

    return run


def test_code_is_kept_until_a_helper_changes_or_the_file_is_damaged(run, saved, tmp_path):
    assert [run(), run()] == ["2 False", "2 True"]
    saved(HELPER.format(2), "helper.py")
    assert run() == "3 False"
    [file] = tmp_path.glob("__pycache__/*.nbc")
    data = bytearray(file.read_bytes())
    data[len(data) // 3] ^= 1
    file.write_bytes(data)
    assert [run(), run()] == ["3 False", "3 True"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and cache folder")
def test_a_full_or_missing_cache_folder_does_no_harm(run, saved):
    blocked = str(saved("", "__pycache__"))  # a file, where each folder would have to be
    assert run(XDG_CACHE_HOME=blocked, HOME=blocked) == "2 False"
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))"
    folder = blocked + "-elsewhere"
    assert [run(full, NUMBA_CACHE_DIR=folder), run(NUMBA_CACHE_DIR=folder)] == ["2 False"] * 2
