"""What an update rule remembers from one step to the next."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor


class State:
    """A rule's memory. The step count `t` starts at 0, and any other name as zeros shaped like x.

    So `state.v = state.v + g` works in the very first step, with nothing to declare.
    """

    __slots__ = ("__dict__", "_x")

    def __init__(self, x: Tensor, memory: dict[str, Any] | None = None) -> None:
        self._x = x
        if memory is not None:
            self.__dict__ = memory

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.__dict__.setdefault(name, 0 if name == "t" else torch.zeros_like(self._x))

    def __setattr__(self, name: str, value: Any) -> None:  # tells type checkers that any name goes
        super().__setattr__(name, value)


Rule = Callable[..., Tensor]
"""`rule(x, g, state, **hyperparameters)` returns the next x."""
