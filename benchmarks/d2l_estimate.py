"""How long the pipeline of *Dive into Deep Learning* would take over skip-gram."""

import math
from itertools import islice
from pathlib import Path
from time import perf_counter
from typing import Any

from utils.training.settings import Settings

BATCH, TIMED_BATCHES, WINDOWS = 512, 200, 150_000


def d2l_seconds(text: Path, s: Settings, device: str) -> float:
    """An estimate: noise is drawn for a part of the windows, and a few batches are trained."""
    import torch
    from d2l import torch as d2l

    torch.set_num_threads(s.threads)
    start = perf_counter()
    with text.open(encoding="utf-8") as file:
        lines = [line.split() for line in file]
    vocab = d2l.Vocab(lines, min_freq=s.min_count)
    kept, counter = d2l.subsample(lines, vocab)
    ids = [vocab[line] for line in kept if len(line) > 1]
    reading = perf_counter() - start

    start, windows = perf_counter(), sum(map(len, ids))
    part = [line[:WINDOWS] for line in ids[:: math.ceil(windows / WINDOWS)]]
    centres, contexts = d2l.get_centers_and_contexts(part, s.window)
    noise = d2l.get_negatives(contexts, vocab, counter, s.negatives)
    preparing = (perf_counter() - start) * windows / len(centres)

    examples: Any = list(zip(centres, contexts, noise, strict=True))
    loader = torch.utils.data.DataLoader(examples, BATCH, True, collate_fn=d2l.batchify)
    v, u = (torch.nn.Embedding(len(vocab), s.dim, device=device) for _ in range(2))
    optimizer = torch.optim.Adam([v.weight, u.weight], lr=0.002)
    ticks = []
    for batch in islice(loader, 1 + TIMED_BATCHES):
        centre, words, mask, label = (tensor.to(device) for tensor in batch)
        score = (v(centre) @ u(words).mT)[:, 0]
        loss = torch.nn.functional.binary_cross_entropy_with_logits(score, label.float(), mask)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        loss.item()  # waits for the device
        ticks.append(perf_counter())
    per_batch = (ticks[-1] - ticks[0]) / (len(ticks) - 1) if len(ticks) > 1 else math.nan
    training = per_batch * s.epochs * math.ceil(windows / BATCH)
    return reading + preparing + training
