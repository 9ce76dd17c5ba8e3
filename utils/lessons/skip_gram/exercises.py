"""Checks for lesson 6, skip-gram."""

from collections.abc import Callable
from itertools import product
from math import log, prod
from typing import Any

import torch
from torch import Tensor

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_device, on_device_inputs, on_inputs, random_numbers
from utils.exercises.sample_windows import minibatch, on_windows, one_training_step
from utils.models.skipgram import skipgram_gradient, skipgram_loss, softmax
from utils.text.windows import context_of

Answer = Callable[..., Any]

_TURNS = [list(turns) for depth in (1, 3) for turns in product([0, 1], repeat=depth)]
_LINES = [([7, 8, 9], 1, 1), *(([4, 5, 4, 6, 7, 8], t, m) for t in (0, 1, 2, 5) for m in (1, 2))]
_SCORES = [[0.0, 1], [[0.0, -1, 2], [1, 1, 3]], [500.0, 499], [[500.0, 499], [0, 1]], [0.0, 500]]


def _table(rows: int, seed: int) -> Tensor:
    return random_numbers(rows, 3, seed=seed)


def _on_scores(answer: Answer) -> list[Any]:
    return [answer(on_device(scores).requires_grad_().clone()) for scores in _SCORES]


def _softmax_of_a_minibatch(answer: Answer) -> None:
    v, u, centres, *_ = minibatch()
    torch.autograd.grad(answer(v[centres] @ u.T)[:, 0].sum(), v)


def _shares(weights: Tensor) -> Tensor:
    return weights / weights.sum(-1, keepdim=True)


def _window_loss(combine: Callable[[Tensor, Tensor], Tensor]) -> Answer:
    """`combine` makes the loss from the context words' probabilities and the mask."""
    return lambda v, u, c, o, mask: combine(softmax(v[c] @ u.T).gather(1, o), mask)


def _on_tables(answer: Answer) -> list[list[int]]:
    cases = [(5, 1, 3), (6, 2, 4), (8, 3, 6), (20, 0, 3), (20, 7, 5), (20, 19, 2), (20, 4, 8)]
    return [[int(j) for j in answer(_table(rows, i), i, count)] for rows, i, count in cases]


def _ranked_by(score: Callable[[Tensor, Tensor], Tensor], keep_self: bool = False) -> Answer:
    def nearest(table: Tensor, i: int, count: int) -> list[int]:
        order = score(table, table[i]).argsort(descending=True).tolist()
        return [j for j in order if keep_self or j != i][:count]

    return nearest


def _walk(
    chance: Callable[[Tensor, int], Tensor] = lambda right, turn: right if turn else 1 - right,
    child: Callable[[int, int], int] = lambda n, turn: 2 * n + 1 + turn,
    combine: Answer = prod,
) -> Answer:
    def probability(v_c: Tensor, forks: Tensor, turns: list[int]) -> Any:
        n, chances = 0, []
        for turn in turns:
            chances.append(chance(torch.sigmoid(forks[n] @ v_c), turn))
            n = child(n, turn)
        return combine(chances)

    return probability


