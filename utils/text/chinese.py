"""Put spaces between Chinese words, unless the writer already has."""

import unicodedata

import regex

_RUN = regex.compile(r"\p{Han}+")
_GAP = regex.compile(r"\p{Han}\s+(?=\p{Han})")
# Chinese words average under two characters, clauses about eight.
_LONGEST_MEAN_WORD = 4
_LONGEST_WORD = 8


def space_chinese(text: str) -> str:
    """Segment each line that needs it: "我喜欢猫" -> " 我 喜欢 猫 ", but "我喜欢 猫" stays."""
    if text.isascii():
        return text
    lines = text.split("\n")
    chinese = [n for n, line in enumerate(lines) if not line.isascii() and _RUN.search(line)]
    if not chinese:
        return text
    unsure = [n for n in chinese if not _looks_split(lines[n])]
    # A line of one word, or of a few long ones, tells nothing: go by the lines around it.
    mostly_split = len(unsure) < len(chinese) / 2
    for n in unsure:
        if not mostly_split or max(map(len, _RUN.findall(lines[n]))) > _LONGEST_WORD:
            lines[n] = _RUN.sub(_segment, lines[n])
    return "\n".join(lines)


def _looks_split(line: str) -> bool:
    """Whether the runs of characters are as short as words, and spaces part many of them."""
    lengths = [len(run) for run in _RUN.findall(line)]
    short = sum(lengths) <= _LONGEST_MEAN_WORD * len(lengths)
    return short and len(_GAP.findall(line)) >= len(lengths) / 3


def _segment(run: regex.Match[str]) -> str:
    import rjieba  # loads its dictionary, so only when there is Chinese

    # Text copied from a PDF often has look-alike radicals in place of characters.
    return f" {' '.join(rjieba.cut(unicodedata.normalize('NFKC', run[0])))} "
