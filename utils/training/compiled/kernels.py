"""Skip-gram, CBOW and fastText as compiled loops round one shared step, `learn`.

In all three the context predicts the centre word. So a window has one set of targets, its centre
and its noise words, and those rows stay in the processor's cache while the window is worked on.
Each kernel returns the summed loss of a sample of its predictions, and the size of that sample.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from utils.jit import inline, kernel
from utils.training.compiled.rows import Table
from utils.training.compiled.sampling import Windows
from utils.training.compiled.simd import Vector, dot, load, prefetch, store

Ids = NDArray[np.uint32]
Pieces = tuple[NDArray[np.int32], NDArray[np.int64]]

LOSS_EVERY = 32  # windows; the loss is only for show, and logarithms are slow
EDGE, STEPS = 12, 32  # the table holds scores from -EDGE to EDGE, STEPS of them to a unit
SIGMOID = (1 / (1 + np.exp(-np.arange(-EDGE * STEPS, EDGE * STEPS + 2) / STEPS))).astype(np.float32)


@inline
def sigmoid(score: np.float32) -> np.float32:
    """1 / (1 + exp(-score)), along a straight line between two entries of a table."""
    score = score if score > np.float32(-EDGE) else np.float32(-EDGE)  # NaN ends up here too
    score = score if score < np.float32(EDGE) else np.float32(EDGE)
    place = (score + np.float32(EDGE)) * np.float32(STEPS)
    i = np.uint32(place)
    return SIGMOID[i] + (place - np.float32(i)) * (SIGMOID[i + 1] - SIGMOID[i])


@inline
def add(row: Any, vector: Vector) -> None:
    store(row, load(row) + vector)


@inline
def learn(v: Any, outputs: Table, targets: Ids, lr: np.float32, steps: NDArray[np.float32]) -> Any:
    """One step of negative sampling: v should score high with targets[0] and low with the rest.

    Moves the targets' rows, and returns how far v should move. `steps` is room to work in.
    """
    for k in range(len(targets)):
        steps[k] = dot(v, load(outputs[targets[k]]))
    for k in range(len(targets)):
        steps[k] = lr * (np.float32(k == 0) - sigmoid(steps[k]))
    change = 0 * v
    for k in range(len(targets)):
        u = load(outputs[targets[k]])
        change = change + steps[k] * u
        store(outputs[targets[k]], u + steps[k] * v)
    return change


@inline
def loss_of(v: Vector, outputs: Table, targets: Ids) -> float:
    """The loss that `learn` descends."""
    loss = 0.0
    for k in range(len(targets)):
        score = dot(v, load(outputs[targets[k]]))
        loss += np.logaddexp(0.0, -score if k == 0 else score)
    return loss


@inline
def fetch_ahead(inputs: Table, outputs: Table, words: Ids, targets: Ids, n: int) -> None:
    """Have the rows of the coming windows on their way from memory while window n is trained."""
    prefetch(inputs[words[min(n + 8, len(words) - 1)]])
    for k in range(targets.shape[1]):
        prefetch(outputs[targets[min(n + 1, len(words) - 1), k]])


@kernel
def skipgram(inputs: Table, outputs: Table, windows: Windows, lr: np.float32) -> tuple[float, int]:
    """Each word of the context predicts the centre."""
    words, first, last, targets = windows
    steps = np.empty(targets.shape[1], dtype=np.float32)
    loss, measured = 0.0, 0
    for n in range(len(words)):
        fetch_ahead(inputs, outputs, words, targets, n)
        for c in range(first[n], last[n]):
            if c != n:
                v = load(inputs[words[c]])
                if n % LOSS_EVERY == 0:
                    loss, measured = loss + loss_of(v, outputs, targets[n]), measured + 1
                add(inputs[words[c]], learn(v, outputs, targets[n], lr, steps))
    return loss, measured


@kernel
def cbow(inputs: Table, outputs: Table, windows: Windows, lr: np.float32) -> tuple[float, int]:
    """The mean of the context predicts the centre; each word gets the undivided gradient."""
    words, first, last, targets = windows
    steps = np.empty(targets.shape[1], dtype=np.float32)
    loss, measured = 0.0, 0
    for n in range(len(words)):
        fetch_ahead(inputs, outputs, words, targets, n)
        size = last[n] - first[n] - 1
        if size == 0:
            continue
        total = 0 * load(inputs[words[n]])
        for c in range(first[n], last[n]):
            if c != n:
                total = total + load(inputs[words[c]])
        mean = total * (1 / size)
        if n % LOSS_EVERY == 0:
            loss, measured = loss + loss_of(mean, outputs, targets[n]), measured + 1
        change = learn(mean, outputs, targets[n], lr, steps)
        for c in range(first[n], last[n]):
            if c != n:
                add(inputs[words[c]], change)
    return loss, measured


@inline
def mean_of(table: Table, rows: NDArray[np.int32]) -> Any:
    total = load(table[rows[0]])
    for i in range(1, len(rows)):
        total = total + load(table[rows[i]])
    return total * (1 / len(rows))


@kernel
def fasttext(
    inputs: Table, outputs: Table, windows: Windows, lr: np.float32, pieces: Pieces, ring: Table
) -> tuple[float, int]:
    """Skip-gram on the mean of each word's pieces; each piece gets the undivided gradient.

    A word's mean is taken once, as it comes within reach of the centre, and is trained in
    `ring[0]`, which has 2 * window + 1 rows. As it goes out of reach, its pieces all move as far
    as it did from where it began, `ring[1]`.
    """
    words, first, last, targets = windows
    rows, starts = pieces
    now, began = ring[0], ring[1]
    size, reach = len(now), len(now) // 2
    steps = np.empty(targets.shape[1], dtype=np.float32)
    loss, measured = 0.0, 0
    for n in range(-reach, len(words) + reach):
        coming, going = n + reach, n - reach
        if coming < len(words):
            mean = mean_of(inputs, rows[starts[words[coming]] : starts[words[coming] + 1]])
            store(now[coming % size], mean)
            store(began[coming % size], mean)
            soon = words[min(coming + 1, len(words) - 1)]
            for i in range(starts[soon], starts[soon + 1]):
                prefetch(inputs[rows[i]])
        if 0 <= n < len(words):
            fetch_ahead(inputs, outputs, words, targets, n)
            for c in range(first[n], last[n]):
                if c != n:
                    v = load(now[c % size])
                    if n % LOSS_EVERY == 0:
                        loss, measured = loss + loss_of(v, outputs, targets[n]), measured + 1
                    add(now[c % size], learn(v, outputs, targets[n], lr, steps))
        if going >= 0:
            change = load(now[going % size]) - load(began[going % size])
            for i in range(starts[words[going]], starts[words[going] + 1]):
                add(inputs[rows[i]], change)
    return loss, measured


@kernel
def compose(inputs: Table, pieces: Pieces) -> None:
    """Replace each word's own row by the mean of its pieces."""
    rows, starts = pieces
    for word in range(len(starts) - 1):
        store(inputs[word], mean_of(inputs, rows[starts[word] : starts[word + 1]]))
