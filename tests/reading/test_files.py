import base64
import bz2
import gzip
import io
import lzma
import os
import random
import tarfile
import textwrap
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import contents, expected, lines_of, use_blocks_of, zipped

from utils.errors import CourseError
from utils.limits import LONGEST_WORD
from utils.text import course_corpus, read_corpus, tokenize
from utils.text.reading import numbering

TEXT = "The café’s dog barks.\nThe dog sleeps, the café closes\n我们喜欢学习\n"


def tarred():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    return buffer.getvalue()


SAME_TEXT = {
    "clean.txt": TEXT,
    "bom.txt": TEXT.encode("utf-8-sig"),
    "utf16le.txt": ("\ufeff" + TEXT).encode("utf-16-le"),
    "utf16be.txt": ("\ufeff" + TEXT).encode("utf-16-be"),
    "utf32.txt": TEXT.encode("utf-32"),
    "crlf.txt": TEXT.replace("\n", "\r\n"),
    "cr.txt": TEXT.replace("\n", "\r"),
    "empty lines.txt": "\n" + TEXT.replace("\n", "\n \n\n"),
    "stray nul.txt": TEXT.replace(".", "\0"),
    "no final newline.txt": TEXT.rstrip(),
    "我的 文件/第 一 章.md": TEXT,
    "a.txt.gz": gzip.compress(TEXT.encode()),
    "a.BZ2": bz2.compress(TEXT.encode("utf-16")),
    "a.xz": lzma.compress(TEXT.encode()),
    "a.zip": zipped({"d/": "", "d/a.txt": TEXT, "__MACOSX/d/._a.txt": b"\0\5\x16\7"}),
    "nested.zip": zipped({"a.txt.gz": gzip.compress(TEXT.encode())}),
}


@pytest.mark.parametrize("name", SAME_TEXT)
def test_a_file_as_people_save_it_reads_as_the_clean_one(saved, name):
    assert contents(read_corpus(saved(SAME_TEXT[name], name), 1)) == expected(TEXT)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "我们喜欢学习"),
        ("windows-1252", "the café’s"),
        ("utf_16_le", TEXT),
        ("utf-32-be", TEXT),
    ],
)
def test_another_encoding_must_be_named(saved, encoding, text):
    path = saved(text.encode(encoding))
    with pytest.raises(CourseError, match=r"text\.txt.*UTF-8.*encoding=\""):
        read_corpus(path, 1)
    assert contents(read_corpus(path, 1, encoding)) == expected(text)


@pytest.mark.parametrize("saved_as", ["utf-32-le", "utf-32-be", "utf-16-le", "utf-8"])
def test_a_byte_order_mark_agrees_with_the_option_or_wins(saved, saved_as):
    path = saved(f"\ufeff{TEXT}".encode(saved_as))
    assert contents(read_corpus(path, 1, encoding="utf-32")) == expected(TEXT)


@pytest.mark.parametrize("encoding", ["klingon", "rot13"])
def test_an_unknown_encoding_is_refused(saved, encoding):
    with pytest.raises(CourseError, match="unknown encoding"):
        read_corpus(saved(TEXT), 1, encoding)


