"""Figures of skip-gram as a whole: its two tables at work, and its vectors as they train."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

from utils.plots.animation import Animation
from utils.plots.axes import PLANE, add_legend, set_axes
from utils.plots.charts import Series, as_array
from utils.plots.colours import CENTRE, CONTEXT, GUIDE, NOISE, line_styles
from utils.plots.picture import Picture, panels
from utils.plots.sentence import plot_sentences

_CELL = 0.55  # a cell's height; its width is 1
_FRAMES, _BACKGROUND_WORDS = 30, 250


def _grid(
    ax: Axes,
    left: float,
    middle: float,
    values: Any,
    caption: str,
    colour: str,
    *,
    lit: Any = True,
    columns: Sequence[str] = (),
    rows: Sequence[str] = (),
) -> None:
    """A table of numbers over its caption. The cells where `lit` holds are tinted."""
    values = np.atleast_2d(values)
    top = middle + _CELL * len(values) / 2
    tinted = np.broadcast_to(lit, values.shape)
    centred: dict[str, Any] = {"ha": "center", "va": "center", "size": 10}
    for (row, column), value in np.ndenumerate(values):
        x, y = left + column, top - _CELL * (row + 1)
        fill = to_rgba(colour, 0.3 * tinted[row, column])
        ax.add_patch(Rectangle((x, y), 1, _CELL, facecolor=fill, edgecolor=colour))
        ax.text(x + 0.5, y + _CELL / 2, f"{round(value, 2):g}".replace("-", "−"), **centred)
    for column, word in enumerate(columns):
        ax.text(left + column + 0.5, top + 0.22, word, ha="center", va="center", size=9)
    for row, word in enumerate(rows):
        ax.text(left - 0.1, top - _CELL * (row + 0.5), word, ha="right", va="center", size=9)
    below = top - _CELL * len(values) - 0.3
    ax.text(left + values.shape[1] / 2, below, caption, color=colour, weight="bold", **centred)


def plot_model(words: Sequence[str], v: Any, u: Any, centre: int, *, title: str) -> Picture:
    """From a one-hot vector to the scores, for four words in two dimensions."""
    picture, (ax,) = panels(1, title, width=9, height=3.9)
    v, u = as_array(v), as_array(u)
    chosen = np.arange(len(words)) == centre
    name = f"centre vector of “{words[centre]}”"
    _grid(ax, 0, 3, 1.0 * chosen, "one-hot vector", CENTRE, lit=chosen, columns=words)
    _grid(ax, 6, 3, v, "table v", CENTRE, lit=chosen[:, None], rows=words)
    _grid(ax, 11, 3, v[centre], name, CENTRE)
    _grid(ax, 1, 0, v[centre], name, CENTRE)
    _grid(ax, 5, 0, u.T, "table u, on its side", CONTEXT, columns=words)
    _grid(ax, 10, 0, u @ v[centre], "scores", GUIDE, lit=False, columns=words)
    for y in (0, 3):
        for x, sign in ((4.5, "×"), (9.5, "=")):
            ax.text(x, y, sign, ha="center", va="center", size=17)
    for y, step in ((3, "look up"), (0, "score")):
        ax.text(-2, y, step, va="center", size=11, style="italic")
    ax.set(xlim=(-2.1, 14.3), ylim=(-1.2, 4.3))
    ax.set_axis_off()
    return picture


def animate_vectors(
    history: Any, index: Mapping[str, int], groups: Sequence[Sequence[str]], *, title: str
) -> Animation:
    """`history[step]` is a table of vectors in a plane. The words in `groups` are marked."""
    picture, (ax,) = panels(1, title, width=8, height=4.4)
    history = as_array(history)
    shown = [list(range(_BACKGROUND_WORDS)), *([index[word] for word in g] for g in groups)]
    dots = ax.plot([], [], ".", ms=4, color="#CCCCCC", label="other common words")
    labels = [", ".join(group) for group in groups]
    for label, style, marker in zip(labels, line_styles(labels), "os^D", strict=False):
        look = {"ms": 8, "mec": "white", "color": style["color"], "label": label}
        dots += ax.plot([], [], marker, **look)
    ax.axhline(0, color=NOISE, lw=0.6)
    ax.axvline(0, color=NOISE, lw=0.6)
    ax.update_datalim(history[:, np.concatenate(shown)].reshape(-1, 2))
    ax.autoscale_view()
    set_axes(ax, legend="beside", **PLANE)
    # Most of the movement is early, so the film starts slowly.
    steps = (np.linspace(0, 1, _FRAMES) ** 1.5 * (len(history) - 1)).round().astype(int)

    def show(frame: int) -> None:
        ax.set_title(f"step {steps[frame] + 1}")
        for line, rows in zip(dots, shown, strict=True):
            line.set_data(*history[steps[frame], rows].T)

    return Animation(picture, show, _FRAMES, seconds=6)


def plot_cosines(series: Series, *, title: str) -> Picture:
    """How each series of cosines is spread, with its mean in the legend."""
    picture, (ax,) = panels(1, title, height=3.2)
    edges = np.linspace(-1, 1, 51)
    for (label, values), style in zip(series.items(), line_styles(series), strict=True):
        cosines = as_array(values)
        shares = np.histogram(cosines, edges)[0] / len(cosines)
        mean = round(cosines.mean(), 2) + 0  # + 0 turns -0.0 into 0.0
        ax.stairs(shares, edges, lw=2, label=f"{label}: mean {mean:.2f}", **style)
    ax.axvline(0, color=GUIDE, lw=0.6)
    ax.set(xlabel="cosine of two random words", ylabel="share of the pairs", xlim=(-1, 1))
    add_legend(ax, "upper left")
    return picture


def plot_sentence(words: Sequence[str], roles: Sequence[str], *, title: str) -> Picture:
    """A row of words that wraps. Each role is "centre", "context", "dropped" or "plain"."""
    return plot_sentences({"": (words, roles)}, title=title)
