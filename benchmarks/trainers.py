"""The trainers that are compared. Each is timed from a text file to vectors, after its imports."""

import math
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from benchmarks.measure import peak_megabytes
from benchmarks.quality import COLUMNS, Pairs, scores
from utils.text import Corpus
from utils.text.subsampling import discard
from utils.training import train
from utils.training.settings import Settings
from utils.vectors import WordVectors

D2L_BATCH, D2L_TIMED_BATCHES, D2L_WINDOWS = 512, 200, 150_000


@dataclass(frozen=True)
class Task:
    """What every trainer is given: the same file and the same settings."""

    text: Path
    settings: Settings
    gensim_sample: float
    buckets: int
    rare: list[Pairs]


def gensim_sample(corpus: Corpus, sample: float) -> float:
    """The threshold at which gensim, by word2vec's formula, keeps as many tokens as we do."""
    f = corpus.frequencies
    wanted, low, high = f @ (1 - discard(f, sample)), 0.0, sample
    for _ in range(40):
        t = (low + high) / 2
        low, high = (t, high) if f @ np.minimum(np.sqrt(t / f) + t / f, 1) < wanted else (low, t)
    return high


def run_ours(task: Task, options: dict[str, Any]) -> list[float]:
    """Seconds, peak megabytes, then the scores; and so for the other trainers."""
    import_module(f"utils.training.{'batched' if options['backend'] == 'torch' else 'compiled'}")
    s = task.settings
    start = perf_counter()
    vectors = train(
        task.text, s.model, sample=s.sample, epochs=s.epochs, threads=s.threads, **options
    )
    return [perf_counter() - start, peak_megabytes(), *scores(vectors, task.rare)]


def run_gensim(task: Task) -> list[float]:
    from gensim.models import FastText, Word2Vec

    s = task.settings
    options = {
        "corpus_file": str(task.text),  # gensim's fastest way to read
        "sg": s.model != "cbow",
        "vector_size": s.dim,
        "window": s.window,
        "negative": s.negatives,
        "min_count": s.min_count,
        "sample": task.gensim_sample,
        "epochs": s.epochs,
        "alpha": s.lr,
        "workers": s.threads,
        "seed": int(np.random.default_rng().integers(2**31)),
    }
    start = perf_counter()
    if s.model == "fasttext":
        trained = FastText(bucket=task.buckets, **options).wv
    else:
        trained = Word2Vec(**options).wv
    seconds, peak = perf_counter() - start, peak_megabytes()
    return [seconds, peak, *scores(WordVectors(trained.index_to_key, trained.vectors), task.rare)]


def run_d2l(task: Task, device: str) -> list[float]:
    """An estimate: noise is drawn for a part of the windows, and a few batches are trained."""
    import torch
    from d2l import torch as d2l

    s = task.settings
    torch.set_num_threads(s.threads)
    start = perf_counter()
    with task.text.open(encoding="utf-8") as file:
        lines = [line.split() for line in file]
    vocab = d2l.Vocab(lines, min_freq=s.min_count)
    kept, counter = d2l.subsample(lines, vocab)
    ids = [vocab[line] for line in kept if len(line) > 1]
    reading = perf_counter() - start

    start, windows = perf_counter(), sum(map(len, ids))
    part = [line[:D2L_WINDOWS] for line in ids[:: math.ceil(windows / D2L_WINDOWS)]]
    centres, contexts = d2l.get_centers_and_contexts(part, s.window)
    noise = d2l.get_negatives(contexts, vocab, counter, s.negatives)
    preparing = (perf_counter() - start) * windows / len(centres)

    examples: Any = list(zip(centres, contexts, noise, strict=True))
    loader = torch.utils.data.DataLoader(examples, D2L_BATCH, True, collate_fn=d2l.batchify)
    v, u = (torch.nn.Embedding(len(vocab), s.dim, device=device) for _ in range(2))
    optimizer = torch.optim.Adam([v.weight, u.weight], lr=0.002)
    ticks = []
    for batch in islice(loader, 1 + D2L_TIMED_BATCHES):
        centre, words, mask, label = (tensor.to(device) for tensor in batch)
        score = (v(centre) @ u(words).mT)[:, 0]
        loss = torch.nn.functional.binary_cross_entropy_with_logits(score, label.float(), mask)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        loss.item()  # waits for the device
        ticks.append(perf_counter())
    per_batch = (ticks[-1] - ticks[0]) / (len(ticks) - 1) if len(ticks) > 1 else math.nan
    training = per_batch * s.epochs * math.ceil(windows / D2L_BATCH)
    return [reading + preparing + training, math.nan, *[math.nan] * len(COLUMNS)]
