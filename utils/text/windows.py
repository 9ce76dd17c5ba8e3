"""Centre words and the context words around them."""

import torch
from torch import Tensor


def context_of(line: list[str], t: int, m: int) -> list[str]:
    """The tokens up to m positions before and after position t, without that one."""
    return line[max(t - m, 0) : t] + line[t + 1 : t + 1 + m]


def windows(
    ids: Tensor, lines: Tensor, m: int, generator: torch.Generator | None = None
) -> tuple[Tensor, Tensor, Tensor]:
    """Each token as a centre, with the m tokens on either side of it in its line.

    In the line 7 8 9 with m = 1, the contexts are [0, 8], [7, 9] and [8, 0], and the mask is
    False at the two zeros, which are padding. With a generator, each centre draws its own
    radius from 1 to m, so that near words count more often.
    """
    offsets = torch.arange(-m, m, device=ids.device)
    offsets = offsets + (offsets >= 0)  # -m, ..., -1, 1, ..., m
    wanted = torch.arange(len(ids), device=ids.device)[:, None] + offsets
    positions = wanted.clamp(0, len(ids) - 1)
    mask = (positions == wanted) & (lines[positions] == lines[:, None])
    if generator is not None:
        radius = torch.randint(1, m + 1, (len(ids), 1), generator=generator, device=ids.device)
        mask = mask & (offsets.abs() <= radius)
    return ids, ids[positions] * mask, mask


def pairs(centres: Tensor, contexts: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """Windows as flat (centre, context) pairs: the line 7 8 9 gives 7 8 8 9 and 8 7 9 8."""
    return centres[:, None].expand_as(contexts)[mask], contexts[mask]
