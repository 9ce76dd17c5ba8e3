"""Checks for lesson 17, AdamW and Muon."""

from collections.abc import Callable

import torch
from torch import Tensor

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_inputs, one_large_step, paths_with
from utils.optim.rules import adam, adamw, newton_schulz
from utils.optim.state import Rule

MatrixFunction = Callable[[Tensor], Tensor]

_MILD = torch.tensor([[3.0, 1], [-1, 2]])
_CROWDED = torch.tensor([[5.0, 4, 4, 4], [4, 5, 3, 4], [4, 4, 5, 3]])
_FULL = torch.tensor([[3.0, 1, 0], [-1, 2, 5]])
_UNEVEN = torch.tensor([[1.0, 0], [0, 2e-5]])
_THIN = torch.tensor([[1.0, 2, 0], [2, 4, 0], [0, 1, 3]])  # one singular value is 0


def _cubic(size: MatrixFunction, cube: MatrixFunction = lambda y: y @ y.T @ y) -> MatrixFunction:
    def iterate(matrix: Tensor) -> Tensor:
        y = matrix / size(matrix)
        for _ in range(40):
            y = 1.5 * y - 0.5 * cube(y)
        return y

    return iterate


def _adamw_with(old: Callable[[Tensor, float, float], Tensor]) -> Rule:
    """Adam's step, taken from `old(x, η, δ)`."""
    return lambda x, g, state, *, weight_decay, **s: adam(
        old(x, s["lr"], weight_decay), g, state, **s
    )


def _quintic(
    start: MatrixFunction = lambda m: m / m.norm().clamp(min=1e-7),
    power: Callable[[Tensor, int], Tensor] = lambda y, k: (y @ y.T).matrix_power(k // 2) @ y,
) -> Callable[[Tensor, int], Tensor]:
    def iterate(matrix: Tensor, rounds: int = 5) -> Tensor:
        y = start(matrix)
        for _ in range(rounds):
            y = 3.4445 * y - 4.7750 * power(y, 3) + 2.0315 * power(y, 5)
        return y

    return iterate


def _with_singular_values(change: MatrixFunction) -> MatrixFunction:
    def rebuild(matrix: Tensor) -> Tensor:
        left, values, right = torch.linalg.svd(matrix, full_matrices=False)
        return left * change(values) @ right

    return rebuild


EXERCISES = {
    "decoupled-decay": Exercise(
        "adamw",
        turn=True,
        observe=paths_with(
            {"lr": 0.1, "weight_decay": 0.5},
            {"lr": 0.3, "betas": (0.5, 0.9), "eps": 0.01, "weight_decay": 0.2},
        ),
        workload=one_large_step(lr=0.1),
        right=adamw,
        mistakes=[
            (
                lambda x, g, state, *, weight_decay, **s: adam(x, g + weight_decay * x, state, **s),
                "That is the L2 penalty again. Give `adam` the plain gradient, and shrink x.",
            ),
            (
                _adamw_with(lambda x, lr, delta: (1 - delta) * x),
                "You take the share δ off each weight. The share should be η times δ.",
            ),
            (
                lambda x, g, state, *, lr, weight_decay, **_: adamw(
                    x, g, state, lr=lr, weight_decay=weight_decay
                ),
                "The decay is right. Now pass `betas` and `eps` on to `adam`.",
            ),
        ],
    ),
    "write-newton-schulz": Exercise(
        "newton_schulz",
        turn=True,
        observe=on_inputs((_MILD, 1), _MILD, _FULL, (_FULL.T, 3), (_MILD, 0), 0 * _MILD),
        workload=lambda iterate: iterate(torch.eye(64)),
        right=newton_schulz,
        mistakes=[
            (
                _quintic(power=torch.pow),
                "You raise each entry to a power. The singular values need matrix products: `@`.",
            ),
            (
                _quintic(start=lambda m: m),
                "A singular value far above 1 runs away. Divide by the norm before the loop.",
            ),
            (
                _quintic(start=lambda m: m / m.norm()),
                "Only a matrix of zeros goes wrong: it gives 0/0. Keep the norm at 1e-7 or more.",
            ),
        ],
        atol=1e-4,
    ),
    "resting-weights": Exercise(
        "resting_places",
        right=(-30, -10),
        mistakes=[
            ((30, 10), "The sizes are right. Which way does a positive gradient push x?"),
            ((-10, -30), "These are the right places, in the wrong order."),
            ((-30, -30), "The first is right. Does the size of the gradient reach AdamW's step?"),
            ((-10, -10), "The second is right. Where is the gradient, with its penalty, zero?"),
        ],
        hint="For each rule, find the x at which a step changes nothing. Answer with two numbers.",
        rtol=0.02,
    ),
    "nesterov-rate-limit": Exercise(
        "largest_rate",
        observe=on_inputs((4, 0.9), (25, 0.4), (0.5, 0)),
        right=lambda curvature, gamma: (2 + 2 * gamma) / (1 + 2 * gamma) / curvature,
        mistakes=[
            (
                lambda curvature, gamma: (2 + 2 * gamma) / curvature,
                "That is plain momentum's limit. Nesterov steps by g + γv, not by v.",
            ),
            (
                lambda curvature, gamma: 2 / curvature,
                "That is gradient descent's limit. What does γv add to the step?",
            ),
            (
                lambda curvature, gamma: 2 * (1 - gamma) / curvature,
                "That takes g to be steady. Here the last velocity has the opposite sign.",
            ),
            (
                lambda curvature, gamma: (1 + gamma) / (1 + 2 * gamma) / curvature,
                "That is half of the limit. How long is a step from x to −x?",
            ),
        ],
    ),
    "repair-newton-schulz": Exercise(
        "repaired_cubic",
        observe=on_inputs(10 * _MILD, _MILD / 1000, _CROWDED, 1 + 2 * torch.eye(128)),
        right=_cubic(torch.norm),
        buggy=_cubic(lambda matrix: matrix.abs().max()),
        mistakes=[
            (
                _cubic(lambda matrix: matrix.new_ones(())),
                "Now nothing limits the singular values. What does a round do to σ = 3?",
            ),
            (
                _cubic(lambda matrix: matrix.square().sum()),
                "Dividing by the squared length makes a small matrix large. Is a root missing?",
            ),
            (
                _cubic(lambda matrix: matrix.abs().max(), lambda y: y**3),
                "That cubes each entry, and ends at their signs. The loop was right as it was.",
            ),
        ],
        atol=1e-5,
    ),
    "exact-orthogonalization": Exercise(
        "orthogonalize",
        observe=on_inputs(_FULL, _FULL.T, 1e-8 * _FULL, _THIN, _UNEVEN),  # in one, every σ is tiny
        right=_with_singular_values(lambda values: values > 1e-6 * values[0]),
        mistakes=[
            (
                _with_singular_values(torch.ones_like),
                "A direction with σ = 0 has become as strong as the rest. Leave it out.",
            ),
            (
                _with_singular_values(lambda values: values > 1e-6),
                "A matrix of tiny numbers loses every direction. Compare σ with the largest one.",
            ),
            (
                _with_singular_values(lambda values: values / values[0]),
                "Only the largest singular value is 1. The others keep their proportions.",
            ),
        ],
        atol=1e-5,
    ),
}
