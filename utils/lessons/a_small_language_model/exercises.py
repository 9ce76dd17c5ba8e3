"""Checks for lesson 18, a small language model."""

from collections.abc import Callable
from math import log
from typing import Any

import torch
from torch import Tensor

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_device, on_device_inputs, random_numbers
from utils.models.transformer import attention, causal_softmax, sample

_SAMPLING = [(0.5, 3), (2.0, 4), (1.0, 6), (0.7, 1)]  # a temperature and a count
_DRAWS = 1000


def _scores(queries: Tensor, keys: Tensor) -> Tensor:
    return queries @ keys.mT / keys.shape[-1] ** 0.5


def _hiding(hidden: Callable[[Tensor], Tensor]) -> Callable[[Tensor, Tensor], Tensor]:
    """Attention's weights without the positions that `hidden` keeps of a square of True."""

    def answer(queries: Tensor, keys: Tensor) -> Tensor:
        scores = _scores(queries, keys)
        mask = hidden(torch.ones_like(scores, dtype=torch.bool))
        return scores.masked_fill(mask, -torch.inf).softmax(-1)

    return answer


def _among_the_best(scores: Tensor, count: int) -> Tensor:
    return scores >= scores.topk(count).values[-1]


def _sharpened(scores: Tensor, temperature: float, count: int) -> Tensor:
    kept = torch.where(_among_the_best(scores, count), scores, -torch.inf)
    return (kept / temperature).softmax(-1)


def _shares_drawn(answer: Callable[[Tensor, float], Tensor]) -> list[Tensor]:
    """How often each of three likely ids comes up, among many that have no chance."""
    scores, shares = on_device([1.0, 2.0, 0.0] + [-99.0] * 100), []
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        for temperature in (0.5, 2.0):
            drawn = [answer(scores.clone(), temperature).flatten() for _ in range(_DRAWS)]
            ids = torch.cat(drawn).cpu()
            shares.append((ids[:, None] == torch.arange(3)).float().mean(0))
        # On the CPU, since a card would stop for good if this made a probability overflow.
        shares.append(answer(scores.cpu().clone(), 0.01).flatten().cpu())
    return shares


def _in_training(*cases: list[tuple[int, ...]]) -> Callable[[Any], list[Tensor]]:
    """Observes a function on random tensors of these shapes, through which gradients must pass."""
    return lambda answer: [
        answer(*(random_numbers(*s, seed=n).requires_grad_().clone() for n, s in enumerate(shapes)))
        for shapes in cases
    ]


def _hide(scores: Tensor, diagonal: int = 1) -> Tensor:
    return scores + torch.full_like(scores, -torch.inf).triu(diagonal)


_HEADS = torch.linspace(-1, 1, 48 * 4 * 24 * 24).view(48, 4, 24, 24)  # a minibatch's worth

