"""Skip-gram with the full softmax: the centre word predicts each word around it."""

import torch
from torch import Tensor


def softmax(scores: Tensor) -> Tensor:
    """Probabilities from scores, along the last axis: [500, 500] gives [0.5, 0.5]."""
    weights = torch.exp(scores - scores.amax(-1, keepdim=True))
    return weights / weights.sum(-1, keepdim=True)


def skipgram_loss(v: Tensor, u: Tensor, centres: Tensor, contexts: Tensor, mask: Tensor) -> Tensor:
    """The mean of -log P(o | c) over all pairs of a centre c and one of its context words o."""
    p = softmax(v[centres] @ u.T)  # a row for each centre, a column for each word
    surprise = -p.gather(1, contexts).log()
    return (surprise * mask).sum() / mask.sum().clamp(min=1)


def skipgram_gradient(v_c: Tensor, u: Tensor, o: int) -> Tensor:
    """∂ log P(o | c) / ∂v_c: the context vector that was seen, minus the one that was expected."""
    p = softmax(u @ v_c)
    return u[o] - p @ u


def skipgram_context_gradient(v_c: Tensor, u: Tensor, o: Tensor | int) -> Tensor:
    """∂ log P(o | c) / ∂u for one pair: row j is ([j = o] - P(j | c)) v_c, so every row moves."""
    p = softmax(u @ v_c)
    seen = torch.arange(len(u), device=u.device) == o
    return torch.outer(seen.to(p.dtype) - p, v_c)
