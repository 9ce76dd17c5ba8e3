"""Negative sampling: tell the word that was seen from K noise words."""

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from utils.models.cbow import masked_mean


def negative_sampling_loss(v_c: Tensor, u_o: Tensor, u_noise: Tensor) -> Tensor:
    """-log σ(u_o·v_c) - Σ_k log σ(-u_k·v_c) for each pair; `u_noise` has K rows for each."""
    real = (u_o * v_c).sum(-1)
    noise = (u_noise * v_c[..., None, :]).sum(-1)
    return -logsigmoid(real) - logsigmoid(-noise).sum(-1)


def negative_sampling_gradients(
    v_c: Tensor, u_o: Tensor, u_noise: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """The loss's gradients by v_c, u_o and u_noise: an error, σ(score) - label, times a vector."""
    real_error = torch.sigmoid((u_o * v_c).sum(-1, keepdim=True)) - 1
    noise_error = torch.sigmoid((u_noise * v_c[..., None, :]).sum(-1, keepdim=True))
    by_v_c = real_error * u_o + (noise_error * u_noise).sum(-2)
    return by_v_c, real_error * v_c, noise_error * v_c[..., None, :]


def skipgram_ns_loss(
    v: Tensor, u: Tensor, centres: Tensor, contexts: Tensor, noise: Tensor
) -> Tensor:
    """Skip-gram on flat pairs: each centre tells its context word from K noise words."""
    return negative_sampling_loss(v[centres], u[contexts], u[noise]).mean()


def cbow_ns_loss(
    v: Tensor, u: Tensor, centres: Tensor, contexts: Tensor, mask: Tensor, noise: Tensor
) -> Tensor:
    """CBOW on windows: each mean context vector tells its centre word from K noise words."""
    return negative_sampling_loss(masked_mean(u[contexts], mask), v[centres], v[noise]).mean()
