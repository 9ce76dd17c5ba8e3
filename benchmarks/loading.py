"""Time loading a large file of vectors, beside gensim: python -m benchmarks.loading"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gensim.models import KeyedVectors

from utils.vectors import WordVectors


def cpu_seconds(load: Callable[..., object], path: Path, **options: bool) -> float:
    began = time.process_time()
    load(path, **options)
    return time.process_time() - began


def peak_bytes(path: Path) -> int:
    tracemalloc.start()
    WordVectors.load(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=400_000)
    count = parser.parse_args().words
    matrix = np.random.default_rng(0).standard_normal((count, 100), np.float32)
    vectors = WordVectors((f"word{i}" for i in range(count)), matrix)
    with TemporaryDirectory() as folder:
        for path in (Path(folder, "vectors.txt"), Path(folder, "vectors.bin")):
            vectors.save(path)
            ours = cpu_seconds(WordVectors.load, path)
            theirs = cpu_seconds(
                KeyedVectors.load_word2vec_format, path, binary=path.suffix == ".bin"
            )
            print(
                f"{path.name}: {ours:.1f} s, gensim {theirs:.1f} s ({theirs / ours:.1f}x as fast); "
                f"peak memory {peak_bytes(path) / matrix.nbytes:.2f}x the matrix"
            )


if __name__ == "__main__":
    main()
