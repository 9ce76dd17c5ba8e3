"""Checks for lesson 2, AdaGrad."""

from collections.abc import Callable

import torch
from torch import Tensor

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_device, on_inputs, one_large_step, paths_with
from utils.optim.rules import adagrad
from utils.optim.state import Rule, State

_WHOLE_WAY = sum(0.5 / count**0.5 for count in range(1, 101))
_paths = paths_with({"lr": 0.5, "eps": 1e-6}, {"lr": 1.5, "eps": 0.1})


def _rule(
    total: Callable[[Tensor, Tensor], Tensor] = lambda s, g: s + g * g,
    divisor: Callable[..., Tensor] = lambda old, new, eps: torch.sqrt(new + eps),
) -> Rule:
    """AdaGrad, with another `total(old s, g)` or `divisor(old s, new s, ε)`."""

    def rule(x: Tensor, g: Tensor, state: State, *, lr: float, eps: float) -> Tensor:
        old, state.s = state.s, total(state.s, g)
        return x - lr / divisor(old, state.s, eps) * g

    return rule


_SLIPS = [
    (
        _rule(lambda s, g: g * g),
        "s holds only the newest square. Add to the old `state.s`, and store the sum there.",
    ),
    (_rule(lambda s, g: s + g.abs()), "s should add up squares, not sizes."),
    (_rule(lambda s, g: s + g), "s should add up the squares of the gradients."),
    (_rule(lambda s, g: s + (g * g).sum()), "Now all coordinates share one s. Each needs its own."),
    (_rule(divisor=lambda old, new, eps: new + eps), "A root is missing."),
    (
        _rule(divisor=lambda old, new, eps: new.sqrt() + eps),
        "That is torch's convention. Where does this lesson put ε?",
    ),
    (
        _rule(divisor=lambda old, new, eps: new.sqrt()),
        "ε is missing. What would happen to a coordinate whose gradient is still 0?",
    ),
    (
        _rule(divisor=lambda old, new, eps: torch.sqrt(old + eps)),
        "Your first step is huge, because you divide by the old s. Update it first.",
    ),
]


def _on_batches(answer: Callable[..., Tensor]) -> list[Tensor]:
    batches = [([0, 2], [1, -0.5]), ([1, 1, 1, 0], [1, -1, 0.5, 2]), ([2, 0, 2], [0.3, -1, 0.4])]
    path = [on_device([0.5, 0, -1, 2])]
    state = State(path[0])
    for words, errors in batches:
        path.append(answer(path[-1].clone(), on_device(words), on_device(errors), state, lr=0.7))
    return path


def _batch_rule(
    square: Callable[[Tensor, Tensor], Tensor], *, keep_last_only: bool = False
) -> Callable[..., Tensor]:
    """A step on a batch, in which s grows by `square(gradient, sum of squared errors)`."""

    def step(x: Tensor, words: Tensor, errors: Tensor, state: State, *, lr: float) -> Tensor:
        g = torch.zeros_like(x).index_add(0, words, errors)
        if keep_last_only:
            g[words] = errors
        state.s = state.s + square(g, torch.zeros_like(x).index_add(0, words, errors**2))
        return x - lr / torch.sqrt(state.s + 1e-6) * g

    return step


def _matrix_rule(power: float = -0.5, sign: int = -1, memory: int = 1) -> Rule:
    def rule(x: Tensor, g: Tensor, state: State, *, lr: float, eps: float) -> Tensor:
        state.s = memory * state.s + torch.outer(g, g)
        values, vectors = torch.linalg.eigh(state.s)
        return x + sign * lr * vectors @ ((values + eps) ** power * (vectors.T @ g))

    return rule


