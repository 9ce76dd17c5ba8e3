"""Checks for lesson 0."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_inputs, one_large_step, paths_with
from utils.optim import Bowl, State, bowl, descend
from utils.optim.rules import gradient_descent, momentum
from utils.optim.state import Rule


def _two_runs(loop: Callable[..., Tensor]) -> list[Tensor]:
    """Only the second rule has a memory."""
    return [
        loop(bowl, gradient_descent, steps=2, lr=0.1),
        loop(bowl.turned(30), momentum, steps=5, lr=0.1, gamma=0.5),
    ]


def _loop_with(change: Callable[[Bowl, Rule], Rule]) -> Callable[..., Tensor]:
    def loop(problem: Bowl, rule: Rule, **settings: Any) -> Tensor:
        return descend(problem, change(problem, rule), **settings)

    return loop


EXERCISES = {
    "write-gradient-descent": Exercise(
        "gradient_descent",
        turn=True,
        observe=paths_with({"lr": 0.1}, {"lr": 0.4}),
        workload=one_large_step(lr=0.1),
        right=gradient_descent,
        mistakes=[
            (
                lambda x, g, state, *, lr: x + lr * g,
                "The gradient points uphill. Go the other way.",
            ),
            (lambda x, g, state, *, lr: x - g, "Your step is the whole gradient. Where is `lr`?"),
            (lambda x, g, state, *, lr: x - lr * x, "That steps toward 0. Step against `g`."),
        ],
    ),
    "write-descend": Exercise(
        "descend",
        turn=True,
        observe=_two_runs,
        right=descend,
        mistakes=[
            (
                lambda *given, **settings: descend(*given, **settings)[1:],
                "The start is missing. It is the first row of the path.",
            ),
            (
                lambda *given, **settings: descend(*given, **settings)[-1],
                "That is the last position. Return all of them, one row each.",
            ),
            (
                _loop_with(lambda _, rule: lambda x, g, state, **s: rule(x, g, State(x), **s)),
                "Nothing is remembered from one step to the next. Take each step with `rule`, "
                "and make only one `State`, before the loop.",
            ),
            (
                _loop_with(
                    lambda b, rule: (
                        lambda x, g, state, **s: rule(x, b.gradient(b.start), state, **s)
                    )
                ),
                "Every step uses the gradient at the start. Find it again at each new position.",
            ),
        ],
    ),
    "vector-length": Exercise(
        "length",
        observe=on_inputs(torch.tensor([3.0, -4.0]), torch.tensor([0.5, 2.0, -1.0])),
        right=torch.linalg.vector_norm,
        mistakes=[
            (len, "That is the number of coordinates. How far is the point from the origin?"),
            (lambda x: x @ x, "That is the squared length. One step is left."),
            (lambda x: x.abs().sum(), "That walks along the axes. Take the straight line."),
            (lambda x: x.sum(), "Coordinates of opposite sign cancel in your answer."),
            (lambda x: x[:2].norm(), "That is right for two coordinates. A vector can have more."),
        ],
    ),
}
