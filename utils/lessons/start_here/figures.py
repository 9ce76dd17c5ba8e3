"""Lesson 0's own figure."""

from torch import Tensor

from utils.plots.charts import as_array
from utils.plots.picture import Picture, panels


def plot_guesses(pixels: Tensor, labels: Tensor, chances: Tensor, *, title: str) -> Picture:
    """The first five images, above the probability that the network gives to each digit."""
    pixels, labels = pixels[:5], labels[:5]
    picture, axes = panels(len(pixels), title, width=7.5, height=3.2, rows=2, sharey="row")
    bars = axes[len(pixels) :]
    for n, label in enumerate(labels.tolist()):
        axes[n].imshow(as_array(pixels[n]).reshape(8, 8), cmap="Greys")
        axes[n].set(xticks=[], yticks=[], title=f"label {label}", frame_on=False)
        colours = ["#009E73" if digit == label else "#999999" for digit in range(10)]
        bars[n].bar(range(10), as_array(chances[n]), color=colours)
        bars[n].set(xticks=range(0, 10, 3), xlabel="digit", ylim=(0, 1))
    bars[0].set_ylabel("probability")
    return picture
