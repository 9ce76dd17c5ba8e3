"""Checks for lesson 7, CBOW."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_device, on_device_inputs, random_numbers
from utils.exercises.sample_windows import minibatch, on_windows, one_training_step
from utils.models.cbow import cbow_loss, masked_mean

Answer = Callable[..., Any]

_MASKS = ([[1, 1, 1, 1]], [[0, 0, 1, 1], [1, 1, 1, 0], [0, 1, 0, 0]], [[1, 1], [0, 1]])
_WINDOWS = [(random_numbers(n, 3), random_numbers(6, 3), c) for n, c in [(1, 0), (2, 5), (4, 2)]]


def _on_ragged_lists(answer: Answer) -> list[Any]:
    """Any id may pad, on either side, as long as the mask says where."""
    results = []
    for rows in ([[4, 2, 7], [5]], [[3], [0, 8], [6, 0, 0, 1]], [[9, 1]]):
        contexts, mask = map(torch.as_tensor, answer(rows))
        real = [row[keep.bool()] for row, keep in zip(contexts, mask, strict=True)]
        results.append((list(contexts.shape), real))
    return results


def _padding(mark: Callable[[Tensor], Tensor]) -> Answer:
    """Pads with 0; `mark` makes the mask from a table that is padded with -1."""

    def pad(rows: list[list[int]]) -> tuple[Tensor, Tensor]:
        table = pad_sequence([torch.tensor(row) for row in rows], True, -1)
        return table.clamp(min=0), mark(table)

    return pad


def _centre_gradient(weights: Callable[[Tensor, Tensor, int], Tensor]) -> Answer:
    """A gradient whose rows are the mean context vector times `weights(seen, p, n)`."""

    def gradient(u_context: Tensor, v: Tensor, c: int) -> Tensor:
        mean = u_context.mean(0)
        seen = torch.eye(len(v), device=v.device)[c]
        return torch.outer(weights(seen, (v @ mean).softmax(0), len(u_context)), mean)

    return gradient


def _batches() -> list[tuple[Tensor, Tensor]]:
    return [(random_numbers(len(mask), len(mask[0]), 3), on_device(mask).bool()) for mask in _MASKS]


def _on_batches(answer: Answer) -> list[Any]:
    return [answer(vectors.requires_grad_().clone(), mask) for vectors, mask in _batches()]


def _mean_of_a_minibatch(answer: Answer) -> None:
    _, u, _, contexts, mask = minibatch()
    torch.autograd.grad(answer(u[contexts], mask).sum(), u)


def _loss(mean: Answer = masked_mean, log_p: Answer = torch.log_softmax) -> Answer:
    return lambda v, u, c, o, mask: -log_p(mean(u[o], mask) @ v.T, 1).gather(1, c[:, None]).mean()


def _with_gradients(answer: Answer) -> list[Any]:
    results = []
    for vectors, mask in _batches():
        mean = answer(vectors.requires_grad_().clone(), mask)
        if mean.requires_grad:
            mean.backward(random_numbers(*mean.shape))
        results.append((mean, vectors.grad))
    return results


def _total(vectors: Tensor, mask: Tensor) -> Tensor:
    return (vectors * mask[..., None]).sum(1)


def _mean_with_gradient_of(other: Answer) -> Answer:
    def mean(vectors: Tensor, mask: Tensor) -> Tensor:
        carrier = other(vectors, mask)
        return masked_mean(vectors, mask).detach() + (carrier - carrier.detach())

    return mean


EXERCISES = {
    "write-masked-mean": Exercise(
        "masked_mean",
        turn=True,
        observe=_on_batches,
        right=masked_mean,
        mistakes=[
            (
                lambda vectors, mask: vectors.mean(1),
                "You take the padding for words. Use the mask.",
            ),
            (
                lambda vectors, mask: _total(vectors, mask) / mask.shape[1],
                "Short windows come out too small. Divide by the number of real words.",
            ),
            (
                lambda vectors, mask: vectors.sum(1) / mask.sum(1, keepdim=True),
                "You divide by the right number, but the padding is still in your sum.",
            ),
            (
                lambda vectors, mask: _total(vectors, mask) / mask.sum(),
                "You count the words of the whole batch. Each window has its own number.",
            ),
            (_total, "That is the sum. What should a window's weights add up to?"),
        ],
        workload=_mean_of_a_minibatch,
        slow_hint="Multiply all the vectors by `mask[..., None]` at once, and sum along one axis.",
    ),
    "write-cbow-loss": Exercise(
        "cbow_loss",
        turn=True,
        observe=on_windows,
        right=cbow_loss,
        mistakes=[
            (
                lambda *given: -cbow_loss(*given),
                "That is the mean of log P, which we want to raise. Which sign has the loss?",
            ),
            (
                lambda v, u, c, o, mask: len(c) * cbow_loss(v, u, c, o, mask),
                "That is the sum over the windows. Divide it by their number.",
            ),
            (
                lambda v, u, *windows: cbow_loss(u, v, *windows),
                "The matrices have changed roles. A context word's vector is a row of `u`.",
            ),
            (
                lambda v, u, *windows: cbow_loss(u, u, *windows),
                "You use `u` twice. The words to be guessed are the rows of `v`.",
            ),
            (
                _loss(mean=lambda vectors, mask: vectors.mean(1)),
                "You take the padding for words. Use the mask.",
            ),
            (_loss(log_p=torch.softmax), "The logarithm is missing."),
        ],
        workload=one_training_step,
        slow_hint="`masked_mean(u[contexts], mask) @ v.T` scores all the windows at once.",
    ),
    "context-row-gradient": Exercise(
        "row_gradient",
        right=6,
        mistakes=[
            (3, "That is the share of one position. How many positions does the word fill?"),
            (4, "Does the padding take a share?"),
            (2, "Count the real words in the window, and the positions that this word fills."),
            (24, "That is word2vec's undivided update. What does the mean do to a gradient?"),
            (12, "That is the gradient for the mean. How much of the mean is this word?"),
        ],
        hint="Write out the mean of this window, and differentiate it by the word's vector.",
    ),
    "pad-windows": Exercise(
        "pad",
        observe=_on_ragged_lists,
        right=_padding(lambda table: table >= 0),
        mistakes=[
            (_padding(lambda table: table > 0), "You lose a word. Is every 0 padding?"),
            (_padding(lambda table: table < 0), "Your mask marks the padding, not the words."),
            (
                lambda rows: _padding(lambda table: table >= 0)(rows)[::-1],
                "The two tables have changed places. Return the contexts first.",
            ),
            (_padding(lambda table: table > -2), "Your mask takes the padding for words."),
        ],
    ),
    "centre-gradient": Exercise(
        "centre_gradient",
        observe=on_device_inputs(*_WINDOWS),
        right=_centre_gradient(lambda seen, p, n: seen - p),
        mistakes=[
            (
                _centre_gradient(lambda seen, p, n: p - seen),
                "That is the gradient of the loss. Which way does log P rise?",
            ),
            (
                _centre_gradient(lambda seen, p, n: (seen - p) / n),
                "You divide by n twice. Is it not inside the mean already?",
            ),
            (
                _centre_gradient(lambda seen, p, n: (seen - p) * n),
                "Which vector do the centre vectors meet: the sum, or the mean?",
            ),
            (
                _centre_gradient(lambda seen, p, n: seen * (1 - p)),
                "Only one row moves. In which term do all the other words appear?",
            ),
            (
                _centre_gradient(lambda seen, p, n: 1 - p),
                "You treat every word as if it had been the centre.",
            ),
        ],
    ),
    "repair-window-means": Exercise(
        "window_means",
        observe=on_device_inputs(*_batches()),
        right=masked_mean,
        buggy=lambda vectors, mask: _total(vectors, mask) / mask.sum(),
        mistakes=[
            (
                lambda vectors, mask: _total(vectors, mask) / mask.shape[1],
                "Short windows now come out too small. What should you count?",
            ),
            (
                lambda vectors, mask: _total(vectors, mask) * len(mask) / mask.sum(),
                "You divide by the average length. Each window has its own.",
            ),
            (_total, "That is the sum. What should a window's weights add up to?"),
        ],
    ),
    "undivided-mean": Exercise(
        "undivided_mean",
        observe=_with_gradients,
        right=_mean_with_gradient_of(_total),
        mistakes=[
            (masked_mean, "The value is right, but the gradient is still divided."),
            (_total, "The gradient is right, but the value is the sum."),
            (
                lambda vectors, mask: masked_mean(vectors, mask).detach(),
                "The value is right, but now no gradient gets through at all.",
            ),
            (
                _mean_with_gradient_of(lambda vectors, mask: vectors.sum(1)),
                "Nearly: the padding gets a gradient too.",
            ),
        ],
        hint="You need the value of the masked mean, and the gradient of the masked sum.",
    ),
}
