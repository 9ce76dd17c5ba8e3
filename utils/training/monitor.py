"""Follows a run, and lets no diverged, untrained or collapsed vectors pass as a success."""

import numpy as np

from utils.errors import CourseError, option, warn
from utils.text.corpus import Corpus
from utils.training.results import Progress, Tables, on_host
from utils.training.settings import Settings, cure_for_too_little, defaults_beside
from utils.vectors.word_vectors import unit_length

COLLAPSED = 0.8  # the mean cosine of two words. Trained vectors stay below 0.6
FEWEST_WORDS = 30  # fewer may rightly all be alike


class Monitor:
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.corpus, self.settings = corpus, settings
        self.starting_loss = self.latest = settings.kind.starting_loss(corpus, settings)
        self.reports: list[Progress] = []

    def follow(self, progress: Progress) -> None:
        if progress.examples:
            self.reports.append(progress)
            self.latest = progress.loss / progress.examples
        if not self.latest < 10 * self.starting_loss:  # true of NaN as well
            raise self._diverged()

    def check(self, tables: Tables) -> None:
        for table in tables:
            if table is not None and not (table.min() > -1e3 and table.max() < 1e3):
                raise self._diverged()
        some = on_host(tables.inputs[:: len(tables.inputs) // 2000 + 1])
        mean = unit_length(some).mean(axis=0)
        cosine, learnt = mean @ mean, self._loss_fell() and self._has_moved(some)
        if learnt and cosine <= COLLAPSED:
            return
        cure = cure_for_too_little(self.corpus, self.settings)
        if not learnt:
            raise CourseError(
                f"nothing was learnt, so the vectors are still random: {cure or 'give more text'}"
            )
        if cure or len(some) >= FEWEST_WORDS:
            fault = f"the vectors are barely trained: all point one way (mean cosine {cosine:.2f})"
            if not cure:
                raise CourseError(f"{fault}. The text is too short, or its words keep no company")
            warn(f"{fault}: {cure}")

    def _loss_fell(self) -> bool:
        last_tenth = self.reports[-1 - len(self.reports) // 10 :]
        loss, examples = sum(p.loss for p in last_tenth), sum(p.examples for p in last_tenth)
        return bool(loss < 0.99 * self.starting_loss * examples)

    def _has_moved(self, vectors: np.ndarray) -> bool:
        """Each number starts within 1 / dim of zero, which is small unless there are few."""
        dim = self.settings.dim
        return dim < 10 or bool(np.median(abs(vectors).max(axis=1)) > 1.1 / dim)

    def _diverged(self) -> CourseError:
        lr = min(self.settings.lr / 4, defaults_beside(self.corpus, self.settings).lr)
        lower = option("lr", float(f"{lr:.2g}"))
        return CourseError(f"training diverged at a rate of {self.settings.lr:g}: try {lower}")
