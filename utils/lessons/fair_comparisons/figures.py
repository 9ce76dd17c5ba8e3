"""Lesson 20's own figures."""

from torch import Tensor

from utils.plots.axes import set_axes, write_at
from utils.plots.charts import Series, as_array
from utils.plots.colours import CENTRE, GUIDE, NOISE, line_styles
from utils.plots.picture import Picture, panels


def plot_winner(validation: Tensor, test: Tensor, *, title: str) -> Picture:
    """A dot for each run, with the best on the validation set marked."""
    picture, (ax,) = panels(1, title)
    x, y = as_array(validation), as_array(test)
    best = int(validation.argmin())
    ax.plot(x, y, "o", color=NOISE, label="one run")
    ax.plot(x[best], y[best], "o", color=CENTRE, ms=10, label="the winner")
    ax.axvline(x.mean(), color=GUIDE, lw=1, ls="--", label="the means")
    ax.axhline(y.mean(), color=GUIDE, lw=1, ls="--")
    set_axes(ax, legend="beside", xlabel="validation loss", ylabel="test loss")
    return picture


def plot_redraws(scores: Series, gaps: Tensor, *, title: str) -> Picture:
    """Histograms of each entrant's scores, and of the gap between them."""
    picture, (left, right) = panels(2, title, width=7.5, ylabel="redraws")
    for (name, values), style in zip(scores.items(), line_styles(scores), strict=True):
        left.hist(as_array(values), 35, range=(0.5, 0.85), label=name, alpha=0.6, **style)
    set_axes(left, legend="upper left", xlabel="score", ymargin=0.35)
    right.hist(as_array(gaps), 35, range=(-0.1, 0.25), color=CENTRE)
    right.axvline(0, color=GUIDE, lw=1, ls="--")
    write_at(right, "a tie", (0, 0), (-5, 90), ha="right")
    right.set_xlabel("gap, on the same redrawn pairs")
    return picture
