"""The options of a training run: their defaults and their limits."""

import math
import os
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from utils.device import device_name
from utils.errors import CourseError

MODELS = ("skipgram", "cbow", "fasttext", "glove")
BACKENDS = ("auto", "compiled", "torch")

EPOCHS = {"skipgram": 5, "cbow": 5, "fasttext": 5, "glove": 15}
# The back ends use different optimizers, so each has its own rates.
RATES = {
    "compiled": {"skipgram": 0.06, "cbow": 0.12, "fasttext": 0.06, "glove": 0.3},
    "torch": {"skipgram": 0.15, "cbow": 0.15, "fasttext": 0.15, "glove": 0.1},
}
LIMITS = {
    "dim": (1, 2_000),
    "window": (1, 100),
    "negatives": (1, 100),
    "min_count": (1, 10**9),
    "epochs": (1, 10_000),
    "threads": (1, 256),
    "seed": (0, 2**63 - 1),
}
UNSET: Any = None


@dataclass(frozen=True)
class Settings:
    """Checked options. One that is left out, or is None, takes its default for the model."""

    model: str = "skipgram"
    dim: int = UNSET
    window: int = UNSET
    negatives: int = UNSET
    min_count: int = UNSET
    sample: float = UNSET
    epochs: int = UNSET
    lr: float = UNSET
    threads: int = UNSET
    seed: int | None = None
    device: str = "auto"
    backend: str = "auto"
    xmax: float = 10.0  # GloVe gives full weight to counts from here up

    @classmethod
    def given(cls, **options: Any) -> "Settings":
        """Settings from options of which any may be None."""
        return cls(**{name: value for name, value in options.items() if value is not None})

    def __post_init__(self) -> None:
        _check_choice("model", self.model, MODELS)
        _check_choice("backend", self.backend, BACKENDS)
        for name, (low, high) in LIMITS.items():
            if (value := getattr(self, name)) is not None:
                self._set(**{name: _whole_number(name, value, low, high)})
        if self.sample is not None:
            self._set(sample=_share("sample", self.sample))
        if self.lr is not None:
            self._set(lr=_positive("lr", self.lr))
        self._set(xmax=_positive("xmax", self.xmax))
        self._choose_hardware()
        defaults = {
            "dim": 100,
            "window": 10 if self.model == "glove" else 5,
            "negatives": 5,
            "min_count": 5,
            "sample": 1e-4,
            "epochs": EPOCHS[self.model],
            "lr": RATES[self.backend][self.model],
            "threads": min(usable_cores(), LIMITS["threads"][1]),
        }
        self._set(**{name: v for name, v in defaults.items() if getattr(self, name) is None})

    def _choose_hardware(self) -> None:
        """The torch back end on CUDA and the compiled one elsewhere, unless told otherwise."""
        if self.backend == "compiled":
            if self.device not in ("auto", "cpu"):
                raise CourseError(f"the compiled back end runs on the cpu, not on {self.device!r}")
            self._set(device="cpu")
            return
        device = device_name(self.device)
        if self.backend == "torch" or device == "cuda" or self.device == "mps":
            self._set(device=device, backend="torch")
        else:
            self._set(device="cpu", backend="compiled")

    def _set(self, **values: object) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)


def bucket_count(vocabulary_size: int) -> int:
    """How many rows fastText's n-grams share: about as many as there are distinct n-grams."""
    return min(max(8 * vocabulary_size, 10_000), 2_000_000)


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise CourseError(f"unknown {name} {value!r}: choose one of {', '.join(choices)}")


def _whole_number(name: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise CourseError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}")
    return int(value)


def _share(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise CourseError(f"{name} must be a number from 0 (off) to 1, not {value!r}")
    return float(value)


def _positive(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise CourseError(f"{name} must be a number above 0, not {value!r}")
    return float(value)
