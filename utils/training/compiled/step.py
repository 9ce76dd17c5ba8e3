"""One step of negative sampling on a span, in the parts from which the models' kernels are made.

With the span's inputs as the rows of A and its targets as the rows of T, the step is

    E = lr * (seen - weight * σ(A Tᵀ)),   A += E T,   T += Eᵀ A.

Input i meets only the `band` words from target i on, and the noise words, so E keeps only those.
It is stored with the 16 inputs side by side, where one instruction serves them all.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from utils.jit import inline
from utils.training.compiled.rows import Table, new_table
from utils.training.compiled.simd import (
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
    seen: NDArray[np.float32]  # (band, RUN): how far input i should say yes to word i + k
    near: NDArray[np.float32]  # (band, RUN): the scores of those pairs, and then their errors
    far: NDArray[np.float32]  # (noise words, RUN): the same for the noise
    band: int
    noise_count: int
    share: np.float32  # how many of a prediction's K noise words each one stands for
    bearable: np.float32  # the most error that a step may answer in full


def new_room(dim: int, band: int, noise_count: int, negatives: int, bearable: float) -> Room:
    tables = new_table(RUN, dim), new_table(RUN + band - 1 + noise_count, dim)
    seen, near, far = (new_table(rows, RUN)["x"] for rows in (band, band, noise_count))
    share = np.float32(negatives / noise_count)
    return Room(*tables, seen, near, far, band, noise_count, share, np.float32(bearable))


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
def mean_of(table: Table, rows: NDArray[np.integer], weight_of_first: float = 1) -> Any:
    weight = np.float32(weight_of_first)
    summed = weight * load(table[rows[0]])
    for k in range(1, len(rows)):
        summed = summed + load(table[rows[k]])
    return summed * (np.float32(1) / (weight + np.float32(len(rows) - 1)))


@inline
def fetch_targets(room: Room, outputs: Table, words: Ids, noise: Ids) -> None:
    """Copy T out of the table. `words` starts at the span's left margin."""
    width = RUN + room.band - 1
    for t in range(width):
        store(room.targets[t], shortened(load(outputs[words[t]])))
    for k in range(room.noise_count):
        store(room.targets[np.uint64(width + k)], shortened(load(outputs[noise[k]])))


@inline
def take_input(room: Room, i: int, a: Any) -> None:
    store(room.inputs[i], shortened(a))


@inline
def score(room: Room) -> None:
    """Work out A Tᵀ."""
    for k in range(room.band):
        store_lanes(room.near[k], 0, dots(room.inputs, room.targets, k, 1))
    for k in range(room.noise_count):
        store_lanes(room.far[k], 0, dots(room.inputs, room.targets, RUN + room.band - 1 + k, 0))


@inline
def turn_scores_into_errors(room: Room, lr: np.float32, repeats: np.float32) -> None:
    """Make E. If the errors that one row may collect add up to too much, shorten the whole step.

    All of a span's pairs see the same old vectors, so nothing else would stop them overshooting.
    """
    sizes = predictions = 0 * load_lanes(room.seen[0], 0)
    for k in range(room.band):
        seen = load_lanes(room.seen[k], 0)
        errors = seen * (1 - sigmoid(load_lanes(room.near[k], 0)))
        store_lanes(room.near[k], 0, errors)
        predictions, sizes = predictions + seen, sizes + errors
    for k in range(room.noise_count):
        errors = predictions * room.share * sigmoid(load_lanes(room.far[k], 0))
        store_lanes(room.far[k], 0, errors)
        sizes = sizes + errors
    burden = total(sizes) / np.float32(RUN) * max(repeats * repeats / np.float32(4), np.float32(1))
    rate = lr * room.bearable / max(burden, room.bearable)
    for k in range(room.band):
        store_lanes(room.near[k], 0, shortened(rate * load_lanes(room.near[k], 0)))
    for k in range(room.noise_count):
        store_lanes(room.far[k], 0, shortened(-rate * load_lanes(room.far[k], 0)))


@inline
def step_of_input(room: Room, i: int) -> Any:
    """Row i of E T."""
    step = room.near[0, i] * load(room.targets[i])
    for k in range(1, room.band):
        step = plus_times(step, room.near[k, i], load(room.targets[np.uint64(i + k)]))
    for k in range(room.noise_count):
        step = plus_times(
            step, room.far[k, i], load(room.targets[np.uint64(RUN + room.band - 1 + k)])
        )
    return step


@inline
def move_targets(room: Room, outputs: Table, words: Ids, noise: Ids, next_noise: Ids) -> None:
    """Add Eᵀ A to the table, while the next span's rows are on their way from memory."""
    for t in range(RUN + room.band - 1):
        row = load(outputs[words[t]])
        for i in range(max(t - room.band + 1, 0), min(t + 1, RUN)):
            row = plus_times(
                row, room.near[np.uint64(t - i), np.uint64(i)], load(room.inputs[np.uint64(i)])
            )
        store(outputs[words[t]], row)
        if t < RUN:
            prefetch(outputs[words[np.uint64(RUN + room.band - 1 + t)]])
    for k in range(room.noise_count):
        row = load(outputs[noise[k]])
        for i in range(RUN):
            row = plus_times(row, room.far[k, i], load(room.inputs[i]))
        store(outputs[noise[k]], row)
        prefetch(outputs[next_noise[k]])


@inline
def tally_loss(room: Room, span: int, tally: NDArray[np.float64]) -> None:
    """Now and then, add one input's loss to tally[0] and its predictions to tally[1]."""
    if span % LOSS_EVERY:
        return
    i, predictions = span // LOSS_EVERY % RUN, 0.0
    for k in range(room.band):
        predictions += room.seen[k, i]
        tally[0] += room.seen[k, i] * np.logaddexp(np.float32(0), -room.near[k, i])
    for k in range(room.noise_count):
        tally[0] += room.share * predictions * np.logaddexp(np.float32(0), room.far[k, i])
    tally[1] += predictions