EXERCISES = {
    "write-sample": Exercise(
        "sample",
        turn=True,
        right=sample,
        observe=_shares_drawn,
        workload=lambda answer: [answer(_HEADS.flatten()[:2048], 1.0) for _ in range(20)],
        atol=0.08,  # over three standard deviations of the difference between two right answers
        mistakes=[
            (
                lambda scores, temperature: scores.argmax(-1, keepdim=True),
                "You always take the likeliest token. Draw each one by its probability.",
            ),
            (
                lambda scores, temperature: sample(scores, 1 / temperature),
                "A low temperature should favour the best token. Multiply, or divide?",
            ),
            (
                lambda scores, temperature: sample(scores, 1),
                "The temperature changes nothing. Divide the scores by it before the softmax.",
            ),
        ],
        hint="Return an id. Over many calls, each must come up as often as the formula says, "
        "even at a temperature so low that `exp` would overflow.",
    ),
    "write-causal-softmax": Exercise(
        "causal_softmax",
        turn=True,
        right=causal_softmax,
        observe=lambda answer: [
            *_in_training([(3, 3)], [(2, 3, 4, 4)])(answer),
            answer(on_device([[0.0] * 3] * 3)),  # as the lesson's plain mean has them
        ],
        workload=lambda answer: answer(_HEADS),
        atol=1e-5,
        mistakes=[
            (
                lambda scores: scores.softmax(-1),
                "Later positions still get weight. Hide them first.",
            ),
            (
                lambda scores: scores.softmax(-1).tril(),
                "Your rows do not add up to 1. Hide the future before the softmax.",
            ),
            (
                lambda scores: scores.tril().softmax(-1),
                "The hidden positions now score 0. What weight does a score of 0 get?",
            ),
            (
                lambda scores: _hide(scores, 0).softmax(-1),
                "The first position has nothing left to look at. May a position see itself?",
            ),
            (
                lambda scores: _hide(scores).softmax(1),
                "That works for one table, but not for a stack of them. Use `dim=-1`.",
            ),
        ],
    ),
    "write-attention": Exercise(
        "attention",
        turn=True,
        right=attention,
        observe=_in_training([(3, 2), (3, 2), (3, 1)], [(2, 3, 5, 4)] * 3),
        workload=lambda answer: answer(_HEADS, _HEADS, _HEADS),
        atol=1e-5,
        mistakes=[
            (
                lambda queries, keys, values: causal_softmax(queries @ keys.mT) @ values,
                "Your weights are too sharp. What keeps the scores of long vectors small?",
            ),
            (
                lambda queries, keys, values: _scores(queries, keys).softmax(-1) @ values,
                "Each position sees the future. Which softmax hides it?",
            ),
            (
                lambda queries, keys, values: attention(keys, queries, values),
                "The queries and keys have changed roles. Row i of the scores belongs to query i.",
            ),
            (
                lambda queries, keys, values: (
                    causal_softmax(queries @ keys.mT / keys.shape[-2] ** 0.5) @ values
                ),
                "You divide by the root of the number of positions. What does d count?",
            ),
        ],
    ),
    "gathered-value": Exercise(
        "gathered_value",
        right=7,
        rtol=1e-3,
        mistakes=[
            (7.6, "You used the bare dot products. What are they divided by?"),
            (25.6, "The third position has had a say. May the second position see it?"),
            (6, "That is the plain mean of two values. Do their keys score alike?"),
            (4, "A position sees itself too."),
        ],
        hint="Find the scores of the visible positions, take their softmax, and weigh the values.",
    ),
    "cached-attention": Exercise(
        "attend_last",
        observe=on_device_inputs(
            (random_numbers(3), *random_numbers(2, 5, 3)),
            (random_numbers(8), *random_numbers(2, 2, 8)),
        ),
        right=lambda query, keys, values: _scores(query, keys).softmax(-1) @ values,
        atol=1e-5,
        mistakes=[
            (
                lambda query, keys, values: (keys @ query).softmax(-1) @ values,
                "Your weights are too sharp. What keeps the scores of long vectors small?",
            ),
            (
                lambda query, keys, values: (keys @ query / len(keys) ** 0.5).softmax(-1) @ values,
                "You divide by the root of the number of positions. What does d count?",
            ),
            (
                lambda query, keys, values: _scores(query, keys) @ values,
                "Scores are not yet weights. What makes them positive, with the sum 1?",
            ),
        ],
    ),
    "repair-causal-mask": Exercise(
        "repaired_weights",
        observe=on_device_inputs(tuple(random_numbers(2, 4, 3)), tuple(random_numbers(2, 3, 8))),
        right=lambda queries, keys: causal_softmax(_scores(queries, keys)),
        buggy=lambda queries, keys: _scores(queries, keys).softmax(-1).tril(),
        atol=1e-5,
        mistakes=[
            (
                lambda queries, keys: _scores(queries, keys).tril().softmax(-1),
                "The hidden positions now score 0. What weight does a score of 0 get?",
            ),
            (
                _hiding(lambda square: square.tril(-1)),
                "You hide the past and show the future. Which triangle holds the later positions?",
            ),
            (
                _hiding(lambda square: square.triu()),
                "The first position has nothing left to look at. May a position see itself?",
            ),
        ],
    ),
    "top-k-sampling": Exercise(
        "sampling_chances",
        observe=on_device_inputs(*((random_numbers(6), *settings) for settings in _SAMPLING)),
        right=_sharpened,
        atol=1e-5,
        mistakes=[
            (
                lambda scores, temperature, count: _sharpened(scores, 1 / temperature, count),
                "A low temperature should favour the best token. Multiply, or divide?",
            ),
            (
                lambda scores, temperature, count: (
                    (scores / temperature).softmax(-1) * _among_the_best(scores, count)
                ),
                "The right tokens are left. Do their probabilities add up to 1?",
            ),
            (
                lambda scores, temperature, count: (scores / temperature).softmax(-1),
                "Every token still has a chance. Which should have none?",
            ),
        ],
    ),
    "bits-per-byte": Exercise(
        "bits_per_byte",
        observe=on_device_inputs(
            (random_numbers(3).abs(), " the water"),
            (random_numbers(5).abs(), "café 狗"),
            (torch.full((40,), 4.0), " and so" * 20),  # too improbable for a float
        ),
        right=lambda losses, text: losses.sum() / log(2) / len(text.encode()),
        mistakes=[
            (
                lambda losses, text: losses.sum() / log(2) / len(text),
                "That is for each character. How many bytes does 狗 take?",
            ),
            (
                lambda losses, text: losses.sum() / len(text.encode()),
                "The losses are natural logarithms. Which base do bits have?",
            ),
            (
                lambda losses, text: losses.mean() / log(2) / len(text.encode()),
                "The cost of the whole text is shared among its bytes. Is that a mean or a sum?",
            ),
        ],
    ),
}