EXERCISES = {
    "write-context": Exercise(
        "context_of",
        turn=True,
        observe=on_inputs(*_LINES),
        right=context_of,
        mistakes=[
            (
                lambda line, t, m: line[max(t - m, 0) : t + 1 + m],
                "The centre is in your list. Is a token part of its own context?",
            ),
            (
                lambda line, t, m: line[t - m : t] + line[t + 1 : t + 1 + m],
                "Near the start, t - m is negative, and Python then counts from the end.",
            ),
            (
                lambda line, t, m: line[max(t - m, 0) : t] + line[t + 1 : t + m],
                "Your right side is one token short. A slice stops before its end.",
            ),
            (
                lambda line, t, m: [w for w in line[max(t - m, 0) : t + 1 + m] if w != line[t]],
                "You drop every copy of the centre word. Only position t is left out.",
            ),
        ],
    ),
    "write-softmax": Exercise(
        "softmax",
        turn=True,
        observe=_on_scores,
        right=softmax,
        mistakes=[
            (
                lambda scores: _shares(scores.exp()),
                "That is the formula, but exp(500) overflows. Subtract the largest score first.",
            ),
            (
                lambda scores: _shares((scores - scores.max()).exp()),
                "Each row needs its own largest score, or a row of small scores becomes 0 / 0.",
            ),
            (
                lambda scores: scores.flatten().softmax(0).view_as(scores),
                "All the rows share one total. Each row must add up to 1 by itself.",
            ),
            (
                lambda scores: scores.softmax(0),
                "Your columns add up to 1. Sum along the last axis, so that the rows do.",
            ),
            (_shares, "Scores can be negative. What makes them positive before you divide?"),
        ],
        workload=_softmax_of_a_minibatch,
        slow_hint="With `keepdim=True`, one subtraction and one division serve all the rows.",
    ),
    "write-skipgram-loss": Exercise(
        "skipgram_loss",
        turn=True,
        observe=on_windows,
        right=skipgram_loss,
        mistakes=[
            (
                _window_loss(lambda p, mask: p[mask].log().mean()),
                "That is the mean of log P, which we want to raise. Which sign has the loss?",
            ),
            (
                _window_loss(lambda p, mask: -p[mask].log().sum()),
                "That is the sum over the pairs. Divide it by their number.",
            ),
            (
                _window_loss(lambda p, mask: -p.log().mean()),
                "You count the padding as pairs. Use the mask.",
            ),
            (
                _window_loss(lambda p, mask: -(p.log() * mask).mean()),
                "The padding adds nothing to your sum, but you still count it when you divide.",
            ),
            (
                _window_loss(lambda p, mask: -(p.log() * mask).sum(1).mean()),
                "You divide by the number of windows. We want the mean over the pairs.",
            ),
            (_window_loss(lambda p, mask: -p[mask].mean()), "The logarithm is missing."),
            (
                lambda v, u, *windows: skipgram_loss(u, v, *windows),
                "The matrices have changed roles. A centre word's vector is a row of `v`.",
            ),
        ],
        workload=one_training_step,
        slow_hint="`v[centres] @ u.T` scores all the windows at once, and `gather` needs no loop.",
    ),
    "write-skipgram-gradient": Exercise(
        "skipgram_gradient",
        turn=True,
        observe=on_device_inputs(*((_table(1, o)[0], _table(4 + o, 1), o) for o in range(3))),
        right=skipgram_gradient,
        mistakes=[
            (
                lambda v_c, u, o: -skipgram_gradient(v_c, u, o),
                "That is the gradient of the loss. We want that of log P: seen minus expected.",
            ),
            (
                lambda v_c, u, o: u[o] - u.mean(0),
                "You weight all words alike. The expected vector weights each by its probability.",
            ),
            (
                lambda v_c, u, o: u[o] - (u @ v_c) @ u,
                "You weight the vectors by their scores. Turn those into probabilities first.",
            ),
            (
                lambda v_c, u, o: u[o] - softmax(u @ v_c)[o] * u[o],
                "The expected vector is a sum over all the words, not only the one that was seen.",
            ),
        ],
    ),
    "pair-count": Exercise(
        "pair_count",
        right=48,
        mistakes=[
            (60, "That gives every token a full window. What about the ends of the line?"),
            (24, "Two nearby tokens take turns at being the centre. How many pairs is that?"),
            (58, "Is a token part of its own context?"),
            (54, "The line has two ends."),
        ],
        hint="Write the size of the context under each of the ten tokens.",
    ),
    "lowest-loss": Exercise(
        "lowest_loss",
        right=-(0.75 * log(0.75) + 0.25 * log(0.25)),
        mistakes=[
            (0, "A loss of 0 needs P = 1 for both words at once. What must they add up to?"),
            (log(2), "That treats the two words alike. Can favouring one do better?"),
            (0.811, "The right idea, in base 2. Our logarithm is the natural one."),
            (0.2442, "The right idea, in base 10. Our logarithm is the natural one."),
            (0.75, "That is the best probability for the first word. What is the loss there?"),
            (2.249, "That is the sum over the four pairs. The loss is their mean."),
            (0.837, "Your probabilities are right, but one word occurs in more of the pairs."),
            (-0.562, "That is the mean log-probability. Which sign has the loss?"),
        ],
        hint="Give the first word the probability p, write the mean loss, and minimise it.",
        rtol=0.01,
    ),
    "nearest-rows": Exercise(
        "nearest",
        observe=_on_tables,
        right=_ranked_by(torch.cosine_similarity),
        mistakes=[
            (_ranked_by(torch.cosine_similarity, True), "Every word is nearest to itself."),
            (_ranked_by(torch.matmul), "Long vectors win too easily. Only direction should count."),
            (
                _ranked_by(torch.matmul, True),
                "Long vectors win too easily, and the word itself can be in your list.",
            ),
            (
                _ranked_by(lambda table, x: -torch.cosine_similarity(table, x)),
                "Those are the furthest words. Does a near word have a small or a large cosine?",
            ),
            (
                _ranked_by(lambda table, x: -(table - x).norm(dim=1)),
                "You rank by the distance between the tips. We want the angle.",
            ),
        ],
    ),
    "repair-product-of-logs": Exercise(
        "text_loss",
        observe=on_device_inputs(*map(torch.tensor, ([0.5, 0.25], [0.1], [0.2, 0.9, 0.4]))),
        right=lambda p: -p.log().sum(),
        buggy=lambda p: -p.log().prod(),
        mistakes=[
            (lambda p: p.log().sum(), "Your loss is negative. Can it be?"),
            (lambda p: -p.sum().log(), "Take the logarithm of each probability, and then add."),
            (lambda p: -p.log().mean(), "The mean trains as well, but here we want L itself."),
        ],
    ),
    "tree-probability": Exercise(
        "tree_probability",
        observe=on_device_inputs(*((_table(1, 2)[0], _table(7, 3), turns) for turns in _TURNS)),
        right=_walk(),
        mistakes=[
            (_walk(chance=lambda right, turn: right), "A left turn has a chance of its own."),
            (
                _walk(chance=lambda right, turn: 1 - right if turn else right),
                "Left and right have changed places.",
            ),
            (_walk(child=lambda n, turn: n + 1), "Which fork comes next depends on the turn."),
            (_walk(child=lambda n, turn: 0), "You never leave the first fork."),
            (_walk(combine=sum), "All the turns must happen. How do such chances combine?"),
        ],
    ),
}
