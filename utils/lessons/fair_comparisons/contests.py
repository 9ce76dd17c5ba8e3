"""What lesson 20 compares: rules on the digits and a transformer, and vectors on word pairs."""

from functools import cache
from typing import NamedTuple, cast

import torch
from torch import Tensor

from utils.lessons.dictionary import dictionary
from utils.models.language_training import mean_loss, minibatches, train
from utils.models.transformer import Size, Transformer
from utils.optim import AdamW, Momentum, Muon
from utils.optim.rules import adam
from utils.optim.schedules import linear_decay
from utils.optim.state import Rule, State
from utils.optim.tasks import digits, fit
from utils.vectors import wikipedia_vectors
from utils.vectors.questions import read_pairs
from utils.vectors.scores import PAIR_SETS, spearman

SIZE = Size(width=48, heads=2, blocks=2, vocabulary=128, context=101)  # a token for each letter
STEPS = 300


class Losses(NamedTuple):
    validation: float
    test: float


class Entrant(NamedTuple):
    """An optimizer and its rate for the embeddings and the output, and a pair for the blocks."""

    outer: type
    outer_lr: float
    inner: type
    inner_lr: float


ENTRANTS = {
    "SGD with momentum": Entrant(Momentum, 0.4, Momentum, 0.4),
    "AdamW": Entrant(AdamW, 0.04, AdamW, 0.005),
    "Muon": Entrant(AdamW, 0.04, Muon, 0.04),
}

_digits = cache(digits)


@cache
def on_digits(rule: Rule, lr: float, seed: int) -> Losses:
    """Train lesson 0's network for five epochs. Its held-out images make the two sets, by turns."""
    task = _digits("cpu")
    model = fit(task, rule, lr=lr, seed=seed, epochs=5, batch_size=32, schedule=linear_decay).model
    images, labels = cast(tuple[Tensor, Tensor], task.held_out)
    return Losses(*(task.loss(model(images[n::2]), labels[n::2]).item() for n in (0, 1)))


def zoom(x: Tensor, g: Tensor, state: State, *, lr: float) -> Tensor:
    """The "new" rule of the exercise in auditing."""
    return adam(x, g, state, lr=2 * lr)


def rated_pairs(*dimensions: int) -> Tensor:
    """A row for each pair of WordSim-353: its rating, then its cosine in so many dimensions."""
    vectors = wikipedia_vectors()
    rows = []
    for a, b, rating in read_pairs(PAIR_SETS["wordsim353"]):
        if a in vectors and b in vectors:
            u, v = torch.tensor(vectors[a]), torch.tensor(vectors[b])
            rows.append([rating, *(torch.cosine_similarity(u[:d], v[:d], 0) for d in dimensions)])
    return torch.tensor(rows)


def scores(pairs: Tensor) -> Tensor:
    """The rank correlation of each column of cosines with the ratings."""
    ratings, *columns = pairs.T.numpy()
    return torch.tensor([spearman(ratings, cosines) for cosines in columns])


@cache
def _letters(part: str) -> list[list[int]]:
    return [list(f"\n{entry}\n".encode()) for entry in getattr(dictionary(), part)]


def race(entrant: Entrant, seed: int, device: torch.device, part: str = "test") -> float:
    """Train a new transformer on the dictionary's letters, and give its loss on a held-out part."""
    torch.manual_seed(seed)
    model = Transformer(SIZE).to(device)
    optimizers = [
        entrant.outer([model.tokens, model.positions, model.output], lr=entrant.outer_lr),
        entrant.inner(model.blocks.parameters(), lr=entrant.inner_lr),
    ]
    texts = _letters("training")[seed % 10 :: 10]  # more than a run reads
    train(model, minibatches(texts, device, tokens=512, seed=seed)[:STEPS], optimizers)
    return mean_loss(model, minibatches(_letters(part)[:: 4 if part == "test" else 2], device))
