"""Paths across a bowl, seen from above."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from matplotlib.axes import Axes
from torch import Tensor

from utils.optim import Bowl
from utils.plots.axes import legend_below
from utils.plots.charts import as_array, draw_lines
from utils.plots.colours import GUIDE, line_styles
from utils.plots.divergence import RUN
from utils.plots.picture import Picture, panels


def draw_rings(ax: Axes, problem: Bowl, low: Any, high: Any, levels: int = 12) -> None:
    """A bowl's contour lines, between two corners."""
    grid = np.stack(np.meshgrid(*np.linspace(low, high, 80).T), axis=-1)
    heights = np.sqrt(problem(torch.from_numpy(grid)).numpy())  # evenly spaced rings
    ax.contour(grid[..., 0], grid[..., 1], heights, levels=levels, colors="#c8c8c8", linewidths=0.8)
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xlabel="x₁", ylabel="x₂")


def draw_paths(ax: Axes, problem: Bowl, paths: Mapping[str, Tensor]) -> None:
    """Contour lines with each path on top. The view grows with the paths, up to a limit."""
    points = np.concatenate([as_array(path) for path in [problem.start[None], *paths.values()]])
    reach = 1.25 * float(problem.start.abs().max())
    low = np.clip(np.nanmin(points, axis=0), -reach, -1) - 0.6
    high = np.clip(np.nanmax(points, axis=0), 1, reach) + 0.6
    draw_rings(ax, problem, low, high)
    for (label, path), style in zip(paths.items(), line_styles(paths), strict=True):
        steps = as_array(path).clip(-1e4, 1e4)
        ax.plot(*steps.T, marker="o", ms=3.5, lw=1.5, label=label, gid=RUN, **style)
    ax.plot(0, 0, "*", ms=20, color=GUIDE, mfc="white")
    ax.plot(*problem.start.tolist(), "s", ms=6, color=GUIDE)


def draw_heights(ax: Axes, problem: Bowl, paths: Mapping[str, Tensor]) -> None:
    """The loss of each path against the step, on a log scale."""
    series = {label: problem(path).clamp(min=1e-16) for label, path in paths.items()}
    draw_lines(ax, series, xlabel="step", ylabel="loss f(x)", yscale="log")
    ax.locator_params("x", integer=True)


def plot_paths(problem: Bowl, paths: Mapping[str, Tensor], *, title: str = "") -> Picture:
    """The paths from above (square: start, star: minimum), beside their loss at each step."""
    picture, (above, heights) = panels(2, title, width=7.5, height=3.6, width_ratios=[3, 2])
    draw_paths(above, problem, paths)
    draw_heights(heights, problem, paths)
    legend_below(picture, above.lines[: len(paths)], columns=3)
    return picture
