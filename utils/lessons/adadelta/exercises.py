"""Checks for lesson 4, AdaDelta."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_inputs, one_large_step, paths_with
from utils.optim.rules import adadelta
from utils.optim.state import Rule, State

_paths = paths_with({"rho": 0.9, "eps": 1e-3}, {"rho": 0.5, "eps": 0.1})


def _with_slips(*slips: str) -> Rule:
    def rule(x: Tensor, g: Tensor, state: State, *, rho: float, eps: float) -> Tensor:
        gamma = 0.9 if "two constants" in slips else rho
        state.s = gamma * state.s + (1 - gamma) * g * g
        above = state.delta if "no ε above" in slips else state.delta + eps
        ratio = above / (state.s if "no ε below" in slips else state.s + eps)
        step = (ratio if "no root" in slips else ratio.sqrt()) * g
        news = step * (g if "lost prime" in slips else 1 if "no square" in slips else step)
        state.delta = rho * state.delta + (1 - rho) * (g * g if "no primes" in slips else news)
        return x + step if "plus" in slips else x - step

    return rule


_CLIMBS = "Your path climbs. Which way should x move?"
_LOST_PRIME = "Δx must hold squared lengths. Which units does g′ ⊙ g have?"


def _with_factor(remembered: Callable[[float], float], applied: Callable[[float], float]) -> Rule:
    """AdaDelta that records `remembered(lr)` times its step, and moves `applied(lr)` times it."""

    def rule(x: Tensor, g: Tensor, state: State, *, lr: float, rho: float, eps: float) -> Tensor:
        state.s = rho * state.s + (1 - rho) * g * g
        step = torch.sqrt((state.delta + eps) / (state.s + eps)) * g
        state.delta = rho * state.delta + (1 - rho) * (remembered(lr) * step) ** 2
        return x - applied(lr) * step

    return rule


def _dog(
    reach: Callable[[Tensor, Tensor], Tensor] = torch.maximum,
    remembers: bool = True,
    square: Callable[[Tensor], Tensor] = lambda g: g @ g,
    sign: int = -1,
) -> Rule:
    def rule(x: Tensor, g: Tensor, state: State, *, first_step: float) -> Tensor:
        if state.t == 0:
            state.start, state.reach = x, x.new_tensor(first_step)
        state.t = state.t + 1
        state.reach = reach(
            state.reach if remembers else x.new_tensor(first_step), (x - state.start).norm()
        )
        state.s = state.s + square(g)
        return x + sign * state.reach / torch.sqrt(state.s) * g

    return rule


def _on_a_way_back(rule: Rule) -> list[Any]:
    """On a bowl, DoG is hardly ever nearer to its start than before, so the gradients turn here."""
    there_and_back, state = [start := torch.zeros(1, dtype=torch.float64)], State(start)
    for g in torch.tensor([[1.0], [1], [-1], [-1]], dtype=torch.float64):
        there_and_back.append(rule(there_and_back[-1].clone(), g, state, first_step=0.1))
    return [there_and_back, paths_with({"first_step": 0.01}, {"first_step": 8.0}, steps=25)(rule)]


EXERCISES = {
    "write-adadelta": Exercise(
        "adadelta",
        turn=True,
        observe=_paths,
        workload=one_large_step(rho=0.9, eps=1e-3),
        right=adadelta,
        mistakes=[
            (_with_slips("no ε above"), "Nothing moves, since Δx starts at zero. Where is its ε?"),
            (_with_slips("no ε below"), "ε belongs below the fraction line too."),
            (_with_slips("no root"), "Both averages hold squares. Where is the root?"),
            (_with_slips("no square"), "Δx averages the squares of the steps, not the steps."),
            (_with_slips("lost prime"), _LOST_PRIME),
            (_with_slips("no primes"), "Δx averages the squared steps g′, not the gradients g."),
        ],
    ),
    "repair-adadelta": Exercise(
        "repaired_adadelta",
        observe=_paths,
        right=adadelta,
        buggy=_with_slips("plus", "lost prime", "two constants"),
        mistakes=[
            (_with_slips("plus"), _CLIMBS),
            (_with_slips("plus", "lost prime"), _CLIMBS),
            (_with_slips("plus", "two constants"), _CLIMBS),
            (_with_slips("lost prime"), _LOST_PRIME),
            (_with_slips("lost prime", "two constants"), _LOST_PRIME),
            (_with_slips("two constants"), "That is right for ρ = 0.9 only. What should γ be?"),
        ],
    ),
    "adadelta-first-step": Exercise(
        "first_move",
        right=0.02,
        mistakes=[
            (0.002, "That is √ε, the top of the fraction. How much of g² is in s after one step?"),
            (0.2, "You divided by 1 − ρ. Is it not under the root too?"),
            (1, "Your answer depends on the gradient. Does √s not grow with it?"),
            (0.0004, "That is the square of the step."),
        ],
        hint="In the first step Δx is zero, and s holds a share of one squared gradient.",
        rtol=0.01,
    ),
    "epsilon-for-step": Exercise(
        "eps_for",
        observe=on_inputs((0.5, 1.0, 0.9), (0.01, -8.0, 0.95), (0.02, 0.025, 0.5)),
        right=lambda move, g, rho: (1 - rho) * move**2 * g**2 / (g**2 - move**2),
        mistakes=[
            (
                lambda move, g, rho: (1 - rho) * move**2,
                "Right for large gradients. But ε stands below the fraction line too.",
            ),
            (
                lambda move, g, rho: move**2 * g**2 / (g**2 - move**2),
                "How much of g² is in s after one step?",
            ),
            (
                lambda move, g, rho: (1 - rho) * move**2 * g**2 / (g**2 + move**2),
                "Your ε is too small. Check the sign of the term that you moved across.",
            ),
        ],
        rtol=1e-4,
        atol=0,
    ),
    "repair-scaled-adadelta": Exercise(
        "scaled_adadelta",
        observe=paths_with(
            {"lr": 0.5, "rho": 0.9, "eps": 1e-3}, {"lr": 3.0, "rho": 0.5, "eps": 1e-5}
        ),
        right=_with_factor(lambda lr: 1, lambda lr: lr),
        buggy=_with_factor(lambda lr: lr, lambda lr: lr),
        mistakes=[
            (_with_factor(lambda lr: 1, lambda lr: 1), "Now lr has no effect at all."),
            (_with_factor(lambda lr: lr, lambda lr: 1), "lr changes the memory, but not the move."),
            (
                _with_factor(lambda lr: lr**0.5, lambda lr: lr),
                "One factor of lr is still in the memory. The step enters it squared.",
            ),
        ],
    ),
    "distance-over-gradients": Exercise(
        "dog",
        observe=_on_a_way_back,
        right=_dog(),
        mistakes=[
            (_dog(reach=lambda old, distance: old), "Your reach never grows."),
            (
                _dog(reach=lambda old, distance: distance if distance > 0 else old),
                "Your reach shrinks when x turns back. It should be the largest so far.",
            ),
            (_dog(remembers=False), "You work out the reach, but the next step has forgotten it."),
            (_dog(square=lambda g: g * g), "You keep a sum for each coordinate. DoG has just one."),
            (_dog(sign=1), _CLIMBS),
        ],
    ),
}
