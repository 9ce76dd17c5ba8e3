"""The random part of word2vec: which tokens stay, how far windows reach, and the noise words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from utils.jit import inline, kernel

ONE = 2**32  # chances are kept as whole numbers out of this


class Windows(NamedTuple):
    """Window `n` has the centre `words[n]` and the context `words[first[n]:last[n]]` round it.

    `targets[n]` is the centre word again, followed by the window's noise words.
    """

    words: NDArray[np.uint32]
    first: NDArray[np.int32]
    last: NDArray[np.int32]
    targets: NDArray[np.uint32]


@inline
def random_bits(state: np.uint64) -> tuple[np.uint64, np.uint64, np.uint64]:
    """SplitMix64: the next state, and two random whole numbers below ONE."""
    state += np.uint64(0x9E3779B97F4A7C15)
    z = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    return state, z >> np.uint64(32), z & np.uint64(ONE - 1)


@inline
def below(bits: np.uint64, limit: int) -> np.uint64:
    """Scale a random number below ONE to one below `limit`."""
    return bits * np.uint64(limit) >> np.uint64(32)


@kernel
def alias_table(weights: NDArray[np.float64]) -> NDArray[np.uint32]:
    """Walker's table, which draws word i in proportion to `weights[i]` with one look-up.

    Pick a row i at random. With the chance in its first column take i, else its second column.
    """
    height = weights * (len(weights) / weights.sum())
    table = np.empty((len(weights), 2), dtype=np.uint32)
    for i in range(len(weights)):
        table[i, 0], table[i, 1] = ONE - 1, i
    short = [i for i in range(len(weights)) if height[i] < 1]
    tall = [i for i in range(len(weights)) if height[i] >= 1]
    while short and tall:
        i, donor = short.pop(), tall[-1]
        table[i, 0], table[i, 1] = int(height[i] * ONE), donor
        height[donor] -= 1 - height[i]
        if height[donor] < 1:
            short.append(tall.pop())
    return table


@kernel
def draw_windows(
    ids: NDArray[np.int32],
    line_starts: NDArray[np.int64],
    keep: NDArray[np.uint32],
    noise: NDArray[np.uint32],
    window: int,
    negatives: int,
    state: np.uint64,
) -> Windows:
    """Subsample the lines `ids[line_starts[n]:line_starts[n + 1]]` and cut them into windows."""
    size = line_starts[-1] - line_starts[0]
    words = np.empty(size, dtype=np.uint32)
    first, last = np.empty(size, dtype=np.int32), np.empty(size, dtype=np.int32)
    count = 0
    for line in range(len(line_starts) - 1):
        begin = count
        for place in range(line_starts[line], line_starts[line + 1]):
            state, coin, _ = random_bits(state)
            words[count] = ids[place]
            count += coin <= keep[ids[place]]  # no branch for the processor to guess wrong
        if count == begin + 1:  # a word on its own has no context
            count = begin
        for n in range(begin, count):
            state, bits, _ = random_bits(state)
            reach = 1 + np.int64(below(bits, window))
            first[n], last[n] = max(begin, n - reach), min(count, n + reach + 1)
    targets = np.empty((count, 1 + negatives), dtype=np.uint32)
    for n in range(count):
        targets[n, 0] = words[n]
        for k in range(1, 1 + negatives):
            state, bits, coin = random_bits(state)
            row = below(bits, len(noise))
            own, other = np.uint32(row), noise[row, 1]
            targets[n, k] = own if coin < noise[row, 0] else other
    return Windows(words[:count], first[:count], last[:count], targets)
