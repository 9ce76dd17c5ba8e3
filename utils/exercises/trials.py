"""Stands between an observer and the function that it tries, and notes every call."""

import inspect
from collections.abc import Callable
from functools import cached_property, partial, wraps
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.autograd.graph import get_gradient_edge

from utils.exercises.comparing import like, plain, same
from utils.language import translate
from utils.optim.state import State, unwritten_names

Observer = Callable[[Any], Any]


class Call(NamedTuple):
    """Plain copies, which later work in place cannot change."""

    arguments: list[Any]  # as they were before the call
    keywords: dict[str, Any]
    result: Any
    changed_arguments: bool = False


class Reference(NamedTuple):
    """What an observer made of the right answer."""

    observed: Any
    calls: list[Call]
    first_result: Any  # as the function returned it


class Blank(BaseException):
    """The function still returns `...`. Like the next, no observer may catch it."""


class Unusable(BaseException):
    """The function cannot be called, or returns nothing. The argument says which."""


def is_function(value: Any) -> bool:
    return inspect.isroutine(value) or isinstance(value, partial)


def is_blank(value: Any) -> bool:
    """Is it `...`, or a row of them?"""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) and value:
        return all(item is ... for item in value)
    return value is ...


def _noted(before: Any, arguments: Any, keywords: dict[str, Any], result: Any) -> Call:
    return Call(before, plain(keywords), plain(result), not same(arguments, before, 0, 0))


def reference_run(observe: Observer, right: Any) -> Reference:
    calls, results = [], []

    def recorded(*arguments: Any, **keywords: Any) -> Any:
        before = plain(arguments)
        results.append(right(*arguments, **keywords))
        calls.append(_noted(before, arguments, keywords, results[-1]))
        return results[-1]

    observed = plain(observe(recorded if is_function(right) else right))
    return Reference(observed, calls, results[0] if results else None)


class Trial:
    """Runs a learner's answer, and hands each result on in the form that the reference's has."""

    def __init__(self, name: str, answer: Any) -> None:
        self.name, self.answer, self.reference = name, answer, Reference(None, [], None)
        self.calls: list[Call] = []  # none for a project, which has no reference
        self.unwritten = ""  # a name on `state` that a rule reads and never sets
        self.gave_numpy = self.needs_converting = self.lost_gradient = self.finished = False

    @cached_property
    def changes_its_inputs(self) -> bool:
        """Where the right answer leaves them alone. Ask only once the trial is over."""
        own, right = (any(c.changed_arguments for c in run.calls) for run in (self, self.reference))
        return own and not right

    def observed(self, observe: Observer) -> Any:
        answer = self.answer
        if is_function(answer):
            answer = wraps(answer)(lambda *given, **named: self._call(given, named))
        result, self.finished = observe(answer), True
        return result

    def _call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        before = plain(arguments) if self.reference.calls else []
        inputs = [get_gradient_edge(a) for a in arguments if _is_followed(a)]
        try:
            result = self.answer(*arguments, **keywords)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:  # from inside the function
                raise
            advice = translate("The check cannot call `{name}`. Keep the arguments as they were.")
            raise Unusable(f"{advice.format(name=self.name)}\nTypeError: {error}") from error
        if is_blank(result):
            advice = translate("Your function prints, but still returns `...`.")
            raise Blank(advice if self._prints() else "")
        if result is None:
            raise Unusable(self._nothing_returned())
        if not self.reference.calls:
            return result
        model = self.reference.first_result
        converted = like(result, model, any(map(_takes_gradients, arguments)))
        if inputs and _is_followed(converted):
            # Work in place fails only on the way back, which the lesson could not recover from.
            torch.autograd.grad(converted.sum(), inputs, retain_graph=True, allow_unused=True)
        if not self.calls and isinstance(model, Tensor):
            self.gave_numpy = model.ndim > 0 and isinstance(result, np.ndarray)
            self.lost_gradient = model.requires_grad and not _takes_gradients(converted)
        self.needs_converting |= _form(result) != _form(converted)
        for state in (value for value in arguments if isinstance(value, State)):
            self.unwritten = next(unwritten_names(state), self.unwritten)
        self.calls.append(_noted(before, arguments, keywords, converted))
        return converted

    def _prints(self) -> bool:
        return "print" in getattr(getattr(self.answer, "__code__", None), "co_names", ())

    def _nothing_returned(self) -> str:
        if self._prints():
            return translate("Your function prints, but returns nothing. Is a `return` missing?")
        return translate("Your function returns nothing. Is a `return` missing?")


def _form(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value), [*map(_form, value)]
    return (value.dtype, value.device, value.layout) if isinstance(value, Tensor) else type(value)


def _takes_gradients(value: Any) -> bool:
    return isinstance(value, torch.nn.Module) or _is_followed(value)


def _is_followed(value: Any) -> bool:
    return isinstance(value, Tensor) and value.requires_grad
