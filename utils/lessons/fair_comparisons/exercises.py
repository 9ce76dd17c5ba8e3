"""Checks for lesson 20, fair comparisons."""

from collections.abc import Callable
from math import exp, log, nan
from statistics import fmean
from typing import Any

import torch
from torch import Tensor

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_inputs
from utils.lessons.fair_comparisons.contests import Losses
from utils.lessons.fair_comparisons.methods import best_rate, redraw, standard_error

_RATES = [0.001, 0.01, 0.1, 1.0]
_ROWS = torch.arange(8000.0).view(4000, 2) / 8000


def _what_a_redraw_keeps(answer: Callable[[Tensor], Tensor]) -> list[float]:
    """The share of different rows, their mean, and the share that are still whole.

    Then the length of a redraw of 100 rows, how many of them turn up in 30 redraws, and the
    length of a vector's redraw.
    """
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        first, second = answer(_ROWS.clone()).unbind(-1)
        small = torch.stack([answer(_ROWS[:100].clone())[:, 0] for _ in range(30)])
        vector = answer(torch.arange(1000))
    whole = ((second - first) * 8000).round() == 1
    shares = [len(first.unique()) / len(_ROWS), first.mean().item(), whole.float().mean().item()]
    return [*shares, small.shape[1], len(small.unique()), len(vector)]


def _made_up_run(rule: str, lr: float, seed: int) -> Losses:
    """Each rule has its own best rate, and the test set favours one ten times as high."""
    best, floor = {"old": (0.01, 0.3), "new": (0.1, 0.2)}[rule]
    validation, test = (floor * (1 + log(lr / (best * f)) ** 2 + seed / 7) for f in (1, 10))
    return Losses(validation, 1.25 * test)


def _lead(tuned: bool = True, part: str = "validation", summary: Any = fmean) -> Any:
    """The audited comparison, with any of its three faults left in."""

    def lead(run: Callable[..., Losses], old: Any, new: Any, rates: list[float]) -> float:
        def results(rule: Any, tune: bool) -> list[float]:
            lr = min(rates, key=lambda lr: getattr(run(rule, lr, 0), part)) if tune else 0.001
            return [run(rule, lr, seed).test for seed in range(1, 6)]

        return fmean(results(old, tuned)) - summary(results(new, True))

    return lead


EXERCISES = {
    "write-best-rate": Exercise(
        "best_rate",
        turn=True,
        right=best_rate,
        observe=on_inputs(
            (_RATES, torch.tensor([0.9, 0.2, 0.4, 0.7])),
            (_RATES, torch.tensor([0.9, 0.5, 0.3, nan])),
            (_RATES, torch.tensor([nan, 40, 50, 60])),
        ),
        workload=lambda answer: answer(_RATES * 3, torch.arange(12.0)),
        mistakes=[
            (
                lambda rates, losses: rates[losses.argmin()],
                "A run that diverged has won. Give it an infinite loss first.",
            ),
            (
                lambda rates, losses: losses.nan_to_num(torch.inf).argmin(),
                "That is the position of the best rate. Return the rate itself.",
            ),
        ],
    ),
    "write-standard-error": Exercise(
        "standard_error",
        turn=True,
        right=standard_error,
        observe=on_inputs(torch.tensor([1.0, 3, 5]), torch.tensor([0.2, -0.1, 0.4, 0.3, 0.9])),
        workload=lambda answer: answer(torch.arange(10.0)),
        mistakes=[
            (
                lambda results: results.std(),
                "That is the spread of one result. A mean varies less.",
            ),
            (lambda results: results.std() / len(results), "Divide by the root of n, not by n."),
            (
                lambda results: results.std(correction=0) / len(results) ** 0.5,
                "Nearly. Inside the standard deviation, divide by n − 1, as torch's `std` does.",
            ),
        ],
    ),
    "write-redraw": Exercise(
        "redraw",
        turn=True,
        right=redraw,
        observe=_what_a_redraw_keeps,
        workload=lambda answer: answer(_ROWS[:350]),
        atol=0.03,
        mistakes=[
            (
                lambda rows: rows[torch.randperm(len(rows))],
                "Every row is there once, so no score would change. Rows must be able to repeat.",
            ),
            (
                lambda rows: rows[torch.randint(len(rows) - 1, (len(rows),))],
                "One row is never drawn. `torch.randint(n, …)` gives the numbers from 0 to n − 1.",
            ),
            (
                lambda rows: rows.gather(0, torch.randint(len(rows), rows.shape)),
                "The rows have come apart. Draw one index for each whole row.",
            ),
        ],
        hint="Draw as many indices as there are rows, each from all of them, and take those rows. "
        "Each call must draw anew, so set no seed.",
    ),
    "audit-a-comparison": Exercise(
        "audited_lead",
        observe=lambda answer: answer(_made_up_run, "old", "new", _RATES),
        right=_lead(),
        buggy=_lead(False, "test", min),
        mistakes=[
            *(
                (_lead(False, *rest), "The old rule still has its default rate. Tune both alike.")
                for rest in [("validation", fmean), ("validation", min), ("test", fmean)]
            ),
            *(
                (_lead(True, "test", summary), "Which set may be used to choose a rate?")
                for summary in (fmean, min)
            ),
            (_lead(summary=min), "The new rule is judged by its luckiest seed. And the old one?"),
        ],
        hint="Choose both rates on the validation set, and then compare mean test losses.",
    ),
    "seeds-needed": Exercise(
        "seeds_needed",
        right=36,
        mistakes=[
            (9, "Then the gap is only one standard error. It should be two."),
            (6, "That is the root of the number of seeds."),
        ],
        hint="Set the standard error to half of the gap, and solve for n.",
    ),
    "share-left-out": Exercise(
        "share_left_out",
        right=exp(-1),
        rtol=0.02,
        mistakes=[
            (1 - exp(-1), "That is the share that is drawn at least once."),
            (100 * exp(-1), "That is in per cent. Give the share, between 0 and 1."),
            (0, "The rows are drawn with repeats, so some must be missing."),
        ],
        hint="A row is left out only if every one of the draws misses it.",
    ),
}
