"""Figures of CBOW: why counting runs out, how its guesses flow, and the blanks that it fills."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch

from utils.lessons.cbow.blanks import Blanks, Filled, centres_near, read_blank
from utils.plots.axes import draw_arrow
from utils.plots.colours import CENTRE, CONTEXT, GUIDE, NOISE, named_colour
from utils.plots.picture import Picture, panels
from utils.plots.sentence import draw_word, plot_sentences
from utils.plots.words import draw_neighbours
from utils.text import Corpus


def plot_clues(
    questions: Sequence[tuple[str, Sequence[str]]], training: Blanks, corpus: Corpus, *, title: str
) -> Picture:
    """Each (sentence, clues) under the number of training windows that have all those clues."""
    rows = {}
    for sentence, clues in questions:
        words, roles = read_blank(sentence, clues)
        shown = {"centre": "blank", "dropped": "plain"}
        count = len(centres_near(clues, training, corpus))
        caption = f"{count:,} windows have {' + '.join(clues)}"
        rows[caption] = words, [shown.get(role, role) for role in roles]
    return plot_sentences(rows, title=title)


def plot_directions(centre: str, context: Sequence[str], *, title: str) -> Picture:
    """One window as skip-gram reads it, and as CBOW does."""
    picture, (skipgram, cbow) = panels(2, title, width=7, height=2.7)
    draw_word(skipgram, 0.5, 0.9, centre, "centre")
    draw_word(cbow, 0.5, 0.5, "mean vector", "plain")
    draw_word(cbow, 0.5, 0.1, centre, "centre")
    draw_arrow(cbow, (0.5, 0.42), (0.5, 0.19), GUIDE)
    for x, word in zip(np.linspace(0.2, 0.8, len(context)), context, strict=True):
        draw_word(skipgram, x, 0.1, word, "context")
        draw_word(cbow, x, 0.9, word, "context")
        near_middle = 0.5 + (x - 0.5) / 8
        draw_arrow(skipgram, (near_middle, 0.82), (x, 0.19), GUIDE)
        draw_arrow(cbow, (x, 0.82), (near_middle, 0.58), CONTEXT, arrowstyle="-", lw=1)
    for ax, name in ((skipgram, "skip-gram"), (cbow, "CBOW")):
        ax.set(xlim=(0, 1), ylim=(0, 1), title=name)
        ax.set_axis_off()
    return picture


def plot_guesses(
    words: Sequence[str], guesses: Mapping[str, torch.Tensor], *, title: str
) -> Picture:
    """A panel of the words' probabilities for each context."""
    picture, axes = panels(len(guesses), title, width=7, height=2.3, sharey=True)
    for ax, (context, p) in zip(axes, guesses.items(), strict=True):
        ranking = list(zip(words, p.tolist(), strict=True))
        draw_neighbours(ax, ranking, colour=CENTRE, xlabel="probability", xlim=(0, 1.25))
        ax.set_title(context, color=CONTEXT, weight="bold", size=11)
    return picture


def plot_filled(sentences: Sequence[Filled], *, title: str) -> Picture:
    """Each sentence with its best guess written in, under its best three."""
    rows = {}
    for number, filled in enumerate(sentences, start=1):
        guesses = ",  ".join(f"{word} {p:.0%}" for word, p in filled.guesses)
        rows[f"{number}.  {guesses}" if len(sentences) > 1 else guesses] = (
            filled.words,
            filled.roles,
        )
    return plot_sentences(rows, title=title)


def plot_solved(shares: Mapping[str, float], *, title: str) -> Picture:
    """A bar for each way of filling blanks."""
    picture, (ax,) = panels(1, title, height=2.3)
    percents = [(label, 100 * share) for label, share in shares.items()]
    colours = [named_colour(label) or NOISE for label in shares]
    xlabel = "held-out blanks solved in five guesses (%)"
    draw_neighbours(ax, percents, colour=colours, fmt="{:.0f}%", xlabel=xlabel, xlim=(0, 25))
    return picture
