"""What an update rule remembers from one step to the next."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor

from utils.errors import CourseWarning


class State:
    """A rule's memory. The step count `t` starts at 0, and any other name as zeros shaped like x.

    So `state.v = state.v + g` works in the very first step, with nothing to declare.
    """

    _x: Tensor
    _memory: dict[str, Any]
    _blanks: dict[str, Any]  # what was handed out for names that had no value yet

    def __init__(self, x: Tensor, memory: dict[str, Any] | None = None) -> None:
        vars(self).update(_x=x, _memory={} if memory is None else memory, _blanks={})

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._memory:
            blank = 0 if name == "t" else torch.zeros_like(self._x)
            self._memory[name] = self._blanks[name] = blank
        return self._memory[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self._memory[name] = value
        self._blanks.pop(name, None)


def unwritten_names(state: State) -> Iterator[str]:
    """A name that was read but not written, as after a typo, is zero for ever."""
    while state._blanks:
        name, blank = state._blanks.popitem()
        if not getattr(blank, "_version", 0):  # torch counts each change made in place
            yield f"state.{name}"


def report_unwritten(state: State) -> None:
    for name in unwritten_names(state):
        message = f"the rule reads {name} but does not write it, so it stays zero"
        warnings.warn(CourseWarning(message), stacklevel=3)


Rule = Callable[..., Tensor]
"""`rule(x, g, state, **hyperparameters)` returns the next x."""
