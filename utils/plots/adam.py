"""Lesson 5's own figures."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from torch import Tensor

from utils.optim import Bowl
from utils.plots.charts import as_array, draw_lines
from utils.plots.colours import named_colour
from utils.plots.paths import draw_paths
from utils.plots.picture import Picture, panels


def plot_bias(
    averages: Mapping[str, Tensor], steps: Mapping[str, Tensor], *, title: str
) -> Picture:
    """The moving averages of a constant gradient, beside the step that results."""
    picture, (left, right) = panels(2, title)
    axis: dict[str, Any] = {
        "x": np.arange(len(next(iter(steps.values())))) + 1,
        "xscale": "log",
        "xlabel": "step t",
    }
    draw_lines(left, averages, guides={"true value": 1}, ylabel="average", **axis)
    draw_lines(right, steps, ylabel="length of the step, in units of η", ylim=(0, 8.5), **axis)
    return picture


def plot_tuning(
    grids: Mapping[str, Sequence[float]], losses: Mapping[str, Tensor], *, title: str
) -> Picture:
    """Final loss against each method's setting: the mean over seeds, and their range as a band."""
    picture, (by_rate, by_eps) = panels(2, title, height=4.2, width_ratios=[2, 1], sharey=True)
    for ax, setting in [(by_rate, "learning rate η"), (by_eps, "AdaDelta's ε")]:
        names = [name for name in losses if (name == "AdaDelta") == (ax is by_eps)]
        means = {name: (grids[name], losses[name].mean(1)) for name in names}
        draw_lines(ax, means, marker="o", xlabel=setting, xscale="log", yscale="log")
        for name in names:
            low, high = as_array(losses[name].amin(1)), as_array(losses[name].amax(1))
            ax.fill_between(grids[name], low, high, color=named_colour(name), alpha=0.15, lw=0)
    by_rate.set_ylabel("training loss at the end")
    return picture


def plot_accuracies(accuracies: Mapping[str, Tensor], *, title: str) -> Picture:
    """A dot for each seed of each method."""
    picture, (ax,) = panels(1, title, height=3.2)
    for row, (name, values) in enumerate(accuracies.items()):
        rows = row + np.linspace(-0.15, 0.15, len(values))  # so that equal scores both show
        ax.plot(100 * as_array(values), rows, "o", color=named_colour(name))
    ax.set_yticks(range(len(accuracies)), list(accuracies))
    ax.set(xlabel="held-out images read correctly (%)", xlim=(90, 100))
    ax.invert_yaxis()
    ax.grid(alpha=0.25)
    return picture


def plot_two_starts(runs: Mapping[Bowl, Mapping[str, Tensor]], *, title: str) -> Picture:
    picture, axes = panels(2, title)
    for ax, (problem, paths) in zip(axes, runs.items(), strict=True):
        draw_paths(ax, problem, paths)
        ax.set_title("from ({:g}, {:g})".format(*problem.start.tolist()))
    return picture
