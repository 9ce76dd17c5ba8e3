"""Put spaces between the words of scripts that have none, unless the writer already has."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from itertools import accumulate, pairwise

import regex

from utils.text.tokenizing import normalise, split_words

_THAI = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_KANA = r"\p{Hiragana}\p{Katakana}ーｰﾞﾟ\u3099\u309a"
UNSPACED = rf"\p{{Han}}{_KANA}{_THAI}"
# What a terminal reads as a colour, a style or a link.
COLOUR_CODE = regex.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\(B|\][^\a\x1b\n]*(\a|\x1b\\))")
_RUN = regex.compile(f"[{UNSPACED}]+")
_HIGH = re.compile("[\u0e00-\u1fff\u2e80-\U0003ffff]")  # far quicker to test than _RUN
_GAP = regex.compile(rf"[{UNSPACED}]\s+(?=[{UNSPACED}])")
_LONG_WORDS = regex.compile(f"[{_THAI}]|[ァ-ヺ]")
_JAPANESE = re.compile("[ぁ-ん][^ぁ-ん]{0,20}[ぁ-ん]")  # one の also adorns Chinese
_NOT_CHINESE = regex.compile(f"[{_KANA}{_THAI}]")
# One or two Latin letters may be part of a Chinese word: T恤, 4S店.
_LETTER = rf"[^\W{UNSPACED}]"
_LATIN = rf"(?<!{_LETTER})[A-Za-z0-9]{{1,2}}+(?!{_LETTER})"
_CLAUSE = regex.compile(rf"(?:{_LATIN})?(?:[{UNSPACED}]++(?:{_LATIN})?)++")
# Chinese words average under two characters, clauses about eight. Thai and katakana are longer.
_LONGEST_MEAN_WORD, _LONGEST_WORD = 4, 8
_simplifier = cache(lambda: import_module("opencc").OpenCC("t2s"))  # only for Traditional Chinese


def tokenize(text: str) -> list[str]:
    """The words of a text: "Don't PANIC, 我喜欢猫" -> ["don't", "panic", "我", "喜欢", "猫"]."""
    return split_words(add_spaces(COLOUR_CODE.sub("", text)))


def add_spaces(text: str, keep: regex.Pattern[str] | None = None) -> str:
    """Segment each line that needs it: "我喜欢猫" -> " 我 喜欢 猫 ", but "我喜欢 猫" stays."""
    if text.isascii() and not keep:
        return text
    lines = text.split("\n")
    high = [n for n, line in enumerate(lines) if not line.isascii() and _HIGH.search(line)]
    foreign = [n for n in high if _RUN.search(lines[n])]
    unsure = [n for n in foreign if not _looks_split(lines[n])]
    # A line of one word, or of a few long ones, tells nothing: go by the lines around it.
    if len(unsure) < len(foreign) / 2:
        unsure = [n for n in unsure if max(_run_lengths(lines[n])) > _LONGEST_WORD]
    for n in set(range(len(lines))) - set(foreign).difference(unsure) if keep else unsure:
        parts = keep.split(lines[n]) if keep else [lines[n]]  # the odd ones are words to keep
        cut = partial(_cut_clause, bool(_JAPANESE.search(lines[n])))
        parts[::2] = [_CLAUSE.sub(cut, part) for part in parts[::2]]
        lines[n] = " ".join(parts)
    return "\n".join(lines) if unsure or keep else text


def keeping(words: list[str]) -> tuple[regex.Pattern[str] | None, Callable[[str], list[str]]]:
    """A pattern for these words, unless inside a longer one; and a splitter that spares them."""
    if not (whole := set(map(normalise, words))):
        return None, split_words
    edge = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
    pattern = regex.compile(rf"(?i){edge}(\L<words>){edge}", words=words)
    return pattern, lambda x: [normalise(x)] if normalise(x) in whole else split_words(x)


def _run_lengths(line: str) -> list[float]:
    return [len(run) / (2 if _LONG_WORDS.match(run) else 1) for run in _RUN.findall(line)]


def _looks_split(line: str) -> bool:
    """Whether the runs of characters are as short as words, and spaces part many of them."""
    gaps = len(_GAP.findall(line))
    lengths = _run_lengths(line) if gaps else []
    return 0 < len(lengths) <= 3 * gaps and sum(lengths) <= _LONGEST_MEAN_WORD * len(lengths)


def _cut_clause(japanese: bool, match: regex.Match[str]) -> str:
    """In a Japanese line, a clause of kanji alone is Japanese too."""
    # Text copied from a PDF often has look-alike radicals in place of characters.
    clause = unicodedata.normalize("NFKC", match[0]).replace("\u0e4d\u0e32", "\u0e33")
    if japanese or _NOT_CHINESE.search(clause):
        from icu4py.breakers import WordBreaker

        words = list(WordBreaker(clause, "und"))
    else:
        words = _cut_chinese(clause)
    # Letters at either end may belong to a web address or a number, which must stay in one piece.
    before, after = ("" if end.isascii() else " " for end in (clause[0], clause[-1]))
    return before + " ".join(words) + after


def _cut_chinese(clause: str) -> list[str]:
    """jieba knows Simplified words with capital letters, so cut such a copy at the same places."""
    import rjieba  # loads its dictionary, so only when there is Chinese

    copy = clause.upper()
    if b"?" in copy.encode("gb2312", "replace"):  # which has only Simplified characters
        simplified = _simplifier().convert(copy)
        copy = simplified if len(simplified) == len(clause) else copy
    ends = accumulate(map(len, words := rjieba.cut(copy)), initial=0)
    return words if copy == clause else [clause[a:b] for a, b in pairwise(ends)]
