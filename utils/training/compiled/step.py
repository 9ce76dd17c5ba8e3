"""One step of negative sampling on a span, in the parts from which the models' kernels are made.

With the span's inputs as the rows of A and its targets as the rows of T, the step is

    E = lr * (seen - weight * σ(A Tᵀ)),   A += E T,   T += Eᵀ A.

Input i meets only the `band` words from target i on, and the noise words, so E keeps only those.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from utils.jit import inline
from utils.training.compiled.rows import Table, new_table
from utils.training.compiled.simd import (
    LANES,
    at_least,
    at_most,
    dots,
    load,
    load_lanes,
    plus_times,
    prefetch,
    shortened,
    store,
    store_lanes,
    total,
)
from utils.training.spans import RUN

Ids = NDArray[np.uint32]
LOSS_EVERY = 8  # spans give one centre's loss; it is only for show, and logarithms are slow


class Room(NamedTuple):
    """Where one thread works on a span. It is small enough to stay in the fastest cache."""

    inputs: Table  # A
    targets: Table  # T: the span's words with their margins, then its noise words
    seen: NDArray[np.float32]  # (RUN, band): how far each input should say yes to each word
    near: NDArray[np.float32]  # (RUN, band): the scores of those pairs, and then their errors
    far: NDArray[np.float32]  # (RUN, noise words): the same for the noise
    band: int
    noise_count: int
    shares: NDArray[np.float32]  # how many of a prediction's K noise words each one stands for
    bearable: np.float32  # the most error that a step may answer in full


def new_room(dim: int, band: int, noise_count: int, negatives: int, bearable: float) -> Room:
    def matrix(columns: int) -> NDArray[np.float32]:
        return new_table(RUN, columns)["x"].view(np.float32).reshape(RUN, -1)

    tables = new_table(RUN, dim), new_table(RUN + band - 1 + noise_count, dim)
    matrices = matrix(band), matrix(band), matrix(noise_count)
    shares = np.pad(np.full(noise_count, negatives / noise_count, np.float32), (0, LANES))
    return Room(*tables, *matrices, band, noise_count, shares, np.float32(bearable))


@inline
def sigmoid(scores: Any) -> Any:
    """1 / (1 + exp(-score)), with exp(x) as exp(x / 32) ** 32, and that from its series."""
    x = at_most(at_least(scores, -12), 12) * (-1 / 32)
    e = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24))))
    for _ in range(5):
        e = e * e
    return 1 / (1 + e)


@inline
def add(row: Any, vector: Any) -> None:
    store(row, load(row) + vector)


@inline
def fetch_targets(room: Room, outputs: Table, words: Ids, noise: Ids) -> None:
    """Copy T out of the table. `words` starts at the span's left margin."""
    width = RUN + room.band - 1
    for t in range(width):
        store(room.targets[t], shortened(load(outputs[words[t]])))
    for k in range(room.noise_count):
        store(room.targets[np.uint64(width + k)], shortened(load(outputs[noise[k]])))


@inline
def score(room: Room, i: int, a: Any) -> None:
    """Take the vector a as input i, and work out its row of A Tᵀ."""
    a = shortened(a)
    store(room.inputs[i], a)
    for k in range(0, room.band, LANES):
        store_lanes(room.near[i], k, dots(a, room.targets, i + k, room.band - k))
    for k in range(0, room.noise_count, LANES):
        first = RUN + room.band - 1 + k
        store_lanes(room.far[i], k, dots(a, room.targets, first, room.noise_count - k))


@inline
def turn_scores_into_errors(room: Room, lr: np.float32, repeats: np.float32) -> None:
    """Make E. If the errors that one row may collect add up to too much, shorten the whole step.

    All of a span's pairs see the same old vectors, so nothing else would stop them overshooting.
    """
    sizes = 0 * load_lanes(room.seen[0], 0)
    for i in range(RUN):
        predictions = np.float32(0)
        for k in range(0, room.band, LANES):
            seen = load_lanes(room.seen[i], k)
            errors = seen * (1 - sigmoid(load_lanes(room.near[i], k)))
            store_lanes(room.near[i], k, errors)
            predictions, sizes = predictions + total(seen), sizes + errors
        for k in range(0, room.noise_count, LANES):
            errors = predictions * load_lanes(room.shares, k) * sigmoid(load_lanes(room.far[i], k))
            store_lanes(room.far[i], k, errors)
            sizes = sizes + errors
    burden = total(sizes) / np.float32(RUN) * max(repeats * repeats / np.float32(4), np.float32(1))
    rate = lr * room.bearable / max(burden, room.bearable)
    for i in range(RUN):
        for k in range(0, room.band, LANES):
            store_lanes(room.near[i], k, shortened(rate * load_lanes(room.near[i], k)))
        for k in range(0, room.noise_count, LANES):
            store_lanes(room.far[i], k, shortened(-rate * load_lanes(room.far[i], k)))


@inline
def step_of_input(room: Room, i: int) -> Any:
    """Row i of E T."""
    step = room.near[i, 0] * load(room.targets[i])
    for k in range(1, room.band):
        step = plus_times(step, room.near[i, k], load(room.targets[np.uint64(i + k)]))
    for k in range(room.noise_count):
        step = plus_times(
            step, room.far[i, k], load(room.targets[np.uint64(RUN + room.band - 1 + k)])
        )
    return step


@inline
def move_targets(room: Room, outputs: Table, words: Ids, noise: Ids, next_noise: Ids) -> None:
    """Add Eᵀ A to the table, while the next span's rows are on their way from memory."""
    for t in range(RUN + room.band - 1):
        row = load(outputs[words[t]])
        for i in range(max(t - room.band + 1, 0), min(t + 1, RUN)):
            row = plus_times(
                row, room.near[np.uint64(i), np.uint64(t - i)], load(room.inputs[np.uint64(i)])
            )
        store(outputs[words[t]], row)
        if t < RUN:
            prefetch(outputs[words[np.uint64(RUN + room.band - 1 + t)]])
    for k in range(room.noise_count):
        row = load(outputs[noise[k]])
        for i in range(RUN):
            row = plus_times(row, room.far[i, k], load(room.inputs[i]))
        store(outputs[noise[k]], row)
        prefetch(outputs[next_noise[k]])


@inline
def tally_loss(room: Room, span: int, tally: NDArray[np.float64]) -> None:
    """Now and then, add one input's loss to tally[0] and its predictions to tally[1]."""
    if span % LOSS_EVERY:
        return
    i, predictions = span // LOSS_EVERY % RUN, 0.0
    for k in range(room.band):
        predictions += room.seen[i, k]
        tally[0] += room.seen[i, k] * np.logaddexp(np.float32(0), -room.near[i, k])
    for k in range(room.noise_count):
        tally[0] += room.shares[k] * predictions * np.logaddexp(np.float32(0), room.far[i, k])
    tally[1] += predictions
