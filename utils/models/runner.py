"""The training loop that all the readable models share."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from utils.progress import progress_bar


def random_table(rows: int, dim: int, generator: torch.Generator, scale: float = 0.1) -> Tensor:
    """A trainable table of small random vectors, on the generator's device."""
    table = torch.randn(rows, dim, generator=generator, device=generator.device)
    return (scale * table).requires_grad_()


def minibatches(
    data: Sequence[Tensor], size: int, generator: torch.Generator, epochs: int = 1
) -> Iterator[tuple[Tensor, ...]]:
    """The same `size` rows of each tensor in `data`, in a new random order in every epoch."""
    for _ in range(epochs):
        order = torch.randperm(len(data[0]), generator=generator, device=data[0].device)
        for rows in order.split(size):
            yield tuple(tensor[rows] for tensor in data)


def fit(
    loss: Callable[..., Tensor],
    tables: Sequence[Tensor],
    batches: Iterable[Sequence[Tensor]],
    optimizer: torch.optim.Optimizer,
    steps: int | None = None,
) -> NDArray[np.float64]:
    """Take one step down `loss(*tables, *batch)` for each batch, and return every step's loss.

    `steps` tells the progress bar how many batches to expect. The losses come back in float64,
    because a float32 total stops growing, and only at the end, so that a GPU never waits.
    """
    # One tensor, not a list of them: tiny tensors that stay alive fragment the heap by gigabytes.
    losses = torch.empty(0, device=tables[0].device)
    for batch in progress_bar(batches, total=steps, unit="step"):
        optimizer.zero_grad()
        value = loss(*tables, *batch)
        value.backward()
        optimizer.step()
        losses = torch.cat([losses, value.detach().reshape(1)])
    return losses.cpu().numpy().astype(np.float64)
