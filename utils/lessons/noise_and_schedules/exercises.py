"""Checks for lesson 16, noise and schedules."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_inputs
from utils.optim.clipping import clip, clip_gradients
from utils.optim.schedules import cosine_decay, linear_decay

_GRADIENTS = [torch.tensor([[3.0, 0], [0, -4]]), torch.tensor([12.0])]
_WAVE = torch.arange(200).double().sin()
_ARROWS = torch.tensor([[6, -8], [0.3, 0.4], [0, 0]]).double()
_PICTURE = torch.ones(96, 96).double()


def _on_every_step(answer: Callable[..., object]) -> list[object]:
    plans = [(20, 4, 0.1), (9, 3, 0.25), (5, 1, 0.0)]
    return [
        answer(t, steps=steps, warmup=warmup, lowest=lowest)
        for steps, warmup, lowest in plans
        for t in range(steps)
    ]


def _warmup_cosine(t: int, *, steps: int, warmup: int, lowest: float, slip: str = "") -> float:
    if t < warmup:
        return (t if slip == "starts at 0" else t + 1) / warmup
    elapsed = t if slip == "no new clock" else t - warmup
    length = steps if slip in ("no new clock", "too long") else steps - warmup
    wave = cosine_decay(elapsed, steps=length)
    if slip == "cut off":
        return max(lowest, wave)
    return lowest + (1 - lowest) * wave


def _added_lengths(gradients: list[Tensor]) -> float:
    return sum(float(g.norm()) for g in gradients)


def _expected_loss(
    curvature: float, variance: float, start: float, rates: Sequence[float], slip: str = ""
) -> float:
    m = start if slip == "plain start" else start**2
    for lr in rates:
        kept = (1 - lr * curvature) ** (1 if slip == "plain factor" else 2)
        m = kept * m + lr ** (1 if slip == "plain rate" else 2) * variance
    return m if slip == "no loss" else curvature * m / 2


EXERCISES = {
    "write-linear-decay": Exercise(
        "linear_decay",
        turn=True,
        observe=lambda decay: [decay(t, steps=T) for T in (4, 10) for t in (1, 0, 3, T, T + 2)],
        workload=lambda decay: [decay(t, steps=500) for t in range(0, 500, 20)],
        slow_hint="One line of arithmetic on plain numbers is enough.",
        right=linear_decay,
        mistakes=[
            (
                lambda t, *, steps: 1 - t / steps,
                "Past the last step your factor is negative, so the run would go uphill.",
            ),
            (lambda t, *, steps: t / steps, "Your factor rises. It should start at 1, and fall."),
            (
                lambda t, *, steps: max(0, 1 - (t + 1) / steps),
                "You are one step early. The first step has t = 0, and gets the factor 1.",
            ),
        ],
    ),
    "write-clip": Exercise(
        "clip",
        turn=True,
        observe=on_inputs(*((g, 5.0) for g in _ARROWS), (_WAVE[:12].view(3, 4), 1.0)),
        workload=lambda clipping: [clipping(_PICTURE, 1.0) for _ in range(50)],
        right=clip,
        mistakes=[
            (
                lambda g, longest: g * longest / g.norm(),
                "You stretch short gradients too. The factor must never be above 1.",
            ),
            (
                lambda g, longest: g.clamp(-longest, longest),
                "You cut each coordinate by itself, which turns the gradient. Use one factor.",
            ),
        ],
    ),
    "new-noise-floor": Exercise(
        "new_floor",
        right=0.001,
        mistakes=[
            (0.002, "The noise's size falls with the root of B. But the loss is a square."),
            (0.012 / 36, "A step adds η² times the variance, but the pull back shrinks with η."),
            (0.003, "That is the larger batch alone. The learning rate changes too."),
            (0.004, "That is the lower learning rate alone. The batch changes too."),
        ],
        hint="By what factor does η/B change? Answer with one number.",
        rtol=0.03,
    ),
    "warmup-cosine": Exercise(
        "warmup_cosine",
        observe=_on_every_step,
        right=_warmup_cosine,
        mistakes=[
            (
                partial(_warmup_cosine, slip="starts at 0"),
                "Your first step has the factor 0, so it is wasted. It should be 1/warmup.",
            ),
            (
                partial(_warmup_cosine, slip="no new clock"),
                "Your wave starts at t = 0. It should start at 1 when the warm-up is over.",
            ),
            (
                partial(_warmup_cosine, slip="too long"),
                "Your wave starts in the right place, but is too long. How many steps are left?",
            ),
            (
                partial(_warmup_cosine, slip="cut off"),
                "You cut the wave off at `lowest`. Squeeze the whole of it into the range instead.",
            ),
        ],
    ),
    "repair-clipping": Exercise(
        "repaired_clip",
        observe=on_inputs(*((_GRADIENTS, longest) for longest in (2.0, 12.5, 15.0, 40.0))),
        right=clip_gradients,
        buggy=lambda gs, longest: [g * longest / _added_lengths(gs) for g in gs],
        mistakes=[
            (
                lambda gs, longest: [g * min(1, longest / _added_lengths(gs)) for g in gs],
                "Short gradients are safe now. But how long is the vector (3, 4)? Not 3 + 4.",
            ),
            (
                lambda gs, longest: [
                    g * longest / math.hypot(*(part.norm() for part in gs)) for g in gs
                ],
                "The length is right now. What happens to a gradient that is short already?",
            ),
            (
                lambda gs, longest: [clip_gradients([g], longest)[0] for g in gs],
                "You clip each tensor by itself, which turns the whole. Use one factor for all.",
            ),
        ],
        rtol=1e-4,
    ),
    "tail-average": Exercise(
        "tail_average",
        observe=on_inputs(_WAVE[:30].view(5, 3, 2), _WAVE.view(10, 4, 5)),
        right=lambda paths: paths[len(paths) // 2 :].mean(0),
        mistakes=[
            (
                lambda paths: paths.mean(0),
                "The way down from the start is in your average. Keep only the second half.",
            ),
            (
                lambda paths: paths[len(paths) // 2 :].mean((0, 1)),
                "You average the runs together as well. Each run needs its own average.",
            ),
            (
                lambda paths: paths[len(paths) // 2 :].mean(1),
                "You average over the runs. Which dimension counts the steps?",
            ),
        ],
    ),
    "expected-loss": Exercise(
        "expected_loss",
        observe=on_inputs((4.0, 0.5, -2.0, [0.3, 0.2, 0.1]), (0.2, 3.0, 5.0, [0.4] * 7)),
        right=_expected_loss,
        mistakes=[
            (partial(_expected_loss, slip="no loss"), "That is m. What is the loss, given m?"),
            (
                partial(_expected_loss, slip="plain start"),
                "m is the mean of the square of x. What is it before the first step?",
            ),
            (
                partial(_expected_loss, slip="plain factor"),
                "A step multiplies x by 1 − ηλ. By what does it multiply the square of x?",
            ),
            (
                partial(_expected_loss, slip="plain rate"),
                "The step multiplies the noise by η. By what does it multiply its variance?",
            ),
        ],
    ),
}
