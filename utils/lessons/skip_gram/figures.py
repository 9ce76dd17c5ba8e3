"""Figures of skip-gram: a window's pairs, the two matrices at work, and a map of words."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_rgba
from matplotlib.patches import Rectangle
from scipy.special import softmax
from sklearn.manifold import TSNE

from utils.plots.animation import Animation
from utils.plots.axes import PLANE, draw_arrow, set_axes, write_at
from utils.plots.charts import as_array
from utils.plots.colours import CENTRE, CONTEXT, GUIDE
from utils.plots.picture import Picture, panels
from utils.plots.sentence import SENTENCE, draw_sentence, fit_rows, window_roles
from utils.plots.words import text_width

MAP_WORDS = [
    ["france", "spain", "italy", "germany", "russia", "egypt"],
    ["red", "yellow", "purple", "pink", "blue", "brown"],
    ["three", "four", "five", "six", "seven", "eight"],
    ["instrument", "musical", "music", "dance", "song", "composer"],
    ["heart", "blood", "muscle", "bone", "brain", "skin"],
    ["king", "queen", "emperor", "son", "wife", "father"],
    ["ocean", "coast", "island", "bay", "gulf", "sea"],
]
_INKS = ("#5B44C2", "#CC3355", "#555555", "#117733", "#AA4499", "#996600", "#118899")
_MIDDLE: dict[str, Any] = {"ha": "center", "va": "center", "size": 11}


def plot_window(t: int, m: int) -> Picture:
    """The course's sentence, with an arrow for each pair whose centre is at position t."""
    roles = window_roles(len(SENTENCE), t, m)
    title = f"With m = {m}, the centre “{SENTENCE[t]}” is in {roles.count('context')} pairs"
    picture, (ax,) = panels(1, title.replace(" 1 pairs", " 1 pair"))
    middles = draw_sentence(ax, SENTENCE, roles, row=1.6)
    start = middles[t][0]
    for (x, _), role in zip(middles, roles, strict=True):
        if role == "context":
            bend = np.sign(start - x) * min(0.6, 11 / abs(start - x))
            draw_arrow(ax, (start, 1.2), (x, 1.2), GUIDE, lw=1, connectionstyle=f"arc3,rad={bend}")
    fit_rows(picture, ax, 2.7, roles)
    return picture


def _draw_numbers(ax: Axes, left: float, values: Any, heading: str, colour: str, lit: Any) -> None:
    """A matrix under its heading. The rows where `lit` holds are tinted."""
    for (row, column), value in np.ndenumerate(values):
        fill = to_rgba(colour, 0.3 * np.broadcast_to(lit, len(values))[row])
        ax.add_patch(Rectangle((left + column, row - 0.5), 1, 1, facecolor=fill, edgecolor=colour))
        ax.text(left + column + 0.5, row, f"{value:g}".replace("-", "−"), **_MIDDLE)
    ax.text(left + values.shape[1] / 2, -1.3, heading, color=colour, weight="bold", **_MIDDLE)


def plot_scores(words: Sequence[str], v: Any, u: Any, centre: int, *, title: str) -> Picture:
    """One centre vector meets every context vector, in two dimensions."""
    picture, (ax,) = panels(1, title, height=2.7)
    v, u = as_array(v), as_array(u)
    _draw_numbers(ax, 0, v, "centre\nvectors v", CENTRE, np.arange(len(words)) == centre)
    _draw_numbers(ax, 3.8, u, "context\nvectors u", CONTEXT, lit=True)
    _draw_numbers(ax, 7, u @ v[centre, :, None], "scores", GUIDE, lit=False)
    for row, word in enumerate(words):
        ax.text(-0.2, row, word, ha="right", va="center", size=11)
        draw_arrow(ax, (2.05, centre), (3.75, row), CENTRE, lw=1.2)
        draw_arrow(ax, (5.9, row), (6.9, row), GUIDE, lw=1.2)
    ax.set(xlim=(-2, 8.4), ylim=(len(words) - 0.4, -2))
    ax.set_axis_off()
    return picture


