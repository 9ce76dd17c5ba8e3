"""Checks for lesson 13, training fast."""

from collections.abc import Callable
from itertools import chain, cycle
from typing import Any

import torch
from torch import Tensor

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_device, on_device_inputs, random_numbers
from utils.lessons.training_fast.gradients import span_gradients

Clock = Callable[[], float]


def _spans(count: int, centres: int, targets: int, d: int) -> list[Tensor]:
    """A, T, W and Y. The first half of the targets are the span's words."""
    W = random_numbers(count, centres, targets, seed=2).abs()
    Y = W * on_device([k < targets // 2 for k in range(targets)])
    return [random_numbers(count, centres, d), random_numbers(count, targets, d, seed=1), W, Y]


def _one_batch(gradients: Callable[..., Any]) -> None:
    A, T, W = (on_device(0.1).repeat(32, *shape) for shape in [(16, 100), (54, 100), (16, 54)])
    gradients(A, T, W, W)


def _with_errors(errors: Callable[[Tensor, Tensor, Tensor], Tensor]) -> Callable[..., Any]:
    def gradients(A: Tensor, T: Tensor, W: Tensor, Y: Tensor) -> tuple[Tensor, Tensor]:
        E = errors(A @ T.mT, W, Y)
        return E @ T, E.mT @ A

    return gradients


def _on_a_busy_machine(stopwatch: Callable[..., float]) -> float:
    """The first call compiles, and another program interrupts every fortieth. The worst result."""

    def timed(phase: int) -> float:
        costs = chain([3.0], cycle(1.0 if n == phase else 0.25 for n in range(40)))
        times = [100.0]
        return stopwatch(lambda: times.append(times[-1] + next(costs)), lambda: times[-1])

    return max(map(timed, range(40)))


def _stopwatch(summary: Callable[[list[float]], float]) -> Callable[..., float]:
    def stopwatch(work: Callable[[], None], clock: Clock) -> float:
        times = []
        for _ in range(6):
            began = clock()
            work()
            times.append(clock() - began)
        return summary(times)

    return stopwatch


def _load(memory: Tensor, addresses: Tensor, real: Tensor) -> Tensor:
    return memory[addresses % len(memory)] * real


EXERCISES = {
    "span-gradients": Exercise(
        "span_gradients",
        turn=True,
        right=span_gradients,
        observe=lambda answer: [answer(*_spans(1, 2, 2, 2)), answer(*_spans(2, 3, 5, 4))],
        atol=1e-5,
        mistakes=[
            (
                _with_errors(lambda scores, W, Y: W * (scores.sigmoid() - Y)),
                "Y holds its weights already. Multiply only σ by W.",
            ),
            (
                _with_errors(lambda scores, W, Y: scores.sigmoid() - Y),
                "Every score counts once, even outside the windows. Where is W?",
            ),
            (
                _with_errors(lambda scores, W, Y: W * scores - Y),
                "A score is not yet a probability. Where is the sigmoid?",
            ),
            (
                _with_errors(lambda scores, W, Y: Y - W * scores.sigmoid()),
                "The signs are flipped. An error is the model's answer minus the right one.",
            ),
        ],
        workload=_one_batch,
        slow_hint="`@` multiplies all the spans' matrices at once, so you need no loop.",
    ),
    "half-overhead-batch": Exercise(
        "half_overhead",
        right=80,
        mistakes=[
            (40, "That is a, in microseconds. How many pairs take that long?"),
            (20, "You have multiplied a by b. For which B is b times B equal to a?"),
        ],
        hint="Find a and b first. Half of the time is overhead when b times B equals a.",
    ),
    "repair-stopwatch": Exercise(
        "stopwatch",
        observe=_on_a_busy_machine,
        right=_stopwatch(min),
        buggy=_stopwatch(lambda times: sum(times[:5]) / 5),
        mistakes=[
            (
                _stopwatch(lambda times: sum(times[1:]) / 5),
                "The compiling is gone, but another program interrupted some calls. "
                "A mean counts those too.",
            ),
            (_stopwatch(lambda times: times[1]), "One timing may be the interrupted one."),
            (
                _stopwatch(lambda times: times[0]),
                "Your time still holds the first call. Read the clock anew before each call.",
            ),
        ],
        hint="Time each call by itself. Which of those times has the least added to it?",
    ),
    "masked-load": Exercise(
        "masked_load",
        observe=on_device_inputs(
            (torch.arange(1.0, 10), torch.tensor([1, 0]), torch.arange(4), 3),
            (torch.arange(1.0, 21), torch.tensor([3, 1, 1]), torch.arange(8), 5),
        ),
        right=lambda memory, rows, j, d: _load(memory, d * rows[:, None] + j, j < d),
        mistakes=[
            (
                lambda memory, rows, j, d: _load(memory, d * rows[:, None] + j, j <= d),
                "The padding holds a number of the next row. Which is the last real column?",
            ),
            (
                lambda memory, rows, j, d: _load(memory, rows[:, None] + j, j < d),
                "Your rows start one number apart. How many numbers does each row take up?",
            ),
        ],
    ),
    "whole-run-speed-up": Exercise(
        "whole_run_gain",
        right=2.5,
        mistakes=[
            (16, "Only the training gets faster. What about the rest of the run?"),
            (4, "Have you counted the time to start the card? Give the ratio of the two runs."),
            (0.4, "That is the share of the time that is left. Turn the ratio round."),
        ],
        hint="Divide the old run's seconds by the sum of the new run's three parts.",
    ),
}
