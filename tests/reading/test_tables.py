"""Tables, JSON Lines and HTML give their text alone."""

import csv
import gzip
import json
import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import contents, expected, lines_of, table

from utils.errors import CourseError, CourseWarning
from utils.text import read_corpus

pytestmark = pytest.mark.filterwarnings("ignore:.*takes the text as it stands")

REVIEWS = [
    "The room was clean, and the staff were kind",
    'A "quiet" room; breakfast was cold, and late',
    "",
    "这家酒店的房间很干净，早餐也很好吃。",
    "Near the station\nand far from the sea",
] * 4
NAMES = ["id", "date", "stars", "text", "label"]
ROWS = [[n, "2024-03-01 10:00", "4,5", text, "good"] for n, text in enumerate(REVIEWS)]
TEXT = expected("\n".join(REVIEWS))


def records(make):
    return "".join(json.dumps(make(n, text)) + "\n" for n, text in enumerate(REVIEWS))


CLEAN = table([NAMES, *ROWS])
WITH_NAMES = {
    "clean.csv": CLEAN,
    "semicolons.CSV": table([NAMES, *ROWS], delimiter=";"),
    "tabs.tsv": table([NAMES, *ROWS], delimiter="\t"),
    "bars.csv": table([NAMES, *ROWS], delimiter="|"),
    "quoted.csv": table([NAMES, *ROWS], quoting=csv.QUOTE_ALL),
    "marked.csv.gz": gzip.compress(CLEAN.encode("utf-8-sig")),
    "unicode text.txt": table([NAMES, *ROWS], delimiter="\t").encode("utf-16"),
    "hint.csv": "sep=,\n" + CLEAN,
    "title.csv": "Reviews of our hotel,,,,\n,,,,\nExported,2024-05-01,,,\n" + CLEAN + ",,,,\n",
    "details.csv": "Source: hotel\nExported: today\nRows: 20\n" + CLEAN,
    "doubled returns.csv": CLEAN.replace("\r\n", "\n").replace("\n", "\r\r\n"),
    "two rows of names.csv": ",When,,Review,\n" + CLEAN,
    "pandas.csv": table([["", *NAMES[1:]], *ROWS]),
    "capitals.csv": table([[name.upper() + " " for name in NAMES], *ROWS]),
    "clean.jsonl": records(lambda n, text: {"id": n, "text": text or None, "label": "good"}),
    "lines.json": records(lambda n, text: {"text": text, "user": {"name": "Al B"}}),
    "wiki_00": records(lambda n, text: {"url": f"https://example.org/{n}", "text": text}),
}


@pytest.mark.parametrize("column", [None, "text"])
@pytest.mark.parametrize("name", WITH_NAMES)
def test_a_table_reads_as_its_text_column_alone(saved, name, column):
    assert contents(read_corpus(saved(WITH_NAMES[name], name), 1, column=column)) == TEXT


@pytest.mark.parametrize("column", [None, 4, "4"])
def test_a_table_without_names_loses_no_row(saved, column):
    assert contents(read_corpus(saved(table(ROWS), "a.csv"), 1, column=column)) == TEXT


@pytest.mark.parametrize("name", ["commas.txt", "no suffix"])
def test_commas_make_a_table_only_if_a_column_is_named(saved, name):
    assert contents(read_corpus(saved(CLEAN, name), 1, column="text")) == TEXT
    assert contents(read_corpus(saved(CLEAN, name), 1)) == expected(CLEAN)


@pytest.mark.parametrize("first", ["text", "Great product", "Why?", "好评", "cheap, good"])
@pytest.mark.parametrize("quoted", [False, True])
def test_one_column_keeps_its_first_row_unless_that_is_named(saved, first, quoted):
    rest = ["works as described", "slow, and loud", "broke after two days", "fine"]
    text = table([cell] for cell in [first, *rest]) if quoted else "\n".join([first, *rest])
    path = saved(text, "a.csv")
    assert contents(read_corpus(path, 1)) == expected("\n".join([first, *rest]))
    if quoted:
        assert contents(read_corpus(path, 1, column=first.upper())) == expected("\n".join(rest))


