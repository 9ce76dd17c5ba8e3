"""Blanks to fill, from the corpus or typed, and two ways to fill them by counting."""

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from utils.errors import CourseError
from utils.plots.sentence import window_roles
from utils.text import Corpus
from utils.text.stream import token_stream
from utils.text.tokenizing import split_words
from utils.text.windows import pairs, windows

WINDOW_SIZE = 3
_ONE_IN, _REMAINDER = 50, 28  # which lines are held out; the course's sentence is among them

Blanks = Sequence[Tensor]  # centres, contexts and mask
Scorer = Callable[[Tensor, Tensor], Tensor]  # from contexts and mask to a score for every word


@dataclass(frozen=True)
class Filled:
    words: list[str]  # with the best guess in the blank
    roles: list[str]
    guesses: list[tuple[str, float]]  # the best three, with their probabilities


def make_blanks(corpus: Corpus, device: torch.device | str) -> tuple[Blanks, Blanks]:
    """Windows to train on, and held-out ones. Each has a clue, and no clue is its answer."""
    ids, lines = token_stream(corpus, device)
    centres, contexts, mask = windows(ids, lines, WINDOW_SIZE)
    mask = mask & (contexts != centres[:, None])
    usable, aside = mask.any(1), lines % _ONE_IN == _REMAINDER
    training, held_out = (
        [part[usable & chosen] for part in (centres, contexts, mask)] for chosen in (~aside, aside)
    )
    return training, held_out


def centres_near(clues: Sequence[str], blanks: Blanks, corpus: Corpus) -> list[str]:
    """The centre word of each window that has all the clues."""
    centres, contexts, mask = blanks
    has_clue = [((contexts == corpus.index[clue]) & mask).any(1) for clue in clues]
    return [corpus.words[i] for i in centres[torch.stack(has_clue).all(0)].tolist()]


def _without_clues(scores: Tensor, contexts: Tensor, mask: Tensor) -> Tensor:
    """Each window's own context words get the score -inf, and so the probability 0."""
    return scores.scatter_add(1, contexts, torch.where(mask, -torch.inf, 0).to(scores.dtype))


@torch.no_grad()
def share_solved(scorer: Scorer, blanks: Blanks, guesses: int = 5) -> float:
    """How often the centre is among the best guesses that are not clues."""
    solved = 0
    for centres, contexts, mask in zip(*(part.split(1000) for part in blanks), strict=True):
        best = _without_clues(scorer(contexts, mask), contexts, mask).topk(guesses).indices
        solved += int((best == centres[:, None]).sum())
    return solved / len(blanks[0])


def commonest_words(training: Blanks) -> Scorer:
    """Ignores the clues: a word's score is the logarithm of its count."""
    scores = training[0].bincount().log()
    return lambda contexts, mask: scores.expand(len(contexts), -1)


def pair_counts(training: Blanks, extra: float = 1) -> Scorer:
    """Naive Bayes: log of P(c) P(o_1 | c) … P(o_n | c), with `extra` added to each pair's count."""
    by_count, size = commonest_words(training), int(training[0].max()) + 1
    c, o = pairs(*training)
    counts = (size * o + c).bincount(minlength=size * size).view(size, size) + extra
    log_p = (counts / counts.sum(0)).log()
    return lambda contexts, mask: (
        by_count(contexts, mask) + (log_p[contexts] * mask[..., None]).sum(1)
    )


def read_blank(text: str, known: Container[str]) -> tuple[list[str], list[str]]:
    """The words of a text with a blank, and their roles. The window skips unknown words."""
    sides = re.split("_+", text)
    if len(sides) != 2:
        raise CourseError("Mark exactly one blank with underscores, as in: the American ___ War")
    before, after = map(split_words, sides)
    words = [*before, "_" * 10, *after]
    unknown = {position for position, word in enumerate(words) if word not in known}
    roles = window_roles(len(words), len(before), WINDOW_SIZE, unknown)
    if "context" not in roles:
        raise CourseError("None of these words is in the vocabulary: try more everyday ones")
    return words, roles


def fill_blank(text: str, scorer: Scorer, corpus: Corpus, device: torch.device | str) -> Filled:
    """The scorer's best guesses for the blank in a typed sentence."""
    words, roles = read_blank(text, corpus.index)
    clues = [corpus.index[w] for w, role in zip(words, roles, strict=True) if role == "context"]
    contexts = torch.tensor([clues], device=device)
    mask = torch.ones_like(contexts, dtype=torch.bool)
    p, best = _without_clues(scorer(contexts, mask), contexts, mask)[0].softmax(0).topk(3)
    guesses = [(corpus.words[i], share) for i, share in zip(best.tolist(), p.tolist(), strict=True)]
    words[roles.index("centre")] = guesses[0][0]
    return Filled(words, roles, guesses)
