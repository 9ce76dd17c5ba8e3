"""What the four models share on torch. Steps only queue work; the host waits between rounds."""

import torch
from torch import Tensor

from utils.device import random_generator
from utils.text.corpus import Corpus
from utils.training.settings import Settings

ROUND = 64  # steps between two waits, at most


class BatchedModel:
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.corpus, self.settings = corpus, settings
        self.generator = random_generator(settings.seed, settings.device)

    def random_rows(self, rows: int, dim: int | None = None) -> Tensor:
        """Small numbers, drawn evenly from -1/dim to 1/dim."""
        bound, device = 1 / self.settings.dim, self.generator.device
        weights = torch.empty(rows, dim or self.settings.dim, dtype=torch.float32, device=device)
        return weights.uniform_(-bound, bound, generator=self.generator)
