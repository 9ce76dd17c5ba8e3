"""A stand-in for a GPU, made of meta tensors, which have a shape and a device but no values."""

from contextlib import contextmanager

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

aten = torch.ops.aten


class WrongPlace(AssertionError):
    """Something that CUDA or MPS would refuse, or would copy over at every use."""


class MetaGenerator(torch.Generator):
    device = torch.device("meta")


class Operations(TorchDispatchMode):
    """Checks each operation, and answers those that need values with made-up ones."""

    def __init__(self, waits):
        super().__init__()
        self.waits = waits

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        tensors = [t for t in tree_leaves((args, kwargs)) if isinstance(t, torch.Tensor)]
        there = [t for t in tensors if t.is_meta]
        target = kwargs.get("device") or torch.device("meta" if there else "cpu")
        if torch.Tag.nondeterministic_seeded in op.tags and (
            target.type != "meta" or kwargs.get("generator") is None
        ):
            raise WrongPlace(f"{op} must draw on the device, from the given generator")
        if op is aten._to_copy.default and target != args[0].device:
            self.waits.append("copy")
            return torch.ones(
                args[0].shape, dtype=kwargs.get("dtype") or args[0].dtype, device=target
            )
        if not there:
            return op(*args, **kwargs)
        if any(not t.is_meta and t.dim() for t in tensors):
            raise WrongPlace(f"{op} got a tensor that was left on the CPU")
        if any(t.dtype == torch.float64 for t in there):
            raise WrongPlace(f"{op} got float64, which MPS does not have")
        if op is aten._local_scalar_dense.default:
            self.waits.append("item")
            return 1.0 if args[0].is_floating_point() else 1
        if op is aten.nonzero.default:
            self.waits.append("nonzero")
            return args[0].new_empty((args[0].numel(), args[0].dim()), dtype=torch.int64)
        if op is aten.index.Tensor and args[1][0] is not None and args[1][0].dtype == torch.bool:
            self.waits.append("mask")
            return args[0].flatten(0, args[1][0].dim() - 1)
        return op(*args, **kwargs)  # any other operation that needs values raises here


class Uploads(TorchFunctionMode):
    """torch.tensor(data, device=...) makes the host wait too, out of sight of Operations."""

    def __init__(self, waits):
        super().__init__()
        self.waits = waits

    def __torch_function__(self, function, types, args=(), kwargs=None):
        result = function(*args, **(kwargs or {}))
        if function in (torch.tensor, torch.as_tensor) and result.is_meta:
            self.waits.append("copy")
        return result


@contextmanager
def pretend_gpu():
    """Gives the list of times that the host has waited for the device."""
    waits = []
    with Uploads(waits), Operations(waits):
        yield waits
