"""The training loops. Their steps only queue work on the device; the host waits between rounds."""

from collections.abc import Callable
from itertools import pairwise
from math import ceil

import numpy as np
import torch

from utils.text.cooccurrence import count_cooccurrences
from utils.text.corpus import Corpus
from utils.training.batched.glove import GloVe
from utils.training.batched.spans import NOISE_SETS, RUN, Text
from utils.training.batched.word2vec import CBOW, FastText, SkipGram, Vectors
from utils.training.settings import Settings

Report = Callable[[float, float], None]

MODELS = {"skipgram": SkipGram, "cbow": CBOW, "fasttext": FastText}
ROUND = 64  # steps between two waits, at most
FEWEST_STEPS = 64  # in an epoch: a small text gets small batches
LARGEST_GATHER = 2**26  # numbers read from a table in one step


def fit_word2vec(
    corpus: Corpus, settings: Settings, report: Report, generator: torch.Generator, batch_size: int
) -> Vectors:
    text = Text(corpus, settings, generator)
    model = MODELS[settings.model](corpus.words, settings.dim, generator)
    span_size = (RUN + 2 * settings.window + NOISE_SETS * settings.negatives) * settings.dim
    spans = min(batch_size, text.kept_per_epoch // FEWEST_STEPS) // RUN
    spans = max(min(spans, LARGEST_GATHER // span_size), 1)
    tokens = len(corpus.ids)
    rounds = ceil(tokens / max(ROUND * spans * RUN, 2**16))
    edges = [tokens * n // rounds for n in range(rounds + 1)]
    for epoch in range(settings.epochs):
        for start, stop in pairwise(edges):
            words, lines = text.spans(start, stop)
            parts = ceil(len(words) / spans)
            model.prepare(text.centres(words).chunk(parts))
            losses = [model.step(batch, settings.lr) for batch in text.batches(words, lines, parts)]
            total, predictions = torch.stack(losses).sum(0).tolist()
            if predictions:
                report((epoch + stop / tokens) / settings.epochs, total / predictions)
    return model.vectors()


def fit_glove(
    corpus: Corpus, settings: Settings, report: Report, generator: torch.Generator, batch_size: int
) -> Vectors:
    counts = count_cooccurrences(corpus, settings.window).tocoo(copy=False)
    i, j, x = (torch.as_tensor(a, device=generator.device) for a in (*counts.coords, counts.data))
    model = GloVe(len(corpus.words), settings.dim, settings.xmax, generator)
    steps = min(max(ceil(len(x) / batch_size), FEWEST_STEPS), len(x))
    shuffler = np.random.default_rng(settings.seed)
    for epoch in range(settings.epochs):
        order = shuffler.permutation(steps).tolist()
        for start in range(0, steps, ROUND):
            losses = [
                # Every steps-th count is a fair sample of all rows, and needs no shuffled copy.
                model.step(i[n::steps].long(), j[n::steps].long(), x[n::steps], settings.lr)
                for n in order[start : start + ROUND]
            ]
            done = (epoch + (start + len(losses)) / steps) / settings.epochs
            report(done, torch.stack(losses).mean().item())
    return (model.v.weights + model.u.weights).cpu().numpy(), None
