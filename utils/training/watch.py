"""Follows a run's loss: shows it, and stops a run that has gone wrong."""

import math
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from utils.errors import CourseError
from utils.text.corpus import Corpus
from utils.training.settings import Settings


class Watch:
    """The `report` that a back end calls with the share of the work done and its recent loss."""

    def __init__(self, corpus: Corpus, settings: Settings, bar: tqdm) -> None:
        self.settings, self.bar = settings, bar
        self.tokens = settings.epochs * len(corpus.ids)
        self.losses: list[float] = []
        # The loss of vectors that are all zero. For GloVe a bound, from the largest possible count.
        self.untrained = (1 + settings.negatives) * math.log(2)
        if settings.model == "glove":
            self.untrained = math.log(2 * settings.window * corpus.counts.max()) ** 2

    def __call__(self, done: float, loss: float) -> None:
        if not loss < 10 * self.untrained:  # true of NaN as well
            raise self._diverged()
        self.losses.append(loss)
        self.bar.set_postfix_str(f"loss {loss:.3f}", refresh=False)
        self.bar.update(round(done * self.tokens) - self.bar.n)

    def check_result(self, *tables: NDArray[np.float32] | None) -> None:
        """Let only vectors pass that are finite and have learnt something."""
        for table in tables:
            if table is not None and not (table.min() > -1e3 and table.max() < 1e3):
                raise self._diverged()
        if not self._has_learnt():
            raise CourseError(
                "the loss did not fall, so the vectors are still random: give more text, "
                "or leave epochs, lr and sample at their defaults"
            )

    def _has_learnt(self) -> bool:
        if not self.losses:
            return False
        if self.settings.model != "glove":
            return fmean(self.losses[-1 - len(self.losses) // 10 :]) < 0.99 * self.untrained
        # GloVe's loss differs from block to block, so only whole epochs can be compared.
        epoch = len(self.losses) // self.settings.epochs
        first, last = sum(self.losses[:epoch]), sum(self.losses[-epoch:])
        return self.settings.epochs == 1 or last < 0.99 * first

    def _diverged(self) -> CourseError:
        return CourseError(f"training diverged at lr {self.settings.lr:g}: try a lower rate")
