"""Time and memory of one epoch as the text grows."""

import argparse
from functools import partial
from pathlib import Path
from time import perf_counter

from benchmarks.measure import in_own_process, peak_megabytes, warm_up
from utils.errors import CourseError
from utils.shipped import COURSE_CORPUS
from utils.text import read_corpus
from utils.training import train
from utils.training.settings import MODELS


def measure(path: Path, copies: int, model: str) -> str:
    """A row of the table. min_count grows with the copies, so the vocabulary stays the same."""
    warm_up(model, backend="compiled")
    idle, start = peak_megabytes(), perf_counter()
    corpus = read_corpus([path] * copies, min_count=5 * copies)
    reading = perf_counter() - start
    vectors = train(corpus, model, epochs=1, backend="compiled")
    seconds, peak, tokens = perf_counter() - start, peak_megabytes(), len(corpus.ids)
    tables = 4 if model == "glove" else 2  # GloVe's two each have AdaGrad's sums
    ngrams = 0 if vectors.ngram_vectors is None else vectors.ngram_vectors.nbytes
    size = (tables * vectors.matrix.nbytes + ngrams) / 1e6
    return (
        f"{model:9}{tokens:>13,}{reading:>9.1f}{seconds:>9.1f}{1e9 * seconds / tokens:>10.0f}"
        f"{peak:>9.0f}{idle:>9.0f}{size:>10.0f}{1e6 * (peak - idle - size) / tokens:>14.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.scale", description=__doc__)
    parser.add_argument("corpora", nargs="*", type=Path, default=[COURSE_CORPUS])
    parser.add_argument("--copies", type=int, default=10, help="of the last corpus (default: 10)")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=["skipgram"])
    args = parser.parse_args()
    print(
        f"{'model':9}{'tokens':>13}{'read s':>9}{'total s':>9}{'ns/token':>10}"
        f"{'peak MB':>9}{'idle MB':>9}{'model MB':>10}{'rest B/token':>14}"
    )
    texts = [*((path, 1) for path in args.corpora), (args.corpora[-1], args.copies)]
    try:
        for model in args.models:
            in_own_process(partial(warm_up, model, backend="compiled"))  # fills the cache
            for path, copies in texts:
                print(in_own_process(measure, path, copies, model), flush=True)
    except CourseError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
