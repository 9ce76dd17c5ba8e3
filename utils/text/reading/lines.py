"""Where text is cut: into blocks that split no word, and into lines, joining wrapped prose."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, pairwise

import regex

from utils.limits import LONGEST_WORD
from utils.text.reading.segmenting import COLOUR_CODE, UNSPACED

Changes = Counter[tuple[str, str]]  # what reading has dropped or joined, and the unit of its count
BLOCK = 1 << 18  # characters
_NOISE = regex.compile(rf"{COLOUR_CODE.pattern}|(?<=;base64,)[A-Za-z0-9+/=]+")  # the mark stays
# Where a block may end, from best to worst; the second is outside a tag. (?r) searches backwards.
_ENDS = ("\n", r"(?<!<[^<>]{0,500})\s", r"\s", r"[^\w'’‘´\p{Cf}]|_", r"\p{Han}", "$")
NARROWEST, LONGEST_VERSE, WIDEST = 36, 56, 200  # columns
FULL, SHORT = 0.93, 0.6  # shares of the width
TOUCHING = rf"[{UNSPACED}\u3000-\u303f\uff00-\uffef“”]"  # needs no space beside its like
_TWO_TOUCHING = regex.compile(TOUCHING * 2)
_WIDE = re.compile("[\u2e80-\ud7ff\uff00-\uff60]")  # two columns each
_NEW_BLOCK = re.compile(r"\s*([-*+•] |\d{1,2}[.)] |#+ |\||```|~~~|[-=]{3})")  # in Markdown
_STOP = re.compile(r"[.!?…](?![\w.])|[。！？।؟]")
_SENTENCE_END = re.compile(r"[.!?。！？…।؟][\"'”’」)]?$")  # sought in a line's last two characters
_OPENING = re.compile(r"\W*([A-ZА-Я][a-zа-я ]|[@\d])")  # how verses and documents start


def whole_words(stretches: Iterable[str]) -> Iterator[str]:
    """The same text in blocks, without colour codes and embedded pictures."""
    parts, size = [], 0
    for stretch in stretches:
        parts.append(stretch)
        if (size := size + len(stretch)) >= BLOCK:
            text = _cleaned("".join(parts))
            ends = (found.end() for at in _ENDS if (found := regex.search(f"(?r){at}", text)))
            cut = next(ends) if len(text) > LONGEST_WORD and not text.endswith(";base64,") else 0
            yield from filter(None, [text[:cut]])
            parts, size = [text[cut:]], 0
    yield _cleaned("".join(parts)) + "\n"


def _cleaned(text: str) -> str:
    return _NOISE.sub("", text) if "\x1b" in text or ";" in text and ";base64," in text else text


def unwrap(blocks: Iterator[str], kind: str, done: Changes) -> Iterator[str]:
    """A paragraph a line, if the first block is wrapped; in a "page", from any block that is."""
    for block in blocks:
        start = block if kind == "page" else block[:100_000]
        blanks = kind != "cell" and re.search(r"\n[ \t]*\n.", start)  # cells are never joined
        for spaced in [False, True] if blanks else [False]:
            if width := _width(start, list(_lines([start], spaced))):
                yield from whole_words(_joined(_lines(chain([block], blocks), spaced), width, done))
                return
        yield from [block] if kind == "page" else chain([block], blocks)


def _lines(blocks: Iterable[str], double_spaced: bool) -> Iterator[str]:
    lines = map(str.rstrip, chain.from_iterable(x.removesuffix("\n").split("\n") for x in blocks))
    return (b for a, b in pairwise(chain([""], lines)) if b or not a) if double_spaced else lines


def _reach(line: str, following: str = "") -> int:
    """How many columns the line would take with the next word on it."""
    word = following and following.split(None, 1)[0]
    if line.isascii() and word.isascii():
        return len(line) + len(word) + bool(word)
    line += word and (word[0] if _TWO_TOUCHING.match(word) else f" {word}")
    return len(line) + len(_WIDE.findall(line))


def _width(text: str, lines: list[str]) -> int:
    """0, unless sentences run on from most lines for lack of room, and end with the paragraphs."""
    breaks = [(a, b) for a, b in pairwise(lines) if a and b and not _NEW_BLOCK.match(b)]
    run_on = [(a, b) for a, b in breaks if not _SENTENCE_END.search(a[-2:])]
    often = len(run_on) > 0.4 * len(breaks) and len(breaks) > 1
    width = sorted(_reach(a) for a, _ in breaks)[len(breaks) * 9 // 10] if often else 0
    if not NARROWEST <= width <= WIDEST:
        return 0
    full = sum(_reach(a, b) > FULL * width for a, b in run_on) > 0.7 * len(run_on)
    full_at_any_width = sum(_reach(a, b) > _reach(b) for a, b in run_on) > 0.95 * len(run_on) + 1
    verses = sum(bool(_OPENING.match(b)) or a[-1] in ",;:，" for a, b in run_on) > 0.6 * len(run_on)
    last = [a for a, b in pairwise([*lines, ""]) if a and (not b or _reach(a, b) <= FULL * width)]
    ended = sum(bool(_SENTENCE_END.search(line[-2:])) for line in last) > 0.25 * len(last)
    sentences = len(_STOP.findall(" ".join(lines))) > len(run_on) / 8
    # Wrapping leaves no room for the next word, and seldom fills a paragraph's last line.
    ends = [_reach(a) > 0.75 * width for a in re.findall(r"(?m)^(.+)\n(?:\s*\n|\Z)", text)]
    stanzas = sum(ends) > max(2, 0.8 * len(ends)) and any(_reach(*x) <= width for x in run_on)
    prose = sentences and ended and not verses and not (stanzas and width < LONGEST_VERSE)
    return width if prose and (full or full_at_any_width) else 0


def _joined(lines: Iterator[str], width: int, done: Changes) -> Iterator[str]:
    for paragraph in (group for has_text, group in groupby(lines, bool) if has_text):
        start = list(islice(paragraph, 100))
        is_prose = len(start) < 9 or _STOP.search(" ".join(start))  # or a list among the prose
        in_list, longest = bool(_NEW_BLOCK.match(start[0])), 0  # a paragraph may have its own width
        for line, following in pairwise(chain(start, paragraph, [""])):
            filled = _reach(line, following) / width if following and is_prose else 0
            if new_block := not following.lstrip()[:1].isalpha() and _NEW_BLOCK.match(following):
                goes_on = filled > 1 and not in_list and line[-1] != ":"  # a dash there by chance
            elif filled and not line[-1].isalpha() and _SENTENCE_END.search(line[-2:]):
                indent = longest and following[0].isspace() and not (in_list or line[0].isspace())
                goes_on = not indent and (filled > FULL or filled * width > longest > 0)
            else:
                goes_on = filled > SHORT and line[:2] not in ("# ", "##")
            if goes_on and filled <= 2:
                done["joined wrapped prose", "line"] += 1
                longest = max(longest, len(line) if line.isascii() else _reach(line))
                in_word = " " not in line[-8:] and _TWO_TOUCHING.match(line[-1] + following[0])
                yield line if in_word else line + " "  # Chinese is wrapped in the middle of words
            else:
                in_list, longest = bool(new_block), 0
                yield line + "\n"
