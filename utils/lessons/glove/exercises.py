"""Checks for lesson 11, GloVe."""

from collections.abc import Callable
from math import log
from typing import Any

import numpy as np
import torch
from torch import Tensor

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_device, on_device_inputs, on_inputs, random_numbers
from utils.lessons.glove.training import BATCH, DIM, fill_empty_cells
from utils.models.glove import cell_loss, glove_weight
from utils.text.cooccurrence import pairs_at_distance

# Counts with zeros among them. The second is not square, so rows and columns differ.
_TABLES = [[[0, 4, 0.5], [4, 30, 0], [0.5, 0, 2]], [[12, 0, 1, 0.2], [0.25, 3, 0, 7]]]
_MODELS = [
    (random_numbers(dim), random_numbers(size, dim), random_numbers(1)[0], random_numbers(size))
    for size, dim in [(5, 3), (2, 4)]
]
_COUNTS = torch.tensor([0.0, 0.1, 2.5, 10.0, 300.0])
_TEXTS = [
    (np.array([7, 8, 9, 5]), np.array([0, 0, 0, 1]), 2),
    (np.array([4, 2, 7, 7, 1, 3, 0]), np.array([0, 0, 0, 1, 1, 1, 1]), 1),
    (np.array([4, 2, 7, 6, 1, 3, 0, 5, 9]), np.array([3, 3, 3, 3, 4, 4, 4, 4, 4]), 3),
]


def _pairs_adding(amount: Callable[[int], float]) -> Callable[..., Any]:
    return lambda ids, lines, d: (*pairs_at_distance(ids, lines, d)[:2], amount(d))


def _loss_from(
    formula: Callable[[Tensor, Tensor, Tensor, Tensor], Tensor],
) -> Callable[..., Tensor]:
    """An answer from `formula(dot product, both biases, x, h)`."""
    return lambda v_i, u_j, b_i, c_j, x, h: formula((u_j * v_i).sum(-1), b_i + c_j, x, h)


def _cells(n: int, dim: int) -> list[Tensor]:
    shapes = [(n, dim), (n, dim), (n,), (n,)]
    rows = [random_numbers(*shape, seed=k).requires_grad_() for k, shape in enumerate(shapes)]
    return [*rows, *(random_numbers(n, seed=seed).abs() + 0.25 for seed in (4, 5))]


def _train_once(answer: Callable[..., Tensor]) -> None:
    rows = on_device([0.5]).repeat(BATCH, DIM).requires_grad_()
    numbers = on_device([0.5]).repeat(BATCH)
    answer(rows, rows, numbers, numbers, numbers, numbers).sum().backward()


def _on_a_batch_of_counts(answer: Callable[[Tensor], Any]) -> None:
    answer(on_device([0.0, 2.5]).repeat(BATCH))


def _loss_and_gradient(answer: Callable[[Tensor, Tensor], Tensor]) -> list[object]:
    results: list[object] = []
    for x in map(on_device, _TABLES):
        fitted = random_numbers(*x.shape).requires_grad_()
        loss = answer(fitted, x)
        results += [loss.item(), *torch.autograd.grad(loss, fitted)]
    return results


def _terms(fitted: Tensor, x: Tensor, target: Tensor) -> Tensor:
    return glove_weight(x) * (fitted - target) ** 2


def _pmi(x: Tensor) -> Tensor:
    return (x * x.sum() / x.sum(1, keepdim=True) / x.sum(0)).log()


