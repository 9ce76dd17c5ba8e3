"""Runs the skip-gram, CBOW and fastText kernels over a corpus, a short slice at a time."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from utils.text.corpus import Corpus
from utils.text.noise_distribution import noise_distribution
from utils.training.compiled import kernels
from utils.training.compiled.bundles import bundles_of, settle_all
from utils.training.compiled.jobs import Job, lines_between, plan_jobs
from utils.training.compiled.rows import new_table, numbers, random_table, unpad
from utils.training.compiled.sampling import ONE, Spans, alias_table, draw_spans
from utils.training.compiled.step import Room, new_room
from utils.training.compiled.threads import thread_map
from utils.training.pieces import bucket_count, pieces_of
from utils.training.results import Progress, Tables
from utils.training.settings import Settings
from utils.training.spans import keep_chances, nearness


class SkipGram:
    def __init__(self, corpus: Corpus, settings: Settings, buckets: int = 0) -> None:
        self.corpus, self.settings = corpus, settings
        self.rng = np.random.default_rng(settings.seed)
        self.inputs = random_table(len(corpus.words) + buckets, settings.dim, self.rng)
        self.outputs = new_table(len(corpus.words), settings.dim)
        self.keep = (keep_chances(corpus, settings.sample) * (ONE - 1)).astype(np.uint32)
        self.alias = alias_table(noise_distribution(corpus.frequencies))
        self.near = nearness(settings.window)
        self.band = 2 * settings.window + 1  # how many of a span's words one input meets
        self.bearable, self.noise_count = settings.bearable, settings.noise_per_span

    def draw(self, job: Job) -> Spans:
        lines = lines_between(self.corpus.line_starts, job.start, job.stop)
        shape = self.settings.window, self.noise_count
        return draw_spans(self.corpus.ids, lines, self.keep, self.alias, *shape, job.seed)

    def new_room(self) -> Room:
        shape = self.settings.dim, self.band, self.noise_count
        return new_room(*shape, self.settings.negatives, self.bearable)

    def update(self, spans: Spans, lr: np.float32) -> kernels.Tally:
        return kernels.skipgram(self.inputs, self.outputs, spans, lr, self.new_room(), self.near)

    def train(self) -> Iterator[Progress]:
        jobs = plan_jobs(self.corpus, self.settings, self.rng)
        with thread_map(self.settings.threads) as spread:
            if self.settings.seed is None:  # all threads write to the tables at once, without locks
                tallies = spread(lambda job: (job, self.update(self.draw(job), job.lr)), jobs)
            else:  # the threads draw ahead, and this one makes the updates in a fixed order
                drawn = spread(lambda job: (job, self.draw(job)), jobs)
                tallies = ((job, self.update(spans, job.lr)) for job, spans in drawn)
            for job, (loss, predictions) in tallies:
                yield Progress(job.done, loss, predictions)

    def tables(self) -> Tables:
        return Tables(
            unpad(self.inputs, self.settings.dim), numbers(self.outputs, self.settings.dim)
        )


class CBOW(SkipGram):
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        super().__init__(corpus, settings)
        self.band = 1
        self.noise_count = ceil(0.4 * self.noise_count)  # centres that lie far apart need fewer

    def update(self, spans: Spans, lr: np.float32) -> kernels.Tally:
        room, window = self.new_room(), self.settings.window
        return kernels.cbow(self.inputs, self.outputs, spans, lr, room, window)


class FastText(SkipGram):
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        pieces = pieces_of(corpus.words)
        self.pieces = pieces._replace(rows=pieces.rows.view(np.uint32))  # no check for a minus
        steps = settings.epochs * corpus.counts * keep_chances(corpus, settings.sample)
        self.bundles = bundles_of(self.pieces, steps, settings)
        self.crowd = np.float32(settings.holders_per_span)
        self.buckets = bucket_count(len(corpus.words))
        super().__init__(corpus, settings, self.buckets + len(self.bundles.settled))
        self.inputs["x"][len(corpus.words) + self.buckets :] = 0  # no steps have been collected
        settle_all(self.inputs, self.bundles)

    def update(self, spans: Spans, lr: np.float32) -> kernels.Tally:
        tables, room = (self.inputs, self.outputs), self.new_room()
        return kernels.fasttext(*tables, spans, lr, room, self.near, self.bundles, self.crowd)

    def tables(self) -> Tables:
        settle_all(self.inputs, self.bundles)
        kernels.compose(self.inputs, self.pieces)
        rows, outputs, _ = super().tables()
        return Tables(rows[: len(outputs)], outputs, rows[len(outputs) :][: self.buckets])
