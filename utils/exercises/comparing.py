"""Compares answers by their numbers, whatever holds them: floats, lists, arrays or tensors."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, ValuesView
from contextlib import suppress
from itertools import repeat
from numbers import Number
from typing import Any

import numpy as np
import torch
from torch import Tensor

_MOST_CELLS = 10**7  # a larger sparse table is not written out
_FLOAT32_ROUNDING = 1e-6  # of a table's largest entry: an entry near zero inherits its error


def is_number(value: Any) -> bool:
    return isinstance(value, Number | np.bool_)


def plain(value: Any) -> Any:
    """A copy made of Python's numbers, NumPy arrays of numbers, lists and dictionaries."""
    if isinstance(value, np.str_):
        return str(value)
    if isinstance(value, str | bytes | int | type):
        return value
    if isinstance(value, Tensor) or hasattr(type(value), "toarray"):  # a State has every name
        if np.prod(value.shape, dtype=float) > _MOST_CELLS:
            return value
        value = _as_array(value) if isinstance(value, Tensor) else value.toarray()
    if hasattr(value, "__array__"):
        array = np.array(np.asarray(value))
        return array if array.ndim and array.dtype.kind in "biufc" else plain(array.tolist())
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, Sequence | ValuesView):
        return [plain(item) for item in value]
    return float(value) if hasattr(value, "__float__") else value


def _as_array(tensor: Tensor) -> Any:
    dense = tensor.detach().to_dense().cpu()
    return (dense.double() if dense.is_floating_point() else dense).numpy()


def numbers_in(value: Any) -> Any:
    """A plain value as one array, or None if it is no regular table of numbers."""
    if is_number(value) or isinstance(value, list | np.ndarray):
        with suppress(ValueError, TypeError, RuntimeError):
            if (array := np.array(value)).dtype.kind in "biufc":
                return array
    return None


def _unwrapped(value: Any) -> Any:
    """The number in `[0.05]` or `tensor([[0.05]])`. Anything else stays as it is."""
    array = numbers_in(value)
    return array.item() if array is not None and array.size == 1 else value


def same(a: Any, b: Any, rtol: float, atol: float) -> bool:
    """Is `a` equal to the reference `b`, up to rounding?"""
    return _same(plain(a), plain(b), rtol, atol)


def _same(a: Any, b: Any, rtol: float, atol: float) -> bool:
    if is_number(a) != is_number(b):
        a, b = _unwrapped(a), _unwrapped(b)
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_same(a[key], b[key], rtol, atol) for key in a)
    if all(is_number(value) or isinstance(value, np.ndarray) for value in (a, b)):
        return np.shape(a) == np.shape(b) and _close(a, b, rtol, atol)
    if isinstance(a, list | np.ndarray) and isinstance(b, list | np.ndarray):
        return len(a) == len(b) and all(map(_same, a, b, repeat(rtol), repeat(atol)))
    return type(a) is type(b) and bool(a == b)


def _close(a: Any, b: Any, rtol: float, atol: float) -> bool:
    try:
        a, b = a * 1.0, b * 1.0
    except OverflowError:  # an integer beyond every float
        return bool(a == b)
    largest = np.abs(b).max(initial=0, where=np.isfinite(b))
    margin = atol + min(rtol, _FLOAT32_ROUNDING) * largest
    with np.errstate(all="ignore"):  # some usual mistakes end in NaN or infinity
        return bool(np.allclose(a, b, rtol, margin, equal_nan=True))


def like(value: Any, model: Any, keep_gradient: bool = False) -> Any:
    """The same numbers, held as `model` holds its own. What cannot be is left as it is."""
    if isinstance(model, str):
        return value
    if isinstance(model, Counter) and isinstance(value, Mapping):
        return Counter(value)
    if isinstance(model, list | tuple):
        return _sequence_like(value, model, keep_gradient)
    if isinstance(model, Tensor):
        return _tensor_like(value, model, keep_gradient or model.requires_grad)
    if is_number(model) and is_number(number := _unwrapped(plain(value))):
        whole = isinstance(model, int) and isinstance(number, float) and number.is_integer()
        return int(number) if whole else number
    if isinstance(model, np.ndarray) and (array := numbers_in(plain(value))) is not None:
        return array
    return value


def _sequence_like(value: Any, model: list[Any] | tuple[Any, ...], keep_gradient: bool) -> Any:
    if not model:
        return value
    stacked = isinstance(value, Tensor | np.ndarray) and value.ndim > getattr(model[0], "ndim", 0)
    if not stacked and not isinstance(value, list | tuple | Iterator):
        return value
    items = list(value)
    if len(items) != len(model):
        items = [like(item, model[0], keep_gradient) for item in items]
        return tuple(items) if isinstance(model, tuple) else items
    make = getattr(model, "_make", type(model))  # a named tuple
    return make(list(map(like, items, model, repeat(keep_gradient))))


def _tensor_like(value: Any, model: Tensor, keep_gradient: bool) -> Any:
    if not isinstance(value, Tensor):
        if (array := numbers_in(plain(value))) is None:
            return value
        value = torch.from_numpy(array)
    if value.numel() > _MOST_CELLS:
        return value
    tensor = (value if keep_gradient else value.detach()).to_dense().to(model.device)
    if model.is_floating_point() and not tensor.is_complex():
        tensor = tensor.to(model.dtype)
    return tensor.reshape(()) if model.ndim == 0 and tensor.numel() == 1 else tensor