EXERCISES = {
    "pairs-at-distance": Exercise(
        "pairs_at_distance",
        turn=True,
        right=pairs_at_distance,
        observe=on_inputs(*_TEXTS),
        mistakes=[
            (
                lambda ids, lines, d: (ids[:-d], ids[d:], 1 / d),
                "Some of your pairs reach from one line into the next. Compare their lines too.",
            ),
            (_pairs_adding(lambda d: 1), "The pairs are right. Should a far pair add a whole 1?"),
            (_pairs_adding(lambda d: d), "The pairs are right, but far ones should add less."),
        ],
        workload=lambda answer: answer(np.arange(200_000), np.arange(200_000) // 20, 3),
        slow_hint="Compare `lines[:-d]` with `lines[d:]` all at once, and index with the result.",
    ),
    "glove-weight": Exercise(
        "glove_weight",
        turn=True,
        right=glove_weight,
        observe=on_device_inputs(_COUNTS, (_COUNTS, 100.0, 0.5)),
        mistakes=[
            (
                lambda x, x_max=10, power=0.75: (x / x_max) ** power,
                "Your weight keeps on growing. Where should it stop?",
            ),
            (
                lambda x, x_max=10, power=0.75: ((x / x_max) ** power).clamp(min=1),
                "You have set a floor of 1, and h needs a ceiling. Use `max=`.",
            ),
            (
                lambda x, x_max=10, power=0.75: (x / x_max**power).clamp(max=1),
                "The power belongs to the whole fraction. Are the brackets there?",
            ),
            (
                lambda x, x_max=10, power=0.75: glove_weight(x),
                "That is right for 10 and 0.75. Use the arguments `x_max` and `power`.",
            ),
        ],
        workload=_on_a_batch_of_counts,
        slow_hint="`.clamp(max=1)` caps all the entries of a tensor at once.",
    ),
    "cell-loss": Exercise(
        "cell_loss",
        turn=True,
        right=cell_loss,
        observe=lambda answer: [answer(*_cells(n, dim)) for n, dim in [(2, 2), (5, 3)]],
        mistakes=[
            (
                _loss_from(lambda dot, biases, x, h: h * (dot + biases - x) ** 2),
                "You are fitting the count itself. What did change 1 do to it?",
            ),
            (
                _loss_from(lambda dot, biases, x, h: h * (dot + biases + x.log()) ** 2),
                "An error is a difference. Which sign does the logarithm need?",
            ),
            (
                _loss_from(lambda dot, biases, x, h: h * (dot - x.log()) ** 2),
                "The two biases are missing.",
            ),
            (
                _loss_from(lambda dot, biases, x, h: (dot + biases - x.log()) ** 2),
                "Every cell has the same weight. Where is `h`?",
            ),
            (
                _loss_from(lambda dot, biases, x, h: (h * (dot + biases - x.log())) ** 2),
                "You have squared the weight too. Square only the error.",
            ),
            (
                _loss_from(
                    lambda dot, biases, x, h: glove_weight(x) * (dot + biases - x.log()) ** 2
                ),
                "Use the weights in `h`. Later in the lesson they will differ from h(x).",
            ),
        ],
        workload=_train_once,
        slow_hint="`(u_j * v_i).sum(-1)` gives the dot products of all the rows at once.",
    ),
    "fill-empty-cells": Exercise(
        "fill_empty_cells",
        turn=True,
        right=fill_empty_cells,
        observe=on_device_inputs(_COUNTS, (_COUNTS, 0.05, 0.2)),
        mistakes=[
            (
                lambda x, count=0.001, weight=0.1: (x, fill_empty_cells(x, count, weight)[1]),
                "The weights are right, but a count is still 0. What is its logarithm?",
            ),
            (
                lambda x, count=0.001, weight=0.1: (x.clamp(min=count), glove_weight(x)),
                "The counts are right, but an empty cell still has the weight h(0) = 0.",
            ),
            (
                lambda x, count=0.001, weight=0.1: (y := x.clamp(min=count), glove_weight(y)),
                "An empty cell gets `weight`, and not h of its new count. Find those cells first.",
            ),
            (
                lambda x, count=0.001, weight=0.1: (
                    x.clamp(min=count),
                    glove_weight(x).clamp(min=weight),
                ),
                "You have also raised the weight of small counts above 0. They keep h(x).",
            ),
        ],
        workload=_on_a_batch_of_counts,
        slow_hint="`torch.where(x == 0, a, b)` chooses between a and b in all the cells at once.",
    ),
    "weighted-count": Exercise(
        "the_near_dog",
        right=1.75,
        mistakes=[
            (3, "Three times is right. Does each of them add a whole 1?"),
            (1.5, "Is a word at a distance of exactly 4 inside the window?"),
            (1.25, "That is the left side. Does the window look only one way?"),
            (0.5, "That is the right side. Does the window look only one way?"),
            (3.5, "That is the sum of two entries of the table. Only one is asked for."),
        ],
        hint="Find each 'the', and its distance from 'dog'.",
        rtol=0.001,
    ),
    "bias-change": Exercise(
        "bias_change",
        right=log(9) / 2,
        mistakes=[
            (log(9), "That is the change in both biases together. How much falls to each?"),
            (log(9, 10) / 2, "The right idea, in base 10. Our logarithm is the natural one."),
            (4.5, "The biases are fitted to the logarithm of a count. How does that change?"),
            (3, "The biases are added, not multiplied. What does the logarithm do to a factor?"),
            (0, "Every count has changed, and the vectors have not. What else is there?"),
        ],
        hint="Write down log(9x), and compare it with u·v plus the two biases.",
        rtol=0.01,
    ),
    "probabilities-from-glove": Exercise(
        "context_probabilities",
        observe=on_device_inputs(*_MODELS),
        right=lambda v_i, u, b_i, c: torch.softmax(u @ v_i + c, 0),
        mistakes=[
            (
                lambda v_i, u, b_i, c: torch.softmax(u @ v_i, 0),
                "This is skip-gram's formula. What tells GloVe that a context word is common?",
            ),
            (
                lambda v_i, u, b_i, c: (u @ v_i + b_i + c).exp(),
                "Those are the fitted counts. Do they add up to 1?",
            ),
            (
                lambda v_i, u, b_i, c: (fit := u @ v_i + b_i + c) / fit.sum(),
                "The model gives logarithms of counts. Undo that first.",
            ),
        ],
    ),
    "repair-glove-loss": Exercise(
        "repaired_loss",
        observe=_loss_and_gradient,
        right=lambda fitted, x: _terms(fitted, x, torch.where(x > 0, x, 1).log()).sum(),
        buggy=lambda fitted, x: torch.where(x > 0, _terms(fitted, x, x.log()), 0).sum(),
        mistakes=[
            (
                lambda fitted, x: _terms(fitted, x, x.log1p()).sum(),
                "No NaN now, but you have moved the target of every pair that was seen.",
            ),
            (
                lambda fitted, x: _terms(fitted, x, x.clamp(min=1).log()).sum(),
                "No NaN now, but a real count can be less than 1. What is its target?",
            ),
        ],
        hint="The sum must keep its value, and no infinity may enter the computation at all.",
    ),
    "positive-pmi": Exercise(
        "positive_pmi",
        observe=on_device_inputs(*map(torch.tensor, _TABLES)),
        right=lambda x: _pmi(x).clamp(min=0),
        mistakes=[
            (_pmi, "That is the PMI itself. What should become of its negative values?"),
            (
                lambda x: (_pmi(x) - x.sum().log()).clamp(min=0),
                "You have used counts as if they were probabilities. What is missing?",
            ),
            (lambda x: _pmi(x).clamp(min=0) / log(2), "Our logarithm is the natural one."),
            (lambda x: _pmi(x).exp(), "That is observed over expected. PMI takes one more step."),
        ],
    ),
}
