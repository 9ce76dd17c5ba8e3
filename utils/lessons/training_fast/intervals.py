"""Scores with their bootstrap intervals."""

import numpy as np
from matplotlib.axes import Axes

from utils.plots.axes import write_at
from utils.plots.charts import Series, as_array
from utils.plots.colours import CONTEXT, GUIDE, named_colour
from utils.plots.picture import Picture, panels


def draw_intervals(ax: Axes, samples: Series, xlabel: str, *, zero: bool = True) -> None:
    """A row for each entry: a dot at its median, on a line over the middle 95%."""
    for row, (label, values) in enumerate(samples.items()):
        low, middle, high = np.percentile(as_array(values), [2.5, 50, 97.5])
        colour = named_colour(label) or CONTEXT
        ax.plot([low, high], [row, row], color=colour, lw=2)
        ax.plot(middle, row, "o", color=colour)
        write_at(ax, f"{middle:z.2f}", (middle, row), (0, 5), ha="center", size=9)
    if zero:
        ax.axvline(0, color=GUIDE, lw=1, ls="--")
    ax.set_yticks(range(len(samples)), samples)
    ax.set(xmargin=0.08, ylim=(len(samples) - 0.5, -0.8), xlabel=xlabel)
    ax.grid(axis="x", alpha=0.25)


def plot_intervals(samples: Series, *, title: str, xlabel: str) -> Picture:
    picture, (ax,) = panels(1, title, width=8, height=1.3 + 0.36 * len(samples))
    draw_intervals(ax, samples, xlabel)
    return picture
