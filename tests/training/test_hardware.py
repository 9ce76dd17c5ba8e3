import subprocess
import sys

import numpy as np
import pytest
import torch

from utils.text import Corpus
from utils.training import hardware
from utils.training.options import Options


def text_of(tokens):
    counts, ids = np.full(tokens // 100, 100), np.broadcast_to(np.int32(0), tokens)
    return Corpus(["w"] * len(counts), counts, ids, np.array([0, tokens]))


@pytest.mark.parametrize(
    ("tokens", "cores", "options", "expected"),
    [
        (700, 2, {}, "cpu"),
        (2_000_000, 2, {}, "cpu"),  # done before CUDA would have started
        (100_000_000, 2, {}, "cuda"),
        (100_000_000, 32, {}, "cpu"),
        (100_000_000, 32, {"seed": 0}, "cuda"),
        (700, 2, {"device": "cuda"}, "cuda"),
        (700, 2, {"backend": "torch"}, "cuda"),
        (100_000_000, 2, {"backend": "compiled"}, "cpu"),
        (100_000_000, 2, {"device": "cpu"}, "cpu"),
    ],
)
def test_auto_takes_the_gpu_only_for_a_job_that_gains(
    monkeypatch, tokens, cores, options, expected
):
    monkeypatch.delenv("COURSE_DEVICE")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: False)
    monkeypatch.setattr(hardware, "usable_cores", lambda: cores)
    settings = hardware.settings_for(Options(**options), text_of(tokens))
    assert (settings.device, settings.backend == "torch") == (expected, expected == "cuda")


def test_a_small_run_never_imports_torch(monkeypatch):
    monkeypatch.delenv("COURSE_DEVICE")
    program = (
        "import sys; from utils.training import train\n"
        "train([['a', 'b', 'c'], ['d', 'e', 'f']] * 99); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