EXERCISES = {
    "write-adagrad": Exercise(
        "adagrad",
        turn=True,
        observe=_paths,
        workload=one_large_step(lr=0.3, eps=1e-16),
        right=adagrad,
        mistakes=_SLIPS,
    ),
    "hundredth-step": Exercise(
        "hundredth_step",
        right=0.05,
        mistakes=[
            (0.5, "That is the first step. What has happened to s since?"),
            (0.15, "Your answer depends on the slope. Does s not grow with the slope too?"),
            (0.5 / 1000**0.5, "What does a step without a gradient add to s?"),
            (0.5 / 99**0.5, "Nearly. Is the hundredth gradient in s when its step is taken?"),
            (0.005, "You divided by the number of gradients. Where is the root?"),
            (1.5 / 900, "You divided by s itself. Where is the root?"),
            (0.5 / 30, "That is the rate. The step is the rate times something."),
            (_WHOLE_WAY, "That is the whole way so far. How much of it is the last step?"),
            (-_WHOLE_WAY, "That is where x has got to. How far did the last step move it?"),
        ],
        hint="Work out s after 100 gradients, then the rate, then the step.",
        rtol=0.004,
    ),
    "rate-history": Exercise(
        "rate_history",
        observe=on_inputs(
            (torch.tensor([[3.0, 0], [-4, 0], [1, 2]]), 0.5, 0.01),
            (torch.tensor([[1, -2, 0.1], [1, 2, 0]]), 2.0, 1e-6),
        ),
        right=lambda g, lr, eps: lr / ((g * g).cumsum(0) + eps).sqrt(),
        mistakes=[
            (
                lambda g, lr, eps: lr / (g.cumsum(0) ** 2 + eps).sqrt(),
                "Your gradients can cancel, and a rate can rise. Square first, or add first?",
            ),
            (
                lambda g, lr, eps: lr / ((g * g).cumsum(1) + eps).sqrt(),
                "You add across the coordinates. Along which axis does time run?",
            ),
            (
                lambda g, lr, eps: lr / ((g * g).sum(0) + eps).sqrt(),
                "Those are the rates of the last step. We want a row for every step.",
            ),
            (
                lambda g, lr, eps: lr / ((g * g).cumsum(0).sqrt() + eps),
                "That is torch's convention. Where does this lesson put ε?",
            ),
            (lambda g, lr, eps: lr / ((g * g).cumsum(0) + eps), "A root is missing."),
        ],
    ),
    "repair-adagrad-sign": Exercise(
        "repaired_adagrad",
        observe=_paths,
        right=adagrad,
        buggy=_rule(divisor=lambda old, new, eps: -torch.sqrt(new + eps)),
        mistakes=_SLIPS,
    ),
    "repair-adagrad-batch": Exercise(
        "batch_step",
        observe=_on_batches,
        right=_batch_rule(lambda g, squares: g * g),
        buggy=_batch_rule(lambda g, squares: squares),
        mistakes=[
            (
                _batch_rule(lambda g, squares: g * g, keep_last_only=True),
                "When a word comes twice, only one of its errors counts. Both should.",
            ),
            (
                _batch_rule(lambda g, squares: (g * g).sum()),
                "Now all words share one rate. Each needs its own s.",
            ),
            (_batch_rule(lambda g, squares: g.abs()), "s should add up squares, not sizes."),
        ],
    ),
    "full-matrix-adagrad": Exercise(
        "full_adagrad",
        observe=paths_with({"lr": 0.5, "eps": 1e-4}, {"lr": 2.0, "eps": 0.1}),
        right=_matrix_rule(),
        mistakes=[
            (adagrad, "This is the lesson's AdaGrad. Where are the products of two coordinates?"),
            (_matrix_rule(sign=1), "Your path climbs. Which way should x move?"),
            (_matrix_rule(memory=0), "Your matrix holds only the latest gradient."),
            (
                lambda x, g, state, *, lr, eps: _matrix_rule()(x, g, state, lr=lr, eps=2 * eps),
                "ε is added twice. `inverse_root` adds it for you.",
            ),
            (_matrix_rule(power=-1), "You use the inverse of the matrix, not of its root."),
        ],
        atol=1e-6,
    ),
}
