"""The text on the device, subsampled there and dealt out in spans."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from utils.text.corpus import Corpus
from utils.text.noise import draw_noise, noise_distribution, noise_table
from utils.text.stream import survives
from utils.training.settings import Settings
from utils.training.spans import NO_LINE, RUN, keep_chances, nearness


class Batch(NamedTuple):
    centres: Tensor  # (spans, RUN)
    words: Tensor  # (spans, RUN + 2 * window): the centres with their margins
    near: Tensor  # (spans, RUN, RUN + 2 * window): the word's nearness, or 0 in another line
    noise: Tensor  # (spans, noise words)


def listed_pieces(
    rows: Tensor, starts: Tensor, lengths: Tensor, total: int
) -> tuple[Tensor, Tensor]:
    """Some words' pieces in one list, and whose each is. Padding would triple the work."""
    owners = torch.repeat_interleave(lengths, output_size=total)
    shift = starts - (lengths.cumsum(0) - lengths)
    return rows[torch.arange(total, device=rows.device) + shift[owners]], owners


class Text:
    """Holds 4 bytes a token on the device; all else is made for one stretch at a time."""

    def __init__(self, corpus: Corpus, settings: Settings, generator: torch.Generator) -> None:
        device, chances = generator.device, 1 - keep_chances(corpus, settings.sample)
        self.window, self.noise_count = settings.window, settings.noise_per_span
        self.generator = generator
        self.ids = torch.as_tensor(corpus.ids, device=device)
        self.line_starts = torch.as_tensor(corpus.line_starts, device=device)
        self.p_discard = torch.as_tensor(chances.astype(np.float32), device=device)
        self.noise_table = noise_table(noise_distribution(corpus.frequencies), device)
        band = [np.pad(nearness(self.window), (i, RUN - 1 - i)) for i in range(RUN)]
        self.nearness = torch.as_tensor(np.stack(band), device=device)

    def centres(self, spans: Tensor) -> Tensor:
        """The spans without their margins."""
        return spans[..., self.window : self.window + RUN]

    def stretches(self, longest: int, epochs: int) -> Iterator[tuple[int, int, float, float]]:
        """Where each stretch starts and stops, and the share of all work before and after it."""
        tokens = len(self.ids)
        count = ceil(tokens / longest)
        for epoch in range(epochs):
            for start, stop in pairwise(tokens * n // count for n in range(count + 1)):
                before, after = ((epoch + place / tokens) / epochs for place in (start, stop))
                yield start, stop, before, after

    def reaches(self, spans: int) -> Tensor:
        """A random radius for each centre, as the nearness that a word must exceed."""
        return torch.rand((spans, RUN), generator=self.generator, device=self.generator.device)

    def spans(self, start: int, stop: int) -> tuple[Tensor, Tensor]:
        """The ids and lines of a subsampled stretch, a span to a row, in random order.

        The host waits here, once, to learn how many tokens are left.
        """
        ids = self.ids[start:stop]
        kept = survives(ids, self.p_discard, self.generator).nonzero()[:, 0]
        lines = torch.searchsorted(self.line_starts, kept + start, right=True, out_int32=True)
        count = len(kept) // RUN + 1
        margins = (self.window, count * RUN - len(kept) + self.window)
        order = torch.randperm(count, generator=self.generator, device=ids.device)
        width = RUN + 2 * self.window
        return (
            pad(ids[kept], margins).unfold(0, width, RUN)[order],
            pad(lines, margins, value=NO_LINE).unfold(0, width, RUN)[order],
        )

    def batches(self, words: Tensor, lines: Tensor, parts: int) -> Iterator[Batch]:
        """The spans in `parts` batches, each span with its own noise words."""
        for some_words, some_lines in zip(
            words.long().chunk(parts), lines.chunk(parts), strict=True
        ):
            line = self.centres(some_lines)[:, :, None]
            near = self.nearness * ((some_lines[:, None, :] == line) & (line != NO_LINE))
            noise = draw_noise(
                self.noise_table, (len(some_words), self.noise_count), self.generator
            )
            yield Batch(self.centres(some_words), some_words, near, noise)
