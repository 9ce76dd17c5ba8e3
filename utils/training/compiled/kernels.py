"""Skip-gram, CBOW and fastText as compiled loops. They differ in where a span's inputs come from.

Each returns the summed loss of a sample of its predictions, and the size of that sample.
"""

import numpy as np
from numpy.typing import NDArray

from utils.jit import inline, kernel
from utils.training.compiled.bundles import Bundles, rows_of, settle
from utils.training.compiled.rows import Table
from utils.training.compiled.sampling import Spans, count_repeats
from utils.training.compiled.simd import load, load_lanes, prefetch, store, store_lanes
from utils.training.compiled.step import (
    Room,
    add,
    fetch_targets,
    mean_of,
    move_targets,
    score,
    step_of_input,
    take_input,
    tally_loss,
    turn_scores_into_errors,
)
from utils.training.pieces import Pieces
from utils.training.spans import RUN

Floats = NDArray[np.float32]
Tally = NDArray[np.float64]
NEIGHBOURS = 2
SLOTS = np.uint32(1024)  # in which a span's pieces are counted; two of them seldom share one


@inline
def see_context(room: Room, lines: Floats, near: Floats) -> None:
    """Each centre sees the words of its own line, each as far as it is near."""
    own_lines = load_lanes(lines, room.band // 2)
    for k in range(room.band):
        store_lanes(room.seen[k], 0, near[k] * (load_lanes(lines, k) == own_lines))


@kernel
def skipgram(v: Table, u: Table, spans: Spans, lr: np.float32, room: Room, near: Floats) -> Tally:
    """Each centre predicts the words round it."""
    tally = np.zeros(2)
    for span in range(len(spans.repeats)):
        words, lines = spans.words[span * RUN :], spans.lines[span * RUN :]
        centres = words[room.band // 2 :]
        fetch_targets(room, u, words, spans.noise[span])
        for i in range(RUN):
            take_input(room, i, load(v[centres[i]]))
        see_context(room, lines, near)
        score(room)
        tally_loss(room, span, tally)
        turn_scores_into_errors(room, lr, spans.repeats[span])
        for i in range(RUN):
            add(v[centres[i]], step_of_input(room, i))
            prefetch(v[centres[i + RUN]])
        move_targets(room, u, words, spans.noise[span], spans.noise[span + 1])
    return tally


@inline
def scattered_places(span_count: int, window: int) -> NDArray[np.uint64]:
    """The centres of each span, and of one to spare, as neighbours from several parts of the text.

    Neighbours have much the same context, so together they would all push a noise word one way.
    """
    places = np.empty((span_count + 1) * RUN, np.uint64)
    for span in range(span_count + 1):
        for i in range(RUN):
            part, place = divmod(i, NEIGHBOURS)
            places[span * RUN + i] = window + (part * span_count + span) * NEIGHBOURS + place
    return places


@kernel
def cbow(u: Table, v: Table, spans: Spans, lr: np.float32, room: Room, window: int) -> Tally:
    """The mean of each context predicts its centre; each word gets the undivided gradient."""
    tally, (words, lines, radii, noise, _) = np.zeros(2), spans
    contexts, sizes = np.empty((RUN, 2 * window + 1), np.uint32), np.empty(RUN, np.uint64)
    places = scattered_places(len(spans.repeats), window)
    centres = words[places]
    repeats = count_repeats(centres)
    for span in range(len(spans.repeats)):
        first = span * RUN
        radius = np.uint64(radii[places[first]])  # one for all, so that branches are guessed right
        fetch_targets(room, v, centres[first:], noise[span])
        for i in range(RUN):
            centre, size = places[first + i], np.uint64(0)
            for distance in range(np.uint64(1), radius + np.uint64(1)):
                for place in (centre - distance, centre + distance):
                    contexts[i, size] = words[place]
                    size += np.uint64(lines[place] == lines[centre])
            sizes[i], room.seen[0, i] = size, size > 0
        for i in range(RUN):
            take_input(room, i, mean_of(u, contexts[i, : max(sizes[i], np.uint64(1))]))
        score(room)
        tally_loss(room, span, tally)
        turn_scores_into_errors(room, lr, repeats[span])
        for i in range(RUN):
            step = step_of_input(room, i)
            for k in range(sizes[i]):
                add(u[contexts[i, k]], step)
            prefetch(u[words[places[first + RUN + i] + np.uint64(window)]])
        move_targets(room, v, centres[first:], noise[span], noise[span + 1])
    return tally


@kernel
def fasttext(
    z: Table,
    u: Table,
    spans: Spans,
    lr: np.float32,
    room: Room,
    near: Floats,
    bundles: Bundles,
    crowd: np.float32,
) -> Tally:
    """Skip-gram on the mean of each centre's pieces; each piece gets the undivided gradient.

    If more than `crowd` of a span's centres hold one piece, their steps count as only so many.
    """
    tally, pieces, holders = np.zeros(2), bundles.trained, np.zeros(SLOTS, np.float32)
    for span in range(len(spans.repeats)):
        words, lines = spans.words[span * RUN :], spans.lines[span * RUN :]
        centres = words[room.band // 2 :]
        fetch_targets(room, u, words, spans.noise[span])
        holders[:] = 0
        for i in range(RUN):
            rows = rows_of(pieces, centres[i])
            take_input(room, i, mean_of(z, rows, bundles.weights[centres[i]]))
            for row in rows:
                holders[row % SLOTS] += pieces.damping[centres[i]]
        due = centres[spans.noise[span].sum() % RUN]  # any one, at random
        for row in rows_of(bundles.contents, due):
            prefetch(z[row])
        see_context(room, lines, near)
        score(room)
        tally_loss(room, span, tally)
        turn_scores_into_errors(room, lr, spans.repeats[span])
        for i in range(RUN):
            step = pieces.damping[centres[i]] * step_of_input(room, i)
            for row in rows_of(pieces, centres[i]):
                add(z[row], step * (crowd / max(holders[row % SLOTS], crowd)))
            for row in rows_of(pieces, centres[i + RUN]):
                prefetch(z[row])
        move_targets(room, u, words, spans.noise[span], spans.noise[span + 1])
        if due < len(bundles.settled):
            settle(z, bundles, due)
    return tally


@kernel
def compose(z: Table, pieces: Pieces) -> None:
    """Replace each word's own row by the mean of its pieces."""
    for word in range(len(pieces.damping)):
        store(z[word], mean_of(z, rows_of(pieces, word)))
