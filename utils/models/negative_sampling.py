"""Negative sampling: tell the word that was seen from K noise words."""

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from utils.models.cbow import masked_mean


def negative_sampling_loss(v_c: Tensor, u_o: Tensor, u_noise: Tensor) -> Tensor:
    """The loss of each of B pairs: -log σ(u_o·v_c) - Σ_k log σ(-u_k·v_c).

    `v_c` and `u_o` have the shape (B, d), `u_noise` has (B, K, d), and the result has (B,).
    """
    real = (u_o * v_c).sum(-1)
    noise = (u_noise * v_c[..., None, :]).sum(-1)
    return -logsigmoid(real) - logsigmoid(-noise).sum(-1)


def negative_sampling_gradients(
    v_c: Tensor, u_o: Tensor, u_noise: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """The gradients of each pair's loss by `v_c`, `u_o` and `u_noise`, in that order.

    Each has the shape of its argument: (B, d), (B, d) and (B, K, d).
    """
    real_error = torch.sigmoid((u_o * v_c).sum(-1, keepdim=True)) - 1
    noise_error = torch.sigmoid((u_noise * v_c[..., None, :]).sum(-1, keepdim=True))
    by_v_c = real_error * u_o + (noise_error * u_noise).sum(-2)
    return by_v_c, real_error * v_c, noise_error * v_c[..., None, :]


def negative_sampling_step(
    v: Tensor, u: Tensor, centres: Tensor, contexts: Tensor, noise: Tensor, lr: float
) -> tuple[Tensor, Tensor]:
    """One step of SGD for each of B pairs. Changes `v` and `u` in place, and returns both.

    `centres` and `contexts` hold B word ids each, and `noise` holds (B, K).
    """
    by_v_c, by_u_o, by_u_noise = negative_sampling_gradients(v[centres], u[contexts], u[noise])
    v.index_add_(0, centres, -lr * by_v_c)
    u.index_add_(0, contexts, -lr * by_u_o)
    u.index_add_(0, noise.flatten(), -lr * by_u_noise.flatten(0, 1))
    return v, u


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
