"""A look inside one step of a path across a bowl."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from torch import Tensor

from utils.optim import Bowl
from utils.plots.axes import draw_arrow, legend_below, set_axes
from utils.plots.charts import as_array
from utils.plots.colours import GUIDE, line_styles
from utils.plots.paths import draw_paths
from utils.plots.picture import Picture, panels

_PART_COLOURS = (GUIDE, "#CC6677")


def step_panels(
    problem: Bowl, rule: str, path: Tensor, step: int, title: str
) -> tuple[Picture, Axes, Axes]:
    """The path as far as `step`, beside an empty panel for what happens inside that step."""
    picture, (above, inside) = panels(2, title, width=7.5, height=3.9)
    draw_paths(above, problem, {rule: path[: step + 1]})
    above.set_title(f"the path up to step {step}")
    inside.set_title(f"inside step {step}")
    return picture, above, inside


def plot_step(
    problem: Bowl, rule: str, path: Tensor, step: int, parts: Mapping[str, Tensor], *, title: str
) -> Picture:
    """The path as far as `step`, and that step enlarged, with the `parts` laid tip to tail."""
    picture, above, inside = step_panels(problem, rule, path, step, title)
    colour = line_styles([rule])[0]["color"]
    above.plot(*as_array(path[step - 1 : step + 1]).clip(-1e4, 1e4).T, color=colour, lw=4)

    corners = np.cumsum([np.zeros(2), *map(as_array, parts.values())], axis=0)
    arrows = [*zip(parts, corners, corners[1:], _PART_COLOURS, strict=False)]
    arrows.append(
        (f"the step of {rule}", corners[0], as_array(path[step] - path[step - 1]), colour)
    )
    for label, start, end, ink in arrows:
        inside.plot(*np.transpose([start, end]), color=ink, lw=2, label=label)
        if np.isfinite([start, end]).all():
            draw_arrow(inside, start, end, ink, mutation_scale=18)
    inside.set_aspect("equal", adjustable="datalim")
    inside.margins(0.15)
    inside.locator_params(nbins=4)
    set_axes(inside, grid=True, xlabel="along x₁", ylabel="along x₂")
    legend_below(picture, inside.lines, columns=3)
    return picture
