"""Checks for lesson 12, optimizers on embeddings."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_device, random_numbers
from utils.lessons.optimizers_meet_embeddings.rules import row_adagrad
from utils.optim.rules import adagrad, adam
from utils.optim.state import Rule, State


def _on_sparse_gradients(rule: Rule) -> list[Tensor]:
    """The table after each step, while its rows take turns to go without a gradient."""
    present = on_device([[1, 1, 0, 0], [1, 0, 1, 0], [0, 0, 0, 0], [0, 1, 1, 0], [1, 1, 0, 1]])
    gradients = random_numbers(5, 4, 3) * present[:, :, None]
    gradients[1, 0] = on_device([1.0, -1, 0])  # neither a zero nor a sum of zero makes a row idle
    tables = []
    for lr in (0.1, 0.7):
        x = random_numbers(4, 3)
        state = State(x)
        for g in gradients:
            x = rule(x.clone(), g.clone(), state, lr=lr)
            tables.append(x)
    return tables


def _one_large_step(rule: Rule) -> None:
    x = on_device(1.0).repeat(18_000, 32)
    rule(x, x / 2, State(x), lr=0.1)


def _adagrad_sharing(share: Callable[[Tensor], Tensor]) -> Rule:
    def rule(x: Tensor, g: Tensor, state: State, *, lr: float, eps: float = 1e-6) -> Tensor:
        state.s = state.s + share(g)
        return x - lr / torch.sqrt(state.s + eps) * g

    return rule


def _on_repeated_rows(step: Callable[..., Any]) -> list[Any]:
    x, s = random_numbers(4, 3), random_numbers(4, 3) ** 2
    return [
        step(x.clone(), s.clone(), on_device(rows), random_numbers(len(rows), 3), lr)
        for rows, lr in [([2, 0], 0.1), ([1, 3, 1, 1, 0], 0.5), ([2, 2], 1.0)]
    ]


def _summed(x: Tensor, rows: Tensor, terms: Tensor) -> Tensor:
    return torch.zeros_like(x).index_add(0, rows, terms)


def _averaged(x: Tensor, rows: Tensor, terms: Tensor) -> Tensor:
    return _summed(x, rows, terms) / _summed(x, rows, torch.ones_like(terms)).clamp(min=1)


def _last(x: Tensor, rows: Tensor, terms: Tensor) -> Tensor:
    return torch.zeros_like(x).index_put((rows,), terms)


def _batch_step(combine: Callable[..., Tensor] = _summed, square_first: bool = False) -> Any:
    def step(x: Tensor, s: Tensor, rows: Tensor, terms: Tensor, lr: float) -> tuple[Tensor, Tensor]:
        g = combine(x, rows, terms)
        s = s + (combine(x, rows, terms * terms) if square_first else g * g)
        return x - lr / torch.sqrt(s + 1e-6) * g, s

    return step


def _step_for_each_mention(
    x: Tensor, s: Tensor, rows: Tensor, terms: Tensor, lr: float, *, mend_s: bool = False
) -> tuple[Tensor, Tensor]:
    g = _summed(x, rows, terms)
    s = s + g * g if mend_s else s.index_add(0, rows, g[rows] ** 2)
    return x.index_add(0, rows, (-lr / torch.sqrt(s + 1e-6) * g)[rows]), s


def _lazy_adam(keep: str = "xvs", by_row: bool = True) -> Rule:
    """Adam, undone in idle rows for those of x, v and s that `keep` names."""

    def rule(x: Tensor, g: Tensor, state: State, *, lr: float) -> Tensor:
        touched = g.any(1, keepdim=True) if by_row else g != 0
        v, s = state.v, state.s
        moved = adam(x, g, state, lr=lr)
        if "v" in keep:
            state.v = torch.where(touched, state.v, v)
        if "s" in keep:
            state.s = torch.where(touched, state.s, s)
        return torch.where(touched, moved, x) if "x" in keep else moved

    return rule


EXERCISES = {
    "batch-rate-limit": Exercise(
        "largest_rate",
        right=0.02,
        mistakes=[
            (2, "That is the limit for a word that turns up once. How often does this one?"),
            (400, "That would be the limit for the mean gradient. Here it is the sum."),
            (0.01, "That rate lands on the minimum in one step. How far may a step overshoot?"),
            (0.0001, "Not every centre in the batch is this word."),
            (10, "Which word reaches its limit first, the rare or the common one?"),
        ],
        hint="The curvature of a word's bowl is the number of times the batch holds it.",
        rtol=0.01,
    ),
    "row-adagrad": Exercise(
        "row_adagrad",
        turn=True,
        observe=lambda rule: [
            *_on_sparse_gradients(rule),
            *_on_sparse_gradients(partial(rule, eps=0.1)),
        ],
        right=row_adagrad,
        mistakes=[
            (adagrad, "Each coordinate still has a rate of its own. What should a row share?"),
            (
                _adagrad_sharing(lambda g: (g * g).sum(1, keepdim=True)),
                "Your steps shrink as the dimension grows. Is it a sum over the row, or a mean?",
            ),
            (
                _adagrad_sharing(lambda g: (g * g).mean(0, keepdim=True)),
                "Rare and common words now share their rates. Which axis runs along one word?",
            ),
            (
                _adagrad_sharing(lambda g: (g * g).mean()),
                "The whole table now has one rate. Each word needs its own.",
            ),
            (
                _adagrad_sharing(lambda g: g.mean(1, keepdim=True) ** 2),
                "Coordinates of opposite sign cancel. Which comes first, the square or the mean?",
            ),
        ],
        workload=_one_large_step,
        slow_hint="Treat all words at once. `.mean(1, keepdim=True)` takes the mean of every row.",
    ),
    "repair-sparse-adagrad": Exercise(
        "batch_step",
        observe=_on_repeated_rows,
        right=_batch_step(),
        buggy=_step_for_each_mention,
        mistakes=[
            (
                partial(_step_for_each_mention, mend_s=True),
                "Now s is right. How many steps does a row take if it is named twice?",
            ),
            (
                _batch_step(square_first=True),
                "You square each term by itself. What is it that AdaGrad squares?",
            ),
            (
                _batch_step(combine=_last),
                "A row that is named twice now loses one of its terms. Add them all up.",
            ),
            (
                _batch_step(combine=_averaged),
                "You average a row's terms. What is the gradient of a sum of losses?",
            ),
        ],
    ),
    "lazy-adam": Exercise(
        "lazy_adam",
        observe=_on_sparse_gradients,
        right=_lazy_adam(),
        mistakes=[
            (adam, "This is dense Adam: rows without a gradient still move."),
            (_lazy_adam(keep="x"), "Idle rows stand still, but their memory still fades."),
            (_lazy_adam(keep="xv"), "One of the two moving averages still fades."),
            (_lazy_adam(keep="xs"), "One of the two moving averages still fades."),
            (_lazy_adam(by_row=False), "You decide for each coordinate. When is a whole row idle?"),
        ],
    ),
}
