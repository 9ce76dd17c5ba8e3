"""Checks for lesson 3, RMSProp."""

from collections.abc import Callable
from math import ceil, log

import torch
from torch import Tensor

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_inputs, one_large_step, paths_with
from utils.lessons.rmsprop.averages import moving_average
from utils.optim.rules import rmsprop
from utils.optim.state import Rule, State


def _rule(
    average: Callable[..., Tensor] = lambda s, g, gamma: gamma * s + (1 - gamma) * g * g,
    divisor: Callable[..., Tensor] = lambda old, new, eps: torch.sqrt(new + eps),
) -> Rule:
    """RMSProp, with another `average(old s, g, γ)` or `divisor(old s, new s, ε)`."""

    def rule(x: Tensor, g: Tensor, state: State, *, lr: float, gamma: float, eps: float) -> Tensor:
        old, state.s = state.s, average(state.s, g, gamma)
        return x - lr / divisor(old, state.s, eps) * g

    return rule


def _whole_steps(answer: Callable[[float, float], float]) -> list[int]:
    cases = [(1000, 0.9), (20, 0.99), (5, 0.5), (4, 0.9)]
    return [ceil(answer(spike, gamma)) for spike, gamma in cases]


def _recovery(spike: float, gamma: float) -> float:
    return log((1 - gamma) * (spike**2 - 1)) / -log(gamma)


def _with_momentum(move: Callable[[State, Tensor, Tensor, float], Tensor]) -> Rule:
    """RMSProp whose move, before the rate, is `move(state, g, √(s + ε), μ)`."""

    def rule(x: Tensor, g: Tensor, state: State, *, lr: float, gamma: float, mu: float) -> Tensor:
        state.s = gamma * state.s + (1 - gamma) * g * g
        return x - lr * move(state, g, torch.sqrt(state.s + 1e-6), mu)

    return rule


def _push(state: State, push: Tensor, mu: float) -> Tensor:
    state.v = mu * state.v + push
    return state.v


def _centred(variance: Callable[[Tensor, Tensor], Tensor], sign: int = -1) -> Rule:
    def rule(x: Tensor, g: Tensor, state: State, *, lr: float, gamma: float, eps: float) -> Tensor:
        state.s = gamma * state.s + (1 - gamma) * g * g
        state.m = gamma * state.m + (1 - gamma) * g
        return x + sign * lr / torch.sqrt(variance(state.s, state.m) + eps) * g

    return rule


_TENSORS = (*torch.tensor([[4, 1], [8, -2]], dtype=torch.float64), 0.75)  # as RMSProp passes
_SWAPPED = "The two shares are swapped. γ is the share of the old average that survives."
_UNWEIGHTED = "The two shares must add up to 1. Which share does the new value get?"

