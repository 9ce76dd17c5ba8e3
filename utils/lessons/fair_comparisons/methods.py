"""The three tools of a fair comparison that the learner writes."""

import torch
from torch import Tensor


def best_rate(rates: list[float], losses: Tensor) -> float:
    """The rate with the lowest loss. A run that diverged has the loss nan, and must not win."""
    return rates[losses.nan_to_num(torch.inf).argmin()]


def standard_error(results: Tensor) -> Tensor:
    """How far the mean of these results typically lies from the mean of endlessly many."""
    return results.std() / len(results) ** 0.5


def redraw(rows: Tensor) -> Tensor:
    """As many rows again, each drawn at random from all of them, so that some repeat."""
    return rows[torch.randint(len(rows), (len(rows),))]
