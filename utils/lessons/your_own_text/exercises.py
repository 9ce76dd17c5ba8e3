"""Checks for lesson 14, your own text."""

import re

from utils.exercises.judging import Exercise
from utils.exercises.observers import on_inputs
from utils.lessons.your_own_text.by_hand import longest_word, simple_tokenize

_WORDS = {"a", "at", "atlas", "the", "them", "theme", "处理", "处理器"}
_TEXTS = ["themat", "atlases", "xat", "theme", "处理器是", "处理的", "是"]

EXERCISES = {
    "simple-tokenize": Exercise(
        "simple_tokenize",
        turn=True,
        observe=on_inputs(
            "No, Dog 2!", "a well-known **café**", "我的狗，我的猫。", "?!", "the end"
        ),
        right=simple_tokenize,
        mistakes=[
            (lambda text: re.findall(r"\w+", text), "“Dog” and “dog” are still two words."),
            (
                lambda text: re.sub(r"[^\w ]", "", text.lower()).split(),
                "You delete the signs, and so glue “well-known” together. Put spaces in for them.",
            ),
            (
                lambda text: re.findall("[a-z0-9]+", text.lower()),
                "You lose “é” and all Chinese. `isalnum` knows the letters of every script.",
            ),
        ],
    ),
    "longest-word": Exercise(
        "longest_word",
        turn=True,
        observe=on_inputs(*((text, _WORDS) for text in _TEXTS)),
        right=longest_word,
        mistakes=[
            (
                lambda text, words: min(filter(text.startswith, words), key=len, default=text[0]),
                "That is the shortest word. Try the long beginnings first.",
            ),
            (
                lambda text, words: longest_word(text[:-1] or text, words),
                "You never try the whole text. It may be a word too.",
            ),
        ],
    ),
    "analogy-coverage": Exercise(
        "expected_coverage",
        right=0.8**4,
        mistakes=[
            (0.8, "That is the share of the words. A question needs several at once."),
            (0.8**3, "The answer needs a vector too, or it could never be found."),
        ],
        hint="How likely is it that four independent things all happen?",
        rtol=0.03,
    ),
    "shared-neighbours": Exercise(
        "shared_share",
        observe=on_inputs(
            ([("a", 0.9), ("b", 0.8)], [("b", 0.7), ("c", 0.6)]),
            ([("a", 0.9), ("b", 0.8), ("c", 0.7)], [("a", 0.8), ("c", 0.6), ("d", 0.5)]),
        ),
        right=lambda a, b: len(dict(a).keys() & dict(b).keys()) / len(a),
        mistakes=[
            (
                lambda a, b: len(set(a) & set(b)) / len(a),
                "You compare the cosines too, and two runs never agree on those.",
            ),
            (
                lambda a, b: sum(x[0] == y[0] for x, y in zip(a, b, strict=True)) / len(a),
                "A word counts even if it has another rank in the second list.",
            ),
        ],
    ),
}
