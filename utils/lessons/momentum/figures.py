"""Lesson 1's own figures."""

import numpy as np
from torch import Tensor

from utils.optim.quadratic_theory import convergence_rate
from utils.plots.axes import draw_arrow
from utils.plots.charts import as_array
from utils.plots.colours import COLOURS, GUIDE
from utils.plots.picture import Picture, panels


def plot_pushes(pushes: Tensor, *, title: str) -> Picture:
    """For each coordinate, an arrow for each push and one for their sum."""
    picture, axes = panels(2, title, width=7.5, height=3.3, sharey=True, ylabel="push −ηg")
    sides = ["along the valley (x₁)", "across the valley (x₂)"]
    for ax, side, parts in zip(axes, sides, as_array(pushes).T, strict=True):
        for step, part in enumerate(parts):
            draw_arrow(ax, (step, 0), (step, part), COLOURS["gradient descent"])
        end = len(parts) + 0.5
        draw_arrow(ax, (end, 0), (end, parts.sum()), COLOURS["momentum"], lw=4)
        ax.axhline(0, color=GUIDE, lw=0.8)
        ax.set_xticks([*range(len(parts)), end], [*map(str, range(1, len(parts) + 1)), "sum"])
        ax.set(title=side, xlabel="step", xlim=(-0.6, end + 0.6), ylim=(-4.2, 4.2))
    return picture


def plot_stable_region(*, title: str) -> Picture:
    picture, (ax,) = panels(1, title, height=4)
    step, gamma = np.meshgrid(np.linspace(0, 4.2, 170), np.linspace(0, 1, 100))
    rates, levels = convergence_rate(step, gamma), np.linspace(0, 1, 11)
    bands = ax.contourf(step, gamma, rates, levels, cmap="Blues_r", alpha=0.8)
    picture.colorbar(bands, label="convergence rate (darker is faster)")
    ax.plot([2, 4], [0, 1], color=GUIDE, lw=1.5)
    ax.fill([2, 4, 4.2, 4.2], [0, 1, 1, 0], color="#f6ddd0")
    ax.text(3.45, 0.15, "diverges:\nηλ > 2 + 2γ", ha="center")
    root = np.linspace(-1, 1, 200)
    ax.plot((1 - root) ** 2, root**2, color=GUIDE, lw=1, ls="--")
    ax.text(1.5, 0.62, "above the dashed line it oscillates,\nand converges at √γ", ha="center")
    ax.set(xlim=(0, 4.2), ylim=(0, 1), xlabel="ηλ (learning rate × curvature)", ylabel="γ")
    return picture
