"""HTML: the text that a page's reader sees, and the stray markup in a review or a tweet."""

import re
from collections.abc import Iterable, Iterator
from html import entities, unescape
from html.parser import HTMLParser
from itertools import chain

import regex

from utils.text.reading.lines import TOUCHING, Changes

_INLINE = "abbr b bdi bdo big cite code data del dfn em font i img ins kbd mark nobr q rb rp rt "
_INLINE += "ruby s samp small span strike strong sub time tt u var wbr"
_BLOCKS = "blockquote body center dd div dl dt h[1-6] hr html li o:p ol p pre t[dhr] table tbody ul"
# What a tag leaves in the text. Any other ends a paragraph.
GAPS = dict.fromkeys(_INLINE.split(), "") | {"a": " ", "sup": " ", "label": " ", "br": "\n"}
_PARAGRAPH = "\u2029"
_UNSEEN = {"script", "style", "title", "template", "noscript", "svg", "iframe", "select", "rt"}
_EMPTY = {"img", "input", "br", "hr", "meta", "link", "embed", "source", "area", "col", "wbr"}
_BREAK_IN_CHINESE = regex.compile(rf"\n(?<={TOUCHING}\n)[ \t]*(?={TOUCHING})")
_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|\w+;)")  # also escaped twice
_NAMES = "|".join({*GAPS, *_BLOCKS.split(), "templatestyles"} - {"s"})  # <s> marks a sentence
_TAG = re.compile(rf"""(?i)(?<!`)</?({_NAMES})((?:\s+[\w:-]+=(?>"[^"<]*"|[^\s<>]+))*)\s*/?>""")
_CODE = re.compile(r"(?i)<(style|script)\b[^<>]*>[^<]*\{[^<]*</\1>|<!--[^<>]*-->")


def without_markup(text: str, done: Changes) -> str:
    """Such text also holds "a<b and c>d", "<unk>" and "R&D", so only what is surely markup goes."""

    def gap(tag: re.Match[str]) -> str:
        name, touches = tag[1].lower(), tag.string[tag.end() : tag.end() + 1].isalnum()
        needs_no_end = name in ("br", "hr") or name in ("p", "li") and touches
        sure = needs_no_end or f"</{tag[1]}>" in text or re.search("[\"']|class=|href=", tag[2])
        done["left out markup", "tag"] += bool(sure)
        return GAPS.get(name, "\n") if sure else tag[0]

    text = re.sub(r"(\\r)?\\n(?=[A-Z\\])", "\n", text) if "\\n" in text else text  # from databases
    if "&" in text and "<" not in text:
        text = _ENTITY.sub(_character, text)  # which may bring out tags
    return _ENTITY.sub(_character, _TAG.sub(gap, _CODE.sub(" ", text))) if "<" in text else text


def _character(match: re.Match[str]) -> str:
    """Only a whole name counts: html.unescape alone would find "&not" in "this&nothing;"."""
    known = match[1] in entities.html5 or match[1][0] == "#"
    return unescape("&" + match[1]) if known else match[0]


class Page(HTMLParser):
    def __init__(self, done: Changes) -> None:
        super().__init__()
        self.done, self.text, self.preformatted = done, list[str](), False
        self.hidden: list[str] = []  # the element that hides the text, and those open inside it

    def read(self, blocks: Iterable[str]) -> Iterator[str]:
        """The visible paragraphs, with blank lines between."""
        for block in chain(blocks, [""]):
            self.feed(block) if block else self.close()
            yield re.sub(f"{_PARAGRAPH}[ {_PARAGRAPH}]*", "\n\n", "".join(self.text))
            self.text.clear()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        outer = self.hidden[:1] if self.hidden[1:] in ([], ["td"], ["th"]) else None
        if outer == ["p"] and tag not in GAPS or outer == [tag] and tag in ("li", "tr", "td"):
            self.hidden.clear()  # these need no end tag
        styled_away = re.search(r"(?i)display:\s*none", dict(attrs).get("style") or "")
        unseen = tag in _UNSEEN or "hidden" in dict(attrs) or styled_away
        self.hidden += [tag] if (self.hidden or unseen) and tag not in _EMPTY else []
        self.preformatted |= tag == "pre"
        self.text.append("" if self.hidden else GAPS.get(tag, _PARAGRAPH))
        self.done["left out markup", "tag"] += 1

    def handle_endtag(self, tag: str) -> None:
        self.preformatted &= tag != "pre"
        if tag in self.hidden:
            del self.hidden[-1 - self.hidden[::-1].index(tag) :]
        elif tag not in _EMPTY and not (self.hidden and (tag == "p" or tag in GAPS)):
            self.hidden.clear()  # what holds the hidden element has ended
            self.text.append(GAPS.get(tag, _PARAGRAPH))

    def handle_data(self, data: str) -> None:
        if "\n" in data and not self.preformatted:
            data = _BREAK_IN_CHINESE.sub("", data).replace("\n", " ")
        self.text.append("" if self.hidden else data)
