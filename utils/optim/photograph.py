"""A photograph whose pixels are parameters, and troubles that make it hard to find.

Each trouble is made to show one effect. Always float64, on the CPU, with nothing random.
The two pictures come with scikit-learn; data/README.md has their credit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from sklearn.datasets import load_sample_image
from torch import Tensor
from torch.nn.functional import avg_pool2d, pad

from utils.optim.state import Rule, State

SIDE = 96


def _grey_square(name: str) -> Tensor:
    """From 0 for black to 1 for white."""
    grey = torch.tensor(load_sample_image(name)).double().mean(2) / 255
    return avg_pool2d(grey[None, 20:404, 100:484], 384 // SIDE)[0]


photo, flower = _grey_square("china.jpg"), _grey_square("flower.jpg")
light = torch.logspace(0, -2, SIDE, dtype=torch.float64)  # on each column, from left to right


@dataclass(frozen=True, eq=False)
class Trouble:
    name: str
    gradient: Callable[[Tensor, int], Tensor]  # at a picture, in the step of this number from 0
    steps: int


def _from_differences(x: Tensor, weights: Tensor) -> Tensor:
    """The loss is half the squared error of each difference between neighbours, times a weight.

    A frame of known pixels lies round the picture, so the errors there are 0.
    """
    errors, weights = pad(x - photo, (1, 1, 1, 1)), torch.cat([weights, weights[-1:]])
    down = weights[:-1] * errors[:, 1:-1].diff(dim=0)
    across = weights * errors[1:-1].diff(dim=1)
    return -down.diff(dim=0) - across.diff(dim=1)


def _flower_then_dusk(x: Tensor, t: int) -> Tensor:
    return light**2 * (x - flower if t < 50 else (x - photo) / 100)


edges = Trouble("edges", lambda x, t: _from_differences(x, torch.ones_like(light)), steps=80)
shadow = Trouble("shadow", lambda x, t: light**2 * (x - photo), steps=40)
dusk = Trouble("dusk", _flower_then_dusk, steps=100)
edges_in_shadow = Trouble("edges in shadow", lambda x, t: _from_differences(x, light**2), steps=120)


def restore(trouble: Trouble, rule: Rule, **settings: Any) -> Tensor:
    """A plain grey picture, and what the rule has made of it after each step."""
    pictures = [torch.full_like(photo, 0.5)]
    state = State(pictures[0])
    for t in range(trouble.steps):
        x = pictures[-1].clone()
        pictures.append(rule(x, trouble.gradient(x, t), state, **settings))
    return torch.stack(pictures)


def error(pictures: Tensor) -> Tensor:
    """The root of the mean squared difference from the photograph, for one picture or for each."""
    return (pictures - photo).square().mean((-2, -1)).sqrt()
