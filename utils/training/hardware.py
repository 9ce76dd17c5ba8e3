"""Which back end and device a run gets, and how large a batch suits the device."""

import ctypes
import multiprocessing
import os
import sys
from contextlib import suppress
from pathlib import Path

from utils.cores import usable_cores
from utils.device import device_name
from utils.text.corpus import Corpus
from utils.training.options import Options
from utils.training.settings import Settings, examples_per_epoch, resolve

CPU_BATCH, GPU_BATCH = 1_024, 16_384  # examples
FEWEST_STEPS = 64  # in an epoch: a small text gets small batches
# Estimates, not measurements: a step launches about 70 operations, however small its batch.
GPU_STEP_SECONDS, GPU_START_SECONDS = 1e-3, 3.0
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
    if options.backend == "compiled":
        return "cpu"
    return device_name(wanted) if wanted and wanted != "auto" else "auto"


def settings_for(options: Options, corpus: Corpus) -> Settings:
    """Left to choose, take CUDA only where it should finish sooner than the compiled loops."""
    device, cores = named_device(options), usable_cores()
    if options.backend == "torch" or device == "cuda" or options.device == "mps":
        return resolve(options, corpus, "torch", device_name(device), cores)
    on_cpu = resolve(options, corpus, "compiled", "cpu", cores)
    if device == "auto" and _gpu_is_faster(corpus, on_cpu) and _has_cuda():
        return resolve(options, corpus, "torch", "cuda", cores)
    return on_cpu


def _gpu_is_faster(corpus: Corpus, settings: Settings) -> bool:
    model, examples = settings.kind, examples_per_epoch(corpus, settings)
    one_writer = settings.seed is not None and not model.counts_first
    work = model.nanoseconds * 1e-9 * settings.dim / 100 * examples * settings.epochs
    steps = settings.epochs * examples / batch_size(examples, "cuda")
    torch = sys.modules.get("torch")
    start = 0 if torch and torch.cuda.is_initialized() else GPU_START_SECONDS
    return start + steps * GPU_STEP_SECONDS < work / (1 if one_writer else settings.threads)


def _has_cuda() -> bool:
    """Importing torch takes over a second, so look for a driver first: NVIDIA's, or AMD's."""
    likely = "torch" in sys.modules or Path("/dev/kfd").exists()
    with suppress(OSError):
        likely = likely or bool(ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1"))
    return likely and device_name() == "cuda"
