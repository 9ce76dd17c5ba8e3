"""The optimizer playground: any rule on any surface, with a look inside one of its steps."""

import inspect
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import torch
from matplotlib.axes import Axes
from numpy.typing import NDArray
from torch import Tensor

from utils.errors import CourseError
from utils.exercises.comparing import like
from utils.exercises.tracebacks import learners_error
from utils.language import translate
from utils.optim.state import Rule
from utils.optim.surfaces import SURFACES, WINDOW, Surface
from utils.optim.tracing import Trace, trace
from utils.plots.axes import draw_arrow, set_axes
from utils.plots.charts import as_array
from utils.plots.colours import COLOURS, GUIDE, line_styles
from utils.plots.live import LiveFigure, choice, live, log_slider, slider
from utils.plots.picture import Picture, panels

STEPS = 200
_MAP = [reach + 0.3 for reach in WINDOW]
_ARROW_COLOURS = {"g": GUIDE, "v": COLOURS["momentum"], "√s": COLOURS["rmsprop"]}

Arrows = dict[str, NDArray[np.float64]]


def playground(rules: Mapping[str, Rule]) -> LiveFigure:
    """A rule gets `lr` from a slider if it takes one. Fix its other settings with `partial`."""
    wide, high = WINDOW
    return live(
        partial(plot_playground, rules),
        rule=choice("rule", list(rules)),
        surface=choice("surface", list(SURFACES)),
        lr=log_slider("learning rate η", -4, 1, 0.2),
        x1=slider("start x₁", -wide, wide, -5.0, step=0.1),
        x2=slider("start x₂", -high, high, -2.0, step=0.1),
        noise=slider("noise", 0.0, 2.0, 0.0),
        step=slider("step", 1, STEPS, 18),
    )


def plot_playground(
    rules: Mapping[str, Rule],
    *,
    rule: str,
    surface: str,
    lr: float,
    x1: float,
    x2: float,
    noise: float,
    step: int,
) -> Picture:
    """The run from above (darker is lower), and the arrows of one step."""
    settings, ground = _settings(rule, rules[rule], lr), SURFACES[surface]
    checked_rule = partial(_checked_step, rule, rules[rule])
    run = trace(ground, checked_rule, (x1, x2), steps=STEPS, noise=noise, **settings)
    setting = f"η = {lr:.2g}" if settings else "no η"
    picture, (above, inside) = panels(2, width=7.5, height=4.3, width_ratios=[2, 1])
    picture.suptitle(f"{rule} ({setting}), {surface}:\n{_ending(ground, run)}", weight="bold")
    # Fixed margins, since finding them would add to the wait after each move of a slider.
    picture.set_layout_engine(None)
    picture.subplots_adjust(left=0.075, right=0.98, bottom=0.11, top=0.8, wspace=0.36)
    _draw_map(above, ground, run.path, step, line_styles([rule])[0]["color"])
    _draw_arrows(inside, _arrows(run, step))
    inside.set_title(f"inside step {step}")
    return picture


def _ending(surface: Surface, run: Trace) -> str:
    first, *_, last = as_array(surface.loss(run.path))
    if np.isnan(last):
        return "it diverges"
    change = f"the loss goes from {first:.2g} to {last:.2g} in {STEPS} steps"
    is_outside = (abs(as_array(run.path[-1])) > _MAP).any()
    return f"it leaves the map, and {change}" if is_outside else change


def _checked_step(name: str, rule: Rule, x: Tensor, *arguments: Any, **settings: float) -> Tensor:
    """A slip in a learner's rule becomes one line."""
    try:
        moved = like(rule(x, *arguments, **settings), x)
    except Exception as error:
        raise CourseError(" ".join(f"{name}: {learners_error(error)}".split())) from None
    if moved is None:
        problem = translate("Your function returns nothing. Is a `return` missing?")
    elif not isinstance(moved, Tensor) or moved.shape != x.shape:
        problem = translate("Your rule must return the next x, a tensor of two numbers.")
    else:
        return moved
    raise CourseError(f"{name}: {problem}")


def _settings(name: str, rule: Rule, lr: float) -> dict[str, float]:
    signature = inspect.signature(rule)
    open_ended = any(p.kind is p.VAR_KEYWORD for p in signature.parameters.values())
    settings = {"lr": lr} if open_ended or "lr" in signature.parameters else {}
    try:
        signature.bind("x", "g", "state", **settings)
    except TypeError as error:
        raise CourseError(
            f"{name} cannot run ({error}). The playground passes only x, g, state and lr: "
            "give any other setting a default, or fix it with functools.partial"
        ) from None
    return settings


def _arrows(run: Trace, step: int) -> Arrows:
    """The gradient, and whichever of v and √s the rule keeps, just as it keeps them."""
    arrows = {"g": as_array(run.gradients[step - 1])}
    memory = run.memories[step - 1]
    if (v := _pair(memory.get("v"))) is not None:
        arrows["v"] = as_array(v)
    if (s := _pair(memory.get("s"))) is not None:
        arrows["√s"] = as_array(s.sqrt())
    return arrows


def _pair(value: Any) -> Tensor | None:
    """One number stands for both coordinates. A rule may also keep things that are no arrow."""
    if isinstance(value, int | float):
        value = torch.tensor(value, dtype=torch.float64)
    drawable = isinstance(value, Tensor) and value.numel() in (1, 2)
    return value.flatten().expand(2) if drawable else None


def _draw_map(ax: Axes, surface: Surface, path: Tensor, step: int, colour: str) -> None:
    wide, high = _MAP
    grid = np.stack(np.meshgrid(np.linspace(-wide, wide, 90), np.linspace(-high, high, 60)), -1)
    # The root spreads the bands, which would otherwise all lie on the steepest walls.
    heights = surface.loss(torch.from_numpy(grid)).numpy() ** (1 / 3)
    ax.contourf(grid[..., 0], grid[..., 1], heights, levels=12, cmap="Greys_r", alpha=0.25)
    points = as_array(path).clip(-1e4, 1e4)
    ax.plot(*points[step:].T, color=colour, lw=0.8)
    ax.plot(*points[: step + 1].T, color=colour, lw=1.5, marker="o", ms=3)
    ax.plot(*np.transpose(surface.lowest), "*", ms=12, color=GUIDE, mfc="white")
    ax.plot(*points[0], "s", ms=6, color=GUIDE)
    ax.plot(*points[step], "o", ms=9, color=colour, mec="white")
    ax.set(xlim=(-wide, wide), ylim=(-high, high), xlabel="x₁", ylabel="x₂", aspect="equal")


def _draw_arrows(ax: Axes, arrows: Arrows) -> None:
    sizes = np.nan_to_num(np.abs(list(arrows.values())))
    reach = 1.15 * max(float(sizes.max()), 1e-12)
    for name, (x, y) in arrows.items():
        colour, finite = _ARROW_COLOURS[name], np.isfinite([x, y]).all()
        label = f"{name} = ({x:.2g}, {y:.2g})" if finite else f"{name} is out of range"
        ax.plot([0, x], [0, y], color=colour, lw=2, label=label, gid=name)
        if finite:
            draw_arrow(ax, (0, 0), (x, y), colour)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", anchor="N")
    ax.locator_params(nbins=3)
    ax.ticklabel_format(scilimits=(-2, 3))
    set_axes(ax, grid=True, xlabel="along x₁")
    ax.set_ylabel("along x₂", labelpad=0)
    ax.legend(loc="upper center", bbox_to_anchor=(0.4, -0.25), frameon=False, handlelength=1)
