"""Figures for the lesson on negative sampling."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import torch

from utils.errors import CourseError
from utils.plots.axes import draw_arrow, set_axes, write_at
from utils.plots.charts import Series, as_array, plot_bars
from utils.plots.colours import CENTRE, CONTEXT, GUIDE, NOISE
from utils.plots.picture import Picture, panels
from utils.plots.sentence import (
    CENTRE_POSITION,
    CENTRE_WORD,
    SENTENCE,
    draw_sentence,
    draw_word,
    fit_rows,
)
from utils.plots.words import plot_neighbours
from utils.vectors.word_vectors import WordVectors


def plot_vocabulary(size: int, *, title: str) -> Picture:
    """The vocabulary as a cloud of dots, dark where one pair needs the word's score."""
    picture, axes = panels(2, title, width=7, height=3.6)
    area, turn = np.random.default_rng(1).random((2, size))
    dots = np.sqrt(area) * [np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)]
    labels = [f"the softmax scores {size:,} words", "this lesson scores 6"]
    for ax, label, shade in zip(axes, labels, ("#444444", "#DDDDDD"), strict=True):
        ax.plot(*dots, ",", color=shade)
        draw_word(ax, dots[0, 0], dots[1, 0], "musical", "context")
        ax.set(title=label, aspect=1, xmargin=0.01, ymargin=0.01)
        ax.set_axis_off()
    axes[1].plot(*dots[:, 1:6], "o", color="#444444", ms=7)
    return picture


def plot_losses(*, title: str) -> Picture:
    """What a score costs when its pair is real, and when it is noise."""
    picture, (ax,) = panels(1, title, height=3.2)
    scores = np.linspace(-5, 5, 200)
    ax.plot(scores, np.logaddexp(0, -scores), lw=2, color=CONTEXT, label="real pair: −log σ(s)")
    ax.plot(
        scores, np.logaddexp(0, scores), "--", lw=2, color=NOISE, label="made-up pair: −log σ(−s)"
    )
    set_axes(ax, grid=True, legend="upper center", xlabel="score s", ylabel="loss")
    return picture


def plot_noise(noise: Series, *, title: str) -> Picture:
    """How each noise distribution shares its draws between common and rare words."""
    bands = {"the 10 commonest words": 0, "the next 990": 10, "all the others": 1000}
    shares = {label: np.add.reduceat(p, list(bands.values())) for label, p in noise.items()}
    axis: dict[str, Any] = {"xlabel": "share of the noise words", "legend": "upper right"}
    return plot_bars(list(bands), shares, title=title, fmt="{:.0%}", percent="x", **axis)


def plot_questions(noise: Mapping[str, Sequence[str]], *, title: str) -> Picture:
    """The sentence, and under it each context word with the noise words that it drew."""
    picture, (ax,) = panels(1, title)
    roles = ["context" if word in noise else "plain" for word in SENTENCE]
    roles[CENTRE_POSITION] = "centre"
    draw_sentence(ax, SENTENCE, roles)
    for column, (context, words) in enumerate(noise.items()):
        for row, word in enumerate([context, *words]):
            x, y, is_real = 36 * column, row + 1.6, row == 0
            draw_word(ax, x + 5, y, CENTRE_WORD, "centre")
            draw_word(ax, x + 11.8 + len(word) / 2, y, word, "context" if is_real else "noise")
            answer, colour = ("yes", CONTEXT) if is_real else ("no", GUIDE)
            ax.text(x + 29, y, answer, va="center_baseline", size=11, weight="bold", color=colour)
    fit_rows(picture, ax, max(map(len, noise.values())) + 2.7, [*roles, "noise"])
    return picture


