"""Quadratic test problems, and an update rule's path across them. Always float64, on the CPU."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from utils.optim.state import Rule, State


@dataclass(frozen=True, eq=False)
class Bowl:
    """f(x) = ½ xᵀHx, whose minimum is 0, at the origin."""

    hessian: Tensor
    start: Tensor

    @classmethod
    def with_curvatures(cls, curvatures: Sequence[float], start: Sequence[float]) -> "Bowl":
        """A bowl whose axes are the coordinate axes."""
        hessian = torch.diag(torch.tensor(curvatures, dtype=torch.float64))
        return cls(hessian, torch.tensor(start, dtype=torch.float64))

    def __call__(self, x: Tensor) -> Tensor:
        """The height at a point, or at each point of a path."""
        return ((x @ self.hessian) * x).sum(-1) / 2

    def gradient(self, x: Tensor) -> Tensor:
        return x @ self.hessian

    def scaled(self, factor: float) -> "Bowl":
        """The same bowl with every height multiplied by `factor`."""
        return replace(self, hessian=factor * self.hessian)

    def turned(self, degrees: float) -> "Bowl":
        """A two-dimensional bowl and its starting point, both turned about the minimum."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        turn = torch.tensor([[cos, -sin], [sin, cos]], dtype=torch.float64)
        return Bowl(turn @ self.hessian @ turn.T, turn @ self.start)


bowl = Bowl.with_curvatures([0.2, 4], start=[-5, -2])


def descend(problem: Bowl, rule: Rule, *, steps: int = 20, **settings: Any) -> Tensor:
    """The start and the position after each step, one row each."""
    path, state = [problem.start], State(problem.start)
    for _ in range(steps):
        x = path[-1].clone()  # a copy, in case the rule changes it in place
        path.append(rule(x, problem.gradient(x), state, **settings))
    return torch.stack(path)


def descend_with(
    problem: Bowl, optimizer_class: type[torch.optim.Optimizer], *, steps: int = 20, **options: Any
) -> Tensor:
    """Like `descend`, for a torch optimizer, with gradients from autograd."""
    x = problem.start.clone().requires_grad_()
    optimizer = optimizer_class([x], **options)
    path = [problem.start]
    for _ in range(steps):
        optimizer.zero_grad()
        problem(x).backward()
        optimizer.step()
        path.append(x.detach().clone())
    return torch.stack(path)
