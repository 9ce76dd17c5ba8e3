"""Figures of a word's nearest neighbours."""

import math
import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes

from utils.plots.colours import named_colour
from utils.plots.picture import Picture, panels

Ranking = Sequence[tuple[str, float]]
LONGEST_WORD = 24


def draw_neighbours(
    ax: Axes,
    ranking: Ranking,
    *,
    colour: str | list[str] = "#44AA99",
    fmt: str = "{:.2f}",
    **axis: Any,
) -> None:
    """A bar for each (word, cosine), as `WordVectors.most_similar` returns them."""
    words, values = [shorten(word) for word, _ in ranking], [float(value) for _, value in ranking]
    # An edited loss may diverge. Such a value gets its label, but no bar.
    lengths = [value if abs(value) < 1e100 else 0 for value in values]
    ax.barh(range(len(words)), lengths, 0.75, color=colour)
    ax.set_yticks(range(len(words)), words)
    limits = {"xlim": (min([0, *lengths]), 1.15), "ylim": (max(len(words), 1) - 0.4, -0.6)}
    if not all(map(math.isfinite, axis.get("xlim", ()))):
        del axis["xlim"]
    ax.set(**{"xlabel": "cosine", **limits, **axis})
    low, high = ax.get_xlim()
    for row, (value, length) in enumerate(zip(values, lengths, strict=True)):
        label = fmt.format(value) if abs(value) < 1e12 else f"{value:.1e}"
        ax.text(min(max(length, 0, low), high), row, " " + label, va="center", size=10)


def plot_neighbours(rankings: Mapping[str, Ranking], *, title: str, **options: Any) -> Picture:
    """A panel for each ranking, up to four. A label that names a model gets that model's colour.

    For other scores than cosines, give `xlabel` and `xlim`.
    """
    height = 1.4 + 0.24 * max(map(len, rankings.values()))
    picture, axes = panels(len(rankings), title, width=max(7, 2.5 * len(rankings)), height=height)
    for ax, (label, ranking) in zip(axes, rankings.items(), strict=True):
        colour = named_colour(label)
        style = {"colour": colour} if colour else {}
        heading = textwrap.fill(
            shorten(label, 45), 72 // len(axes), break_long_words=False, break_on_hyphens=False
        )
        draw_neighbours(ax, ranking, title=heading, **{**style, **options})
    return picture


def shorten(text: str, longest: int = LONGEST_WORD) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def text_width(word: str) -> float:
    """In Latin letters. A Chinese one is wider."""
    return sum(1.7 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in word)
