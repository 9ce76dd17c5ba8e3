"""Lesson 5's own figures."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from utils.optim import Bowl, State
from utils.optim.rules import adam, corrected
from utils.plots.axes import legend_below, set_axes
from utils.plots.charts import as_array
from utils.plots.colours import COLOURS, GUIDE
from utils.plots.paths import draw_paths
from utils.plots.photographs import draw_picture, error_caption
from utils.plots.picture import Picture, panels

Runs = Mapping[str, Mapping[str, Tensor]]  # for each rule, its result on each problem


def plot_valleys(valleys: Mapping[str, Bowl], runs: Runs, *, title: str) -> Picture:
    """A row for each rule. Thin lines keep a zigzag legible."""
    height = 0.6 + 2.7 * len(runs)
    picture, axes = panels(len(valleys), title, rows=len(runs), width=7.5, height=height)
    cases = [(rule, name, path) for rule, paths in runs.items() for name, path in paths.items()]
    for ax, (rule, name, path) in zip(axes, cases, strict=True):
        draw_paths(ax, valleys[name], {rule: path})
        ax.lines[0].set(linewidth=0.6, markersize=2.5)
        ax.set_title(f"{rule}, {name}", size=11)
    return picture


def _averages(gradients: Tensor, betas: tuple[float, float]) -> tuple[Tensor, Tensor]:
    """v̂ and √ŝ after each gradient. A learner's rule may keep them under other names."""
    state, means, squares = State(gradients[0]), [], []
    for g in gradients:
        adam(g, g, state, lr=0, betas=betas)
        means.append(corrected(state.v, betas[0], state.t))
        squares.append(corrected(state.s, betas[1], state.t))
    return torch.stack(means), torch.stack(squares).sqrt()


def plot_averages(problem: Bowl, path: Tensor, *, lr: float, betas: tuple[float, float]) -> Picture:
    """Each coordinate's gradients along a path, and the two averages that make its last step."""
    gradients, step = problem.gradient(path[:-1]), len(path) - 1
    means, sizes = map(as_array, _averages(gradients, betas))
    flat, steep = abs(as_array(path[-1] - path[-2])) / lr
    title = f"Step {step} moves x₁ by {flat:.2f} η and x₂ by {steep:.2f} η"
    picture, axes = panels(2, title, width=7.5, height=3.9, ylabel="gradient")
    t = np.arange(step) + 1
    for i, (ax, name) in enumerate(zip(axes, ["x₁ (flat)", "x₂ (steep)"], strict=True)):
        (dots,) = ax.plot(t, as_array(gradients[:, i]), "o", ms=4, color=GUIDE, label="gradient g")
        (mean,) = ax.plot(t, means[:, i], lw=2.5, color=COLOURS["momentum"], label="average v̂")
        shade = {"color": COLOURS["rmsprop"], "alpha": 0.2, "label": "typical size, ±√ŝ"}
        band = ax.fill_between(t, -sizes[:, i], sizes[:, i], **shade)  # type: ignore[arg-type]
        ax.axhline(0, color=GUIDE, lw=0.8)
        ax.locator_params("x", integer=True)
        ratio = f"v̂ = {means[-1, i]:.2f}, √ŝ = {sizes[-1, i]:.2f}"
        set_axes(ax, xlabel="step", title=f"{name}: {ratio}")
    legend_below(picture, [dots, mean, band], columns=3)
    return picture


def plot_grid(ends: Runs, *, title: str) -> Picture:
    """A row for each rule, and a column for each trouble."""
    troubles = list(next(iter(ends.values())))
    picture, axes = panels(len(troubles), title, rows=len(ends), width=7.2, height=11.8)
    cases = [(rule, name, end) for rule, row in ends.items() for name, end in row.items()]
    for n, (ax, (rule, trouble, end)) in enumerate(zip(axes, cases, strict=True)):
        draw_picture(ax, end, rule)
        ax.set_title(trouble if n < len(troubles) else "")
        ax.set_xlabel(error_caption(end), labelpad=2)
        ax.set_ylabel(rule if trouble == troubles[0] else "", size=12)
    return picture