@pytest.mark.parametrize("header", ["", "text\n"])
@pytest.mark.parametrize(
    "sentence",
    [
        "In {}, the roads were shut for a week.",
        "When {} came to the valley, nobody was ready for it!",
        "By {}, as ever, the river had risen above the wall.",
    ],
)
def test_sentences_with_equally_many_commas_are_one_column(saved, header, sentence):
    text = header + "\n".join(map(sentence.format, ["winter", "spring", "summer", "autumn"]))
    assert contents(read_corpus(saved(text, "a.csv"), 1)) == expected(text)


@pytest.mark.parametrize(
    ("header", "row"), [("", "Good,{}"), ("", "good, {}"), ("Mood, Text\n", "Good, {}")]
)
def test_a_label_before_a_sentence_is_still_a_column(saved, header, row):
    sentences = [f"the roads were shut in {season}." for season in ("winter", "spring", "May")]
    path = saved(header + "\n".join(map(row.format, sentences)), "a.csv")
    with pytest.warns(CourseWarning, match="took the column"):
        assert contents(read_corpus(path, 1)) == expected("\n".join(sentences))


@pytest.mark.parametrize("name", ["a.tsv", "a.tab", "a.psv"])
@pytest.mark.parametrize("sign", ",;")
def test_a_name_that_declares_the_separator_leaves_other_signs_to_the_text(saved, name, sign):
    text = f"Well{sign} the room was clean and quiet\n" * 9
    assert contents(read_corpus(saved(text, name), 1)) == expected(text)


@pytest.mark.parametrize("first", ["spam", "7", "LJ001-02", "en/news"])
def test_an_id_or_a_label_before_a_tab_is_no_speaker(saved, first):
    path = saved(f"{first}\tthe room was clean\n" * 9)
    assert contents(read_corpus(path, 1)) == expected("the room was clean\n" * 9)


@pytest.mark.parametrize("column", [None, "text"])
@pytest.mark.parametrize("names", [["text"], ["text", "by"], ["by", "text"]])
@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.csv", ",")])
def test_r_gives_its_row_names_no_heading(saved, name, separator, names, column):
    texts = [f"The inn had {n} fine rooms." for n in range(5)]
    rows = [[n, *({"text": x, "by": "Ann"}[key] for key in names)] for n, x in enumerate(texts)]
    path = saved(table([names, *rows], delimiter=separator, quoting=csv.QUOTE_ALL), name)
    assert contents(read_corpus(path, 1, column=column)) == expected("\n".join(texts))


def test_rs_names_are_found_below_a_title_and_above_a_ragged_row(saved):
    rows = "".join(f"{n}\tAnn\tThe inn is very old.\n" for n in range(20)) + "20\tAnn\n"
    corpus = read_corpus(saved("Our inns\nby\ttext\n" + rows, "a.tsv"), 1, column="text")
    assert contents(corpus) == expected("The inn is very old\n" * 20)


def test_quoted_names_above_the_same_tabs_on_every_line_are_rs_table(saved):
    rows = "".join(f'"{n}"\t"Ann"\t"The inn is very old."\n' for n in range(5))
    corpus = read_corpus(saved('"by"\t"text"\n' + rows, "a.txt"), 1)
    assert contents(corpus) == expected("The inn is very old\n" * 5)


@pytest.mark.parametrize("missing", ["NA", "NULL", r"\N"])
def test_a_missing_value_is_counted_and_an_escaped_line_end_joins_no_word(saved, missing):
    rows = f"1\t{missing}\n2\tThe inn is very old.\\r\\nIt has\\n\\nSoft beds in C:\\new\n" * 3
    with pytest.warns(CourseWarning, match=r"missing values \(3 rows"):
        corpus = read_corpus(saved("id\ttext\n" + rows, "a.tsv"), 1)
    assert contents(corpus) == expected("The inn is very old\nIt has\nSoft beds in C new\n" * 3)


def test_a_short_first_review_is_no_row_of_names(saved):
    rows = [
        ["good", "great product"],
        *[["good", "works just as described"], ["bad", "it broke in two"]],
    ]
    clean = "\n".join(text for _, text in rows)
    assert contents(read_corpus(saved(table(rows), "a.csv"), 1)) == expected(clean)


def keyed(**counts):
    keys = [key for key, count in counts.items() for _ in range(count)]
    return "".join(json.dumps({"id": 1, key: f"from the {key}"}) + "\n" for key in keys)


