import random
import textwrap

import pandas as pd
import pytest
from samples import contents, expected, table

from utils.shipped import DATA
from utils.text import course_corpus, read_corpus

pytestmark = pytest.mark.filterwarnings("ignore:.*takes the text as it stands")


@pytest.fixture(scope="module")
def documents():
    corpus = course_corpus(1)
    return [" ".join(corpus.line(n)) for n in range(1500)]


def punctuated(document):
    words = document.split()
    return " ".join(f"{word}." if n % 17 == 16 else word for n, word in enumerate(words)) + "."


@pytest.mark.parametrize("width", [40, 72, 100])
@pytest.mark.parametrize(("end", "indent"), [("\n", ""), (" \r\n", "   ")])
def test_wrapped_prose_reads_as_one_paragraph_a_line(saved, documents, width, end, indent):
    paragraphs = [punctuated(document) for document in documents]
    wrapped = "\n\n".join(textwrap.indent(textwrap.fill(p, width), indent) for p in paragraphs)
    corpus = read_corpus(saved(wrapped.replace("\n", end)), 1)
    assert contents(corpus) == expected("\n".join(paragraphs))


def test_an_indent_parts_paragraphs_where_no_blank_line_does(saved, documents):
    paragraphs = [punctuated(document) for document in documents if len(document) > 200]
    wrapped = "\n".join(textwrap.fill(p, 70, initial_indent="    ") for p in paragraphs)
    assert contents(read_corpus(saved(wrapped), 1)) == expected("\n".join(paragraphs))


def test_markdown_keeps_its_headings_items_and_code_apart(saved, documents):
    long = [punctuated(document) for document in documents if len(document) > 300]
    lines = [
        "# A title",
        long[0],
        "",
        "- " + long[1],
        "- " + long[2],
        "",
        "```",
        "a b",
        "c d",
        "```",
    ]
    wrapped = "\n".join(textwrap.fill(line, 80) for line in lines)
    assert contents(read_corpus(saved(wrapped, "a.md"), 1)) == expected("\n".join(lines))


def test_chinese_wrapped_inside_words_is_joined_without_a_space(saved):
    sentences = (DATA / "chinese_sample.txt").read_text(encoding="utf-8").split()
    paragraphs = ["".join(sentences[n : n + 5]) for n in range(0, 80, 5)]
    wrapped = "\n\n".join(textwrap.fill(paragraph, 33) for paragraph in paragraphs)
    assert contents(read_corpus(saved(wrapped), 1)) == expected("\n".join(paragraphs))


@pytest.mark.parametrize("blank_lines", [0, 0.05, 0.3, 0.9, 1])
@pytest.mark.parametrize("count", [5, 40, 1000])
def test_one_sentence_or_document_a_line_stays_so(saved, documents, count, blank_lines):
    rng, words = random.Random(count), " ".join(documents).split()
    kinds = [
        documents,
        [document for document in documents if len(document) < 90],
        [document[:70] + "." for document in documents],
        [" ".join(rng.choices(words, k=10)) for _ in range(count)],
        [" ".join(rng.choices(["cat", "dog", "cow"], k=15)) for _ in range(count)],
    ]
    for lines in kinds:
        ends = rng.choices(["\n", "\n\n"], [1 - blank_lines, blank_lines], k=count)
        text = "".join(line + end for line, end in zip(lines, ends, strict=False))
        assert contents(read_corpus(saved(text), 1)) == expected(text)


@pytest.mark.parametrize("case", [str, str.lower])
def test_short_documents_of_one_length_without_a_full_stop_stay_apart(saved, documents, case):
    rng = random.Random(0)
    starts, rests = (
        ["Great food.", "Awful service."],
        ["Would come again with my family", "Loved the pasta on a sunday"],
    )
    reviews = [f"{rng.choice(starts)} {rng.choice(rests)}" for _ in range(200)]
    log = [f"{n:04} INFO The job is done. User u{n} logged out" for n in range(60)]
    for lines in (reviews, reviews[:3], log):
        text = case("\n".join(lines))
        assert contents(read_corpus(saved(text), 1)) == expected(text)


def test_a_file_may_have_two_widths(saved, documents):
    paragraphs = [punctuated(document) for document in documents if len(document) > 300]
    wrapped = "\n\n".join(textwrap.fill(p, (72, 100)[n % 2]) for n, p in enumerate(paragraphs))
    assert contents(read_corpus(saved(wrapped), 1)) == expected("\n".join(paragraphs))


@pytest.fixture(scope="module")
def paragraphs(documents):
    return [punctuated(document) for document in documents[:200]]


def wrapped(paragraphs, line_end="\n", between="\n\n"):
    return between.join(line_end.join(textwrap.wrap(p, 72)) for p in paragraphs)


