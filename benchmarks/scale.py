"""Time and memory of one epoch of `course train` as the text grows."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import cost_of, course
from utils.shipped import COURSE_CORPUS, DATA
from utils.text import read_corpus
from utils.training.models import MODELS


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.scale", description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, default=COURSE_CORPUS)
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10], help="default: 1 10")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    args = parser.parse_args()
    tokens = len(read_corpus(args.corpus).ids)
    print(f"{'model':9}{'tokens':>13}{'seconds':>9}{'ns/token':>10}{'peak MB':>9}")
    with TemporaryDirectory() as folder:
        for model in args.models:
            options = ["-o", Path(folder, "out.npz"), "--model", model, "--device", "cpu"]
            cost_of(course("train", DATA / "chinese_sample.txt", *options))  # compiles
            for copies in args.copies:
                # min-count grows with the copies, so the vocabulary stays the same.
                sizes = ["--epochs", 1, "--min-count", 5 * copies]
                seconds, peak = cost_of(course("train", *[args.corpus] * copies, *options, *sizes))
                size = copies * tokens
                print(
                    f"{model:9}{size:>13,}{seconds:>9.1f}{1e9 * seconds / size:>10.0f}{peak:>9.0f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