@pytest.mark.parametrize("column", [None, "Text"])
@pytest.mark.parametrize("count", [6, 600])
def test_a_key_is_read_in_any_case_and_records_without_it_are_counted(saved, count, column):
    path = saved(keyed(text=count, Text=3, TEXT=1, body=5), "a.jsonl")
    with pytest.warns(CourseWarning, match=r"no field 'text' \(5 records\)"):
        corpus = read_corpus(path, 1, column=column)
    assert contents(corpus) == expected("from the text\n" * (count + 4))


@pytest.mark.parametrize(("count", "column"), [(600, None), (6, "text")])
def test_a_field_that_most_records_lack_is_refused(saved, count, column):
    with pytest.raises(CourseError, match=f"700 of {700 + count:,} records have no 'text'"):
        read_corpus(saved(keyed(text=count, body=700), "a.jsonl"), 1, column=column)


@pytest.mark.parametrize(("name", "separator", "lines"), [("a.txt", "\t", 50), ("a.csv", ";", 700)])
def test_cells_of_many_lines_do_not_hide_the_table(saved, name, separator, lines):
    cells = ["a long review, of the inn.\n" * lines] * (15_000 // lines)
    rows = [["id", "text", "stars"], *([n, cell, 5] for n, cell in enumerate(cells))]
    path = saved(table(rows, delimiter=separator).encode("utf-16"), name)
    assert contents(read_corpus(path, 1)) == expected("".join(cells))


def test_a_nested_field_has_a_dotted_name(saved):
    path = saved(records(lambda n, text: {"a": [{"b": text}], "ab": "x y z " * 9}), "a.jsonl")
    assert contents(read_corpus(path, 1, column="a.b")) == TEXT


def test_the_user_is_told_which_column_was_taken(saved):
    with pytest.warns(CourseWarning, match="took the column 'text'"):
        read_corpus(saved(CLEAN, "a.csv"))


def test_stray_quotes_and_separators_in_the_last_column_are_text(saved):
    texts = ['"Great" room, we said', '"Never closed and long', "plain old words here"] * 3
    for separator in "\t,":
        rows = "".join(
            f"{n}{separator}{text}\n" for n, text in enumerate(texts * 2 + texts[2:] * 3)
        )
        corpus = read_corpus(saved(f"id{separator}text\n{rows}", "a.csv"), 1)
        assert contents(corpus) == expected("\n".join(texts * 2 + texts[2:] * 3))


@pytest.mark.parametrize(
    ("name", "data", "column", "message"),
    [
        ("a.csv", "q,a\n" + "who is she,she is me\n" * 3, None, "several.*'q', 'a'.*column=\"q\""),
        ("a.jsonl", '{"q": "who is she", "a": "she is me"}\n', None, "several.*'q', 'a'"),
        ("a.csv", CLEAN, "body", "no column 'body'.*'id', 'date'"),
        ("a.csv", CLEAN + "1,2,3,bare, comma,good\n", None, "line 26: 6 cells"),
        ("a.jsonl", '{"text": "a b c"}\n{"text": "a', None, "line 2: expected one whole"),
        ("a.txt", "just some prose", "text", "found no table"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(saved, name, data, column, message):
    with pytest.raises(CourseError, match=message):
        read_corpus(saved(data, name), 1, column=column)


@given(st.lists(st.text('ab ,;"\t|\n', max_size=30), max_size=20), st.sampled_from(",;\t|"))
def test_any_cells_come_back(tmp_path_factory, cells, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    rows = [["id", "text", "n"], *([n, cell, n] for n, cell in enumerate(["z", *cells]))]
    path.write_bytes(table(rows, delimiter=separator).encode())
    assert contents(read_corpus(path, 1, column="text")) == expected("\n".join(["z", *cells]))


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        ("a.tsv", '1\t"Great film it was\n2\tnot so very good\n3\tit was fine"\n', None),
        ("a.txt", "1\tthe dog barks\n" * 20_000 + "and then prose\n", None),
        ("a.txt", "The dog barks\tGood\n" * 3, "The dog barks\n" * 3),
        ("a.csv", ",0\n0,the dog barks\n1,the cat sleeps\n", "the dog barks\nthe cat sleeps"),
        ("a.csv", "Name,How was the stay?\nAl,it was very good\n", "it was very good"),
        (
            "a.csv",
            "review\ngood, cheap, near\nslow, and cold\nfine\n",
            "review\ngood cheap near\nslow and cold\nfine",
        ),
        (
            "a.csv",
            "```csv\nid,text\n1,the dog barks\n2,a cat naps\n```",
            "the dog barks\na cat naps",
        ),
        (
            "a.csv",
            "id,text\n" + '1,"He said \\"no, never\\" and left"\n' * 3,
            "He said no never and left\n" * 3,
        ),
        (
            "a.csv",
            "The town had a population of 12,400\n" * 3,
            "The town had a population of 12 400\n" * 3,
        ),
        (
            "a.csv",
            "On Monday, Ann came home very late.\n" * 3,
            "On Monday Ann came home very late\n" * 3,
        ),
        (
            "a.csv",
            "Superb,good\n" + "a fine and quiet old inn,good\n" * 3,
            "Superb\n" + "a fine and quiet old inn\n" * 3,
        ),
        ("a.tsv", '"1\tthe inn is old\n2"\tthe beds are soft', "the inn is old\nthe beds are soft"),
        ("page", "<!DOCTYPE html><div>the dog</div>", "the dog"),
        ("a.html", "<table><tr hidden><td>x<tr><td>one</table><p hidden>x<div>two", "one\ntwo"),
        (
            "a.html",
            "<a>Home</a><a>About</a> city<sup>1</sup><p>学\n  习",
            "home about city 1\n学习",
        ),
    ],
    ids=lambda value: str(value)[:12],
)
def test_untidy_files_give_all_their_text_and_nothing_else(saved, name, data, text):
    assert contents(read_corpus(saved(data, name), 1)) == expected(
        text or re.sub(r"\d\t", "", data)
    )


def test_in_a_folder_a_table_without_the_column_is_left_out(saved, tmp_path):
    saved(CLEAN, "train.csv"), saved("id,label\n1,good\n", "submission.csv")
    with pytest.warns(CourseWarning, match="left out.*submission.csv has no column"):
        assert contents(read_corpus(tmp_path, 1, column="text")) == TEXT


def test_a_page_reads_as_its_visible_text(saved):
    page = """<!DOCTYPE html><html><head><meta charset=utf-8><title>Tab</title>
    <style>p { color: red }</style><script>if (a < b) { write("<p>no</p>") }</script></head>
    <body><!-- a note --><h1>Caf&eacute;&nbsp;life</h1><p>The <b>r</b>oom was
    clean<br>and <a href="/x/y">quiet</a><img src="z.png" alt="picture">
    <p hidden>secret<p>shown<div style="display: none"><div>folded</div>away</div>
    <table><tr><td>one<td>two</table><pre>a\nb</pre></body></html>"""
    lines = [" ".join(line) for line in lines_of(read_corpus(saved(page, "a.HTML"), 1))]
    assert lines == [
        "café life",
        "the room was clean",
        "and quiet",
        "shown",
        "one",
        "two",
        "a",
        "b",
    ]


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("a.csv", "1,{0},{0}x" + "{1}" * 30 + "\n"),
        ("a.jsonl", '{{"a": "{0}", "b": "{0}x' + "{1}" * 30 + '"}}\n'),
        ("a.html", "<p title='{0}" + "{1}" * 30 + "'>{0}\n"),
        ("a.txt", "{0}. " + "{1}" * 4 + "\n" + "{1}" * 7 + "\n"),
        ("a.txt", "{0} &amp; " + "{1}" * 30 + " "),
    ],
    ids=["table", "records", "page", "wrapped", "one line with markup"],
)
def test_no_kind_is_held_in_memory(saved, name, row):
    def peak(rows):
        path = saved(row.format("to be or not", "abcdefghij") * rows, name)
        tracemalloc.start()
        try:
            read_corpus(path, column="a" if "json" in name else 2 if "csv" in name else None)
            return tracemalloc.get_traced_memory()[1], path.stat().st_size
        finally:
            tracemalloc.stop()

    peak(9)  # compiles
    (small, small_size), (large, large_size) = peak(15_000), peak(45_000)
    assert large - small < (large_size - small_size) / 2


@pytest.mark.parametrize(
    "form", ["Sat Mar {n} 08:17:45 PDT 2009", "Sat, {n} Mar 2009 08:17:45 GMT"]
)
def test_a_date_in_words_is_not_taken_for_text(saved, form):
    rows = [[form.format(n=n), "great value for money"] for n in range(10, 30)]
    path = saved(table([["when", "text"], *rows]), "reviews.csv")
    assert contents(read_corpus(path, 1)) == expected("great value for money\n" * 20)
