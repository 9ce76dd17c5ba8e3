"""The text on the device, subsampled there and dealt out in spans of neighbouring tokens.

A span is RUN centre words with a margin of one window on either side. Neighbours share most of
their context words, so a span needs far fewer rows of the tables than its windows one by one.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from utils.text.corpus import Corpus
from utils.text.noise import draw_noise, noise_distribution, noise_table
from utils.text.stream import survives
from utils.text.subsampling import discard
from utils.training.settings import Settings

RUN = 16
NOISE_SETS = 4  # a span's centres share this many sets of noise words, and average over them
NO_LINE = -1


class Batch(NamedTuple):
    centres: Tensor  # (spans, RUN)
    words: Tensor  # (spans, RUN + 2 * window): the centres with their margins
    near: Tensor  # (spans, RUN, RUN + 2 * window): True where the word is in the centre's window
    noise: Tensor  # (spans, NOISE_SETS * negatives)


class Text:
    """Holds 4 bytes a token on the device; all else is made for one stretch at a time."""

    def __init__(self, corpus: Corpus, settings: Settings, generator: torch.Generator) -> None:
        device = generator.device
        chances = discard(corpus.frequencies, settings.sample)
        chances = chances if settings.sample else np.zeros_like(chances)
        self.kept_per_epoch = int(corpus.counts @ (1 - chances))
        self.window, self.negatives, self.generator = settings.window, settings.negatives, generator
        self.ids = torch.as_tensor(corpus.ids, device=device)
        self.line_starts = torch.as_tensor(corpus.line_starts, device=device)
        self.p_discard = torch.as_tensor(chances.astype(np.float32), device=device)
        self.noise_table = noise_table(noise_distribution(corpus.frequencies), device)
        places = torch.arange(RUN + 2 * self.window, device=device)
        self.distance = (places - self.centres(places)[:, None]).abs()

    def centres(self, spans: Tensor) -> Tensor:
        """The spans without their margins."""
        return spans[..., self.window : self.window + RUN]

    def spans(self, start: int, stop: int) -> tuple[Tensor, Tensor]:
        """The ids and lines of a subsampled stretch, a span to a row, in random order.

        The host waits here, once, to learn how many tokens are left.
        """
        ids = self.ids[start:stop].long()
        kept = survives(ids, self.p_discard, self.generator).nonzero()[:, 0]
        lines = torch.searchsorted(self.line_starts, kept + start, right=True)
        count = len(kept) // RUN + 1
        margins = (self.window, count * RUN - len(kept) + self.window)
        order = torch.randperm(count, generator=self.generator, device=ids.device)
        width = RUN + 2 * self.window
        return (
            pad(ids[kept], margins).unfold(0, width, RUN)[order],
            pad(lines, margins, value=NO_LINE).unfold(0, width, RUN)[order],
        )

    def batches(self, words: Tensor, lines: Tensor, parts: int) -> Iterator[Batch]:
        """The spans in `parts` batches, with a radius drawn for each centre, and fresh noise."""
        for some_words, some_lines in zip(words.chunk(parts), lines.chunk(parts), strict=True):
            line = self.centres(some_lines)[:, :, None]
            radius = torch.randint(
                1, self.window + 1, line.shape, generator=self.generator, device=line.device
            )
            in_reach = (self.distance > 0) & (self.distance <= radius * (line != NO_LINE))
            near = in_reach & (some_lines[:, None, :] == line)
            shape = (len(some_words), NOISE_SETS * self.negatives)
            noise = draw_noise(self.noise_table, shape, self.generator)
            yield Batch(self.centres(some_words), some_words, near, noise)
