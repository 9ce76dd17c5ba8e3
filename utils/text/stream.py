"""A corpus as a stream of tokens on a device, and its subsampling there."""

import torch
from torch import Tensor

from utils.text.corpus import Corpus


def token_stream(corpus: Corpus, device: torch.device | str = "cpu") -> tuple[Tensor, Tensor]:
    """For each token, the id of its word and the number of its line."""
    ids = torch.tensor(corpus.ids, dtype=torch.int64, device=device)
    return ids, torch.tensor(corpus.line_numbers(), device=device)


def survives(ids: Tensor, p_discard: Tensor, generator: torch.Generator) -> Tensor:
    """Toss a coin for each token, and return True for those that stay.

    `ids` holds the word id of each token. `p_discard` holds one chance for each word.
    """
    return torch.rand(ids.shape, generator=generator, device=ids.device) >= p_discard[ids]


def subsample(
    ids: Tensor, lines: Tensor, p_discard: Tensor, generator: torch.Generator
) -> tuple[Tensor, Tensor]:
    """Drop tokens at random and close the gaps, so that windows reach further."""
    kept = survives(ids, p_discard, generator)
    return ids[kept], lines[kept]
