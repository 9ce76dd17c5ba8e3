"""Train on one corpus with each trainer, and print speed, quality and peak memory side by side."""

import argparse
import math
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.measure import in_own_process, warm_up
from benchmarks.quality import COLUMNS, rare_pairs
from benchmarks.trainers import Task, gensim_sample, run_d2l, run_gensim, run_ours
from utils.device import device_name
from utils.errors import CourseError
from utils.shipped import COURSE_CORPUS
from utils.text import read_corpus
from utils.training.amount import check_corpus, suit_to_text
from utils.training.settings import MODELS, Settings, bucket_count

TRAINERS = ("gensim", "d2l", "compiled", "seeded", "torch", "gpu")
HEADER = ("model", "trainer", "runs", "seconds", "vs gensim", "vs d2l", "peak MB", *COLUMNS)


def print_row(*cells: str) -> None:
    model, trainer, *figures = cells
    print(f"{model:9}{trainer:26}" + "".join(f"{cell:>10}" for cell in figures), flush=True)


def shown(number: float, form: str) -> str:
    return "-" if math.isnan(number) else form.format(number)


def write_tokens(source: Path, target: Path, encoding: str | None) -> None:
    """gensim and d2l split at spaces only, so all trainers get the text ready tokenized."""
    corpus = read_corpus(source, 1, encoding)
    with target.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(corpus.line(n)) + "\n" for n in range(corpus.line_count))


def entrants(model: str, chosen: list[str], gpu: str | None) -> dict[str, Callable[[Task], Any]]:
    """The runs for one model by their labels, the peers first."""
    runs: dict[str, Callable[[Task], Any]] = {}
    if "gensim" in chosen and model != "glove":
        runs["gensim"] = run_gensim
    if "d2l" in chosen and model == "skipgram":
        runs["d2l (extrapolated)"] = partial(run_d2l, device="cpu")
        if gpu:
            runs[f"d2l, {gpu} (extrapolated)"] = partial(run_d2l, device=gpu)
    if "compiled" in chosen:
        runs["compiled"] = partial(run_ours, options={"backend": "compiled"})
    if "seeded" in chosen:
        runs["compiled, seeded"] = partial(run_ours, options={"backend": "compiled", "seed": 0})
    if "torch" in chosen:
        runs["torch, cpu"] = partial(run_ours, options={"backend": "torch", "device": "cpu"})
    if gpu:
        runs[f"torch, {gpu}"] = partial(run_ours, options={"backend": "torch", "device": gpu})
    return runs


def compare(text: Path, args: argparse.Namespace) -> None:
    corpus = read_corpus(text)
    check_corpus(corpus)
    device = device_name() if "gpu" in args.trainers else "cpu"
    gpu = None if device == "cpu" else device
    chosen = [name for name in args.trainers if name != "gensim" or find_spec("gensim")]
    rare = rare_pairs(dict(zip(corpus.words, corpus.counts.tolist(), strict=True)))
    options = {"backend": "compiled", "threads": args.threads, "epochs": args.epochs}
    print(f"{corpus}; {Settings.given(**options).threads} threads; GPU: {gpu or 'none used'}")
    if chosen != args.trainers:
        print("gensim is not installed, so it is left out")
    print("Means over the runs. GloVe's speed is set against gensim's skip-gram.")
    print_row(*HEADER)
    times: dict[tuple[str, str], float] = {}
    for model in sorted(set(args.models), key=MODELS.index):
        settings = Settings.given(model=model, **options)
        settings = suit_to_text(settings, corpus, sample=True, epochs=args.epochs is None, lr=True)
        sample = gensim_sample(corpus, settings.sample)
        task = Task(text, settings, sample, bucket_count(len(corpus.words)), rare)
        in_own_process(partial(warm_up, model, backend="compiled"))
        for label, run in entrants(model, chosen, gpu).items():
            runs = args.runs if label.startswith("compiled") else args.slow_runs or args.runs
            runs = 1 if "seeded" in label or "d2l" in label else runs
            seconds, peak, *scores = np.mean([in_own_process(run, task) for _ in range(runs)], 0)
            times[model, label] = seconds
            peers = [
                times.get(("skipgram" if model == "glove" else model, "gensim"), math.nan),
                times.get((model, "d2l (extrapolated)"), math.nan),
            ]
            ratios = [shown(peer / seconds, "{:.2f}x") for peer in peers]
            figures = [shown(peak, "{:.0f}"), *(shown(score, "{:.3f}") for score in scores)]
            print_row(model, label, str(runs), shown(seconds, "{:.1f}"), *ratios, *figures)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.compare", description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, default=COURSE_CORPUS)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--trainers", nargs="+", choices=TRAINERS, default=list(TRAINERS))
    counts: dict[str, Any] = {"type": int, "choices": range(1, 101), "metavar": "N"}
    parser.add_argument("--runs", default=1, help="runs to average (default: 1)", **counts)
    parser.add_argument("--slow-runs", help="another number for gensim and torch", **counts)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--encoding")
    args = parser.parse_args()
    try:
        with TemporaryDirectory() as folder:
            text = Path(folder) / "tokens.txt"
            write_tokens(args.corpus, text, args.encoding)
            compare(text, args)
    except CourseError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
