"""The text that a reader of an HTML page sees, a paragraph a line."""

from collections.abc import Iterable, Iterator
from html.parser import HTMLParser

_UNSEEN = {"script", "style", "title", "template", "noscript", "svg", "iframe", "select", "rt"}
_INLINE = set(
    "a abbr b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q rb rp "  # noqa: SIM905
    "ruby s samp small span strike strong sub sup time tt u var wbr".split()
)
# These hold nothing, and have no end tag.
_EMPTY = {"img", "input", "br", "hr", "meta", "link", "embed", "source", "area", "col"}


def visible_text(blocks: Iterable[str]) -> Iterator[str]:
    page = _Page()
    for block in blocks:
        page.feed(block)
        yield page.take()
    page.close()
    yield page.take()


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text: list[str] = []
        self.open: list[tuple[str, bool]] = []  # each open tag, and whether it is hidden
        self.preformatted = False

    def take(self) -> str:
        text, self.text = "".join(self.text), []
        return text

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("p", "li", "td", "tr", "dt", "dd") and self.open and self.open[-1][0] == tag:
            self.open.pop()  # the next one ends it
        if tag not in _EMPTY:
            given = dict(attrs)
            unstyled = "display:none" in (given.get("style") or "").replace(" ", "").lower()
            self.open.append((tag, self._hidden or tag in _UNSEEN or "hidden" in given or unstyled))
        self.preformatted |= tag == "pre"
        self._break_at(tag)

    def handle_endtag(self, tag: str) -> None:
        self.preformatted &= tag != "pre"
        self._break_at(tag)
        for depth, (name, _) in enumerate(reversed(self.open[-100:]), start=1):
            if name == tag:
                del self.open[-depth:]
                break

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.text.append(data if self.preformatted else data.replace("\n", " "))

    @property
    def _hidden(self) -> bool:
        return bool(self.open) and self.open[-1][1]

    def _break_at(self, tag: str) -> None:
        if tag not in _INLINE and not self._hidden:
            self.text.append("\n")
