"""A look inside one step of AdaDelta."""

import numpy as np
from torch import Tensor

from utils.optim import Bowl
from utils.plots.axes import legend_below, set_axes
from utils.plots.charts import as_array
from utils.plots.colours import COLOURS, GUIDE
from utils.plots.picture import Picture
from utils.plots.steps import step_panels


def plot_remembered_steps(problem: Bowl, path: Tensor, *, rho: float, eps: float) -> Picture:
    """The moves of x₁ so far, each as dark as its weight in Δx, and the length that they give."""
    step = len(path) - 1
    *earlier, latest = moves = abs(np.diff(as_array(path)[:, 0]))
    fading = rho ** np.arange(step - 1)[::-1]
    length = np.sqrt((1 - rho) * fading @ np.square(earlier) + eps)
    title = f"Step {step} takes its length from the steps before it"
    picture, _, inside = step_panels(problem, "AdaDelta", path, step, title)

    bars = inside.bar(np.arange(step) + 1, np.nan_to_num(moves), color=GUIDE)
    for bar, weight in zip(bars, fading, strict=False):
        bar.set_alpha(0.08 + 0.5 * weight)
    bars[-1].set(color=COLOURS["adadelta"], label=f"this step: {latest:.2g}")
    lines = [
        inside.axhline(np.nan_to_num(length), color=GUIDE, label=f"√(Δx + ε) = {length:.2g}"),
        inside.axhline(eps**0.5, color=GUIDE, ls="--", label=f"√ε alone = {eps**0.5:.2g}"),
    ]
    set_axes(inside, xlabel="step", ylabel="move along x₁")
    inside.locator_params("x", integer=True)
    legend_below(picture, [*lines, bars[-1]], columns=3)
    return picture
