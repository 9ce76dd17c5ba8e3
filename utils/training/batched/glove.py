"""One training step of GloVe, without autograd."""

import torch
from torch import Tensor

from utils.models.glove import glove_weight
from utils.training.batched.table import Table


class GloVe:
    """Centre and context vectors v and u, and their biases b and c."""

    def __init__(self, size: int, dim: int, x_max: float, generator: torch.Generator) -> None:
        self.v, self.u = (Table.random(size, dim, generator) for _ in range(2))
        self.b, self.c = (Table.random(size, 1, generator) for _ in range(2))
        self.x_max = x_max

    def step(self, i: Tensor, j: Tensor, x: Tensor, lr: float) -> Tensor:
        v_i, u_j = self.v[i], self.u[j]
        error = (u_j * v_i).sum(1) + self.b[i][:, 0] + self.c[j][:, 0] - x.log()
        weighted = glove_weight(x, self.x_max) * error
        slope = 2 * weighted[:, None]
        self.v.update(i, u_j.mul_(slope), lr)
        self.u.update(j, v_i.mul_(slope), lr)
        self.b.update(i, slope, lr)
        self.c.update(j, slope, lr)
        return (weighted * error).mean()
