"""Figures of AdaGrad on the photograph, on common and rare words, and on a turned bowl."""

from collections.abc import Mapping

import numpy as np
from matplotlib.colors import LogNorm
from torch import Tensor

from utils.optim import Bowl
from utils.optim.photograph import light
from utils.plots.animation import Animation
from utils.plots.axes import legend_below
from utils.plots.charts import Series, as_array, draw_lines
from utils.plots.colours import GUIDE, line_styles
from utils.plots.paths import draw_heights, draw_paths
from utils.plots.picture import Picture, panels


def plot_turned(
    problem: Bowl, paths: Mapping[str, Tensor], *, title: str, guides: Series
) -> Picture:
    """Like `plot_paths`, but to scale, so that angles are true. `guides` are losses to compare."""
    picture, (above, losses) = panels(2, title, width=7.5, height=3.8)
    draw_paths(above, problem, paths)
    above.set_aspect("equal")
    draw_heights(losses, problem, paths)
    draw_lines(losses, {}, guides=guides)
    legend_below(picture, losses.lines, columns=3)
    return picture


def animate_weights(counts: Tensor, paths: Mapping[str, Tensor], *, title: str) -> Animation:
    """A panel for each path, which has a row for each step and a column for each word."""
    picture, axes = panels(len(paths), title, width=7.5, sharey=True)
    random, examples = np.random.default_rng(0), as_array(counts)
    octaves = np.log2(examples).astype(int)  # sampled alike, or the rare words would hide the rest
    shown = np.concatenate(
        [random.permutation(np.flatnonzero(octaves == n))[:40] for n in np.unique(octaves)]
    )
    x = examples[shown] * random.uniform(0.8, 1.25, len(shown))  # spreads out equal counts
    clouds = []
    for ax, (label, path), style in zip(axes, paths.items(), line_styles(paths), strict=True):
        (dots,) = ax.plot([], [], "o", ms=3.5, mew=0, color=style["color"], antialiased=False)
        clouds.append((dots, as_array(path)[:, shown]))
        for goal in (-1, 1):
            ax.axhline(goal, color=GUIDE, lw=0.6, zorder=0)
        ax.set(xscale="log", xlim=(0.6, 1.5 * x.max()), xlabel="examples of the word", title=label)
        ax.minorticks_off()
    axes[0].set(ylim=(-1.7, 1.7), ylabel="the word's weight")
    axes[0].set_yticks([-1, 0, 1], ["“an”  −1", "0", "“a”  +1"])
    clock = axes[0].text(0.97, 0.03, "", transform=axes[0].transAxes, ha="right")
    last = len(clouds[0][1]) - 1
    steps = np.ceil(last * np.linspace(0, 1, 22) ** 2).astype(int)  # most happens early

    def show(frame: int) -> None:
        clock.set_text(f"step {steps[frame]}")
        for dots, weights in clouds:
            dots.set_data(x, weights[steps[frame]])

    return Animation(picture, show, len(steps), seconds=6)


def plot_pixel_rates(rates: Tensor, *, title: str) -> Picture:
    """The rates as a picture, and each column's typical rate beside the ideal one."""
    picture, (pixels, columns) = panels(2, title, width=7.5, height=3.5)
    image = pixels.imshow(as_array(rates), "magma", norm=LogNorm(0.3, 2e4), interpolation="nearest")
    picture.colorbar(image, ax=pixels, shrink=0.8, format="{x:,g}")
    pixels.set(xticks=[], yticks=[], title="each pixel's rate", xlabel="full light → deep shadow")
    draw_lines(
        columns,
        {"AdaGrad": rates.median(dim=0).values},
        guides={"1/λ": 1 / light**2},
        title="each column's median",
        xlabel="column",
        ylabel="rate",
        yscale="log",
    )
    return picture
