"""fastText: skip-gram whose centre vector is made of pieces, the word itself and its n-grams."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from utils.models.cbow import masked_mean
from utils.models.negative_sampling import negative_sampling_loss


def pad_pieces(
    rows: NDArray[np.integer], starts: NDArray[np.integer], device: torch.device | str = "cpu"
) -> tuple[Tensor, Tensor]:
    """`piece_table` as one padded row of pieces for each word, and the mask of the real ones."""
    lengths = np.diff(starts)
    mask = np.arange(lengths.max()) < lengths[:, None]
    pieces = np.zeros(mask.shape, dtype=np.int64)
    pieces[mask] = rows
    return torch.tensor(pieces, device=device), torch.tensor(mask, device=device)


def subword_vector(z: Tensor, pieces: Tensor, mask: Tensor) -> Tensor:
    """Each word's vector: the mean of the rows of z that its real pieces name."""
    return masked_mean(z[pieces], mask)


def fasttext_loss(
    z: Tensor, u: Tensor, pieces: Tensor, mask: Tensor, contexts: Tensor, noise: Tensor
) -> Tensor:
    """Skip-gram's mean loss over pairs, with each centre given as its pieces."""
    return negative_sampling_loss(subword_vector(z, pieces, mask), u[contexts], u[noise]).mean()
