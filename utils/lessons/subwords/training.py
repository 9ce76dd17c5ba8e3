"""What lesson 10's fastText needs besides the turns: row numbers, minibatches, a test."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from utils.models.fasttext import pad_pieces
from utils.models.runner import minibatches
from utils.text.corpus import Corpus
from utils.text.noise import draw_noise, noise_distribution, noise_table
from utils.text.stream import subsample, token_stream
from utils.text.subsampling import discard
from utils.text.windows import pairs, windows
from utils.vectors import WordVectors

EPOCHS = 2
ENDINGS = ("s", "ed", "ing", "ly", "ness", "like", "ist")


class PieceIndex:
    """A row for each word, and one for each n-gram that at least two of the words contain."""

    def __init__(self, words: Sequence[str], ngrams: Callable[[str], Iterable[str]]) -> None:
        self.ngrams = ngrams
        self.own_row = {word: row for row, word in enumerate(words)}
        uses = Counter(ngram for word in words for ngram in set(ngrams(word)))
        shared = sorted(ngram for ngram, count in uses.items() if count > 1)
        self.ngram_row = {ngram: row for row, ngram in enumerate(shared, start=len(words))}

    def __len__(self) -> int:
        return len(self.own_row) + len(self.ngram_row)

    def rows(self, words: Sequence[str], device: torch.device) -> tuple[Tensor, Tensor]:
        """The rows of each word's pieces, padded to one length, and the mask of the real ones."""
        rows = [self._rows_of(word) for word in words]
        return pad_pieces(np.concatenate(rows), np.cumsum([0, *map(len, rows)]), device)

    def _rows_of(self, word: str) -> list[int]:
        own = [self.own_row[word]] if word in self.own_row else []
        return own + [self.ngram_row[g] for g in self.ngrams(word) if g in self.ngram_row]


def group_by_centre(centres: Tensor, contexts: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """Flat pairs as rows of one centre and `size` of its contexts. Leftover pairs are dropped.

    With size 2, the centres 7 8 7 8 and contexts 1 2 3 4 give [7, 8] and [[1, 3], [2, 4]].
    """
    order = centres.argsort(stable=True)
    rows = order[: len(order) // size * size].view(-1, size)
    rows = rows[centres[rows[:, 0]] == centres[rows[:, -1]]]
    return centres[rows[:, 0]], contexts[rows]


def skipgram_batches(corpus: Corpus, generator: torch.Generator) -> Iterator[tuple[Tensor, ...]]:
    """Minibatches of centres, context words and noise words, from the subsampled text.

    Each centre comes with 32 of its context words, so that one mean of pieces serves them all.
    """
    device = generator.device
    p_discard = torch.tensor(discard(corpus.frequencies), dtype=torch.float32, device=device)
    lottery = noise_table(noise_distribution(corpus.frequencies), device)
    for _ in range(EPOCHS):
        ids, lines = subsample(*token_stream(corpus, device), p_discard, generator)
        groups = group_by_centre(*pairs(*windows(ids, lines, m=5)), size=32)
        for centres, contexts in minibatches(groups, 512, generator):
            yield centres, contexts, draw_noise(lottery, (*contexts.shape, 2), generator)


def derived_words(words: Iterable[str], known: Sequence[str]) -> dict[str, str]:
    """Each unknown word that is a known stem of at least four letters plus an ending: its stem."""
    stems = {word for word in known if len(word) >= 4}
    unknown = sorted(set(words) - set(known))
    cuts = ((word, word.removesuffix(ending)) for word in unknown for ending in ENDINGS)
    return {word: stem for word, stem in cuts if stem in stems}


def stems_found(stem_of: Mapping[str, str], vectors: Tensor, known: WordVectors) -> float:
    """The share of the derived words whose stem is among the 8 nearest to their vector."""
    unit = torch.from_numpy(known.unit)
    nearest = torch.cat([(some @ unit.T).topk(8).indices for some in vectors.split(512)])
    stems = torch.tensor([known.index[stem] for stem in stem_of.values()])
    return (nearest == stems[:, None]).any(1).float().mean().item()
