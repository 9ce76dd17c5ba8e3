"""Figures of co-occurrence counts, and of GloVe's fit to them."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from matplotlib.colors import LogNorm
from scipy import sparse

from utils.lessons.glove.training import Model
from utils.plots.axes import set_axes
from utils.plots.charts import as_array, draw_lines
from utils.plots.colours import CENTRE, COLOURS, CONTEXT, NOISE, named_colour
from utils.plots.picture import Picture, panels
from utils.plots.sentence import CENTRE_POSITION, SENTENCE, draw_sentence, fit_rows, window_roles
from utils.text.corpus import Corpus


def plot_counts(
    counts: sparse.csr_array,
    corpus: Corpus,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    title: str,
) -> Picture:
    """Some cells of the co-occurrence matrix, coloured on a log scale. Empty ones stay white."""
    picture, (ax,) = panels(1, title, height=1.3 + 0.45 * len(rows))
    cells = counts[[corpus.index[w] for w in rows]][:, [corpus.index[w] for w in columns]].toarray()
    ax.imshow(cells, cmap="Blues", norm=LogNorm(0.02, 1e5), aspect="auto")
    ax.set_xticks(range(len(columns)), columns, color=CONTEXT, size=11)
    ax.set_yticks(range(len(rows)), rows, color=CENTRE, size=11)
    ax.set(xlabel="context word j", ylabel="centre word i")
    for (row, column), count in np.ndenumerate(cells):
        text = f"{count:.1f}" if 0 < count < 10 else f"{count:,.0f}"
        ink = "white" if count > 200 else "black"
        ax.text(column, row, text, ha="center", va="center", color=ink, size=11)
    return picture


def plot_distances(*, title: str) -> Picture:
    """The course's sentence, with what each word adds to the row of its centre word."""
    picture, (ax,) = panels(1, title)
    roles = window_roles(len(SENTENCE), CENTRE_POSITION, m=len(SENTENCE))
    for position, (x, y) in enumerate(draw_sentence(ax, SENTENCE, roles)):
        if d := abs(position - CENTRE_POSITION):
            ax.text(x, y + 1, f"1/{d}" if d > 1 else "1", ha="center", va="center", size=11)
    fit_rows(picture, ax, 2, roles)
    return picture


def plot_weight(h: Callable[[torch.Tensor], torch.Tensor], *, title: str) -> Picture:
    """GloVe's weight, beside one that grows with the count as skip-gram's does."""
    picture, (ax,) = panels(1, title, height=3)
    x = torch.linspace(0, 30, 301)
    guides = {"in proportion to the count": (x[:151], x[:151] / 10)}
    draw_lines(ax, {"GloVe: h(x)": (x, h(x))}, guides=guides, legend="lower right")
    ax.set(xlabel="count x", ylabel="weight")
    return picture


def plot_beliefs(
    model: Model,
    counts: sparse.csr_array,
    corpus: Corpus,
    word: str,
    others: Sequence[str],
    *,
    title: str,
) -> Picture:
    """Some cells of a word's row: the true counts, and those that the model has fitted."""
    picture, (ax,) = panels(1, title, height=3.3)
    i, columns = corpus.index[word], [corpus.index[other] for other in others]
    series = {
        "true count": (counts[[i]].toarray()[0, columns], NOISE),
        "GloVe's fitted count": (as_array(model.fitted_counts(i))[columns], COLOURS["glove"]),
    }
    for shift, (label, (values, colour)) in zip((-0.2, 0.2), series.items(), strict=True):
        bars = ax.bar(np.arange(len(others)) + shift, values, 0.38, color=colour, label=label)
        ax.bar_label(bars, fmt="{:.2g}", padding=2, size=10)
    ax.set_xticks(range(len(others)), others, color=CONTEXT, size=11)
    set_axes(ax, legend="upper right", ymargin=0.4, ylabel=f'count near "{word}"')
    return picture


def plot_scores(scores: Mapping[str, float], *, title: str) -> Picture:
    """A bar for each model's WordSim-353 score, in the model's colour."""
    picture, (ax,) = panels(1, title, height=1.1 + 0.45 * len(scores))
    colours = [named_colour(name) or NOISE for name in scores]
    bars = ax.barh(list(scores), as_array(list(scores.values())), 0.6, color=colours)
    ax.bar_label(bars, fmt="{:.2f}", padding=4, size=11)
    ax.set(xlim=(0, 0.8), ylim=(len(scores) - 0.5, -0.5), xlabel="WordSim-353")
    return picture
