"""The four models: all that training needs to know of each, in one record."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from utils.text.corpus import Corpus

ADAGRAD_EPS = 1.0  # GloVe's; this large, it keeps the first steps short
SAMPLING = ("negatives", "sample")


def _coin_toss_loss(corpus: Corpus, settings: Any) -> float:
    """With vectors of zero, the seen word and each noise word get the chance 1/2."""
    return (1 + settings.negatives) * math.log(2)


def _largest_count_loss(corpus: Corpus, settings: Any) -> float:
    """No more than this, since no pair can be counted more often."""
    return math.log(2 * settings.window * corpus.counts.max()) ** 2


@dataclass(frozen=True)
class Model:
    steps: str  # its class in each back end, which is imported only when it runs
    rate: float
    nanoseconds: float  # that one core takes over an example, with 100 dimensions
    fused_nanoseconds: float  # the same for an H100
    window: int = 5
    epochs: int = 5
    options: tuple[str, ...] = SAMPLING  # besides those that every model has
    starting_loss: Callable[[Corpus, Any], float] = _coin_toss_loss
    counts_first: bool = False  # its examples are counts of pairs, not windows
    predicts_context: bool = True  # so a wider window means more predictions
    noise_words: int = 12  # that a span shares at a low rate; with fewer, analogies suffer
    adds_tables: bool = False  # a word's vector is the sum of its two
    centred: bool = False  # the mean vector is subtracted at the end, where that helps

    def on(self, backend: str) -> Any:
        package = {"compiled": "compiled", "torch": "batched", "fused": "fused"}[backend]
        return resolve_name(f"utils.training.{package}.{self.steps}")


MODELS = {
    "skipgram": Model(
        "word2vec:SkipGram",
        rate=0.065,
        nanoseconds=180,
        fused_nanoseconds=2,
        noise_words=14,
        centred=True,
    ),
    "cbow": Model(
        "word2vec:CBOW",
        rate=0.14,
        nanoseconds=150,
        fused_nanoseconds=2.5,
        predicts_context=False,
        noise_words=24,
        adds_tables=True,
        centred=True,
    ),
    "fasttext": Model(
        "word2vec:FastText", rate=0.07, nanoseconds=410, fused_nanoseconds=14, noise_words=16
    ),
    "glove": Model(
        "glove:GloVe",
        rate=0.45,
        nanoseconds=30,
        fused_nanoseconds=0.35,
        window=10,
        epochs=15,
        options=("xmax",),
        starting_loss=_largest_count_loss,
        counts_first=True,
        adds_tables=True,
    ),
}
OPTIONAL = {name for model in MODELS.values() for name in model.options}
