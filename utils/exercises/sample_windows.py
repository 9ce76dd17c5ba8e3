"""Windows and matrices on which the checks of lessons 6 and 7 try a loss."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor

from utils.exercises.observers import on_device, random_numbers

_WINDOWS = [
    ([1], [[2, 3]], [[True, True]]),
    ([3, 1], [[0, 2], [4, 0]], [[True, True], [True, False]]),
    ([2, 0, 2], [[0, 0, 1, 4], [3, 3, 1, 2], [0, 0, 0, 0]], [[0, 0, 1, 1], [1] * 4, [0, 1, 0, 0]]),
]


def on_windows(loss: Callable[..., Any]) -> list[Any]:
    """Observes a loss on a full window, and on batches with padding beside a real id 0."""
    results = []
    for centres, contexts, mask in _WINDOWS:
        v, u = (random_numbers(5, 2, seed=seed).requires_grad_() for seed in (0, 1))
        results.append(loss(v, u, on_device(centres), on_device(contexts), on_device(mask).bool()))
    return results


@cache
def _minibatch(device: torch.device) -> tuple[Tensor, ...]:
    ids = torch.arange(512 * 6, device=device).view(512, 6) % 1500
    v, u = (random_numbers(1500, 32, seed=seed).requires_grad_() for seed in (0, 1))
    return v, u, ids[:, 0], ids, ids % 7 > 0


def minibatch() -> tuple[Tensor, ...]:
    """The arguments of a loss, as large as in training."""
    return _minibatch(on_device(0).device)


def one_training_step(loss: Callable[..., Any]) -> None:
    """The workload of a loss. A loop over the windows is slowest on the way back."""
    v, u, *batch = minibatch()
    torch.autograd.grad(loss(v, u, *batch), [v, u], allow_unused=True)
