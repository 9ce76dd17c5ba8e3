"""Inputs on which to try an answer. They have the type and the device that its lesson uses."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import torch
from IPython import get_ipython
from torch import Tensor

from utils.exercises.trials import Observer
from utils.optim import Bowl, State, bowl, descend

_BOWLS = (bowl, bowl.turned(30), Bowl.with_curvatures([0.01, 1, 3], start=[1, 0.003, -4]))


def on_inputs(*cases: Any, fresh: Callable[[Any], Any] = deepcopy) -> Observer:
    """Observes a function by its result in each case: a tuple of arguments, or the only one."""
    rows = [case if isinstance(case, tuple) else (case,) for case in cases]
    return lambda answer: [answer(*map(fresh, row)) for row in rows]


def on_device_inputs(*cases: Any) -> Observer:
    """Like `on_inputs`, with each tensor on the device that the lesson has at the time."""
    return on_inputs(*cases, fresh=_copy_on_device)


def _copy_on_device(value: Any) -> Any:
    return on_device(value.tolist()) if isinstance(value, Tensor) else deepcopy(value)


def paths_with(*settings: dict[str, Any], steps: int = 12) -> Observer:
    """Observes an update rule by its paths on three bowls, which are float64 and on the CPU."""
    return lambda rule: [descend(b, rule, steps=steps, **s) for b in _BOWLS for s in settings]


def one_large_step(**settings: Any) -> Observer:
    """The workload of an update rule: a step on a table like the photograph."""
    x = torch.ones(96, 96, dtype=torch.float64)
    return lambda rule: rule(x, x / 2, State(x), **settings)


def on_device(values: Any) -> Tensor:
    """Like a lesson's data and models: on its `device`, and float32 unless all are whole."""
    device = get_ipython() and get_ipython().user_ns.get("device")
    return torch.tensor(values, device=device if isinstance(device, torch.device) else None)


def random_numbers(*shape: int, seed: int = 0) -> Tensor:
    """The same on every device, and with two decimals, so that they can be shown in full."""
    generator = torch.Generator().manual_seed(seed + sum(shape))
    return on_device(torch.randn(shape, generator=generator).round(decimals=2).tolist())
