"""CBOW with the full softmax: the mean of the context vectors predicts the centre word."""

import torch
from torch import Tensor


def masked_mean(vectors: Tensor, mask: Tensor) -> Tensor:
    """The mean of the vectors where `mask` is True: [2], [4] and a padded [9] give [3]."""
    total = (vectors * mask[..., None]).sum(-2)
    return total / mask.sum(-1, keepdim=True).clamp(min=1)


def cbow_loss(v: Tensor, u: Tensor, centres: Tensor, contexts: Tensor, mask: Tensor) -> Tensor:
    """The mean of -log P(c | context) over all windows."""
    u_mean = masked_mean(u[contexts], mask)
    log_p = torch.log_softmax(u_mean @ v.T, dim=-1)
    return -log_p.gather(1, centres[:, None]).mean()


def cbow_gradient(u_context: Tensor, v: Tensor, c: Tensor | int) -> Tensor:
    """∂ log P(c | context) / ∂u_o, which is the same for each of the n rows of `u_context`."""
    p = torch.softmax(u_context.mean(0) @ v.T, dim=-1)
    return (v[c] - p @ v) / len(u_context)
