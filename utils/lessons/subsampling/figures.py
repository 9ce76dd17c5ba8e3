"""Figures for the lesson on subsampling."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from utils.plots.axes import set_axes, write_at
from utils.plots.charts import as_array, draw_lines
from utils.plots.colours import CENTRE, CONTEXT, GUIDE, NOISE
from utils.plots.picture import Picture, panels
from utils.plots.sentence import (
    CENTRE_POSITION,
    CENTRE_WORD,
    SENTENCE,
    draw_sentence,
    fit_rows,
    plot_sentences,
    window_roles,
)
from utils.text import Corpus
from utils.vectors import WordVectors
from utils.vectors.questions import read_pairs
from utils.vectors.scores import PAIR_SETS

_BAR_ROWS = 4  # the height of a share of 1, in rows of words
_GAINED = "#009E73"
_NAMED_PAIRS = [("king", "cabbage"), ("coast", "forest"), ("tiger", "cat"), ("football", "soccer")]


def plot_zipf(corpus: Corpus, *, title: str) -> Picture:
    """Each word's count against its rank, with words of the sentence marked."""
    picture, (ax,) = panels(1, title)
    ranks = np.unique(np.geomspace(1, len(corpus.words), 400).round().astype(int))
    zipf = {"a constant / rank": 1000 * corpus.counts[999] / ranks}
    axes: dict[str, Any] = {"xlabel": "rank of the word", "xscale": "log", "yscale": "log"}
    draw_lines(ax, {"measured": corpus.counts[ranks - 1]}, x=ranks, guides=zipf, **axes)
    for word in ("the", "a", "that", CENTRE_WORD, "keyboard"):
        point = (corpus.index[word] + 1, corpus.counts[corpus.index[word]])
        colour = CENTRE if word == CENTRE_WORD else GUIDE
        ax.plot(*point, "o", color=colour, ms=6)
        write_at(ax, word, point, (-3, -14), ha="right", color=colour)
    ax.set(xlim=(0.4, None), ylabel="count")
    return picture


def plot_ratios(words: Sequence[str], ratios: Any, *, title: str) -> Picture:
    """Observed over expected counts, as bars that start at 1, where chance would put them."""
    picture, (ax,) = panels(1, title, height=3.2)
    bars = ax.barh(words, ratios - 1, left=1, color=CONTEXT)
    ax.bar_label(bars, [f"{ratio:,.{int(ratio < 10)}f}" for ratio in ratios], padding=3)
    ax.axvline(1, color=GUIDE, lw=1)
    ax.set(xscale="log", xlim=(ratios.min() / 3, ratios.max() * 3))
    ax.set(xlabel="observed count / expected count", ylabel="context word")
    ax.invert_yaxis()
    return picture


def plot_chances(p_discard: Any, *, title: str) -> Picture:
    """The sentence, with a bar over each word for its chance of being dropped."""
    roles = ["centre" if word == CENTRE_WORD else "plain" for word in SENTENCE]
    caption = "chance of being dropped, in per cent"
    return _plot_shares(p_discard, [NOISE] * len(SENTENCE), roles, caption, title)


def plot_epochs(kept: Any, *, title: str) -> Picture:
    """The whole sentence, then the first epochs of `kept` that have the centre word."""
    length = len(SENTENCE)
    versions = {"the whole sentence": (SENTENCE, window_roles(length, CENTRE_POSITION, m=2))}
    with_centre = [(n, row) for n, row in enumerate(as_array(kept), 1) if row[CENTRE_POSITION]]
    for epoch, row in with_centre[:3]:
        roles = window_roles(length, CENTRE_POSITION, 2, np.flatnonzero(row == 0).tolist())
        versions[f"epoch {epoch}"] = (SENTENCE, roles)
    return plot_sentences(versions, title=title)


def plot_window_shares(kept: Any, *, title: str) -> Picture:
    """How often each word is in the centre word's window. `kept` has a row for each epoch."""
    dropped = [np.flatnonzero(row == 0).tolist() for row in as_array(kept) if row[CENTRE_POSITION]]
    inside = np.zeros(len(SENTENCE))
    for positions in dropped:
        inside += np.array(window_roles(len(SENTENCE), CENTRE_POSITION, 2, positions)) == "context"
    roles = window_roles(len(SENTENCE), CENTRE_POSITION, m=2)
    colours = [{"context": CONTEXT, "plain": _GAINED}.get(role, "") for role in roles]
    caption = "in the window in this many epochs out of 100 (before: blue always, green never)"
    return _plot_shares(inside / max(len(dropped), 1), colours, roles, caption, title)


def _plot_shares(
    shares: Any, colours: Sequence[str], roles: Sequence[str], caption: str, title: str
) -> Picture:
    """A word without a colour gets no bar."""
    picture, (ax,) = panels(1, title)
    floor = _BAR_ROWS + 1
    middles = draw_sentence(ax, SENTENCE, roles, row=floor + 0.6)
    for (x, _), share, colour in zip(middles, as_array(shares), colours, strict=True):
        if colour:
            height = _BAR_ROWS * np.nan_to_num(share).clip(0, 1)
            ax.bar(x, -_BAR_ROWS, 2, bottom=floor, color="#EEEEEE")
            ax.bar(x, -height, 2, bottom=floor, color=colour)
            ax.text(x, floor - height - 0.2, f"{100 * share:.0f}", ha="center", clip_on=True)
    ax.text(-0.3, -0.1, caption, va="center_baseline")
    fit_rows(picture, ax, floor + 1.7)
    return picture


def plot_agreement(vectors: WordVectors, *, title: str) -> Picture:
    """A dot for each pair of WordSim-353: what people said against what the vectors say."""
    points = {
        (a, b): (rating, vectors.similarity(a, b))
        for a, b, rating in read_pairs(PAIR_SETS["wordsim353"])
        if a in vectors and b in vectors
    }
    picture, (ax,) = panels(1, title, height=4.2)
    ratings, cosines = np.transpose(list(points.values()))
    ax.scatter(ratings, cosines, s=12, c="#AAAAAA")
    box = {"fc": "white", "ec": "none", "alpha": 0.8, "pad": 1}
    for pair in _NAMED_PAIRS:
        ax.plot(*points[pair], "o", color=GUIDE, ms=5)
        write_at(ax, ", ".join(pair), points[pair], (0, 6), bbox=box, ha="center")
    ax.set(xlabel="people's mean rating", ylabel="cosine of the two vectors", xlim=(-1, 10.5))
    return picture


def plot_work_and_score(results: Mapping[str, Any], *, title: str) -> Picture:
    """Each name has a (millions of pairs, score) for each of its runs."""
    picture, (ax,) = panels(1, title)
    for (name, runs), colour in zip(results.items(), (_GAINED, GUIDE, NOISE), strict=True):
        points = as_array(runs)
        work, score = points.mean(0)
        ax.plot(*points.T, "o", color=colour, ms=4, alpha=0.5)
        ax.plot(work, score, "o", color=colour, ms=12)
        write_at(ax, f"{name}: {score:.2f}", (work, score), (10, -4), color=colour, size=11)
    ax.set(xlabel="millions of pairs in an epoch", ylabel="WordSim score")
    set_axes(ax, grid=True, xlim=(0, 44), ymargin=0.2)
    ax.set_title("small dots are single runs, and large dots are their means", size=10)
    return picture