def test_folders_are_read_in_order_and_no_line_spans_two_files(saved, tmp_path):
    second, first = saved("c d", "sub/b.md"), saved("a b", "a.txt")
    saved("hidden", ".git/config")
    saved("", "empty.txt")
    assert contents(read_corpus(tmp_path, 1)) == expected("a b\nc d")
    assert contents(read_corpus([second, str(first)], 1)) == expected("c d\na b")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("b.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
        ("b.docx", zipped({"[Content_Types].xml": "<x/>"})),
        ("no-suffix", b"\x7fELF\2\1\1\0\0\0\0\xb7"),
        ("paper", b"%PDF-1.7\n%\xe2\xe3\n"),
        ("dump.xml-p1p9", "<mediawiki>the dog"),
        ("vectors.txt", "1 2\ndog 0.25 -1.5e-05\n"),
        ("glove.txt", "dog 0.25 -1.5e-05 0\ncat 1.5 2.5 3.5\n"),
        ("earlier.npz", zipped({"words.npy": "dog cat"})),
        ("lesson.ipynb", '{"cells": [{"source": "dog cat"}]}'),
        ("film.srt", "1\n00:00:01,000 --> 00:00:02,000\nthe dog\n"),
        ("feed.xml.gz", gzip.compress(b"<a>the dog</a>")),
        ("settings.json", '{\n"a": "the dog"\n}\n'),
        ("sizes.csv", "name,size\ndog,3\ncat,2\n"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 14 else "",
)
def test_what_is_not_text_in_a_folder_is_left_out_and_named(saved, tmp_path, name, data):
    with pytest.raises(CourseError, match=name):
        read_corpus(saved(data, name), 1)
    with pytest.raises(CourseError, match=f"no plain text.*{name}"):
        read_corpus(tmp_path, 1)
    saved(TEXT, "a.md")
    with pytest.warns(UserWarning, match=f"left out.*{name}"):
        assert contents(read_corpus(tmp_path, 1)) == expected(TEXT)


REFUSED = {
    "empty.txt": ("", "no words in .*empty.txt"),
    "signs.txt": ("... !\n", "no words"),
    "rare.txt": ("a b a", "no word occurs 5 times.*'a', has 2.*lower min_count"),
    "a.pdf": ("%PDF-1.7\n" + "obj " * 9, "a.pdf is a PDF"),
    "a.docx": (zipped({"[Content_Types].xml": "<x/>" * 9}), "a.docx is a Word"),
    "a.doc": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a.doc is a Word"),
    "a.rtf": (r"{\rtf1 " + "a " * 9, "a.rtf is a Word"),
    "a.tar.gz": (tarred(), "tar archive"),
    "cut.gz": (gzip.compress(TEXT.encode())[:-9], "cut.gz.*cut short"),
    "cut.xz": (lzma.compress(TEXT.encode())[:-9], "cut.xz.*cut short"),
    "cut.zip": (zipped({"a": TEXT})[:-30], "cut.zip.*cut short"),
    "plain.bz2": (TEXT, "plain.bz2.*damaged"),
    "long.txt": ("a" * (LONGEST_WORD + 1), "long.txt has a word of over 10,000"),
    "endless.txt": ("a" * 2_000_000, "endless.txt has a word of over 10,000"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_useless_file_gets_a_line_that_names_the_cause(saved, name):
    data, message = REFUSED[name]
    with pytest.raises(CourseError, match=message):
        read_corpus(saved(data, name))


def test_a_missing_path_and_an_empty_folder_are_named(tmp_path):
    with pytest.raises(CourseError, match="cannot read .*nowhere"):
        read_corpus(tmp_path / "nowhere")
    with pytest.raises(CourseError, match="holds no files"):
        read_corpus(tmp_path)


def test_too_many_distinct_words_are_refused(saved, monkeypatch):
    monkeypatch.setattr(numbering, "MOST_WORDS", 2)
    with pytest.raises(CourseError, match="past 2 distinct words"):
        read_corpus(saved("a b c"), 1)


@given(
    st.text("abAé'’́ \t\n,_\u00a0\u200b\x1cह्😀", max_size=200), st.integers(1, 3), st.integers(1, 9)
)
def test_fast_reading_equals_tokenizing_each_line(tmp_path_factory, text, min_count, block):
    text = "z z z\n" + text
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(text.encode())
    with pytest.MonkeyPatch.context() as patch:
        use_blocks_of(block, patch)
        patch.setattr(numbering, "SLOTS", 16)  # so that pieces collide and the table starts anew
        corpus = read_corpus(path, min_count)
    assert contents(corpus) == expected(text, min_count)
    assert len(corpus.ids) + corpus.rare_tokens == len(tokenize(text))


@pytest.mark.parametrize("unit", ["naïve don’t stop ", "naïve,don’t,stop,", "我们喜欢学习。"])
def test_a_long_line_loses_no_token_where_blocks_meet(saved, monkeypatch, unit):
    use_blocks_of(1001, monkeypatch)
    assert contents(read_corpus(saved(unit * 5000), 1)) == expected(unit * 5000)


@pytest.mark.parametrize("end", [" ", "\n"], ids=["one line", "many lines"])
def test_memory_grows_by_under_eight_bytes_a_token(saved, end):
    def peak(tokens):
        path = saved(("to be or not " * 5 + end) * (tokens // 20))
        tracemalloc.start()
        try:
            assert len(read_corpus(path).ids) == tokens
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    read_corpus(saved("a"), 1)  # compiles
    assert peak(3_000_000) - peak(1_000_000) < 6 * 2_000_000


def test_the_course_corpus():
    corpus = course_corpus()
    assert (len(corpus.ids) + corpus.rare_tokens, len(corpus.words)) == (2_533_365, 32_296)
    assert corpus.words[:2] == ["the", "of"]
    assert np.array_equal(np.bincount(corpus.ids), corpus.counts)


@pytest.mark.parametrize("between", [b"", b"plain words\n" * 60_000], ids=["near", "far"])
def test_a_bad_byte_is_shown_in_its_place(saved, between):
    path = saved("the café by the river\n".encode() * 9 + between + b"a torn \xe4\xb8 word\n")
    with pytest.raises(CourseError, match=r"text.txt does not decode at .*torn \\xe4\\xb8 word"):
        read_corpus(path, 1)


def test_a_text_that_does_not_decode_is_never_left_out_of_its_folder(saved, tmp_path):
    saved("a café", "new.txt"), saved("a café".encode("cp1252"), "old.txt")
    with pytest.raises(CourseError, match='old.txt does not decode.*encoding="cp1252"'):
        read_corpus(tmp_path, 1)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_each_text_of_a_folder_is_read_once(saved, tmp_path):
    text = saved("a b", "texts/a.txt")
    (tmp_path / "texts" / "soft.txt").symlink_to(text)
    (tmp_path / "texts" / "hard.txt").hardlink_to(text)
    (tmp_path / "again").symlink_to(tmp_path / "texts")
    for paths in (tmp_path, [tmp_path, text], [tmp_path, tmp_path]):
        assert contents(read_corpus(paths, 1)) == expected("a b")


@pytest.mark.parametrize(
    "text", ["12 3\nprice 1.5 2.5 per kilo\n", "12 3\nprice 1.5 2.5\n", "tea 1.5\njam 2.5\n"]
)
def test_text_with_numbers_is_not_taken_for_vectors(saved, text):
    assert contents(read_corpus(saved(text), 1)) == expected(text)


PICTURE = "data:image/png;base64," + base64.b64encode(random.Random(0).randbytes(450_000)).decode()


@pytest.mark.parametrize(
    "noisy",
    [
        "\x1b[1;32mthe\x1b[0m \x1b]8;;file:///a\x1b\\map\x1b]8;;\x1b\\ is\x1b(B\x1b[m here",
        f"the ![map]({PICTURE}) is here",
        f"the [map]: <{PICTURE}> is here",
    ],
    ids=["colours", "inline picture", "picture by reference"],
)
def test_colour_codes_and_embedded_pictures_are_left_out(saved, noisy):
    assert contents(read_corpus(saved(noisy, "a.md"), 1)) == expected("the map is here")
    assert tokenize(noisy) == ["the", "map", "is", "here"]


def test_own_tokens_stay_as_typed_and_own_lines_as_they_are(saved):
    text = "SKU-123 new_york C++ C#\nđại_học\t我喜欢猫\u3000Ｆ\n" + textwrap.fill("A b. C d " * 99)
    corpus = read_corpus(saved(text), 1, tokens="spaces")
    assert lines_of(corpus) == [line.split() for line in text.split("\n")]


@pytest.mark.parametrize("as_file", [False, True])
def test_listed_words_are_kept_whole(saved, as_file):
    text = saved("黛玉道：好。黛玉笑了，宝玉用C++\nI like c++, not abc++ or New_York")
    assert "黛玉" not in read_corpus(text, 1).words
    keep = (
        saved("黛玉 99 nr\n\nC++\nnew_york\n", "names.txt")
        if as_file
        else ["黛玉", "C++", "new_york"]
    )
    assert lines_of(read_corpus(text, 1, keep=keep)) == [
        ["黛玉", "道", "好", "黛玉", "笑", "了", "宝玉", "用", "c++"],
        ["i", "like", "c++", "not", "abc", "or", "new_york"],
    ]


@pytest.mark.parametrize("name", ["a.csv", "a.html", "a.jsonl", "a.xml", "a.txt"])
def test_plain_takes_any_file_as_it_stands(saved, name):
    text = "id,text\n1,<b>the dog</b> barks\n" + textwrap.fill("A b. C d " * 99)
    assert contents(read_corpus(saved(text, name), 1, plain=True)) == expected(text)
