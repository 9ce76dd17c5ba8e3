"""One training step of skip-gram, CBOW and fastText, without autograd."""

from collections.abc import Iterable

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor
from torch.nn.functional import softplus

from utils.text.ngrams import piece_table
from utils.training.batched.spans import NOISE_SETS, RUN, Batch
from utils.training.batched.table import Table
from utils.training.settings import bucket_count

Vectors = tuple[NDArray[np.float32], NDArray[np.float32] | None]

LOSS_SPANS = 16  # the loss is only shown, so a sample of each batch will do


def predict(
    inputs: Tensor, outputs: Table, words: Tensor, seen: Tensor, noise: Tensor, lr: float
) -> tuple[Tensor, Tensor]:
    """Negative sampling for whole spans: update `outputs`, return the inputs' gradient and loss.

    Input i of a span should say yes to word j where seen[i, j] is 1, and each time say no to
    the noise words. The loss comes as two numbers: a total, and how many predictions it covers.
    """
    rows = torch.cat([words, noise], dim=1)
    vectors = outputs[rows]
    predictions = seen.sum(2, keepdim=True)
    weight = torch.cat([seen, (predictions / NOISE_SETS).expand(-1, -1, noise.shape[1])], dim=2)
    scores = inputs @ vectors.mT
    loss = _loss(scores[:LOSS_SPANS], weight[:LOSS_SPANS], seen[:LOSS_SPANS])
    error = scores.sigmoid_().mul_(weight)
    error[..., : words.shape[1]] -= seen
    outputs.update(rows, error.mT @ inputs, lr)
    return error @ vectors, loss


def _loss(scores: Tensor, weight: Tensor, seen: Tensor) -> Tensor:
    """A noise word costs -log σ(-s) = softplus(s), and a seen one -log σ(s) = softplus(s) - s."""
    total = (weight * softplus(scores)).sum() - (seen * scores[..., : seen.shape[2]]).sum()
    return torch.stack([total, seen.sum()])


class SkipGram:
    def __init__(self, words: list[str], dim: int, generator: torch.Generator) -> None:
        self.v = Table.random(len(words), dim, generator)
        self.u = Table.random(len(words), dim, generator)

    def prepare(self, centres: Iterable[Tensor]) -> None:
        """See the centres of the coming batches: the one place where a model may wait."""

    def step(self, batch: Batch, lr: float) -> Tensor:
        v_c = self.v[batch.centres]
        by_v_c, loss = predict(v_c, self.u, batch.words, batch.near.to(v_c.dtype), batch.noise, lr)
        self.v.update(batch.centres, by_v_c, lr)
        return loss

    def vectors(self) -> Vectors:
        return self.v.weights.cpu().numpy(), None


class CBOW(SkipGram):
    def step(self, batch: Batch, lr: float) -> Tensor:
        u_o = self.u[batch.words]
        near = batch.near.to(u_o.dtype)
        sizes = near.sum(2, keepdim=True)
        shares = near / sizes.clamp(min=1)
        seen = torch.eye(RUN, device=u_o.device) * sizes.clamp(max=1)  # no context, no prediction
        by_mean, loss = predict(shares @ u_o, self.v, batch.centres, seen, batch.noise, lr)
        self.u.update(batch.words, shares.mT @ by_mean, lr)
        return loss

    def vectors(self) -> Vectors:
        return self.u.weights.cpu().numpy(), None


class FastText(SkipGram):
    def __init__(self, words: list[str], dim: int, generator: torch.Generator) -> None:
        buckets = bucket_count(len(words))
        rows, starts = piece_table(words, buckets)
        self.v = Table.random(len(words) + buckets, dim, generator)
        self.u = Table.random(len(words), dim, generator)
        self._on_host = rows, starts
        self.rows = torch.as_tensor(rows, dtype=torch.int64, device=generator.device)
        self.starts = torch.as_tensor(starts, device=generator.device)
        self.lengths = self.starts.diff()

    def prepare(self, centres: Iterable[Tensor]) -> None:
        self._totals = iter(torch.stack([self.lengths[some].sum() for some in centres]).tolist())

    def step(self, batch: Batch, lr: float) -> Tensor:
        centres, total = batch.centres.flatten(), next(self._totals)
        lengths = self.lengths[centres]
        # All the centres' pieces in one list: padding to the longest word would triple the work.
        owners = torch.repeat_interleave(lengths, output_size=total)
        shift = self.starts[centres] - (lengths.cumsum(0) - lengths)
        pieces = self.rows[torch.arange(total, device=centres.device) + shift[owners]]
        z = self.v[pieces]
        v_c = z.new_zeros(len(centres), z.shape[1]).index_add_(0, owners, z) / lengths[:, None]
        inputs, seen = v_c.unflatten(0, (-1, RUN)), batch.near.to(z.dtype)
        by_v_c, loss = predict(inputs, self.u, batch.words, seen, batch.noise, lr)
        self.v.update(pieces, (by_v_c.flatten(0, 1) / lengths[:, None]).index_select(0, owners), lr)
        return loss

    def vectors(self) -> Vectors:
        z, (rows, starts) = self.v.weights.cpu().numpy(), self._on_host
        lengths = np.diff(starts)
        shares = np.repeat(1 / lengths, lengths).astype(np.float32)
        means = sparse.csr_array((shares, rows, starts), (len(lengths), len(z))) @ z
        return means, z[len(lengths) :]
