"""Checks for lesson 8, subsampling."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor

from utils.device import random_generator
from utils.exercises.judging import Exercise
from utils.exercises.observers import on_device, on_inputs
from utils.exercises.trials import Unusable
from utils.language import translate
from utils.text.stream import survives
from utils.text.subsampling import discard

Lines = list[list[str]]
Pair = tuple[str, str]


def _on_tokens(answer: Callable[..., Tensor]) -> list[object]:
    """The share of each word that stays, and whether a second epoch gets new coins."""
    results: list[object] = []
    for chances in ([0.9, 0.6, 0.0], [0.25, 1.0, 0.45, 0.8]):
        p_discard = on_device(chances)
        ids = torch.arange(len(chances), device=p_discard.device).repeat(20_000)
        generator = random_generator(0, ids.device)
        first, second = (answer(ids.clone(), p_discard, generator) for _ in range(2))
        if first.dtype != torch.bool:
            raise Unusable(translate("Return True or False for each token, as a comparison does."))
        results += [first.reshape(20_000, -1).float().mean(0), not first.equal(second)]
    return results


def _on_many_tokens(answer: Callable[..., Tensor]) -> None:
    p_discard = on_device([0.9, 0.6, 0.0])
    ids = torch.arange(3, device=p_discard.device).repeat(30_000)
    answer(ids, p_discard, random_generator(0, ids.device))


def _coins(like: Tensor, generator: torch.Generator) -> Tensor:
    return torch.rand(like.shape, generator=generator, device=like.device)


def _shares(keep: Callable[[Any, float], Any]) -> Callable[..., Any]:
    """The new frequencies, if a word of frequency f is kept with the chance `keep(f, t)`."""

    def shares(counts: Any, t: float) -> Any:
        left = counts * keep(counts / counts.sum(), t)
        return left / left.sum()

    return shares


def _keep(f: Any, t: float) -> Any:
    return 1 - discard(f, t)


def _on_a_long_line(answer: Callable[..., Iterable[str]]) -> list[object]:
    """The share of each word that survives; whether they keep their order, and vary by chance."""
    results: list[object] = []
    for p_discard in ({"the": 0.9, "in": 0.6, "chip": 0.0}, {"of": 0.75, "era": 0.2}):
        words = list(p_discard) * 20_000
        left = list(answer(words.copy(), p_discard, Random(0)))
        unread = iter(words)
        results.append([left.count(word) / 20_000 for word in p_discard])
        early = left[: len(left) // 2]
        evenly = all(abs(2 * early.count(word) - left.count(word)) < 1000 for word in p_discard)
        results.append(evenly and all(word in unread for word in left))
        first, second = (list(answer(words[:300], p_discard, Random(n))) for n in (1, 2))
        results.append(first != second)
    return results


def _thinned(words: list[str], p_discard: dict[str, float], rng: Random) -> list[str]:
    return [word for word in words if rng.random() >= p_discard[word]]


def _all_or_nothing(words: list[str], p_discard: dict[str, float], rng: Random) -> list[str]:
    dropped = {word for word, p in p_discard.items() if rng.random() < p}
    return [word for word in words if word not in dropped]


def _on_lines(answer: Callable[..., Any]) -> list[dict[Pair, float]]:
    texts = ["new york is new/york is in new york/in new york", "a b a/b b a b/c"]
    return [
        dict(answer([line.split() for line in text.split("/")], delta))
        for text, delta in zip(texts, (1, 0.5), strict=True)
    ]


def _phrase_scores(lines: Lines, delta: float) -> dict[Pair, float]:
    counts = Counter(word for line in lines for word in line)
    together = Counter(pair for line in lines for pair in pairwise(line))
    return {
        (a, b): (n - delta) * counts.total() / (counts[a] * counts[b])
        for (a, b), n in together.items()
    }


EXERCISES = {
    "discard-chance": Exercise(
        "discard",
        turn=True,
        observe=on_inputs(
            np.array([0.00005, 0.0004, 0.01]), (np.array([0.9, 0.06, 0.03, 0.01]), 0.02)
        ),
        right=discard,
        mistakes=[
            (
                lambda f, t=1e-4: 1 - np.sqrt(t / f),
                "Your chance is negative for a rare word. Where should it stop?",
            ),
            (
                lambda f, t=1e-4: np.maximum(1 - t / f, 0),
                "That would make all common words equally common. Where is the square root?",
            ),
            (
                lambda f, t=1e-4: np.minimum(np.sqrt(t / f), 1),
                "That is the chance of being kept. What is the chance of being dropped?",
            ),
            (
                lambda f, t=1e-4: np.maximum(1 - np.sqrt(f / t), 0),
                "You drop the rare words and keep the common ones. Which way up is the fraction?",
            ),
            (
                lambda f, t=1e-4: np.max(1 - np.sqrt(t / f), 0),
                "`np.max` finds the largest entry. `np.maximum` compares each entry with 0.",
            ),
            (lambda f, t=1e-4: discard(f), "Your result ignores `t`."),
        ],
    ),
    "toss-coins": Exercise(
        "survives",
        turn=True,
        observe=_on_tokens,
        right=survives,
        mistakes=[
            (
                lambda ids, p, generator: _coins(ids, generator) < p[ids],
                "Your True marks the tokens that are dropped. It should mark those that stay.",
            ),
            (
                lambda ids, p, generator: p[ids] < 0.5,
                "Each word stays everywhere or nowhere. Draw a random number for each token.",
            ),
            (
                lambda ids, p, generator: survives(ids, p, random_generator(0, ids.device)),
                "Every epoch would drop the same tokens. Use `generator`, and do not seed it.",
            ),
        ],
        hint="Draw a number for each token, evenly from 0 to 1. Compare it with its word's chance.",
        atol=0.025,
        workload=_on_many_tokens,
        slow_hint="`p_discard[ids]` looks up every token's chance at once, and one call of "
        "`torch.rand` tosses all the coins.",
    ),
    "surviving-tokens": Exercise(
        "survivors",
        right=2000,
        mistakes=[
            (38_000, "That many are dropped. How many stay?"),
            (100, "That would level all common words. Is there a root in the formula?"),
            (0.05, "That is the chance for one occurrence. How many occurrences are there?"),
            (2, "Does the formula take a count, or a share of all tokens?"),
            (2100, "That is the word2vec tool's formula. Use the one of this lesson."),
        ],
        hint="Find the word's frequency, then its chance of being kept.",
        rtol=0.01,
    ),
    "score-of-cubed-cosines": Exercise(
        "new_score",
        right=0.6,
        mistakes=[
            (0.216, "The cosines are cubed, not the score. What happens to their order?"),
            (0.108, "The cosines change, not the score. What happens to their order?"),
            (0.3, "Would halving everybody's height change who is tallest?"),
            (-0.6, "Does cubing turn the order round? Try it on −0.5, 0.2 and 0.9."),
        ],
        hint="The score sees only the ranks of the cosines.",
        rtol=0.01,
    ),
    "thinned-frequencies": Exercise(
        "new_frequencies",
        observe=on_inputs(
            (np.array([900, 90, 9, 1]), 0.01),
            (np.array([5000, 3000, 40, 40, 2]), 0.1),
            (np.array([60_000, 1]), 1e-3),
        ),
        right=_shares(_keep),
        mistakes=[
            (
                lambda counts, t: counts / counts.sum() * _keep(counts / counts.sum(), t),
                "Your shares add up to less than 1. The text has become shorter too.",
            ),
            (
                lambda counts, t: counts * _keep(counts / counts.sum(), t),
                "Those are the new counts. One step is left.",
            ),
            (
                _shares(lambda f, t: np.sqrt(t / f)),
                "Rare words gain occurrences, or the formula was given counts. Check both.",
            ),
            (
                _shares(lambda f, t: 1 - _keep(f, t)),
                "Those are the shares among the dropped tokens. Which ones stay?",
            ),
            (_shares(lambda f, t: _keep(f, 1e-4)), "Your result ignores `t`."),
        ],
    ),
    "repair-thinning": Exercise(
        "thin",
        observe=_on_a_long_line,
        right=_thinned,
        buggy=_all_or_nothing,
        mistakes=[
            (
                lambda words, p, rng: [word for word in words if rng.random() < p[word]],
                "Now the common words stay and the rare ones go. What is `p_discard` a chance of?",
            ),
            (
                lambda words, p, rng: [word for word in words if p[word] < 0.5],
                "Each word still stays everywhere or nowhere. How many coins do you toss?",
            ),
            (
                lambda words, p, rng: _thinned(words, p, Random(0)),
                "The shares are right, but every epoch would drop the same tokens. Use `rng`.",
            ),
        ],
        hint="Each occurrence needs a coin of its own, and the survivors keep their order.",
        atol=0.025,
    ),
    "phrase-scores": Exercise(
        "phrase_scores",
        observe=_on_lines,
        right=_phrase_scores,
        mistakes=[
            (lambda lines, delta: _phrase_scores(lines, 0), "Where is the discount δ?"),
            (
                lambda lines, delta: _phrase_scores([[w for line in lines for w in line]], delta),
                "Your pairs run from the end of one line into the next.",
            ),
            (
                lambda lines, delta: {
                    pair: score / sum(map(len, lines))
                    for pair, score in _phrase_scores(lines, delta).items()
                },
                "Your scores are all too small by the same factor. What is the expected count?",
            ),
        ],
    ),
}
