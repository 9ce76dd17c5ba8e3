"""Time the public calls and commands, other than training, on a small and a large input."""

import argparse
import csv
import gzip
import json
import random
import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit
from typing import Any

import numpy as np
import torch

from benchmarks.measure import cost_of, course
from utils import optim
from utils.shipped import DATA
from utils.text import BPE, Corpus, course_corpus, read_corpus, tokenize
from utils.vectors import WordVectors, score_analogies, score_similarity

Calls = Iterator[tuple[str, Callable[[], object]]]


def reading(corpus: Corpus, folder: Path, large: bool) -> Calls:
    """20,000 or 2.4M tokens as each kind of file; 30 kB or 6 MB of Chinese."""
    tokens = [corpus.line(n) for n in range(corpus.line_count if large else 1000)]
    lines = [" ".join(line).capitalize() + "." for line in tokens]
    sentences = (DATA / "chinese_sample.txt").read_text(encoding="utf-8").splitlines()
    chinese = "\n".join(random.Random(0).choices(sentences, k=80_000 if large else 400))
    files = {
        "plain.txt": "\n".join(lines),
        "wrapped.txt": "\n\n".join(textwrap.fill(line, 60) for line in lines),
        "records.jsonl": "\n".join(json.dumps({"id": 1, "text": line}) for line in lines),
        "page.html": "\n".join(f'<div class="a"><p>{line}</p></div>' for line in lines),
        "chinese.txt": chinese,
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    with gzip.open(folder / "table.csv.gz", "wt", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(lines)])
    for name in [*files, "table.csv.gz"]:
        yield f"read {name}", partial(read_corpus, folder / name)
    yield "read token lists", partial(read_corpus, tokens)
    yield "tokenize each line", lambda: list(map(tokenize, lines))
    counts = dict(
        zip(corpus.words[: None if large else 1000], corpus.counts.tolist(), strict=False)
    )
    merges = 8000 if large else 200
    yield "BPE.train", partial(BPE.train, counts, merges)
    yield "BPE.encode", partial(BPE.train(counts, merges).encode, files["plain.txt"])


def queries(corpus: Corpus, folder: Path, large: bool) -> Calls:
    """5,000 or 400,000 vectors of 100 numbers."""
    size = 400_000 if large else 5000
    words = [*corpus.words, *(f"word{n}" for n in range(size))][:size]
    vectors = WordVectors(words, np.random.default_rng(0).standard_normal((size, 100), np.float32))

    def misspelt() -> None:
        with suppress(KeyError):
            vectors["rivver"]

    yield "most_similar", partial(vectors.most_similar, "river")
    yield "analogy", partial(vectors.analogy, "man", "king", "woman")
    yield "an unknown word", misspelt
    yield "score_similarity", partial(score_similarity, vectors)
    yield "score_analogies", partial(score_analogies, vectors)
    for name in ("v.npz", "v.bin", "v.txt"):
        yield f"save {name}", partial(vectors.save, folder / name)
        yield f"load {name}", partial(WordVectors.load, folder / name)
    yield "course similar", partial(cost_of, course("similar", folder / "v.npz", "river"))
    yield "course evaluate", partial(cost_of, course("evaluate", folder / "v.npz"))


def steps(corpus: Corpus, folder: Path, large: bool) -> Calls:
    """100 steps on four tensors of 1,000 or 1,000,000 numbers."""
    twins: dict[Any, Any] = {
        optim.Momentum: partial(torch.optim.SGD, momentum=0.9),
        optim.AdaGrad: torch.optim.Adagrad,
        optim.RMSProp: torch.optim.RMSprop,
        optim.AdaDelta: torch.optim.Adadelta,
        optim.Adam: torch.optim.Adam,
    }
    for ours, theirs in twins.items():
        for name, kind in {ours.__name__: ours, f"{ours.__name__}, torch's": theirs}.items():
            tensors = [torch.randn(10**6 if large else 1000, requires_grad=True) for _ in range(4)]
            for tensor in tensors:
                tensor.grad = torch.randn_like(tensor)
            yield name, partial(timeit, kind(tensors).step, number=100)


GROUPS = {group.__name__: group for group in (reading, queries, steps)}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.calls", description=__doc__)
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    warnings.simplefilter("ignore")
    corpus = course_corpus()
    for group in map(GROUPS.__getitem__, parser.parse_args().groups):
        print(f"{group.__doc__}\n{'seconds, the better of two':28}{'small':>9}{'large':>9}")
        with TemporaryDirectory() as one, TemporaryDirectory() as other:
            both = group(corpus, Path(one), False), group(corpus, Path(other), True)
            for (name, small), (_, large) in zip(*both, strict=True):
                times = [min(timeit(call, number=1) for _ in range(2)) for call in (small, large)]
                print(f"{name:28}{times[0]:9.3f}{times[1]:9.3f}", flush=True)


if __name__ == "__main__":
    main()