PAGES = {
    "one pre": ("<pre>", "\n", "\n\n"),
    "a pre each": ("<pre>", "\n", "</pre><pre>"),
    "double-spaced pre": ("<pre>", "\n\n", "\n\n\n\n"),
    "late pre": ("<p>Some words.</p>" * 20_000 + "<pre>", "\n", "\n\n"),
    "cells": ("<table><tr><td>", "\n", "<td>"),
    "cells with breaks": ("<table><tr><td>", "<br>\n  ", "<tr><td>"),
    "one cell with breaks": ("<table><tr><td>", "<br>", "<br><br>"),
    "a row a line": ("<table><tr><td>", "<tr><td>", "<tr><td>&nbsp;<tr><td>"),
}


@pytest.mark.parametrize("kind", PAGES)
def test_wrapped_prose_in_a_page_reads_as_one_paragraph_a_line(saved, paragraphs, kind):
    start, line_end, between = PAGES[kind]
    page = "<ul><li>Home<li>About</ul>" + start + wrapped(paragraphs, line_end, between)
    clean = "Home\nAbout\n" + "Some words\n" * start.count("<p>") + "\n".join(paragraphs)
    assert contents(read_corpus(saved(page, "a.html"), 1)) == expected(clean)


def test_wrapped_cells_are_joined_but_never_with_each_other(saved, paragraphs):
    lines = wrapped(paragraphs).split("\n")
    for cells, clean in ([wrapped([p]) for p in paragraphs], paragraphs), (lines, lines):
        path = saved(table([["id", "text"], *enumerate(cells)]), "a.csv")
        assert contents(read_corpus(path, 1, column="text")) == expected("\n".join(clean))
        assert contents(read_corpus(pd.Series(cells), 1)) == expected("\n".join(clean))


@pytest.mark.parametrize("blank_lines", [2, 3])
@pytest.mark.parametrize("end", ["\n", " \r\n"])
def test_double_spaced_prose_reads_as_one_paragraph_a_line(saved, paragraphs, blank_lines, end):
    text = wrapped(paragraphs, end * 2, end * (blank_lines + 1))
    assert contents(read_corpus(saved(text), 1)) == expected("\n".join(paragraphs))


def test_a_short_line_parts_paragraphs_that_are_spaced_like_their_lines(saved, paragraphs):
    clean = [p for p in paragraphs if len(p) > 200 and len(textwrap.wrap(p, 72)[-1]) < 40]
    assert contents(read_corpus(saved(wrapped(clean, "\n\n")), 1)) == expected("\n".join(clean))


def test_a_book_with_doubled_carriage_returns_is_joined(saved, paragraphs):
    text = wrapped(paragraphs).replace("\n", "\r\r\n")
    assert contents(read_corpus(saved(text), 1)) == expected("\n".join(paragraphs))


@pytest.mark.parametrize("heading", ["", "My lists. All of this year.\n\n"])
@pytest.mark.parametrize("separator", [",", ", ", " ", "\t", "|", "/"])
@pytest.mark.parametrize("sizes", [range(3, 9), [10], [10, 10, 10, 10, 3]])
def test_each_basket_stays_one_line(saved, heading, separator, sizes):
    rng = random.Random(0)
    for goods in (
        ["tea", "bread", "tomatoes", "whole_milk", "rice", "salmon"],
        [f"sku{n}" for n in range(100, 200)],
    ):
        baskets = [separator.join(rng.choices(goods, k=rng.choice(sizes))) for _ in range(80)]
        text = heading + "\n".join(baskets)
        assert contents(read_corpus(saved(text), 1)) == expected(text)


def test_lines_without_sentences_are_never_joined(saved, documents):
    text = wrapped(documents)
    assert contents(read_corpus(saved(text), 1)) == expected(text)


def test_own_tokens_keep_the_lines_of_a_page(saved, paragraphs):
    text = wrapped(paragraphs)
    corpus = read_corpus(saved("<pre>" + text, "a.html"), 1, tokens="spaces")
    assert corpus.line_count == len(wrapped(paragraphs, between="\n").split("\n"))


def test_a_list_among_wrapped_prose_keeps_its_lines(saved, documents):
    paragraphs = [punctuated(document) for document in documents[:300]]
    baskets = "rye bread, green tea, butter, onions, olive oil, rice, eggs, jam\n" * 12
    wrapped = "\n\n".join(textwrap.fill(paragraph, 66) for paragraph in paragraphs)
    corpus = read_corpus(saved(f"{wrapped}\n\n{baskets}\n{wrapped}"), 1)
    assert contents(corpus) == expected("\n".join([*paragraphs, baskets, *paragraphs]))
