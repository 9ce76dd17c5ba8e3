"""The sentence that lessons 6 to 11 share, and any sentence drawn as a row of word boxes."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from utils.errors import CourseError
from utils.plots.colours import CENTRE, CONTEXT, NOISE
from utils.plots.picture import Picture, panels
from utils.plots.words import shorten, text_width

# The course corpus defines "keyboard instrument" with these words.
SENTENCE = tuple("a musical instrument that is played by means of a keyboard".split())  # noqa: SIM905
CENTRE_WORD = "instrument"
CENTRE_POSITION = SENTENCE.index(CENTRE_WORD)

Sentence = tuple[Sequence[str], Sequence[str]]  # the words, and the role of each

_BOXES: dict[str, tuple[str, dict[str, Any]]] = {  # the ink, and the box behind it
    "centre": ("white", {"facecolor": CENTRE, "edgecolor": "black", "linewidth": 1.5}),
    "context": ("white", {"facecolor": CONTEXT, "edgecolor": CONTEXT}),
    "noise": ("white", {"facecolor": NOISE, "edgecolor": NOISE}),
    "dropped": ("#999999", {"facecolor": "white", "edgecolor": NOISE, "linestyle": ":"}),
    "blank": (CENTRE, {"facecolor": "white", "edgecolor": CENTRE, "linewidth": 1.5}),
    "plain": ("black", {"facecolor": "#EEEEEE", "edgecolor": "#EEEEEE"}),
}
COLUMNS, _GAP = 72, 1.8  # in letters of a fixed-width font, across a figure of 7 inches
_MOST_ROWS = 24


def window_roles(length: int, centre: int, m: int, dropped: Collection[int] = ()) -> list[str]:
    """The role of each position in a sentence. The window skips those that are dropped."""
    roles = ["dropped" if position in dropped else "plain" for position in range(length)]
    kept = [position for position in range(length) if position == centre or position not in dropped]
    at = kept.index(centre)
    for position in kept[max(at - m, 0) : at + m + 1]:
        roles[position] = "centre" if position == centre else "context"
    return roles


def draw_word(ax: Axes, x: float, y: float, word: str, role: str) -> None:
    """One word in the box of its role, centred on (x, y). A blank hides its word."""
    ink, box = _BOXES[role]
    text = "?".center(len(word)) if role == "blank" else word
    bbox = {"boxstyle": "round,pad=0.25", **box}
    look: dict[str, Any] = {"family": "monospace", "size": 11, "bbox": bbox}
    ax.text(x, y, text, color=ink, ha="center", va="center_baseline", in_layout=False, **look)


def draw_sentence(
    ax: Axes, words: Sequence[str], roles: Sequence[str], row: float = 0
) -> list[tuple[float, float]]:
    """Draws the words from `row` downwards, and returns the middle of each box.

    `ax` must span a figure of 7 inches. Its x counts letters, and its y counts rows.
    """
    ax.set_xlim(-1, COLUMNS + 1)
    ax.set_axis_off()
    middles, column = [], 0.0
    for word, role in zip(map(shorten, words), roles, strict=True):
        width = text_width(word)
        if column + width > COLUMNS:
            column, row = 0, row + 1
        middles.append((column + width / 2, row))
        draw_word(ax, *middles[-1], word, role)
        column += width + _GAP
    return middles


def fit_rows(picture: Picture, ax: Axes, rows: float, roles: Collection[str] = ()) -> None:
    """Makes a figure of one panel as high as its rows, with a key to these roles."""
    keys = [Patch(label=role, **_BOXES[role][1]) for role in _BOXES if role in {*roles} - {"plain"}]
    if keys:
        picture.legend(handles=keys, loc="outside lower left", ncols=5, fontsize=10, frameon=False)
    ax.set_ylim(rows - 0.5, -0.6)
    title_lines = picture.get_suptitle().count("\n") + 1
    picture.set_figheight(0.2 + 0.22 * title_lines + 0.34 * rows + 0.35 * bool(keys))


def plot_sentences(sentences: Mapping[str, Sentence], *, title: str) -> Picture:
    """Several sentences, each (words, roles) under its caption."""
    picture, (ax,) = panels(1, title)
    row = 0.0
    for caption, (words, roles) in sentences.items():
        if caption:
            ax.text(-0.3, row + 0.1, caption, size=10, va="center_baseline", in_layout=False)
            row += 0.9
        row = max([row] + [y for _, y in draw_sentence(ax, words, roles, row)]) + 1.1
    if row > _MOST_ROWS:
        raise CourseError("That is too much text to draw: try a sentence or two")
    fit_rows(picture, ax, row, {role for _, roles in sentences.values() for role in roles})
    return picture
