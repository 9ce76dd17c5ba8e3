"""Checks for lesson 5, Adam."""

from collections.abc import Callable
from functools import partial
from itertools import product
from math import sqrt

import torch
from torch import Tensor

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_inputs, one_large_step, paths_with
from utils.optim import State
from utils.optim.rules import adam, corrected

Betas = tuple[float, float]

_SETTINGS = [
    {"lr": 0.1, "betas": (0.9, 0.999), "eps": 1e-8},
    {"lr": 0.4, "betas": (0.5, 0.8), "eps": 1e-3},
]


def _variant(
    x: Tensor, g: Tensor, state: State, *, lr: float, betas: Betas, eps: float, changes: str
) -> Tensor:
    """Adam, altered in each of the ways that `changes` names."""
    state.t += 1
    state.v = betas[0] * state.v + (1 - betas[0]) * g
    state.s = betas[1] * state.s + (1 - betas[1]) * g * g
    v, s = state.v, state.s
    if "maximum of s" in changes:
        s = state.top = torch.maximum(state.top, s)
    if "one maximum for all" in changes:
        s = state.top = torch.maximum(state.top, s.max())
    if "no correction" not in changes:
        t = state.t - 1 if "counts from 0" in changes else state.t
        v = corrected(v, betas[0], t)
        s = s if "s stays biased" in changes else corrected(s, betas[1], t)
    if "maximum after correction" in changes:
        s = state.top = torch.maximum(state.top, s)
    if "stores v" in changes:
        state.v = v
    if "stores s" in changes:
        state.s = s
    step = lr * v / ((s + eps).sqrt() if "ε inside" in changes else s.sqrt() + eps)
    step = step * g if "extra g" in changes else step
    return x + step if "plus" in changes else x - step


def _adam_with(changes: str) -> Callable[..., Tensor]:
    return partial(_variant, changes=changes)


def _decaying(shrink: Callable[[float, float], float]) -> Callable[..., Tensor]:
    """AdamW that first multiplies x by `shrink(lr, decay)`."""
    return lambda x, g, state, *, decay, **s: adam(x * shrink(s["lr"], decay), g, state, **s)


_AVERAGE = torch.tensor([0.38, -0.19], dtype=torch.float64)
_EXTRA_G = "The gradient enters your step twice. v̂ already is the gradient, smoothed."

