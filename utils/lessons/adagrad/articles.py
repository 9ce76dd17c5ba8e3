"""Which words follow "a", and which "an", in the course's text."""

from dataclasses import dataclass

import torch
from torch import Tensor

from utils.optim.state import Rule, State
from utils.text import course_corpus

EPOCHS, BATCH_SIZE = 2, 1024


@dataclass(frozen=True, eq=False)
class Articles:
    words: Tensor  # of each example, as a number from 0
    targets: Tensor  # of each example: +1 after "a", and −1 after "an"
    counts: Tensor  # of each word's examples

    def error(self, weights: Tensor) -> float:
        """A word's distance from its best weight, the mean of its targets, averaged over words."""
        best = torch.zeros_like(weights).index_add(0, self.words, self.targets) / self.counts
        return (weights - best).abs().mean().nan_to_num(torch.inf).item()


def a_or_an(device: torch.device | str) -> Articles:
    corpus = course_corpus()
    ids, a, an = torch.tensor(corpus.ids, dtype=torch.long), corpus.index["a"], corpus.index["an"]
    is_article = (ids[:-1] == a) | (ids[:-1] == an)
    _, words, counts = ids[1:][is_article].unique(return_inverse=True, return_counts=True)
    targets = torch.where(ids[:-1][is_article] == a, 1.0, -1.0)
    return Articles(words.to(device), targets.to(device), counts.to(device))


def learn(task: Articles, rule: Rule, *, seed: int, **settings: float) -> Tensor:
    """The words' weights at the start and after each minibatch, for the loss ½ (x − y)²."""
    path = [torch.zeros(len(task.counts), device=task.words.device)]
    state, generator = State(path[0]), torch.Generator().manual_seed(seed)
    for _ in range(EPOCHS):
        order = torch.randperm(len(task.words), generator=generator).to(task.words.device)
        for batch in order.split(BATCH_SIZE):
            x, words = path[-1].clone(), task.words[batch]
            errors = x[words] - task.targets[batch]
            g = torch.zeros_like(x).index_add(0, words, errors) / BATCH_SIZE
            path.append(rule(x, g, state, **settings))
    return torch.stack(path)
