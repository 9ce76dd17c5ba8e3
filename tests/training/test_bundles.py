"""Which pieces go into bundles, and fastText on words that share most of their pieces."""

import numpy as np
import pytest
from look_alikes import LOOK_ALIKES, baskets, share_placed_right
from scipy import sparse

from utils.text import Corpus, course_corpus
from utils.training import train
from utils.training.compiled.bundles import echoes
from utils.training.compiled.word2vec import FastText
from utils.training.options import Options
from utils.training.pieces import pieces_of
from utils.training.settings import resolve
from utils.training.spans import RUN


def test_the_echoes_tend_to_the_sums_of_squared_overlaps(monkeypatch):
    monkeypatch.setattr("utils.training.compiled.bundles.TRIALS", 4000)
    pieces = pieces_of([f"{stem}{n}" for stem in ("cat", "catalogue_") for n in range(40)])
    lengths = np.diff(pieces.starts)
    held = sparse.csr_array((np.ones(len(pieces.rows)), pieces.rows, pieces.starts))
    overlaps = (held @ held.T).toarray() * pieces.damping / lengths[:, None]
    np.fill_diagonal(overlaps, 0)
    np.testing.assert_allclose(echoes(pieces, lengths), (overlaps**2).sum(1), rtol=0.1)


def test_bundles_spare_an_english_text_most_of_its_rows():
    corpus = course_corpus()
    model = FastText(corpus, resolve(Options("fasttext", dim=16), corpus))
    all_rows, trained = np.diff(model.pieces.starts), np.diff(model.bundles.trained.starts)
    assert corpus.counts @ trained < 0.5 * corpus.counts @ all_rows
    np.testing.assert_array_equal(trained + model.bundles.weights - 1, all_rows)


def test_bundles_hand_their_steps_on_while_they_train():
    corpus = Corpus.from_lines([[chr(0x4E00 + n) * 3 for n in range(RUN)]] * 300)
    model = FastText(
        corpus, resolve(Options("fasttext", dim=16, sample=0, epochs=2, seed=0), corpus)
    )
    before = model.inputs["x"][:RUN].copy()
    list(model.train())
    assert len(model.bundles.settled) == RUN
    assert (model.inputs["x"][:RUN] != before).any(1).all()


@pytest.mark.parametrize("name", LOOK_ALIKES)
@pytest.mark.parametrize("tokens", [20_000, 200_000])
def test_words_that_share_most_of_their_pieces_are_told_apart(name, tokens):
    lines, shelves = baskets(name, words=600, tokens=tokens)
    vectors = train(lines, "fasttext", dim=16, seed=0)
    assert share_placed_right(vectors, shelves) > 0.98
