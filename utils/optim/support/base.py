"""Common options, closures and checkpoints, for an optimizer with any rule."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.optim.optimizer import ParamsT

from utils.errors import CourseError
from utils.optim import rules
from utils.optim.state import Rule
from utils.optim.support import checkpoints
from utils.optim.support.checkpoints import Checkpoint
from utils.optim.support.numbers import as_real, widened
from utils.optim.support.ranges import check_ranges

Group = dict[str, Any]

# What other optimizers would act on. To ignore one of these would give a wrong result.
_OTHERS_OPTIONS = {
    *("gamma", "rho", "eps", "betas", "alpha", "momentum", "dampening", "nesterov", "amsgrad"),
    *("centered", "lr_decay", "initial_accumulator_value", "decoupled_weight_decay"),
    *("ns_steps", "ns_coefficients", "adjust_lr_fn"),
}


class CheckedOptimizer(torch.optim.Optimizer):
    rule: Rule
    takes_momentum = False  # a group's "momentum", which OneCycleLR and CyclicLR steer
    always_on: tuple[str, ...] = ()  # torch's switches for what this rule always does
    checkpoint_mark: str | None = None  # for a rule whose hyperparameters are also another's

    def __init__(self, params: ParamsT, hyperparameters: dict[str, Any]) -> None:
        self.names = tuple(hyperparameters)  # schedulers add keys of their own to each group
        super().__init__(
            params, hyperparameters | ({"momentum": None} if self.takes_momentum else {})
        )

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "rule": self.rule, "names": self.names}

    def add_param_group(self, param_group: Group) -> None:
        self.check({**self.defaults, **param_group})
        super().add_param_group(param_group)

    def check(self, group: Group) -> None:
        """Refuse hyperparameters that are out of range, or that the rule would ignore."""
        for name in sorted(_OTHERS_OPTIONS.difference(self.defaults)):
            if name in group and bool(group[name]) != (name in self.always_on):
                options = ", ".join(dict.fromkeys([*self.names, "weight_decay"]))
                raise CourseError(
                    f"{type(self).__name__} has no option {name}: it takes {options} and maximize"
                )
        check_ranges(group)

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        if torch.compiler.is_compiling():  # a rule is any Python, and tracing could lose its state
            return torch.compiler.disable(self._step)(closure)
        return self._step(closure)

    @torch.no_grad()
    def _step(self, closure: Callable[[], Any] | None) -> Any:
        with torch.enable_grad():
            loss = closure() if closure else None
        self.move_parameters()
        return loss

    def move_parameters(self) -> None:
        raise NotImplementedError

    def position_and_gradient(self, x: Tensor, g: Tensor, group: Group) -> tuple[Tensor, Tensor]:
        """x is a copy, which a rule may keep. g has torch's options, unless they are the rule's."""
        x, g = widened(as_real(x)).clone(), widened(as_real(g.to_dense()))
        if group.get("maximize") and "maximize" not in self.names:
            g = -g
        if group.get("weight_decay") and "weight_decay" not in self.names:
            g = g + group["weight_decay"] * x
        return x, g

    def state_dict(self) -> Checkpoint:
        saved = super().state_dict()
        saved["param_groups"] = [
            group | {"checkpoint_mark": self.checkpoint_mark, "shapes": checkpoints.shapes(ours)}
            for group, ours in zip(saved["param_groups"], self.param_groups, strict=True)
        ]
        return saved

    def load_state_dict(self, state_dict: Checkpoint) -> None:
        memories = {name for memory in state_dict["state"].values() for name in memory}
        for group in state_dict["param_groups"]:
            if (
                "foreach" in group  # torch's have this key, but SparseAdam is known by its memory
                or ("checkpoint_mark" not in group and "exp_avg" in memories)
                or group.get("checkpoint_mark") != self.checkpoint_mark
                or not set(self.names) <= set(group)
            ):
                raise CourseError(
                    f"this checkpoint is another optimizer's, and {type(self).__name__} cannot "
                    "use its memory: load it into the kind of optimizer that saved it"
                )
            self.check(group)
        checkpoints.check_parameters(self, state_dict)
        if self.rule in vars(rules).values():  # another rule may remember tensors of any shape
            checkpoints.check_memories(self, state_dict)
        super().load_state_dict(state_dict)
        checkpoints.restore_precision(self, state_dict)
