"""Every setting of a run, resolved once from the options, the corpus and the hardware."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from utils.errors import option
from utils.text.corpus import Corpus
from utils.training.models import MODELS, OPTIONAL, Model
from utils.training.options import LIMITS, Options
from utils.training.spans import RUN, keep_chances

COMMON = 30  # by default, subsampling spares a word that occurs no more often than this
SMALL = 2_000_000  # by default, a text with fewer tokens gets more epochs
MOST_EPOCHS = 200
LARGE = 3_000_000  # by default, a text with more tokens gets a lower rate of SGD
# The errors of an ordinary span add up to about 8 for each centre, and it is then stable. In CBOW
# an error moves window + 1 words, on average.
BEARABLE = 12.0
RATE_OF_A_PIECE = 0.21  # in fastText, the most that the rates of its steps in one span add up to


@dataclass(frozen=True)
class Settings:
    model: str
    dim: int
    window: int
    negatives: int
    min_count: int
    sample: float
    xmax: float  # GloVe gives full weight to counts from here up
    epochs: int
    lr: float
    threads: int
    seed: int | None
    device: str
    backend: str

    @property
    def kind(self) -> Model:
        return MODELS[self.model]

    @property
    def noise_per_span(self) -> int:
        """The model's own number, and more where each would otherwise take too long a step."""
        pairs = (self.window + 1) / 6 if self.kind.predicts_context else 1
        haste = min(max(2 * min(self.lr / self.kind.rate, 2) ** 2, 1), 4)  # 2 for a small text
        return math.ceil(self.kind.noise_words * haste * max(pairs * self.negatives / 5, 1))

    @property
    def targets_per_span(self) -> int:
        """The words that a span predicts, and its noise words."""
        return RUN + 2 * self.window * self.kind.predicts_context + self.noise_per_span

    @property
    def bearable(self) -> float:
        """The most error, for each centre of a span, that a step may answer in full."""
        return BEARABLE if self.kind.predicts_context else BEARABLE / (self.window + 1)

    @property
    def holders_per_span(self) -> float:
        """How many of a span's centres may give one of fastText's pieces their full steps."""
        return max(RATE_OF_A_PIECE / self.lr, 1)

    def record(self) -> dict[str, Any]:
        """What shaped the result. Threads do not: a seed gives the same bytes on any number."""
        unused = {"threads", *OPTIONAL.difference(self.kind.options)}
        return {name: value for name, value in asdict(self).items() if name not in unused}


def resolve(
    options: Options, corpus: Corpus, backend: str = "compiled", device: str = "cpu", cores: int = 1
) -> Settings:
    """Each option as it was given, or else its default for the model and the size of the text."""
    model, sample = MODELS[options.model], min(max(1e-4, COMMON / len(corpus.ids)), 1)
    tokens = len(corpus.ids) * (1 if model.counts_first else _company(corpus, sample))
    more_epochs = max(SMALL / tokens, 1) ** (2 / 3)
    lr = model.rate
    if not model.counts_first:
        lr = round(lr * min(max((LARGE / tokens) ** (1 / 3), 0.4), 1), 4)
    defaults = Settings(
        model=options.model,
        dim=100,
        window=model.window,
        negatives=5,
        min_count=max(corpus.min_count, options.min_count or 1),
        sample=sample,
        xmax=10.0,
        epochs=min(round(model.epochs * more_epochs), MOST_EPOCHS),
        lr=lr,
        threads=min(cores, LIMITS["threads"][1]),
        seed=None,
        device=device,
        backend=backend,
    )
    settled = ("min_count", "device", "backend")
    given = {name: v for name, v in vars(options).items() if v is not None and name not in settled}
    return replace(defaults, **given)


def _company(corpus: Corpus, sample: float) -> float:
    """What a token is worth: 1, or less in lines so short that under three neighbours survive."""
    survival = corpus.frequencies @ keep_chances(corpus, sample)
    lines = np.bincount(np.diff(corpus.line_starts).clip(max=1000))  # how many have each length
    lengths = np.arange(len(lines))
    worth = np.clip((lengths - 1) * survival / 3, 0.02, 1)
    return 1 - float((1 - worth) @ (lines * lengths)) / len(corpus.ids)


def defaults_beside(corpus: Corpus, settings: Settings) -> Settings:
    """What the same run would get if the user set nothing."""
    return resolve(Options(settings.model), corpus)


def cure_for_too_little(corpus: Corpus, settings: Settings) -> str:
    """Advice on each of the user's settings that trains less than its default; "" if none does."""
    ours, usual = settings.record(), defaults_beside(corpus, settings).record()
    names = ("epochs", "lr", "sample", "window", "dim")
    low = [name for name in names if name in ours and 0 < ours[name] < usual[name]]
    cures = " and ".join(
        option(name, float(f"{usual[name]:.2g}") if name == "sample" else usual[name])
        for name in low
    )
    return cures and f"try the default for this text, {cures}"


def examples_per_epoch(corpus: Corpus, settings: Settings) -> int:
    """The centre words that survive subsampling, or a guess at the pairs that will be counted."""
    if settings.kind.counts_first:
        return min(len(corpus.words) ** 2, len(corpus.ids) * settings.window // 3 + 1)
    return int(np.dot(corpus.counts, keep_chances(corpus, settings.sample)))
