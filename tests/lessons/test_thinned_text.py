import numpy as np
import torch

from utils.lessons.subsampling.thinned_text import join_epochs, pair_count, quick_skipgram
from utils.text import Corpus
from utils.text.stream import token_stream
from utils.text.windows import windows

CORPUS = Corpus.from_lines([["a", "b", "a"], ["c"], ["b", "a"]])


def test_epochs_follow_each_other_and_no_line_runs_into_the_next():
    ids, lines = token_stream(CORPUS)
    kept = [torch.tensor([0, 2, 4]), torch.tensor([], dtype=torch.int64), torch.tensor([4, 5])]
    text = join_epochs(CORPUS, [(ids[places], lines[places]) for places in kept])
    assert [text.line(n) for n in range(text.line_count)] == [["a", "a"], ["b"], ["b", "a"]]
    assert np.allclose(text.frequencies, CORPUS.frequencies)


def test_pairs_are_counted_as_windows_cuts_them():
    for m in (1, 2, 5):
        assert pair_count(CORPUS, m) == windows(*token_stream(CORPUS), m)[2].sum()


def test_a_text_with_no_token_left_gives_nan():
    ids, lines = token_stream(CORPUS)
    vectors = quick_skipgram(join_epochs(CORPUS, [(ids[:0], lines[:0])]), m=5, seed=0)
    assert vectors.words == CORPUS.words and np.isnan(vectors.matrix).all()
