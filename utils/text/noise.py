"""Noise words for negative sampling."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from utils.text.noise_distribution import noise_distribution

__all__ = ["TICKETS", "draw_noise", "noise_distribution", "noise_table"]

# Whole numbers, because float32 moves in steps of 6e-8 near 1, which is all the chance that a
# rare word has, and Apple's GPUs have no float64.
TICKETS = 2**30


def noise_table(p: NDArray[np.float64], device: torch.device | str = "cpu") -> Tensor:
    """Share out the tickets of a lottery: word i holds those from table[i - 1] up to table[i]."""
    return torch.tensor(np.round(np.cumsum(p) * TICKETS).astype(np.int64), device=device)


def draw_noise(table: Tensor, shape: tuple[int, ...], generator: torch.Generator) -> Tensor:
    """Draw tickets, and look up the word that holds each."""
    tickets = torch.randint(TICKETS, shape, generator=generator, device=table.device)
    return torch.searchsorted(table[:-1], tickets, right=True)  # the last word holds all the rest
