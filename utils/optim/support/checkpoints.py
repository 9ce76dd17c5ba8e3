"""Whether a checkpoint is for an optimizer's parameters. torch pairs them by place alone."""

import re
from collections.abc import Iterator
from os.path import commonprefix
from typing import Any

from torch import Tensor
from torch.optim import Optimizer

from utils.errors import CourseError
from utils.optim.support.numbers import HALF_PRECISION, as_real, widened

Checkpoint = dict[str, Any]


def shapes(group: dict[str, Any]) -> list[list[int]]:
    return [list(as_real(x).shape) for x in group["params"]]


def check_parameters(optimizer: Optimizer, checkpoint: Checkpoint) -> None:
    both = checkpoint["param_groups"], optimizer.param_groups
    _require_same("group sizes", *([len(group["params"]) for group in side] for side in both))
    names = [_unwrapped(_joined(side, "param_names")) for side in both]
    _require_same_order(*names)
    _require_same_order(*map(_without_owner, names))
    for saved, group in zip(*both, strict=True):
        for saved_shape, shape in zip(saved.get("shapes", []), shapes(group), strict=False):
            _require_same("shape", saved_shape, shape)


def check_memories(optimizer: Optimizer, checkpoint: Checkpoint) -> None:
    """Releases up to 0.2.0 recorded no shapes, but their rules' memories show them."""
    for x, _, memory in _memories(optimizer, checkpoint):
        _require_same("shape", list(memory.shape), list(as_real(x).shape))


def restore_precision(optimizer: Optimizer, checkpoint: Checkpoint) -> None:
    """While loading, torch casts each memory to its parameter's type."""
    for x, name, memory in _memories(optimizer, checkpoint):
        if x.dtype in HALF_PRECISION:
            optimizer.state[x][name] = widened(memory.to(x.device))


def _memories(optimizer: Optimizer, checkpoint: Checkpoint) -> Iterator[tuple[Tensor, str, Tensor]]:
    keys = _joined(checkpoint["param_groups"], "params")
    for key, x in zip(keys, _joined(optimizer.param_groups, "params"), strict=True):
        for name, memory in checkpoint["state"].get(key, {}).items():
            if isinstance(memory, Tensor):
                yield x, name, memory


def _unwrapped(names: list[str]) -> list[str]:
    """Without the parts that DistributedDataParallel and torch.compile put into them."""
    return [re.sub(r"\b(module|_orig_mod)\.", "", name) for name in names]


def _without_owner(names: list[str]) -> list[str]:
    """Without a start that all share, such as the "net." of a class that holds the model."""
    start = commonprefix(names).rfind(".") + 1
    return [name[start:] for name in names]


def _require_same_order(saved_names: list[str], names: list[str]) -> None:
    shared = set(saved_names) & set(names)  # names that are all new say nothing of the order
    for saved_name, name in zip(saved_names, names, strict=False):
        if {saved_name, name} & shared:
            _require_same("name", saved_name, name)


def _joined(groups: list[dict[str, Any]], key: str) -> list[Any]:
    return [item for group in groups for item in group.get(key, [])]


def _require_same(what: str, saved: object, ours: object) -> None:
    if saved != ours:
        raise CourseError(
            f"this checkpoint has the {what} {saved!r} where the optimizer has {ours!r}: "
            "give the optimizer the same parameters, in the same order, as when it was saved"
        )
