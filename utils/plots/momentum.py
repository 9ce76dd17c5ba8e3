"""Lesson 1's own figures."""

import numpy as np
import torch
from matplotlib.axes import Axes
from matplotlib.contour import ContourSet
from torch import Tensor

from utils.optim import Bowl
from utils.optim.quadratic_theory import shrink_factor
from utils.plots.charts import draw_lines
from utils.plots.colours import COLOURS, GUIDE
from utils.plots.paths import draw_paths
from utils.plots.picture import Picture, panels


def plot_coordinates(paths: dict[str, Tensor], *, title: str) -> Picture:
    """Each coordinate of the paths against the step."""
    picture, axes = panels(2, title)
    for i, (ax, name) in enumerate(zip(axes, ["x₁ (flat)", "x₂ (steep)"], strict=True)):
        series = {label: path[:, i] for label, path in paths.items()}
        marker = "o" if len(next(iter(series.values()))) < 30 else ""
        draw_lines(ax, series, marker=marker, xlabel="step", ylabel=name)
        ax.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    return picture


def plot_smoothing(noisy: Tensor, averages: dict[str, Tensor], *, title: str) -> Picture:
    picture, (ax,) = panels(1, title)
    ax.plot(noisy, ".", color="#bbbbbb", label="noisy series")
    draw_lines(ax, averages, xlabel="step", ylabel="value")
    return picture


def _draw_stable_region(ax: Axes) -> ContourSet:
    step, gamma = np.meshgrid(np.linspace(0, 4.2, 170), np.linspace(0, 1, 100))
    levels = np.linspace(0, 1, 11)
    bands = ax.contourf(step, gamma, shrink_factor(step, gamma), levels, cmap="Blues_r", alpha=0.8)
    ax.plot([2, 4], [0, 1], color=GUIDE, lw=1.5)
    ax.fill([2, 4, 4.2, 4.2], [0, 1, 1, 0], color="#f6ddd0")
    ax.text(3.45, 0.15, "diverges:\nηλ > 2 + 2γ", ha="center")
    ax.set(xlim=(0, 4.2), ylim=(0, 1), xlabel="ηλ (rate × curvature)", ylabel="γ")
    return bands


def plot_stable_region(*, title: str) -> Picture:
    picture, (ax,) = panels(1, title, height=4)
    picture.colorbar(_draw_stable_region(ax), label="shrink factor per step")
    root = np.linspace(-1, 1, 200)
    ax.plot((1 - root) ** 2, root**2, color=GUIDE, lw=1, ls="--")
    ax.text(1.5, 0.62, "above the dashed line it rings,\nand the factor is √γ", ha="center")
    return picture


def plot_path_and_region(problem: Bowl, path: Tensor, lr: float, gamma: float) -> Picture:
    """A run, beside the place of each of the bowl's directions in the stable region."""
    steps = lr * torch.linalg.eigvalsh(problem.hessian).numpy()
    factor = shrink_factor(steps, gamma).max()
    verdict = "converges" if factor < 1 - 1e-9 else "does not converge"
    picture, (above, region) = panels(2, f"Shrink factor {factor:.2f}: it {verdict}")
    draw_paths(above, problem, {"momentum": path}, legend=False)
    _draw_stable_region(region)
    for step, name in zip(steps.clip(max=4.2), ["flat", "steep"], strict=True):
        region.plot(step, gamma, "o", ms=9, color=COLOURS["momentum"], mec="white", clip_on=False)
        offset = (7, -14 if name == "steep" and gamma > 0.1 else 7)
        region.annotate(name, (step, gamma), offset, textcoords="offset points", in_layout=False)
    return picture
