"""Skip-gram, CBOW and fastText in large batches of spans, without autograd."""

from collections.abc import Iterable, Iterator
from math import ceil

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import softplus

from utils.text.corpus import Corpus
from utils.text.ngrams import piece_table
from utils.training import hardware
from utils.training.batched.model import ROUND, BatchedModel
from utils.training.batched.sampling import Batch, Text, listed_pieces
from utils.training.batched.table import Table
from utils.training.pieces import bucket_count
from utils.training.results import Progress, Tables, on_host
from utils.training.settings import Settings, examples_per_epoch
from utils.training.spans import RUN

LOSS_SPANS = 16  # the loss is only shown, so a sample of each batch will do
LARGEST_GATHER = 2**26  # numbers read from a table in one step


def _loss(scores: Tensor, weight: Tensor, seen: Tensor) -> Tensor:
    """A noise word costs -log σ(-s) = softplus(s), and a seen one -log σ(s) = softplus(s) - s."""
    total = (weight * softplus(scores)).sum() - (seen * scores[..., : seen.shape[2]]).sum()
    return torch.stack([total, seen.sum()])


class SkipGram(BatchedModel):
    def __init__(self, corpus: Corpus, settings: Settings, buckets: int = 0) -> None:
        super().__init__(corpus, settings)
        self.text = Text(corpus, settings, self.generator)
        self.v, self.u = (
            Table(self.random_rows(len(corpus.words) + more)) for more in (buckets, 0)
        )

    def train(self) -> Iterator[Progress]:
        settings, text = self.settings, self.text
        batch = hardware.batch_size(examples_per_epoch(self.corpus, settings), settings.device)
        span_size = (RUN + 2 * settings.window + settings.noise_per_span) * settings.dim
        spans = max(min(batch // RUN, LARGEST_GATHER // span_size), 1)
        longest = max(ROUND * spans * RUN, 2**16)
        for start, stop, before, after in text.stretches(longest, settings.epochs):
            words, lines = text.spans(start, stop)
            parts = ceil(len(words) / spans)
            self.prepare(text.centres(words).chunk(parts))
            rates = (settings.lr * (1 - np.linspace(before, after, parts + 1))).tolist()
            losses = list(map(self.step, text.batches(words, lines, parts), rates))
            yield Progress(after, *torch.stack(losses).sum(0).tolist())

    def prepare(self, centres: Iterable[Tensor]) -> None:
        """See the centres of the coming batches: the one place where a model may wait."""

    def predict(
        self, inputs: Tensor, outputs: Table, words: Tensor, seen: Tensor, noise: Tensor, lr: float
    ) -> tuple[Tensor, Tensor]:
        """Negative sampling on spans: update `outputs`, return the inputs' gradient and the loss.

        Input i of a span should say yes to word j as far as seen[i, j], and each time say no to
        the noise words. The loss comes as two numbers: a total, and how many predictions it covers.
        """
        rows = torch.cat([words, noise], dim=1)
        vectors = outputs[rows]
        share = seen.sum(2, keepdim=True) * (self.settings.negatives / noise.shape[1])
        weight = torch.cat([seen, share.expand(-1, -1, noise.shape[1])], dim=2)
        scores = inputs @ vectors.mT
        loss = _loss(scores[:LOSS_SPANS], weight[:LOSS_SPANS], seen[:LOSS_SPANS])
        error = scores.sigmoid_().mul_(weight)
        error[..., : words.shape[1]] -= seen
        outputs.update(rows, error.mT @ inputs, lr)
        return error @ vectors, loss

    def step(self, batch: Batch, lr: float) -> Tensor:
        v_c = self.v[batch.centres]
        by_v_c, loss = self.predict(v_c, self.u, batch.words, batch.near, batch.noise, lr)
        self.v.update(batch.centres, by_v_c, lr)
        return loss

    def tables(self) -> Tables:
        return Tables(on_host(self.v.weights), on_host(self.u.weights))


class CBOW(SkipGram):
    def contexts(self, batch: Batch) -> Tensor:
        """1 for the words within a random radius."""
        return (batch.near > self.text.reaches(len(batch.centres))[..., None]).float()

    def step(self, batch: Batch, lr: float) -> Tensor:
        u_o, near = self.u[batch.words], self.contexts(batch)
        sizes = near.sum(2, keepdim=True)
        shares = near / sizes.clamp(min=1)
        seen = torch.eye(RUN, device=u_o.device) * sizes.clamp(max=1)  # no context, no prediction
        by_mean, loss = self.predict(shares @ u_o, self.v, batch.centres, seen, batch.noise, lr)
        self.u.update(batch.words, near.mT @ by_mean, lr)  # the undivided gradient
        return loss

    def tables(self) -> Tables:
        return Tables(on_host(self.u.weights), on_host(self.v.weights))


class FastText(SkipGram):
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        buckets = bucket_count(len(corpus.words))
        super().__init__(corpus, settings, buckets)
        self._pieces = rows, starts = piece_table(corpus.words, buckets)
        self.rows = torch.as_tensor(rows, dtype=torch.int64, device=self.generator.device)
        self.starts = torch.as_tensor(starts, device=self.generator.device)
        self.lengths = self.starts.diff()

    def prepare(self, centres: Iterable[Tensor]) -> None:
        self._totals = iter(torch.stack([self.lengths[some].sum() for some in centres]).tolist())

    def step(self, batch: Batch, lr: float) -> Tensor:
        centres, total = batch.centres.flatten(), next(self._totals)
        lengths = self.lengths[centres]
        pieces, owners = listed_pieces(self.rows, self.starts[centres], lengths, total)
        z = self.v[pieces]
        v_c = z.new_zeros(len(centres), z.shape[1]).index_add_(0, owners, z) / lengths[:, None]
        inputs = v_c.unflatten(0, (-1, RUN))
        by_v_c, loss = self.predict(inputs, self.u, batch.words, batch.near, batch.noise, lr)
        self.v.update(pieces, by_v_c.flatten(0, 1).index_select(0, owners), lr)  # undivided
        return loss

    def tables(self) -> Tables:
        z, (rows, starts) = on_host(self.v.weights), self._pieces
        lengths = np.diff(starts)
        shares = np.repeat(1 / lengths, lengths).astype(np.float32)
        means = sparse.csr_array((shares, rows, starts), (len(lengths), len(z))) @ z
        return Tables(means, on_host(self.u.weights), z[len(lengths) :])
