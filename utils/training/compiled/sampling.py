"""The random part of word2vec: which tokens stay, how far windows reach, and the noise words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from utils.jit import inline, kernel
from utils.training.spans import NO_LINE, RUN

ONE = 2**32  # chances are kept as whole numbers out of this


class Spans(NamedTuple):
    """A subsampled stretch of text. Span s has the centres from `window + s * RUN` on."""

    words: NDArray[np.uint32]  # with padding at both ends
    lines: NDArray[np.float32]  # each word's line; all padding has lines of its own
    radii: NDArray[np.uint8]  # a random one for each word
    noise: NDArray[np.uint32]  # a row for each span, and one to spare
    repeats: NDArray[np.float32]  # how often each span holds its commonest centre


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
def alias_table(chances: NDArray[np.float64]) -> NDArray[np.uint32]:
    """Walker's table, which draws word i with the chance `chances[i]`, in one look-up.

    Pick a row i at random. With the chance in its first column take i, else its second column.
    """
    height = chances * len(chances)
    table = np.empty((len(chances), 2), dtype=np.uint32)
    for i in range(len(chances)):
        table[i, 0], table[i, 1] = ONE - 1, i
    short = [i for i in range(len(chances)) if height[i] < 1]
    tall = [i for i in range(len(chances)) if height[i] >= 1]
    while short and tall:
        i, donor = short.pop(), tall[-1]
        table[i, 0], table[i, 1] = int(height[i] * ONE), donor
        height[donor] -= 1 - height[i]
        if height[donor] < 1:
            short.append(tall.pop())
    return table


@inline
def count_repeats(centres: NDArray[np.uint32]) -> NDArray[np.float32]:
    repeats = np.ones(-(-len(centres) // RUN), np.float32)
    for span in range(len(centres) // RUN):
        some, most = centres[span * RUN :], np.uint32(0)
        for i in range(RUN):
            same = np.uint32(0)
            for j in range(RUN):
                same += np.uint32(some[i] == some[j])
            most = max(most, np.uint32(same))
        repeats[span] = most
    return repeats


@kernel
def draw_spans(
    ids: NDArray[np.int32],
    line_starts: NDArray[np.int64],
    keep: NDArray[np.uint32],
    alias: NDArray[np.uint32],
    window: int,
    noise_count: int,
    state: np.uint64,
) -> Spans:
    """Subsample the lines `ids[line_starts[n]:line_starts[n + 1]]`, and draw the spans' noise."""
    size = line_starts[-1] - line_starts[0] + 2 * window + 3 * RUN  # room to look a span ahead
    words, lines = np.zeros(size, np.uint32), np.empty(size, np.float32)
    end = np.uint64(window)
    for line in range(len(line_starts) - 1):
        begin = end
        for word in ids[line_starts[line] : line_starts[line + 1]]:
            state, coin, _ = random_bits(state)
            words[end], lines[end] = word, line
            end += np.uint64(coin <= keep[np.uint32(word)])  # no branch to be guessed wrong
        if end - begin == 1:  # a word on its own has no context
            end = begin
    stop = np.int64(end)
    size = stop + window + 3 * RUN
    radii = np.empty(size, np.uint8)
    for place in range(size):
        state, bits, _ = random_bits(state)
        radii[place] = below(bits, window) + np.uint64(1)
        if not window <= place < stop:
            lines[place] = NO_LINE - place
    noise = np.empty((1 - (window - stop) // RUN, noise_count), np.uint32)
    for span in range(len(noise)):
        for k in range(noise_count):
            state, bits, coin = random_bits(state)
            row = below(bits, len(alias))
            own, other = np.uint32(row), alias[row, 1]
            noise[span, k] = own if coin < alias[row, 0] else other
    return Spans(words[:size], lines[:size], radii, noise, count_repeats(words[window:stop]))
