"""Words cut into pieces."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence

from utils.plots.colours import CENTRE
from utils.plots.picture import Picture, panels

_COLUMNS, _GAP = 100, 1.3  # in letters of a fixed-width font
_PLAIN = {"facecolor": "#EEEEEE", "edgecolor": "#BBBBBB"}
_MARKED = {"facecolor": CENTRE, "edgecolor": "black"}


def plot_pieces(
    rows: Mapping[str, Sequence[str]], *, title: str, marked: Collection[str] = ()
) -> Picture:
    """A row of boxes beside each label. Pieces in `marked` are coloured; a space is a gap."""
    margin = 0.9 * max(map(_width, rows)) + 3
    places: list[tuple[float, float, str, dict[str, str] | None]] = []
    row = 0.0
    for label, pieces in rows.items():
        places.append((margin - 2, row, label, None))
        column = margin
        for piece in pieces:
            if column + _width(piece) > _COLUMNS:
                column, row = margin, row + 1
            if piece != " ":
                places.append((column, row, piece, _MARKED if piece in marked else _PLAIN))
            column += _width(piece) + _GAP
        row += 1.2

    picture, (ax,) = panels(1, title, width=9.5, height=0.6 + 0.3 * row)
    ax.set(xlim=(0, _COLUMNS), ylim=(row - 0.6, -0.6))
    ax.set_axis_off()
    for x, y, text, box in places:
        drawn = ax.text(x, y, text, va="center_baseline", size=10, in_layout=False)
        if box is None:
            drawn.set(horizontalalignment="right", fontsize=9.5)
        else:
            drawn.set(family="monospace", color="white" if box is _MARKED else "black")
            drawn.set_bbox({"boxstyle": "round,pad=0.25", **box})
    return picture


def _width(text: str) -> float:
    """A letter of size 10 takes up 0.9 of a column, and a Chinese one about 1.5."""
    return sum(1.5 if unicodedata.east_asian_width(letter) in "WF" else 0.9 for letter in text)
