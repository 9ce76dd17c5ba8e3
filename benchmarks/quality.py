"""The scores that the benchmark prints beside each time."""

import math
from statistics import fmean

from utils.vectors import WordVectors, score_analogies, score_similarity
from utils.vectors.questions import read_pairs
from utils.vectors.scores import PAIR_SETS, spearman

Pairs = list[tuple[str, str, float]]
COLUMNS = ("WordSim", "SimLex", "analogy", "rare")


def rare_pairs(counts: dict[str, int]) -> list[Pairs]:
    """Of each similarity set's known pairs, the third whose rarer word is rarest."""
    thirds = []
    for path in PAIR_SETS.values():
        known = [(a, b, r) for a, b, r in read_pairs(path, None) if a in counts and b in counts]
        known.sort(key=lambda pair: min(counts[pair[0]], counts[pair[1]]))
        thirds.append(known[: len(known) // 3])
    return thirds


def scores(vectors: WordVectors, rare: list[Pairs]) -> list[float]:
    """A score for each of COLUMNS."""
    on_rare_words = [
        spearman([r for _, _, r in pairs], [vectors.similarity(a, b) for a, b, _ in pairs])
        if len(pairs) > 2
        else math.nan
        for pairs in rare
    ]
    return [
        score_similarity(vectors, "wordsim353").spearman,
        score_similarity(vectors, "simlex999").spearman,
        score_analogies(vectors).accuracy,
        fmean(on_rare_words),
    ]