def animate_steps(words: Sequence[str], u: Any, path: Any, lr: float, *, title: str) -> Animation:
    """A centre vector moves along `path`, by `lr` times its gradient in each step."""
    picture, (ax,) = panels(1, title, height=4.5)
    u, path = as_array(u), np.nan_to_num(as_array(path)).clip(-100, 100)
    p = softmax(path @ u.T, axis=1)
    expected, gradients = p @ u, np.diff(path, axis=0) / lr

    def show(step: int) -> None:
        ax.clear()
        ax.scatter(u[:, 0], u[:, 1], s=50, color=CONTEXT, zorder=3)
        for word, point, first, now in zip(words, u, p[0], p[step], strict=True):
            label, side = f"{word}\n{first:.2f} → {now:.2f}", 1 if point[1] > 0 else -1
            write_at(ax, label, point, (0, 22 * side), color=CONTEXT, **_MIDDLE)
        x, y = expected[step]
        ax.plot(x, y, "X", ms=9, color=GUIDE, label="expected vector")
        draw_arrow(ax, (x, y), expected[step] + gradients[step], GUIDE, lw=1.2)
        draw_arrow(ax, (0, 0), path[0], CENTRE, alpha=0.3)
        draw_arrow(ax, (0, 0), path[step], CENTRE)
        ax.plot([], [], color=GUIDE, lw=1.2, label="gradient")
        ax.plot([], [], color=CENTRE, lw=2, label="centre vector")
        set_axes(ax, grid=True, xlim=(-2, 3), ylim=(-1.7, 2), title=f"step {step}", **PLANE)
        ax.legend(loc="upper right", fontsize=10)

    return Animation(picture, show, len(gradients), seconds=6)


def map_positions(vectors: Any) -> Any:
    """A point in the unit square for each vector. Those with large cosines lie close together."""
    layout = TSNE(perplexity=12, metric="cosine", method="exact", max_iter=500, random_state=0)
    points = layout.fit_transform(vectors)
    return (points - points.min(0)) / np.ptp(points, axis=0)


def _without_overlaps(points: Any, sizes: Any) -> Any:
    """Labels that overlap push each other apart, within the unit square, until they are clear."""
    points = points + np.linspace(0, 1e-3, len(points))[:, None]  # so that no two coincide
    for _ in range(300):
        gaps = points[:, None] - points
        overlap = (abs(gaps) < (sizes[:, None] + sizes) / 2).all(-1)
        points = (points + 0.002 * (np.sign(gaps) * overlap[..., None]).sum(1)).clip(0, 1)
    return points


def plot_map(table: Any, index: Mapping[str, int], *, title: str) -> Picture:
    """`MAP_WORDS`, each written where its row of `table` lies. A colour marks each group."""
    picture, (ax,) = panels(1, title, height=5)
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set(visible=True, color="#CCCCCC")
    inked = {word: ink for group, ink in zip(MAP_WORDS, _INKS, strict=True) for word in group}
    vectors = as_array(table)[[index[word] for word in inked]]
    if not np.isfinite(vectors).all() or not np.ptp(vectors, axis=0).any():
        ax.text(0.5, 0.5, "The vectors are all alike, or not numbers: check the loss.", **_MIDDLE)
        return picture
    sizes = np.array([(0.019 * (text_width(word) + 1), 0.055) for word in inked])
    points = _without_overlaps(map_positions(vectors), sizes)
    for (word, ink), (x, y) in zip(inked.items(), points, strict=True):
        ax.text(x, y, word, color=ink, weight="bold", **_MIDDLE)
    ax.set(xlim=(-0.11, 1.11), ylim=(-0.05, 1.05))
    return picture


def plot_touched(by_v: Any, by_u: Any, *, title: str) -> Picture:
    """A square for each of 1,500 words, coloured if its row of the gradient is not zero."""
    picture, axes = panels(2, title, width=7, height=2.8)
    gradients = (("centre", CENTRE, by_v), ("context", CONTEXT, by_u))
    for ax, (role, colour, gradient) in zip(axes, gradients, strict=True):
        touched = (as_array(gradient) != 0).any(1)
        look: dict[str, Any] = {"edgecolors": "white", "lw": 0.4, "vmin": 0, "vmax": 1}
        ax.pcolormesh(touched.reshape(-1, 50), cmap=ListedColormap(["#E4E4E4", colour]), **look)
        ax.set(title=f"{touched.sum():,} of {len(touched):,} {role} vectors", aspect=1)
        ax.set_axis_off()
    return picture
