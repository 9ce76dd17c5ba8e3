"""Checks for lesson 9, negative sampling."""

from collections.abc import Callable
from functools import cache, partial
from itertools import product
from math import log
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from utils.device import random_generator
from utils.exercises.judging import Exercise
from utils.exercises.observers import on_device, on_device_inputs, on_inputs, random_numbers
from utils.models.negative_sampling import (
    negative_sampling_gradients,
    negative_sampling_loss,
    negative_sampling_step,
)
from utils.text.noise import noise_distribution

Answer = Callable[..., Any]

_SCORES_AND_NOISE = [(random_numbers(n), random_numbers(2, n)[0].softmax(0)) for n in (3, 7)]
_FREQUENCIES = on_inputs(np.array([16, 1]) / 17, (np.array([0.6, 0.25, 0.1, 0.05]), 0.5))
_NO_LOOP = (
    "Treat all pairs at once. `v_c[:, None, :]` has the shape (B, 1, d), so it can be multiplied "
    "by all of `u_noise`, and `.sum(-1)` then gives every noise score."
)


def _normalised(weights: Any) -> Any:
    return weights / weights.sum()


def _on_pairs(answer: Answer, *, autograd: bool = False) -> list[Any]:
    """The lesson's worked pair, then a batch whose B, K and d all differ."""
    worked = [on_device(rows) for rows in ([[2.0, 0]], [[-0.25, 1.5]], [[[1.0, -1], [-1, -1]]])]
    batch = [random_numbers(4, 3), random_numbers(4, 3, seed=1), random_numbers(4, 5, 3)]
    return [answer(*(x.requires_grad_(autograd).clone() for x in case)) for case in (worked, batch)]


def _on_steps(answer: Answer) -> list[Any]:
    """One pair, then a batch in which words repeat."""
    cases = [([0], [1], [[2, 3]], 0.1), ([2, 0, 2], [1, 1, 3], [[4, 4], [3, 0], [4, 2]], 0.5)]
    return [answer(*random_numbers(2, 5, 3), *map(on_device, ids), lr) for *ids, lr in cases]


@cache
def _batch(device: torch.device) -> tuple[Tensor, ...]:
    """Tables and word ids of the lesson's size."""
    words, generator = 32_000, random_generator(0, device)
    v, u = 0.1 * torch.randn(2, words, 48, generator=generator, device=device)
    ids = torch.randint(words, (7, 2048), generator=generator, device=device)
    return v, u, ids[0], ids[1], ids[2:].T.contiguous()


def _on_a_batch_of_rows(answer: Answer) -> None:
    v, u, centres, contexts, noise = _batch(on_device(0).device)
    answer(v[centres], u[contexts], u[noise])


def _loss(combine: Callable[[Tensor, Tensor], Tensor]) -> Answer:
    """`combine` makes the losses from the real scores and the noise scores."""
    return lambda v_c, u_o, u_noise: combine((u_o * v_c).sum(-1), (u_noise * v_c[:, None]).sum(-1))


def _gradients(real_label: int = 1, noise_label: int = 0, noise_share: int = 1) -> Answer:
    def gradients(v_c: Tensor, u_o: Tensor, u_noise: Tensor) -> tuple[Tensor, ...]:
        e_o = (u_o * v_c).sum(-1, keepdim=True).sigmoid() - real_label
        e_k = (u_noise * v_c[:, None]).sum(-1, keepdim=True).sigmoid() - noise_label
        return e_o * u_o + noise_share * (e_k * u_noise).sum(1), e_o * v_c, e_k * v_c[:, None]

    return gradients


def _step(adds_up: tuple[bool, ...] = (True, True, True), noise_sign: int = 1) -> Answer:
    """`adds_up` says whether repeated centre, context and noise words get all their moves."""

    def step(v: Tensor, u: Tensor, c: Tensor, o: Tensor, noise: Tensor, lr: float) -> Any:
        by_v_c, by_u_o, by_u_noise = negative_sampling_gradients(v[c], u[o], u[noise])
        moves = [(v, c, by_v_c), (u, o, by_u_o), (u, noise, noise_sign * by_u_noise)]
        for (table, ids, gradient), adds in zip(moves, adds_up, strict=True):
            table.index_put_((ids,), (0 if adds else table[ids]) - lr * gradient, accumulate=adds)
        return v, u

    return step