def plot_pull_and_push(
    step: Callable[..., Any], noise: Mapping[str, Sequence[str]], *, title: str
) -> Picture:
    """What one step does to two pairs and their noise words, with vectors of two dimensions."""
    words = [word for context, drawn in noise.items() for word in (*drawn[:2], context, *drawn[2:])]
    ids = torch.arange(len(words)).reshape(len(noise), -1)
    contexts, noise_ids = ids[:, 2], ids[:, ids[0] != 2]
    # Each word starts at a height of its own, so that its label stays clear of the others.
    heights = torch.linspace(0.9, -0.9, len(words) + 1)
    across = 0.75 * torch.cos(2.5 * ids.flatten()) - 0.1
    across[contexts] = torch.tensor([-0.4, 0.3])
    v, u = torch.tensor([[2.0, 0]]), torch.stack([across, heights[heights.abs() > 1e-6]], dim=1)
    starts = as_array(torch.cat([v, u]))
    moved = step(v, u, torch.zeros_like(contexts), contexts, noise_ids, 0.3)
    ends = np.nan_to_num(as_array(torch.cat(moved)))
    colours = [CENTRE, *(CONTEXT if i in contexts else NOISE for i in range(len(words)))]

    picture, (ax,) = panels(1, title, height=4.6)
    ax.plot([0, 2], [0, 0], color=CENTRE, lw=5, alpha=0.25)
    for word, colour, start, end in zip([CENTRE_WORD, *words], colours, starts, ends, strict=True):
        ax.plot(*start, "o", color=colour)
        draw_arrow(ax, start, end, colour)
        side = 1 if colour == CENTRE or end[0] < start[0] else -1
        look = {"ha": "left" if side > 0 else "right", "va": "center", "size": 11}
        write_at(ax, word, start, (7 * side, 0), color=GUIDE if colour == NOISE else colour, **look)
    ax.update_datalim([(2.6, 0)])
    set_axes(ax, xlabel="first coordinate", ylabel="second coordinate", grid=True, ymargin=0.06)
    return picture


def plot_answers(vectors: WordVectors, text: str, *, title: str) -> Picture:
    """The nearest neighbours of each word that a learner has typed."""
    if not 1 <= len(words := text.split()) <= 3:
        raise CourseError("Type one to three words, such as: violin river")
    picture = plot_neighbours({word: vectors.most_similar(word, 6) for word in words}, title=title)
    picture.set_figwidth(7.5)
    return picture


def plot_parallelogram(vectors: WordVectors, words: Sequence[str], *, title: str) -> Picture:
    """An analogy's four words in the plane that fits them best."""
    picture, (ax,) = panels(1, title)
    points = _flattened(np.nan_to_num(vectors.unit[[vectors.index[word] for word in words]]))
    corner = points[2] + points[1] - points[0]
    ax.fill(*np.transpose([*points[:2], corner, points[2]]), color=GUIDE, alpha=0.06)
    for start, end, dashes in [(points[0], points[1], "-"), (points[2], corner, "--")]:
        draw_arrow(ax, start, end, CENTRE, ls=dashes, shrinkA=2, shrinkB=2)
    ax.plot(*points.T, "o", color=GUIDE)
    for word, point, rise in zip(words, points, (-16, -16, 9, 9), strict=True):
        write_at(ax, word, point, (0, rise), ha="center", size=11)
    ax.set(xticks=[], yticks=[], xlabel="along the step", ylabel="across it")
    ax.update_datalim([points.min(0) - 0.1, points.max(0) + 0.1])
    ax.set_aspect("equal", "datalim")
    return picture


def _flattened(four: Any) -> Any:
    """Four points in their best plane, turned so that the second lies to the right of the first."""
    centred = four - four.mean(0)
    flat = centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T @ [1, 1j]
    flat = (flat - flat[0]) * np.exp(-1j * np.angle(flat[1] - flat[0]))
    return np.column_stack([flat.real, flat.imag * np.copysign(1, flat[2].imag)])


def plot_against_pmi(pmi: Any, scores: Any, K: int, *, title: str) -> Picture:
    """A dot for each pair's learnt score, and a line for what the theory predicts."""
    picture, (ax,) = panels(1, title)
    pmi = as_array(pmi).ravel()
    ax.scatter(pmi, as_array(scores).ravel(), s=18, color=CONTEXT, label="a pair of words")
    ends = np.array([pmi.min(), pmi.max()])
    ax.plot(ends, ends - np.log(K), "--", color=GUIDE, lw=1, label="PMI − log K")
    set_axes(ax, True, "upper left", xlabel="PMI, from counting", ylabel="score, from training")
    return picture
