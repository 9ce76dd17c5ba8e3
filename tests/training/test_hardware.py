import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from utils.errors import CourseWarning
from utils.text import Corpus
from utils.training import hardware
from utils.training.options import Options

MANY_CORES = {"cores": 32, "epochs": 50}


def text_of(tokens):
    counts, ids = np.full(tokens // 100, 100), np.broadcast_to(np.int32(0), tokens)
    return Corpus(["w"] * len(counts), counts, ids, np.array([0, tokens]))


@pytest.fixture
def chosen(monkeypatch):
    def on_a_machine(tokens, cores=2, triton=True, trouble="", multiprocessors=132, **options):
        card = SimpleNamespace(multi_processor_count=multiprocessors)
        monkeypatch.delenv("COURSE_DEVICE", raising=False)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "is_initialized", lambda: False)
        monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: card)
        monkeypatch.setattr("utils.device.device_trouble", lambda _: "")
        monkeypatch.setattr(hardware, "usable_cores", lambda: cores)
        monkeypatch.setattr(hardware, "find_spec", lambda _: triton)
        monkeypatch.setattr(hardware, "fused_trouble", lambda _: trouble)
        settings = hardware.settings_for(Options(**options), text_of(tokens))
        assert (settings.device == "cpu") == (settings.backend == "compiled")
        return settings.backend

    return on_a_machine


@pytest.mark.parametrize(
    ("tokens", "case", "expected"),
    [
        (700, {}, "compiled"),
        (2_000_000, {}, "compiled"),  # done before CUDA would have started
        (100_000_000, {}, "fused"),
        (50_000_000, {}, "fused"),
        (50_000_000, {"cores": 32}, "compiled"),
        (100_000_000, MANY_CORES, "fused"),
        (100_000_000, MANY_CORES | {"multiprocessors": 20}, "compiled"),
        (100_000_000, MANY_CORES | {"triton": False}, "compiled"),
        (100_000_000, MANY_CORES | {"triton": False, "seed": 0}, "torch"),
        (700, {"device": "cuda"}, "fused"),
        (700, {"device": "cuda", "triton": False}, "torch"),
        (700, {"backend": "fused"}, "fused"),
        (700, {"backend": "torch"}, "torch"),
        (100_000_000, {"backend": "compiled"}, "compiled"),
        (100_000_000, {"device": "cpu"}, "compiled"),
    ],
)
def test_auto_takes_the_gpu_only_for_a_job_that_gains(chosen, tokens, case, expected):
    assert chosen(tokens, **case) == expected


@pytest.mark.parametrize(("case", "expected"), [(MANY_CORES, "compiled"), ({"seed": 0}, "torch")])
def test_after_a_failed_kernel_auto_takes_the_next_fastest(chosen, case, expected):
    with pytest.warns(CourseWarning, match=f"goes on by the {expected} back end.* is wrong"):
        assert chosen(100_000_000, trouble="is wrong", **case) == expected


def test_a_small_run_never_imports_torch(monkeypatch):
    monkeypatch.delenv("COURSE_DEVICE")
    program = (
        "import sys; from utils.training import train\n"
        "train([['a', 'b', 'c'], ['d', 'e', 'f']] * 99); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