def _mean_questions(counts: list[int], arrange: Callable[[list[int]], list[int]] = sorted) -> float:
    """Keep joining the first two counts, after `arrange` has put them in its order."""
    left, questions = sorted(counts), 0
    while len(left) > 1:
        first, second, *rest = arrange(left)
        left, questions = [first + second, *rest], questions + first + second
    return questions / sum(counts)


EXERCISES = {
    "negative-sampling-loss": Exercise(
        "negative_sampling_loss",
        turn=True,
        observe=partial(_on_pairs, autograd=True),
        right=negative_sampling_loss,
        mistakes=[
            (
                _loss(lambda real, noise: -logsigmoid(real) - logsigmoid(noise).sum(-1)),
                "You treat the noise pairs as real. Which sign does a noise score get inside σ?",
            ),
            (
                _loss(lambda real, noise: -logsigmoid(real) + logsigmoid(noise).sum(-1)),
                "The minus sign of a noise score belongs inside σ, and another before the log.",
            ),
            (
                _loss(lambda real, noise: -logsigmoid(real) - logsigmoid(-noise).mean(-1)),
                "You average over the noise words. The formula adds them up.",
            ),
            (
                _loss(lambda real, noise: -logsigmoid(real) - logsigmoid(-noise.sum(-1))),
                "You add up the noise scores. Each is a question of its own, so add their losses.",
            ),
            (
                _loss(lambda real, noise: -logsigmoid(real) - logsigmoid(-noise).sum()),
                "Each pair is charged for the noise of the whole batch. Sum over one axis only.",
            ),
        ],
        rtol=1e-3,
        workload=_on_a_batch_of_rows,
        slow_hint=_NO_LOOP,
    ),
    "noise-distribution": Exercise(
        "noise_distribution",
        turn=True,
        observe=_FREQUENCIES,
        right=noise_distribution,
        mistakes=[
            (lambda f, power=0.75: f**power, "Your chances do not add up to 1."),
            (
                lambda f, power=0.75: _normalised(f * power),
                "A common factor cancels in the division. A power is written `**`.",
            ),
            (lambda f, power=0.75: noise_distribution(f), "Your result ignores `power`."),
        ],
    ),
    "negative-sampling-gradients": Exercise(
        "negative_sampling_gradients",
        turn=True,
        observe=_on_pairs,
        right=negative_sampling_gradients,
        mistakes=[
            (_gradients(real_label=0), "The real pair's error is σ minus the right answer, 1."),
            (_gradients(noise_label=1), "For a noise pair the right answer is 0, not 1."),
            (_gradients(noise_share=0), "The noise words are missing from the gradient by `v_c`."),
            (
                _gradients(noise_share=-1),
                "In the gradient by `v_c`, add the noise terms. The errors carry the signs.",
            ),
            (
                lambda *rows: tuple(-g for g in negative_sampling_gradients(*rows)),
                "All signs are flipped. An error is the model's answer minus the right answer.",
            ),
        ],
        rtol=1e-4,
        workload=_on_a_batch_of_rows,
        slow_hint=_NO_LOOP,
    ),
    "negative-sampling-step": Exercise(
        "negative_sampling_step",
        turn=True,
        observe=_on_steps,
        right=negative_sampling_step,
        mistakes=[
            *(
                (
                    _step(adds_up),
                    "A word that occurs twice in the batch gets only one of its moves. "
                    "`-=` overwrites, while `index_add_` adds them all.",
                )
                for adds_up in product([False, True], repeat=3)
                if not all(adds_up)
            ),
            (
                lambda v, u, c, o, noise, lr: negative_sampling_step(v, u, c, o, noise, -lr),
                "Your step goes uphill. `index_add_` adds, so give it `-lr` times the gradient.",
            ),
            (_step(noise_sign=-1), "The noise words are pulled in. Subtract their gradient too."),
            (_step(noise_sign=0), "The noise words do not move at all."),
        ],
        hint="Work out all three gradients first, and only then change the matrices.",
        rtol=1e-4,
        workload=lambda step: step(*_batch(on_device(0).device), 1e-4),
        slow_hint="One call of `index_add_` moves the rows of all pairs. For the noise words, "
        "give it `noise.flatten()` and their gradients after `.flatten(0, 1)`.",
    ),
    "repair-noise-weights": Exercise(
        "noise_chances",
        observe=on_inputs(np.array([16, 1]), np.array([810, 160, 10, 10])),
        right=noise_distribution,
        buggy=lambda counts: _normalised(counts) ** 0.75,
        mistakes=[
            (_normalised, "They add up to 1 now, but the power is gone."),
            (
                lambda counts: counts**0.75 / counts.sum(),
                "You divide by the sum of the counts. Which numbers must add up to 1?",
            ),
        ],
    ),
    "first-pair-loss": Exercise(
        "first_loss",
        right=16 * log(2),
        mistakes=[
            (15 * log(2), "You have counted the noise words. Which question is missing?"),
            (log(2), "That is the loss of one question. How many are there?"),
            (-16 * log(2), "This loss is never negative. Look at the signs before the logs."),
            (16 * log(2, 10), "The right idea, in base 10. Our logarithm is the natural one."),
            (8, "The loss of a question is not its probability. Where is the log?"),
            (log(50_000), "That is the softmax's first loss. Does V occur in ours?"),
        ],
        hint="Every score is 0. What does one question cost then?",
        rtol=0.01,
    ),
    "chance-of-real": Exercise(
        "chance_of_real",
        right=0.8,
        mistakes=[
            (log(4), "That is the score. The question asks for a chance."),
            (4, "Those are the odds, real to noise. Which share of the two together is real?"),
            (20 / 21, "That holds for one noise word a pair. What does K change?"),
            (0.2, "That is the chance of noise."),
            (80, "That is in per cent. Give the probability, between 0 and 1."),
        ],
        hint="How often is this pair shown as real, and how often as noise?",
        rtol=0.01,
    ),
    "probabilities-from-scores": Exercise(
        "context_probabilities",
        observe=on_device_inputs(*_SCORES_AND_NOISE),
        right=lambda s, p: _normalised(p * s.exp()),
        mistakes=[
            (lambda s, p: s.softmax(0), "A score compares a word with the noise. Undo that."),
            (lambda s, p: p * s.exp(), "Your probabilities do not add up to 1."),
            (lambda s, p: _normalised(s.exp() / p), "Should a common word gain or lose?"),
            (lambda s, p: _normalised(s.sigmoid()), "σ is the chance of real, not of this word."),
            (lambda s, p: _normalised(p * s.sigmoid()), "What undoes a log: σ, or something else?"),
        ],
    ),
    "huffman-questions": Exercise(
        "mean_questions",
        observe=on_inputs([5, 2, 1, 1], [4, 3, 5, 3, 4], [1, 60, 7, 20, 2, 9, 8]),
        right=_mean_questions,
        mistakes=[
            (lambda n: _mean_questions(n) * sum(n), "That is the total. What about one token?"),
            (
                lambda n: _mean_questions(n) * sum(n) / len(n),
                "You divide by the number of words. The average is over tokens.",
            ),
            (
                partial(_mean_questions, arrange=list),
                "You always join the newest fork. Is it still one of the two smallest?",
            ),
            (
                partial(_mean_questions, arrange=lambda n: sorted(n, reverse=True)),
                "Your common words get the longest paths. Which two counts join first?",
            ),
            (lambda n: _mean_questions(n) - 1, "One question too few. The top fork counts too."),
        ],
    ),
}
