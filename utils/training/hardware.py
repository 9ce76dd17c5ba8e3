"""Which back end and device a run gets, and how large a batch suits the device."""

import ctypes
import multiprocessing
import os
import sys
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from utils.cores import usable_cores
from utils.device import device_name
from utils.errors import warn
from utils.text.corpus import Corpus
from utils.training.fused.first_use import fused_trouble, is_checked
from utils.training.options import Options
from utils.training.settings import Settings, examples_per_epoch, resolve

CPU_BATCH, GPU_BATCH = 1_024, 16_384  # examples
FEWEST_STEPS = 64  # in an epoch: a small text gets small batches
# Seconds, on an H100 and its host. See docs/performance.md.
IMPORTING_TORCH, STARTING_CUDA, CHECKING_A_KERNEL = 3.0, 0.2, 0.9
TORCH_STEP = 1.3e-3  # it launches about 70 operations, however small its batch
FUSED_EPOCH = 1e-3
MEASURED_MULTIPROCESSORS = 132
_FIRST_PID = os.getpid()


def batch_size(examples: int, device: str) -> int:
    largest = CPU_BATCH if device == "cpu" else GPU_BATCH
    return max(min(largest, examples // FEWEST_STEPS), 1)


def torch_thread_count(settings: Settings) -> int:
    """torch's rounding depends on how it shares out work, and a forked child has lost its pool."""
    forked = os.getpid() != _FIRST_PID or (
        multiprocessing.parent_process() and multiprocessing.get_start_method() == "fork"
    )
    return 1 if forked or settings.seed is not None else settings.threads


def named_device(options: Options) -> str:
    """The device that the user asked for, or "auto". One that is not there is refused."""
    wanted = options.device if options.device != "auto" else os.environ.get("COURSE_DEVICE")
    wanted = {"compiled": "cpu", "fused": "cuda"}.get(options.backend, wanted)
    return device_name(wanted) if wanted and wanted != "auto" else "auto"


def fastest_device() -> str:
    """For many runs of `train` in a row, which pay for starting a card only once."""
    return "cuda" if find_spec("triton") and device_name() == "cuda" else "cpu"


def settings_for(options: Options, corpus: Corpus) -> Settings:
    """Left to choose, take CUDA only where it should finish sooner than the compiled loops."""
    device, cores = named_device(options), usable_cores()
    if options.backend == "torch" or options.device == "mps":
        return resolve(options, corpus, "torch", device_name(device), cores)
    on_cpu = resolve(options, corpus, "compiled", "cpu", cores)
    fused, batched = (replace(on_cpu, device="cuda", backend=name) for name in ("fused", "torch"))

    def is_wanted(settings: Settings) -> bool:
        return device == "cuda" or device == "auto" and _gains(corpus, settings)

    if (options.backend == "fused" or find_spec("triton")) and is_wanted(fused):
        if not (trouble := fused_trouble(fused)):
            return fused
        instead = "torch" if is_wanted(batched) else "compiled"
        warn(f"training goes on by the {instead} back end, since the fused kernel {trouble}")
    return batched if is_wanted(batched) else on_cpu


def _gains(corpus: Corpus, on_card: Settings) -> bool:
    """Whether a card is here that should beat the CPU. Only a job that may gain looks for one."""
    model, per_epoch = on_card.kind, examples_per_epoch(corpus, on_card)
    work = 1e-9 * on_card.dim / 100 * per_epoch * on_card.epochs
    one_writer = on_card.seed is not None and not model.counts_first
    on_cpu = work * model.nanoseconds / (1 if one_writer else on_card.threads)

    torch = sys.modules.get("torch")
    seconds = 0 if torch else IMPORTING_TORCH
    seconds += 0 if torch and torch.cuda.is_initialized() else STARTING_CUDA
    if on_card.backend == "torch":
        steps = on_card.epochs * per_epoch / batch_size(per_epoch, "cuda")
        return seconds + steps * TORCH_STEP < on_cpu and _has_cuda()
    seconds += on_card.epochs * FUSED_EPOCH + (0 if is_checked(on_card) else CHECKING_A_KERNEL)
    kernel = work * model.fused_nanoseconds
    if seconds + kernel >= on_cpu or not _has_cuda():
        return False
    from utils.training.fused.crowding import multiprocessors

    return seconds + kernel * MEASURED_MULTIPROCESSORS / multiprocessors("cuda") < on_cpu


def _has_cuda() -> bool:
    """Importing torch takes over a second, so look for a driver first: NVIDIA's, or AMD's."""
    likely = "torch" in sys.modules or Path("/dev/kfd").exists()
    with suppress(OSError):
        likely = likely or bool(ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1"))
    return likely and device_name() == "cuda"
