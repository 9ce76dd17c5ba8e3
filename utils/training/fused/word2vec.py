"""Runs the span kernel over a corpus, a stretch at a time."""

from collections.abc import Iterator
from math import log, sqrt
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag
from triton import next_power_of_2

from utils.text.corpus import Corpus
from utils.text.noise import draw_noise
from utils.training.batched.model import BatchedModel
from utils.training.batched.sampling import Text, listed_pieces
from utils.training.fused.crowding import brakes_for, has_matrix_units, multiprocessors
from utils.training.fused.span_kernel import train_spans
from utils.training.pieces import bucket_count, pieces_of
from utils.training.results import Progress, Tables
from utils.training.settings import Settings
from utils.training.spans import NO_LINE, RUN

LONGEST_STRETCH = 2**24  # tokens; drawing their spans takes about 500 MB
LARGEST_LAUNCH = 2**34  # numbers read from the tables, so that Ctrl-C never waits long
PIECES_BEAR = 6  # times a word's crowd, since each is a small part of its word
REGISTERS = 512  # that a multiprocessor has for each of a program's 128 threads
SAMPLED_SPANS = 2**14  # enough to tell which rows are crowded
OPENED_SPANS = 2**10  # enough to tell which pieces often meet in a span


class Spans(NamedTuple):
    words: Tensor  # (spans, RUN + 2 * window): the centres with their margins
    lines: Tensor  # the same shape
    noise: Tensor  # (spans, noise words)
    reaches: Tensor | None = None  # (spans, RUN): CBOW's contexts are the words nearer than this


class Brakes(NamedTuple):
    """Factors on the steps of each word as an input and as a target, and of fastText's pieces."""

    inputs: Tensor
    targets: Tensor
    pieces: Tensor | None = None


