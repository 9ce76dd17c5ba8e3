"""Checks for lesson 1, momentum."""

from collections.abc import Callable
from math import sqrt

from torch import Tensor

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_inputs, one_large_step, paths_with
from utils.optim.rules import momentum
from utils.optim.state import Rule, State

_paths = paths_with({"lr": 0.1, "gamma": 0.5}, {"lr": 0.03, "gamma": 0.9})


def _rule(
    velocity: Callable[..., Tensor] = lambda v, push, gamma: gamma * v + push,
    step: Callable[..., Tensor] = lambda old, new, push, gamma: new,
) -> Rule:
    """Momentum, with another `velocity(old v, ηg, γ)` or `step(old v, new v, ηg, γ)`."""

    def rule(x: Tensor, g: Tensor, state: State, *, lr: float, gamma: float) -> Tensor:
        old, state.v = state.v, velocity(state.v, lr * g, gamma)
        return x - step(old, state.v, lr * g, gamma)

    return rule


EXERCISES = {
    "write-momentum": Exercise(
        "momentum",
        turn=True,
        observe=_paths,
        workload=one_large_step(lr=0.1, gamma=0.5),
        right=momentum,
        mistakes=[
            (
                _rule(lambda v, push, gamma: v + push),
                "Nothing ever fades. Which part of the velocity should γ multiply?",
            ),
            (
                _rule(lambda v, push, gamma: gamma * (v + push)),
                "γ shrinks the new push too. Only the old velocity should fade.",
            ),
            (
                _rule(lambda v, push, gamma: gamma * v + (1 - gamma) * push),
                "That is an average, so the steps are too short. How long should the first be?",
            ),
            (
                _rule(step=lambda old, new, push, gamma: old),
                "Your first step has length zero. Which velocity moves x, the old or the new?",
            ),
            (
                _rule(lambda v, push, gamma: push),
                "That is gradient descent. Use the old `state.v`, and store the new one there.",
            ),
            (
                lambda x, g, state, *, lr, gamma: (
                    x - lr * (x - momentum(x, g, state, lr=lr, gamma=gamma))
                ),
                "The learning rate acts twice. It is already inside the velocity.",
            ),
        ],
    ),
    "ramp-step": Exercise(
        "final_step",
        right=1.5,
        mistakes=[
            (0.3, "That is the first step. What do the steps before it add?"),
            (0.54, "That is the second step. The velocity is still growing then."),
            (0.375, "Which share of the velocity is lost in each step: γ or 1 − γ?"),
            (0.5, "The slope matters too: how large is one push ηg?"),
            (15, "That is the speed for η = 1. How large is one push ηg?"),
        ],
        hint="Once the velocity has settled, the update leaves it unchanged.",
        rtol=0.01,
    ),
    "momentum-rate-limit": Exercise(
        "largest_rate",
        right=0.35,
        mistakes=[
            (0.2, "That is the limit without momentum. How does γ move the edge?"),
            (7, "Which direction leaves the stable region first, the flat or the steep one?"),
            (3.5, "That is the limit for the product ηλ. What does it allow for η alone?"),
        ],
        hint="Every direction must stay inside the stable region.",
        rtol=0.01,
    ),
    "critical-gamma": Exercise(
        "critical_gamma",
        observe=on_inputs((0.4, 0.2), (0.01, 1), (0.5, 4)),
        right=lambda lr, curvature: (1 - sqrt(lr * curvature)) ** 2,
        mistakes=[
            (lambda lr, c: 1 - sqrt(lr * c), "You have solved for √γ. One step is left."),
            (lambda lr, c: abs(1 - sqrt(lr * c)), "That is the convergence rate there, not γ."),
            (lambda lr, c: (1 + sqrt(lr * c)) ** 2, "Your γ is above 1. Check the signs."),
            (lambda lr, c: (1 - lr * c) ** 2, "The edge of the zone is a square. Undo it first."),
        ],
    ),
    "repair-momentum": Exercise(
        "repaired_momentum",
        observe=_paths,
        right=momentum,
        buggy=_rule(lambda v, push, gamma: gamma * (v + push)),
        mistakes=[
            (
                _rule(lambda v, push, gamma: v + push),
                "Now nothing ever fades. Which part of the velocity should?",
            ),
            (
                _rule(lambda v, push, gamma: gamma * v + (1 - gamma) * push),
                "That is an average, so the steps are too short. How long should the first be?",
            ),
            (
                _rule(step=lambda old, new, push, gamma: old),
                "Your first step has length zero. Which velocity moves x, the old or the new?",
            ),
        ],
    ),
    "write-nesterov": Exercise(
        "nesterov",
        observe=_paths,
        right=_rule(step=lambda old, new, push, gamma: gamma * new + push),
        mistakes=[
            (momentum, "This is plain momentum. Where is the look ahead?"),
            (
                _rule(step=lambda old, new, push, gamma: -gamma * new - push),
                "Your path climbs. Which way should x move?",
            ),
            (
                _rule(step=lambda old, new, push, gamma: (1 + gamma) * new),
                "You add the new look ahead. Did you take back the one that y already holds?",
            ),
        ],
    ),
}
