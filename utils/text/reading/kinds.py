"""Tell each file's kind from its name, and take the text from it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from io import StringIO
from itertools import chain
from typing import TextIO

from utils.errors import CourseError, option, warn
from utils.text.reading import files, frames, markup, tables
from utils.text.reading.decoding import NoText, decoded, explained
from utils.text.reading.lines import BLOCK, Changes, unwrap, whole_words

_KINDS = {  # those that start with "a" hold no text, and end the sentence "The file is ..."
    "text": ".txt .md",
    "table": ".csv .tsv .tab .psv",
    "records": ".jsonl .ndjson",
    "page": ".html .htm .xhtml",
    "structured": ".json .ipynb .srt .vtt .ass .ssa .sub .sbv .lrc .ttml .eml .mbox .mht .mhtml "
    ".warc .xml .rss .atom .svg .tmx .xlf .xliff .tei .fb2 .yaml .yml .toml .ini .sql .css .js "
    ".conll .conllu .ics .vcf .bib .arff .geojson .har",
    "a PDF: export its text first": ".pdf .ps",
    "a Word or other office file: save it as text": ".doc .docx .odt .rtf .ppt .pptx .epub .mobi",
    "a spreadsheet or database: save it as CSV": ".xls .xlsx .ods .parquet .arrow .db .sqlite",
    "a tar archive, or another: unpack it first": ".tar .tgz .zip .7z .rar .zst",
    "a file of word vectors, or a model": ".npz .vec .bin .npy .model .kv .pkl .pt .safetensors",
    "a picture, a sound or a film": ".png .jpg .jpeg .gif .webp .ico .mp3 .wav .mp4",
}
KINDS = {suffix: kind for kind, suffixes in _KINDS.items() for suffix in suffixes.split()}
_OPENING_TAGS = r"\s*(<\?xml.*?>\s*)?<(!doctype html|html)[^<>]*>(\s*<[^<>]*>)++"
_PROSE_FOLLOWS = r"(?-i: +[a-z])|(?<=<html>|<head>)\s*\w|.*</html>\s*\n\w"  # at once, or at the end
_RECORD = re.compile(r'\s*\{\s*"[^"]*"\s*:')
_VECTOR_ROW = re.compile(rb"\S+((?:[ \t]+-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)+)\s*")


@dataclass
class Reader:
    """Gives text in blocks that cut no word, and notes its sources and what it did to them."""

    encoding: str | None = None
    column: tables.Column = None
    plain: bool = False  # take every file as it stands
    as_typed: bool = False  # take a page's text and a table's column, but change nothing in them
    sources: list[str] = field(default_factory=list)
    done: Changes = field(default_factory=Changes)
    found_table: bool = False

    def read_files(self, paths: Iterable[files.AnyPath]) -> Iterator[str]:
        """A file without text is an error if it was named, and else left out with a warning."""
        left_out = []
        for file, suffix, name, named in files.open_files(paths):
            self.sources.append(name)
            try:
                with explained(name), decoded(file, self.encoding) as text:
                    if _holds_vectors(file.peek()):  # saved in UTF-8, whatever the texts are in
                        raise NoText(f"{name} is a file of word vectors")
                    yield from self._text_of(text, suffix, name)
            except NoText as error:
                if named:
                    raise
                left_out.append(f"left out: {error}")
                self.sources.pop()
        if not self.sources:
            raise NoText("; ".join(["found no plain text", *left_out[:1]]))
        if self.column is not None and not self.found_table:
            raise CourseError(f"found no table with {option('column', self.column)}: is it a .csv?")
        if left_out:
            warn("; ".join(left_out[:5]) + f"; {len(left_out):,} in all" * (len(left_out) > 5))

    def read_cells(self, cells: Iterable[str]) -> Iterator[str]:
        self.sources = self.sources or ["the column"]  # one in memory
        if not (self.plain or self.as_typed):
            cells = (markup.without_markup(cell, self.done) for cell in cells)
        return self._prose((cell + "\n\n" for cell in cells), "cell")

    def _text_of(self, text: TextIO, suffix: str, name: str) -> Iterator[str]:
        if KINDS.get(suffix, "").startswith("a "):
            raise NoText(f"{name} is {KINDS[suffix]}")
        with explained(name, CourseError if suffix in KINDS else NoText):
            start = text.read(BLOCK)
        lines = [line + "\n" for line in start.split("\n") if line.strip()]
        blocks = chain([start], iter(lambda: text.read(BLOCK), ""))
        if (kind := "text" if self.plain else self._kind(suffix, start, lines)) == "structured":
            raise NoText(f"{name} is structured data: export its text, or save it as .jsonl")
        if kind in ("text", "page"):
            visible = markup.Page(self.done).read(blocks) if kind == "page" else blocks
            return self._prose(visible, kind)
        self.found_table, rows = True, chain(StringIO(start + text.readline()), text)
        if kind == "records":
            return self.read_cells(tables.record_texts(rows, name, self.column, self.done))
        return self.read_cells(tables.table_texts(rows, name, self.column, self.done, suffix))

    def _kind(self, suffix: str, start: str, lines: list[str]) -> str:
        """The name decides, unless the contents cannot be prose."""
        kind, cut_off = KINDS.get(suffix, "text"), len(start) == BLOCK
        whole = lines[: -1 if lines[1:] or cut_off else None]  # a file may end inside a record
        if lines and all(map(_RECORD.match, lines)) and all(x.rstrip()[-1] == "}" for x in whole):
            kind = "records" if kind == "text" or suffix == ".json" and lines[1:] else kind
        if kind != "text" or suffix == ".md":
            return kind
        opens = re.match(f"(?is){_OPENING_TAGS}(?!{_PROSE_FOLLOWS})", start)
        if opens and (cut_off or start.rstrip().endswith(">")):
            return "page"
        maybe = self.column is not None or "\t" in "".join(lines[:10]) and not self.as_typed
        return "table" if maybe and tables.holds_table(lines, self.column, cut_off) else kind

    def _prose(self, text: Iterator[str], kind: str) -> Iterator[str]:
        if self.plain or self.as_typed:
            return whole_words(text)
        blocks = frames.unframed(whole_words(text), self.sources[-1], self.done)
        return unwrap(blocks, kind, self.done)


def _holds_vectors(start: bytes) -> bool:
    """Whether each line is a word and as many decimals as the others, or as the header says."""
    header = re.match(rb"\W*\d+ (\d{1,9})\s*\n", start)
    found = list(map(_VECTOR_ROW.fullmatch, start.strip().split(b"\n", 10)[bool(header) : 10]))
    sizes = {len(row[1].split()) if row else 0 for row in found}
    even = sizes == {int(header[1])} if header else len(sizes) == 1 and min(sizes) > 2
    return even and any(row and b"." in row[1] for row in found)
