"""Figures of a moving average, and of what RMSProp remembers."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from utils.optim import Bowl
from utils.plots.axes import legend_below
from utils.plots.charts import as_array, draw_lines
from utils.plots.colours import COLOURS, NOISE
from utils.plots.picture import Picture, panels
from utils.plots.steps import step_panels


def plot_smoothing(values: Sequence[float], averages: Sequence[float], *, title: str) -> Picture:
    """The `averages` hold one more number than the `values`: the one that they start from."""
    picture, (ax,) = panels(1, title)
    steps = np.arange(1, len(values) + 1)
    ax.plot(steps, values, ".", color=NOISE, alpha=0.6, mew=0, label="values")
    plain = {"mean of all values so far": (steps, np.cumsum(values) / steps)}
    draw_lines(ax, {"moving average": averages}, guides=plain, xlabel="step", ylabel="value")
    legend_below(picture, ax.lines)
    return picture


def plot_memory(problem: Bowl, path: Tensor, step: int, gamma: float, *, title: str) -> Picture:
    """The path as far as `step`, and what is left by then of each squared gradient of x₁."""
    picture, _, inside = step_panels(problem, "RMSProp", path, step, title)
    steps, squares = np.arange(1, step + 1), as_array(problem.gradient(path[:step])[:, 0] ** 2)
    faded = gamma ** (step - steps) * squares
    bars = [
        inside.bar(steps, squares, color="#cccccc", label="the square, as AdaGrad would keep it"),
        inside.bar(steps, faded, color=COLOURS["rmsprop"], label="what RMSProp has left of it"),
    ]
    inside.set(xlabel="the step that it came from", ylabel="squared gradient of x₁")
    inside.locator_params("x", integer=True)
    legend_below(picture, bars)
    return picture