def tile_sides(settings: Settings, tile: int) -> dict[str, int]:
    """Triton multiplies no matrices with a side under 16."""
    sizes = RUN + 2 * settings.window, settings.targets_per_span, settings.dim
    w, t, d = (max(next_power_of_2(size), 16) for size in sizes)
    return {"W": w, "T": t, "D": max(min(d, tile // max(w, t)), 16)}


class SkipGram(BatchedModel):
    crowded_rate = 0.25  # the most that the rates of one row's steps in flight add up to
    tile = 2**12  # numbers of the targets that are in the registers at once
    tokens_per_program = 5_000  # with more programs in flight, a small text learns nothing
    resident = 4  # programs that share a multiprocessor

    def __init__(self, corpus: Corpus, settings: Settings, buckets: int = 0) -> None:
        super().__init__(corpus, settings)
        self.text = Text(corpus, settings, self.generator)
        self.inputs = self.random_rows(len(corpus.words) + buckets)
        self.outputs = self.inputs.new_zeros(len(corpus.words), settings.dim)
        self.pieces: tuple[Any, Any] = None, None
        self.bearable = settings.bearable
        # More pairs and more noise words make the loss steeper, so a row bears fewer stale steps.
        by_noise, by_pairs = log(1 + settings.negatives, 6), sqrt(settings.window / 5)
        self.crowd = max(self.crowded_rate / (settings.lr * max(by_noise, 1) * max(by_pairs, 1)), 1)
        if not has_matrix_units(settings.device):  # products then take far more registers
            self.tile, self.resident = 2**11, 2
        self.programs = min(
            len(corpus.ids) // self.tokens_per_program + 1,
            self.resident * multiprocessors(self.settings.device),
        )

    def train(self) -> Iterator[Progress]:
        settings = self.settings
        rows = 2 * (RUN + settings.window) + settings.noise_per_span
        by_time = LARGEST_LAUNCH * RUN // (rows * settings.dim)
        longest = min(by_time, LONGEST_STRETCH * 80 // max(rows, 80))
        for start, stop, before, after in self.text.stretches(longest, settings.epochs):
            spans = self.draw(start, stop)
            rates = settings.lr * (1 - before), settings.lr * (1 - after)
            yield Progress(after, *self.update(spans, self.brakes(spans), *rates).tolist())

    def draw(self, start: int, stop: int) -> Spans:
        words, lines = self.text.spans(start, stop)
        shape = len(words), self.settings.noise_per_span
        return Spans(words, lines, draw_noise(self.text.noise_table, shape, self.generator).int())

    def in_flight(self, words: Tensor) -> Tensor:
        """How often each word is expected among the spans in flight, as RUN of these to a span."""
        words = words[:SAMPLED_SPANS].flatten()
        each = self.outputs.new_full((1,), self.programs * RUN / len(words)).expand(len(words))
        return self.outputs.new_zeros(len(self.outputs)).index_add_(0, words, each)

    def brakes(self, spans: Spans) -> Brakes:
        """By this stretch's own spans, since a word may be common in one part of a text only."""
        seen, noise = self.in_flight(self.text.centres(spans.words)), self.in_flight(spans.noise)
        return Brakes(brakes_for(seen, self.crowd), brakes_for(seen + noise, self.crowd))

    def update(self, spans: Spans, brakes: Brakes, first_lr: float, last_lr: float) -> Tensor:
        """Train the spans in one launch. Returns a sample's loss, and its number of predictions."""
        settings, tally = self.settings, self.outputs.new_zeros(2)
        train_spans[(self.programs,)](
            self.inputs,
            self.outputs,
            *brakes,
            *spans,
            *self.pieces,
            tally,
            span_count=len(spans.words),
            window=settings.window,
            noise_count=settings.noise_per_span,
            noise_share=settings.negatives / settings.noise_per_span,
            bearable=self.bearable,
            first_lr=first_lr,
            last_lr=last_lr,
            MODEL=settings.model,
            DIM=settings.dim,
            **tile_sides(settings, self.tile),
            maxnreg=min(REGISTERS // self.resident, 255),
            num_stages=1,
        )
        return tally

    def tables(self) -> Tables:
        return Tables(self.inputs, self.outputs)


class CBOW(SkipGram):
    crowded_rate = 0.4  # a centre makes fewer predictions; repetitive text diverges from 0.7

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        super().__init__(corpus, settings)
        self.bearable *= 2  # these centres are neighbours, and repeat more than the compiled ones

    def draw(self, start: int, stop: int) -> Spans:
        spans = super().draw(start, stop)
        return spans._replace(reaches=self.text.reaches(len(spans.words)))


class FastText(SkipGram):
    tile, resident = 2**13, 2  # whole rows, since a second pass would fetch every piece again
    tokens_per_program = 20_000

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        super().__init__(corpus, settings, bucket_count(len(corpus.words)))
        device = self.generator.device
        rows, starts, damping = (torch.as_tensor(x, device=device) for x in pieces_of(corpus.words))
        self.pieces, self.damping = (rows, starts), damping

    def brakes(self, spans: Spans) -> Brakes:
        (rows, starts), (inputs, targets, _) = self.pieces, super().brakes(spans)
        by_word = inputs * self.in_flight(self.text.centres(spans.words))
        held = by_word.repeat_interleave(starts.diff(), output_size=len(rows))
        by_piece = by_word.new_zeros(len(self.inputs)).index_add_(0, rows, held)
        among_spans = brakes_for(by_piece, PIECES_BEAR * self.crowd)
        within_a_span = brakes_for(self.holders(spans), self.settings.holders_per_span)
        return Brakes(inputs * self.damping, targets, among_spans.minimum(within_a_span))

    def holders(self, spans: Spans) -> Tensor:
        """Where a centre holds a piece, how many of its span's centres do, on average."""
        rows, starts = self.pieces
        words, lines = (self.text.centres(part[:OPENED_SPANS]).flatten() for part in spans[:2])
        lengths = starts.diff()[words] * (lines != NO_LINE)
        pieces, owners = listed_pieces(rows, starts[words], lengths, int(lengths.sum()))
        _, meeting = (pieces.long() * OPENED_SPANS + owners // RUN).unique(return_inverse=True)
        shares = self.damping[words[owners]]
        together = torch.zeros_like(shares).index_add_(0, meeting, shares)[meeting]
        zeros = shares.new_zeros(len(self.inputs))
        return zeros.scatter_reduce_(0, pieces.long(), together, "mean", include_self=False)

    def tables(self) -> Tables:
        rows, starts = self.pieces
        means = embedding_bag(rows, self.inputs, starts[:-1].int(), mode="mean")
        return Tables(means, self.outputs, self.inputs[len(means) :])