EXERCISES = {
    "write-moving-average": Exercise(
        "moving_average",
        turn=True,
        observe=on_inputs((4.0, 8.0, 0.75), (0.0, 5.0, 0.9), (2.0, -3.0, 0.0), _TENSORS),
        right=moving_average,
        mistakes=[
            (lambda average, value, gamma: moving_average(value, average, gamma), _SWAPPED),
            (lambda average, value, gamma: gamma * average + value, _UNWEIGHTED),
            (
                lambda average, value, gamma: average + (1 - gamma) * value,
                "Nothing ever fades. Which part should γ multiply?",
            ),
        ],
    ),
    "write-rmsprop": Exercise(
        "rmsprop",
        turn=True,
        observe=paths_with(
            {"lr": 0.1, "gamma": 0.9, "eps": 1e-6}, {"lr": 0.3, "gamma": 0.7, "eps": 0.1}
        ),
        workload=one_large_step(lr=0.06, gamma=0.9, eps=1e-16),
        right=rmsprop,
        mistakes=[
            (_rule(lambda s, g, gamma: s + g * g), "This is AdaGrad. Where does s fade?"),
            (_rule(lambda s, g, gamma: (1 - gamma) * s + gamma * g * g), _SWAPPED),
            (_rule(lambda s, g, gamma: gamma * s + g * g), _UNWEIGHTED),
            (
                _rule(lambda s, g, gamma: gamma * s + (1 - gamma) * g),
                "s should average the squares of the gradients.",
            ),
            (
                _rule(lambda s, g, gamma: (1 - gamma) * g * g),
                "s holds only the newest square. Use the old `state.s`, and store the new one.",
            ),
            (_rule(divisor=lambda old, new, eps: new + eps), "A root is missing."),
            (
                _rule(divisor=lambda old, new, eps: new.sqrt() + eps),
                "That is torch's convention. Where does this lesson put ε?",
            ),
        ],
    ),
    "rare-word-step": Exercise(
        "rare_step",
        right=0.1,
        mistakes=[
            (0.01, "That is the step for a steady gradient. What is left of s after the gap?"),
            (1, "You divided by 1 − γ. Where is the root?"),
            (0.5, "Your answer depends on the size of the gradient. Does √s not grow with it?"),
            (0.001, "That is AdaGrad's hundredth step. Does RMSProp remember the other 99?"),
        ],
        hint="Work out what s is just before the gradient comes, and just after.",
        rtol=0.01,
    ),
    "spike-recovery": Exercise(
        "recovery_steps",
        observe=_whole_steps,
        right=_recovery,
        mistakes=[
            (
                lambda spike, gamma: _recovery(spike, gamma) + 1,
                "One too many. The step with the spike itself does not count.",
            ),
            (
                lambda spike, gamma: _recovery(spike, gamma) - 1,
                "One too few. Is s down to 2 by then? Round up, not down.",
            ),
            (
                lambda spike, gamma: log((gamma + (1 - gamma) * spike**2) / 2) / -log(gamma),
                "You let s fade toward 0. What do the gradients after the spike add to it?",
            ),
            (
                lambda spike, gamma: log((1 - gamma) * spike**2) / -log(gamma),
                "Nearly: that holds for a large spike. What exactly is s − 1 just after it?",
            ),
            (
                lambda spike, gamma: log(spike**2 - 1) / -log(gamma),
                "Too long. With which weight does the spike enter s?",
            ),
            (
                lambda spike, gamma: log((1 - gamma) * (spike - 1)) / -log(gamma),
                "Too short. Does s average the gradients themselves?",
            ),
            (
                lambda spike, gamma: log((1 - gamma) * (spike**2 - 1)) / log(gamma),
                "Your count is negative. What is the sign of log γ?",
            ),
            (
                lambda spike, gamma: 1 / (1 - gamma),
                "That is the usual memory. Should a larger spike not take longer to fade?",
            ),
        ],
    ),
    "repair-rmsprop-momentum": Exercise(
        "rmsprop_with_momentum",
        observe=paths_with(
            {"lr": 0.1, "gamma": 0.9, "mu": 0.5}, {"lr": 0.02, "gamma": 0.99, "mu": 0.8}
        ),
        right=_with_momentum(lambda state, g, root, mu: _push(state, g / root, mu)),
        buggy=_with_momentum(lambda state, g, root, mu: _push(state, g, mu) / root),
        mistakes=[
            (
                _with_momentum(lambda state, g, root, mu: g / root),
                "This is plain RMSProp. Where has the velocity gone?",
            ),
            (
                _with_momentum(lambda state, g, root, mu: _push(state, g / root, mu) / root),
                "Now you divide by the root twice.",
            ),
            (
                _with_momentum(lambda state, g, root, mu: _push(state, (1 - mu) * g / root, mu)),
                "Your velocity is an average. Lesson 1's adds each new step in full.",
            ),
        ],
    ),
    "centred-rmsprop": Exercise(
        "centred_rmsprop",
        observe=paths_with(
            {"lr": 0.1, "gamma": 0.9, "eps": 1e-6}, {"lr": 0.02, "gamma": 0.7, "eps": 1e-3}
        ),
        right=_centred(lambda s, m: s - m * m),
        mistakes=[
            (rmsprop, "This is plain RMSProp. Where does the mean gradient come in?"),
            (_centred(lambda s, m: s - m), "s is a square and the mean is not. Can they be mixed?"),
            (_centred(lambda s, m: s + m * m), "Your variance is larger than the mean square."),
            (_centred(lambda s, m: s - m * m, sign=1), "Your path climbs. Which way should x go?"),
        ],
    ),
}
