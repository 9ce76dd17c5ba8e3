"""A table of vectors that learns by AdaGrad, with one accumulator for each row."""

import torch
from torch import Tensor
from torch.nn.functional import embedding

EPS = 1e-6


class Table:
    """A common word turns up hundreds of times in a large batch, and SGD on the sum of its
    gradients explodes. Here no row moves by more than `lr` a coordinate (root mean square).
    """

    def __init__(self, weights: Tensor) -> None:
        self.weights = weights
        self.squares = torch.zeros(len(weights), dtype=weights.dtype, device=weights.device)
        self._slots = torch.zeros(len(weights), dtype=torch.int64, device=weights.device)

    @classmethod
    def random(cls, rows: int, dim: int, generator: torch.Generator) -> "Table":
        weights = torch.empty(rows, dim, dtype=torch.float32, device=generator.device)
        return cls(weights.uniform_(-0.5 / dim, 0.5 / dim, generator=generator))

    def __getitem__(self, rows: Tensor) -> Tensor:
        return embedding(rows, self.weights)

    def update(self, rows: Tensor, gradients: Tensor, lr: float) -> None:
        """One step for `rows` alone. A row that is named twice gets the sum of its gradients."""
        rows = rows.flatten()
        gradients = gradients.reshape(len(rows), -1)
        # torch.unique would make the host wait for its length. Instead each row collects its sum
        # at one of its own places in the batch, no matter which; its other places stay zero.
        self._slots.scatter_(0, rows, torch.arange(len(rows), device=rows.device))
        g = torch.zeros_like(gradients).index_add_(0, self._slots.index_select(0, rows), gradients)
        self.squares.index_add_(0, rows, torch.linalg.vector_norm(g, dim=1) ** 2 / g.shape[1])
        rate = lr * torch.rsqrt(self.squares.index_select(0, rows) + EPS)
        self.weights.index_add_(0, rows, g.mul_(-rate[:, None]))
