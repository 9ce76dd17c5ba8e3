"""Checks for lesson 10, subwords."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from math import sqrt
from typing import Any

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_device, on_inputs, random_numbers
from utils.models.fasttext import subword_vector
from utils.text.bpe import BPE, END, Pair, Symbols, count_pairs, merge
from utils.text.ngrams import ngrams

Words = Mapping[Symbols, int]

_BPE = BPE.train({"new": 5, "the": 4, "snows": 2}, merges=9)
_WORDS = [
    {("a", "b", END): 5, ("b", END): 2},
    {("b", "an", "an", "an", "a", END): 3, ("an", END): 5, ("an", "a", END): 11},
]
_MERGES = [
    (("h", "u", "n", "t", END), ("n", "t")),
    (("b", "a", "n", "a", "n", "a"), ("a", "n")),
    (("a", "a", "a"), ("a", "a")),
    (("th", "a", "h", "a", END), ("h", "a")),
    (("a", "nd", "an", "d"), ("an", "d")),
    (("e", END), ("e", END)),
    (("u", "p"), ("p", "u")),
]


def _runs(text: str, shortest: int, longest: int) -> list[str]:
    lengths = range(shortest, longest + 1)
    return [text[start : start + n] for n in lengths for start in range(len(text) - n + 1)]


def _in_any_order(answer: Callable[..., Any]) -> list[list[str]]:
    return [sorted(answer(*case)) for case in [("dog",), ("a",), ("keyboard",), ("drum", 2, 3)]]


def _vectors_of_pieces(answer: Callable[..., Any]) -> list[Any]:
    pieces, mask = on_device([[0, 2, 3], [1, 3, 0]]), on_device([[1, 1, 1], [1, 1, 0]]).bool()
    return [answer(random_numbers(4, d).requires_grad_(), pieces, mask) for d in (2, 4)]


def _on_a_minibatch(answer: Callable[..., Any]) -> None:
    pieces = on_device([0]).repeat(512, 60)
    answer(on_device([0.5]).repeat(1000, 32), pieces, pieces == 0)


def _tally(amount: Callable[[int, int], int]) -> Callable[[Words], Counter[Pair]]:
    """An answer from `amount(the pair's count so far, the word's count)`."""

    def answer(words: Words) -> Counter[Pair]:
        pairs: Counter[Pair] = Counter()
        for symbols, count in words.items():
            for pair in pairwise(symbols):
                pairs[pair] = amount(pairs[pair], count)
        return pairs

    return answer


def _merge_first(symbols: Symbols, pair: Pair) -> Symbols:
    end = [*pairwise(symbols), pair].index(pair) + 2
    return merge(symbols[:end], pair) + symbols[end:]


def _merge_by_replacing(symbols: Symbols, pair: Pair) -> Symbols:
    return tuple(" ".join(symbols).replace(" ".join(pair), "".join(pair)).split())


def _as_pieces(answer: Any) -> list[str]:
    """A list of pieces or one string of them, with or without the end mark."""
    pieces = re.findall(r"[^\s,|+-]+", answer) if isinstance(answer, str) else answer
    return [piece for piece in pieces if piece != END]


def _overlap(formula: Callable[[int, int, int], float]) -> Callable[[str, str], float]:
    """An answer from `formula(shared n-grams, n-grams of a, n-grams of b)`."""

    def answer(a: str, b: str) -> float:
        first, second = set(ngrams(a)), set(ngrams(b))
        return formula(len(first & second), len(first), len(second))

    return answer


def _strip_characters(pieces: Sequence[str]) -> str:
    return "".join(p.rstrip(END) + " " if p.endswith(END) else p for p in pieces)[:-1]


def _scores(
    formula: Callable[[int, int, int], float], weighted: bool = True
) -> Callable[[Words], dict[Pair, float]]:
    """An answer from `formula(count of the pair, count of a, count of b)`."""

    def answer(words: Words) -> dict[Pair, float]:
        alone: Counter[str] = Counter()
        for symbols, count in words.items():
            alone.update(symbols * (count if weighted else 1))
        return {(a, b): formula(n, alone[a], alone[b]) for (a, b), n in count_pairs(words).items()}

    return answer


EXERCISES = {
    "character-ngrams": Exercise(
        "ngrams",
        turn=True,
        right=ngrams,
        observe=_in_any_order,
        mistakes=[
            (
                lambda word, shortest=3, longest=6: _runs(word, shortest, longest),
                "Those are the runs of the bare word. Put `<` before it and `>` after it first.",
            ),
            (
                lambda word, shortest=3, longest=6: ngrams(word, shortest, longest - 1),
                "The longest n-grams are missing. Where does `range` stop?",
            ),
            (
                lambda word, shortest=3, longest=6: _runs(f"<{word}", shortest, longest),
                "No n-gram reaches the end mark. Where can the last one start?",
            ),
            (
                lambda word, shortest=3, longest=6: ngrams(word),
                "That is right for 3 to 6. Use the arguments `shortest` and `longest`.",
            ),
        ],
        workload=lambda answer: [answer("instrument") for _ in range(100)],
        slow_hint="One slice for each start and each length is enough.",
    ),
    "subword-vector": Exercise(
        "subword_vector",
        turn=True,
        right=subword_vector,
        observe=_vectors_of_pieces,
        mistakes=[
            (
                lambda z, pieces, mask: z[pieces].mean(-2),
                "The padding is in your mean. Which argument tells it from the real pieces?",
            ),
            (
                lambda z, pieces, mask: (z[pieces] * mask[..., None]).sum(-2),
                "That is the sum of the pieces. What makes it their mean?",
            ),
            (
                lambda z, pieces, mask: (z[pieces] * mask[..., None]).mean(-2),
                "You divide by the padded length. Divide by the number of real pieces.",
            ),
        ],
        workload=_on_a_minibatch,
        slow_hint="`z[pieces]` looks up the vectors of all the words' pieces at once.",
    ),
    "count-pairs": Exercise(
        "count_pairs",
        turn=True,
        right=count_pairs,
        observe=on_inputs(*_WORDS),
        mistakes=[
            (
                _tally(lambda so_far, count: so_far + 1),
                "A word that occurs five times has its pairs five times. Use its count.",
            ),
            (
                _tally(lambda so_far, count: count),
                "A pair that turns up again overwrites its count. Add to it instead.",
            ),
        ],
        workload=lambda answer: answer({(*str(n * 7919), END): n for n in range(1, 2000)}),
        slow_hint="Go through the words once, and add to one Counter as you go.",
    ),
    "merge-pair": Exercise(
        "merge",
        turn=True,
        right=merge,
        observe=on_inputs(*_MERGES),
        mistakes=[
            (_merge_first, "You join the pair only once. It may stand in a word several times."),
            (
                _merge_by_replacing,
                "The h inside the symbol th is no symbol. Compare whole symbols, not substrings.",
            ),
        ],
    ),
    "ngram-count": Exercise(
        "ngram_count",
        right=22,
        mistakes=[
            (14, "That is the count for the bare word. What is added before it is cut?"),
            (23, "One too many. The whole word is a piece too, but is it an n-gram?"),
            (18, "Four too few. Check the lengths, and the last place where each can start."),
        ],
        hint="Count the places where an n-gram can start, for each length in turn.",
    ),
    "encode-by-hand": Exercise(
        "predicted_pieces",
        observe=_as_pieces,
        right=["t", "he", "re"],
        mistakes=[
            (["th", "er", "e"], "You went from left to right. Which merge has the first turn?"),
            (["th", "e", "re"], "Is h still a symbol of its own when its turn with t comes?"),
            (["t", "he", "re" + END], "The cuts are right. But does any merge join the end mark?"),
            (["he", "re"], "A letter that no merge touches is a piece too."),
            (["the", "re"], "Does any merge in the list join t to the symbol he?"),
            (["t", "her", "e"], "A merge joins whole symbols. Is e still one after the first?"),
        ],
        hint="Spell the word out, then go through the merges one at a time.",
    ),
    "spelling-cosine": Exercise(
        "spelling_cosine",
        observe=on_inputs(
            ("dog", "dogs"), ("mother", "smother"), ("big", "large"), ("hunt", "hunt")
        ),
        right=_overlap(lambda shared, a, b: shared / sqrt(a * b)),
        mistakes=[
            (_overlap(lambda shared, a, b: shared), "That is a dot product. What makes a cosine?"),
            (
                _overlap(lambda shared, a, b: shared / (a * b)),
                "A word should have cosine 1 with itself. How long is a sum of n such vectors?",
            ),
            (
                _overlap(lambda shared, a, b: shared / (a + b - shared)),
                "That is the share of n-grams in common. A cosine divides by two lengths.",
            ),
        ],
    ),
    "repair-decoder": Exercise(
        "repaired_decode",
        observe=on_inputs(*map(_BPE.encode, ["the news", "new snow", "a <b> and/or c"])),
        right=_BPE.decode,
        buggy=_strip_characters,
        mistakes=[
            (
                lambda pieces: " ".join(piece.removesuffix(END) for piece in pieces),
                "Now every piece is followed by a space. Which pieces should be?",
            ),
            (
                lambda pieces: "".join(pieces).replace(END, " "),
                "Nearly: your text is one character too long. Look at its end.",
            ),
            (
                lambda pieces: "".join(pieces).replace(END, ""),
                "The words run together. What does the end mark stand for?",
            ),
        ],
    ),
    "merge-by-association": Exercise(
        "association",
        observe=on_inputs(
            {("q", "u", "i", "t", END): 2, ("t", "i", "e", END): 7},
            {("b", "an", "an", "a", END): 3, ("an", END): 5, ("a", END): 11},
        ),
        right=_scores(lambda pair, a, b: pair / (a * b)),
        mistakes=[
            (_scores(lambda pair, a, b: pair), "That is BPE's score. How common is each half?"),
            (
                _scores(lambda pair, a, b: pair / (a * b), weighted=False),
                "A symbol in a word that occurs seven times: how often does it count?",
            ),
            (
                _scores(lambda pair, a, b: pair / (a + b)),
                "How do the chances of two independent events combine?",
            ),
        ],
    ),
}
