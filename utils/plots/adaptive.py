"""Figures for the methods that give each coordinate a rate of its own (lessons 2 to 4)."""

from collections.abc import Mapping
from typing import Any

from torch import Tensor

from utils.optim import Bowl
from utils.plots.charts import as_array, draw_lines
from utils.plots.colours import COLOURS
from utils.plots.paths import draw_heights, draw_paths
from utils.plots.picture import Picture, panels


def rates_along(problem: Bowl, path: Tensor) -> Tensor:
    """Each coordinate's rate in each step, read off a path: its move over its gradient."""
    return (path[:-1] - path[1:]) / problem.gradient(path[:-1])


def plot_rates(problem: Bowl, paths: Mapping[str, Tensor], *, title: str) -> Picture:
    """The rate of each coordinate against the step, under gradient descent's limit 2/λ."""
    picture, axes = panels(2, title, height=4)
    for i, (ax, name) in enumerate(zip(axes, ["x₁ (flat)", "x₂ (steep)"], strict=True)):
        rates = {label: rates_along(problem, path)[:, i] for label, path in paths.items()}
        steps = range(1, len(next(iter(paths.values()))))
        limit = {"limit 2/λ": 2 / float(problem.hessian[i, i])}
        draw_lines(
            ax, rates, x=steps, guides=limit, xlabel="step", ylabel=f"rate of {name}", yscale="log"
        )
        ax.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
        if legend := ax.get_legend():
            legend.remove()
    picture.legend(handles=axes[0].lines, loc="outside lower center", ncols=4, frameon=False)
    return picture


def plot_turned(problem: Bowl, paths: Mapping[str, Tensor], *, title: str) -> Picture:
    """Like `plot_paths`, but to scale, so that angles are true."""
    picture, (above, heights) = panels(2, title, height=4)
    draw_paths(above, problem, paths, legend=False)
    above.set_aspect("equal")
    draw_heights(heights, problem, paths)
    return picture


def plot_word_rates(
    counts: Tensor, rates: Tensor, marked: Mapping[str, int], *, title: str
) -> Picture:
    """A dot for each word's AdaGrad rate; `marked` gives the position of each word to name."""
    picture, (ax,) = panels(1, title, height=4)
    x, y = as_array(counts), as_array(rates)
    ax.plot(x, y, ".", color=COLOURS["adagrad"], alpha=0.3, mew=0)
    backing = {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0, "alpha": 0.85}
    for word, i in marked.items():
        ax.plot(x[i], y[i], "o", color="black", ms=4)
        ax.annotate(word, (x[i], y[i]), (5, 5), textcoords="offset points", bbox=backing)
    ax.set(xscale="log", yscale="log", xlabel="examples of the word", ylabel="its rate at the end")
    ax.margins(x=0.13, y=0.1)
    ax.grid(alpha=0.25)
    return picture


def plot_side_by_side(
    groups: Mapping[str, Mapping[str, Any]], *, title: str, **options: Any
) -> Picture:
    """A panel of lines for each group, all on the same vertical scale."""
    picture, axes = panels(len(groups), title, sharey=True)
    for ax, (name, series) in zip(axes, groups.items(), strict=True):
        draw_lines(ax, series, title=name, **options)
    return picture
