"""Turns an update rule into a torch optimizer."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any

import torch
from torch import Tensor
from torch.optim.optimizer import ParamsT

from utils.errors import CourseError
from utils.optim.state import Rule, State

_UPPER_LIMITS = {"lr": math.inf, "eps": math.inf, "gamma": 1, "rho": 1}


def _require_range(name: str, value: object, limit: float) -> None:
    if not (isinstance(value, Real | Tensor) and 0 <= float(value) < limit):
        allowed = "a finite number, 0 or more" if limit == math.inf else "at least 0 and below 1"
        raise CourseError(f"{name} must be {allowed}, not {value!r}")


class RuleOptimizer(torch.optim.Optimizer):
    """Applies `rule(x, g, state, **hyperparameters)` to each parameter that has a gradient."""

    def __init__(self, params: ParamsT, rule: Rule, **hyperparameters: Any) -> None:
        self.rule = rule
        self.names = tuple(hyperparameters)  # schedulers add keys of their own to each group
        super().__init__(params, hyperparameters)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "rule": self.rule, "names": self.names}

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        self.check({**self.defaults, **param_group})
        super().add_param_group(param_group)

    def check(self, group: dict[str, Any]) -> None:
        """Refuse hyperparameters that are out of range."""
        for name, limit in _UPPER_LIMITS.items():
            if name in group:
                _require_range(name, group[name], limit)
        if "betas" in group:
            betas = group["betas"]
            if not (isinstance(betas, tuple | list) and len(betas) == 2):
                raise CourseError(f"betas must be two numbers, not {betas!r}")
            for beta in betas:
                _require_range("each of betas", beta, 1)

    def update(self, x: Tensor, g: Tensor, state: State, group: dict[str, Any]) -> Tensor:
        return self.rule(x, g, state, **{name: group[name] for name in self.names})

    @torch.no_grad()
    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        with torch.enable_grad():
            loss = closure() if closure else None
        for group in self.param_groups:
            for parameter in group["params"]:
                if parameter.grad is None:
                    continue
                x, g = parameter, parameter.grad.to_dense()
                if x.is_complex():  # g * g must be a size, so treat the two parts as coordinates
                    x, g = torch.view_as_real(x), torch.view_as_real(g.resolve_conj())
                # The rule gets a copy, which it may remember after x has moved on.
                x.copy_(self.update(x.clone(), g, State(x, self.state[parameter]), group))
        return loss
