"""A run that an edited rule has ruined is explained in its figure, with no warning or error."""

import warnings

import numpy as np
import pytest
import torch

from utils.lessons.start import _show_warning
from utils.optim import bowl, descend
from utils.optim.rules import adagrad
from utils.plots import animate, plot_lines, plot_paths, plot_spread

pytestmark = pytest.mark.filterwarnings("error")
NAN = float("nan")
GOOD = descend(bowl, adagrad, lr=0.4)
CLIMBING = descend(bowl, adagrad, lr=-0.4)
BROKEN = torch.cat([GOOD[:3], GOOD[3:] * NAN])

RUINED = {
    "nan": lambda: plot_paths(bowl, {"good": GOOD, "mine": BROKEN}),
    "negative on a log axis": lambda: plot_lines({"mine": [-3, -2]}, yscale="log", title=""),
    "above the view": lambda: plot_lines({"mine": [5, 6, 7]}, ylim=(0, 1), title=""),
    "empty log axis": lambda: plot_lines({"mine": [NAN] * 3}, yscale="log", title=""),
    "spread": lambda: plot_spread({"mine": [NAN, np.inf]}, xscale="log", title=""),
}


@pytest.mark.parametrize("draw", RUINED.values(), ids=RUINED)
def test_the_picture_and_its_text_say_that_the_run_diverged(draw):
    picture = draw()
    picture.png()
    notes = [text.get_text() for ax in picture.axes for text in ax.texts]
    assert any("diverged" in note for note in notes) and "diverged" in picture.alt_text()


def test_only_the_ruined_run_is_named_also_in_an_animation():
    assert animate(RUINED["nan"](), frames=3).alt.endswith("off the scale: mine")


def test_sound_runs_and_a_sweep_that_ends_early_get_no_note():
    sweep = plot_lines({"SGD": [3, 1, NAN]}, x=[1, 10, 100], xscale="log", title="")
    for picture in (sweep, plot_paths(bowl, {"good": GOOD, "climbing": CLIMBING})):
        assert "diverged" not in picture.alt_text()


def test_a_lesson_shows_numpys_warning_as_one_plain_line(capsys):
    with warnings.catch_warnings(action="always"):
        warnings.showwarning = _show_warning
        np.sqrt(-np.ones(1))
    assert capsys.readouterr() == ("This line gave nan or inf: np.sqrt(-np.ones(1))\n", "")
