"""Skip-gram with the full softmax: the centre word predicts each word around it."""

import torch
from torch import Tensor


def log_softmax(scores: Tensor) -> Tensor:
    """log(exp(s) / Σ exp(s)), with the largest score moved to 0 so that exp cannot overflow."""
    scores = scores - scores.amax(-1, keepdim=True).detach()
    return scores - scores.exp().sum(-1, keepdim=True).log()


def skipgram_loss(v: Tensor, u: Tensor, centres: Tensor, contexts: Tensor, mask: Tensor) -> Tensor:
    """The mean of -log P(o | c) over all pairs of a centre c and one of its context words o."""
    log_p = log_softmax(v[centres] @ u.T)  # a row for each centre, a column for each word
    return -(log_p.gather(1, contexts) * mask).sum() / mask.sum().clamp(min=1)


def skipgram_gradient(v_c: Tensor, u: Tensor, o: Tensor | int) -> Tensor:
    """∂ log P(o | c) / ∂v_c: the context vector that was seen, minus the one that was expected."""
    p = torch.softmax(v_c @ u.T, dim=-1)
    return u[o] - p @ u


def skipgram_context_gradient(v_c: Tensor, u: Tensor, o: Tensor | int) -> Tensor:
    """∂ log P(o | c) / ∂u for one pair: row j is ([j = o] - P(j | c)) v_c, so every row moves."""
    p = torch.softmax(v_c @ u.T, dim=-1)
    seen = torch.arange(len(u), device=u.device) == o
    return torch.outer(seen.to(p.dtype) - p, v_c)
