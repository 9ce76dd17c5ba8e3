"""The same numbers in the other forms in which a learner may hold them."""

import inspect
from numbers import Real

import numpy as np
import torch

from utils.exercises.turns import _copy


def _tensor(numbers):
    tensor = torch.from_numpy(numbers.copy())
    return tensor.float() if tensor.is_floating_point() else tensor


def _with_gradient(numbers):
    tensor = torch.from_numpy(numbers.copy())
    return tensor.requires_grad_(tensor.is_floating_point())


# Each takes an array. A lone number comes as an array of floats without axes.
FORMS = {
    "Python": lambda numbers: numbers.tolist(),
    "NumPy": lambda numbers: numbers.copy()[()],
    "one-element array": lambda numbers: np.atleast_1d(numbers.copy()),
    "float32 tensor": _tensor,
    "one-element tensor": lambda numbers: torch.from_numpy(np.atleast_1d(numbers.copy())),
    "tensor with a gradient": _with_gradient,
}


def in_form(answer, form):
    """An answer, or a function's results, with every number held in that form."""
    if isinstance(answer, type | torch.nn.Module):
        return answer
    if callable(answer):
        return lambda *arguments, **keywords: in_form(answer(*arguments, **keywords), form)
    if isinstance(answer, torch.Tensor) and answer.requires_grad:  # the gradient must survive
        return answer.float() if "float32" in form else torch.atleast_1d(answer)
    if isinstance(answer, torch.Tensor):
        return FORMS[form](answer.numpy())
    if isinstance(answer, str | bool):
        return np.array(answer)[()]
    if isinstance(answer, np.ndarray) and answer.dtype.kind in "biuf":
        return FORMS[form](answer)
    if isinstance(answer, Real):
        return FORMS[form](np.array(float(answer)))
    if isinstance(answer, dict):
        return {key: in_form(value, form) for key, value in answer.items()}
    if isinstance(answer, list | tuple) and answer:
        if all(isinstance(item, str) for item in answer):
            return np.array(answer) if form == "NumPy" else tuple(answer)
        if all(isinstance(item, Real) for item in answer):
            return FORMS[form](np.array(answer))
        return [in_form(item, form) for item in answer]
    return answer


def in_place(answer):
    """A function that overwrites its first argument with its result, wherever that fits."""
    if not inspect.isfunction(answer):
        return answer

    def overwriting(first, *others, **keywords):
        result = answer(_copy(first), *others, **keywords)
        alike = isinstance(first, torch.Tensor | np.ndarray) and type(result) is type(first)
        if alike and (result.shape, result.dtype) == (first.shape, first.dtype):
            first[...] = result
            return first
        return result

    return overwriting