EXERCISES = {
    "write-bias-correction": Exercise(
        "corrected",
        turn=True,
        observe=on_inputs((_AVERAGE, 0.9, 2), (_AVERAGE, 0.5, 1), (_AVERAGE, 0.999, 30)),
        workload=lambda correct: correct(_AVERAGE.repeat(96, 48), 0.9, 2),
        right=corrected,
        mistakes=[
            (
                lambda average, beta, t: average * (1 - beta**t),
                "That makes the average smaller still. The correction has to undo the bias.",
            ),
            (
                lambda average, beta, t: average / (1 - beta),
                "That is right in the first step only. The bias fades with time.",
            ),
            (
                lambda average, beta, t: average / (1 - beta) ** t,
                "The power belongs to β alone, not to 1 − β.",
            ),
            (
                lambda average, beta, t: average / (1 - beta * t),
                "βᵗ is a power. Python writes it with two stars.",
            ),
            (
                lambda average, beta, t: average / (1 - torch.tensor(beta) ** t),
                "The formula is right, but a tensor made of β keeps only seven digits, and 1 − βᵗ "
                "loses some of those. Leave β a Python number.",
            ),
        ],
    ),
    "write-adam": Exercise(
        "adam",
        turn=True,
        observe=paths_with(*_SETTINGS),
        workload=one_large_step(**_SETTINGS[0]),
        right=adam,
        mistakes=[
            (
                _adam_with("counts from 0"),
                "Your t is 0 in the first step, so the correction divides by zero. Count first.",
            ),
            (_adam_with("no correction"), "The bias correction is missing."),
            (_adam_with("s stays biased"), "Both averages are biased, not only one."),
            (
                _adam_with("stores v, stores s"),
                "You store the corrected averages, so the next step corrects them again.",
            ),
            (_adam_with("ε inside"), "Nearly. In Adam, ε stands outside the root."),
            (_adam_with("extra g"), _EXTRA_G),
        ],
    ),
    "repair-adam-step": Exercise(
        "noted_adam",
        observe=paths_with(*_SETTINGS),
        right=adam,
        buggy=_adam_with("plus, extra g"),
        mistakes=[
            (_adam_with("extra g"), _EXTRA_G),
            (_adam_with("plus"), "Your path climbs. Which way should x move?"),
        ],
    ),
    "adam-first-step": Exercise(
        "first_move",
        right=(-0.01, 0.01),
        mistakes=[
            ((0.01, -0.01), "The sizes are right. Does x move with the gradient or against it?"),
            ((0.01, 0.01), "The sizes are right. Which way does each coordinate move?"),
            ((-0.00003, 5), "That is gradient descent. What does Adam divide by?"),
            ((-0.0316, 0.0316), "That is the first step without the bias correction."),
        ],
        hint="Work out both corrected averages after one step. Answer with two numbers.",
        rtol=0.02,
    ),
    "corrected-rate": Exercise(
        "corrected_rate",
        observe=on_inputs(*product([0.3], [(0.9, 0.999), (0.5, 0.7)], [1, 2, 50])),
        right=lambda lr, b, t: lr * sqrt(1 - b[1] ** t) / (1 - b[0] ** t),
        mistakes=[
            (
                lambda lr, b, t: lr * (1 - b[0] ** t) / sqrt(1 - b[1] ** t),
                "That is the bias itself. The correction has to undo it.",
            ),
            (
                lambda lr, b, t: lr * (1 - b[1] ** t) / (1 - b[0] ** t),
                "One of the two averages sits under a root. What happens to its correction?",
            ),
            (
                lambda lr, b, t: lr * sqrt(1 - b[1]) / (1 - b[0]),
                "That is right in the first step only. The bias fades with time.",
            ),
            (lambda lr, b, t: lr / (1 - b[0] ** t), "Both averages are biased, not only one."),
        ],
        rtol=1e-4,  # in float32, 1 − 0.999 has only four right digits
    ),
    "repair-adam": Exercise(
        "repaired_adam",
        observe=paths_with(*_SETTINGS),
        right=adam,
        buggy=_adam_with("stores v, stores s"),
        mistakes=[
            (_adam_with("no correction"), "Now the bias is not corrected at all."),
            (_adam_with("stores v"), "One average is mended. The other has the same fault."),
            (_adam_with("stores s"), "One average is mended. The other has the same fault."),
        ],
    ),
    "write-adamw": Exercise(
        "adamw",
        observe=paths_with(*({**settings, "decay": 0.3} for settings in _SETTINGS)),
        right=_decaying(lambda lr, decay: 1 - lr * decay),
        mistakes=[
            (
                lambda x, g, state, *, decay, **s: adam(x, g + decay * x, state, **s),
                "Your decay passes through the averages, so Adam rescales it. Keep it apart.",
            ),
            (
                lambda x, g, state, *, decay, **s: adam(x * (1 - s["lr"] * decay), -g, state, **s),
                "The decay is right, but Adam's step goes uphill. Check its sign.",
            ),
            (_decaying(lambda lr, decay: 1 - decay), "The decay should scale with the rate."),
            (_decaying(lambda lr, decay: 1 + lr * decay), "Your weights grow instead of decaying."),
            (
                lambda x, g, state, *, decay, **s: adam(x, g, state, **s) * (1 - s["lr"] * decay),
                "You shrink Adam's step as well. Only the old position should decay.",
            ),
        ],
    ),
    "write-amsgrad": Exercise(
        "amsgrad",
        observe=paths_with(*_SETTINGS, steps=30),
        right=_adam_with("maximum of s"),
        mistakes=[
            (adam, "This is plain Adam. Does your step use the maximum?"),
            (_adam_with("maximum of s, no correction"), "The bias correction is missing."),
            (_adam_with("one maximum for all"), "Each coordinate needs a maximum of its own."),
            (
                _adam_with("maximum after correction"),
                "You keep the maximum of the corrected average. Check the order of the two.",
            ),
        ],
    ),
}
