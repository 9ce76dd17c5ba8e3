import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from benchmarks.trainers import peer_sample
from utils.text import Corpus
from utils.text.subsampling import discard

gensim = pytest.importorskip("gensim")
LINES = np.random.default_rng(0).zipf(1.2, (3000, 20)).clip(max=5000).astype(str).tolist()


def test_gensim_is_set_to_keep_as_many_tokens():
    corpus = Corpus.from_lines(LINES, min_count=5)
    peer = gensim.models.Word2Vec(sample=peer_sample(corpus, 1e-3))
    peer.scan_vocab(LINES)
    ours = corpus.counts @ (1 - discard(corpus.frequencies, 1e-3))
    assert peer.prepare_vocab()["downsample_total"] == pytest.approx(ours, abs=2)


def test_compare_prints_a_row_for_each_trainer(tmp_path):
    text = tmp_path / "text.txt"
    text.write_text("\n".join(map(" ".join, LINES)), encoding="utf-8")
    options = ["--models", "cbow", "--trainers", "gensim", "default", "--epochs", "9"]
    command = [sys.executable, "-m", "benchmarks.compare", text, *options]
    printed = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)
    peer, ours = (row.split() for row in printed.splitlines()[-2:])
    assert peer[:2] == ["cbow", "gensim"] and peer[4] == "1.00x"
    assert ours[:2] == ["cbow", "default"] and ours[4].endswith("x") and float(ours[6]) > 0
