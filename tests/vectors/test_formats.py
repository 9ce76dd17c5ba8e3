import errno
import gzip
import itertools
import os
import pickle
import signal
import struct
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from samples import zipped

from utils.errors import CourseError, CourseWarning
from utils.vectors import WordVectors, npz

SUFFIXES = [".txt", ".vec", ".bin", ".txt.gz", ".vec.gz", ".bin.gz", ".npz"]
WORDS = ["1990", "nan", "null", "Paris", "paris", "a\u00a0b", "\u0085", "芯片", "#", '"']
MATRIX = np.random.default_rng(0).normal(size=(len(WORDS), 3)).astype(np.float32)
VECTORS = WordVectors(WORDS, MATRIX)

HEADER = f"{len(WORDS)} 3\n".encode()
ROWS = "".join(
    f"{w} {' '.join(map(str, v))}\n" for w, v in zip(WORDS, MATRIX, strict=True)
).encode()
RECORDS = [
    w.encode() + b" " + v.astype("<f4").tobytes() for w, v in zip(WORDS, MATRIX, strict=True)
]
PUBLISHED = {
    "word2vec text": (HEADER + ROWS, {}),
    "glove": (ROWS, {"no_header": True}),
    "binary": (HEADER + b"".join(RECORDS), {"binary": True}),
    "binary with newlines": (HEADER + b"\n".join(RECORDS) + b"\n", {"binary": True}),
}


def assert_same(vectors, words=WORDS, matrix=MATRIX):
    assert vectors.words == words
    assert vectors.matrix.shape == matrix.shape and vectors.matrix.tobytes() == matrix.tobytes()


@pytest.fixture
def load(tmp_path):
    def load(data, name="vectors", **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return WordVectors.load(tmp_path / name, **options)

    return load


@pytest.fixture
def gensim_load():
    return pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format


@pytest.mark.parametrize("kind", PUBLISHED)
@pytest.mark.parametrize("name", ["v", "v.txt", "v.bin", "v.gz"])
def test_published_formats_load_with_no_flag(load, kind, name):
    data = gzip.compress(PUBLISHED[kind][0]) if name == "v.gz" else PUBLISHED[kind][0]
    assert_same(load(data, name))
    assert_same(load(data, name, limit=4), WORDS[:4], MATRIX[:4])
    assert_same(load(data, name, limit=99))


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("kind", PUBLISHED)
def test_we_read_what_gensim_reads(load, gensim_load, tmp_path, kind):
    ours = load(PUBLISHED[kind][0])
    theirs = gensim_load(tmp_path / "vectors", **PUBLISHED[kind][1])
    assert_same(ours, theirs.index_to_key, theirs.vectors)


@pytest.mark.parametrize("suffix", SUFFIXES[:-1])
def test_gensim_reads_what_we_write(gensim_load, tmp_path, suffix):
    VECTORS.save(path := tmp_path / f"v{suffix}")
    theirs = gensim_load(str(path), binary=".bin" in suffix)
    assert_same(VECTORS, theirs.index_to_key, theirs.vectors)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("header", [HEADER, b""], ids=["word2vec", "glove"])
@pytest.mark.parametrize(
    "change",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.decode().encode("utf-16"),
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"  \n"),
        lambda data: data.replace(b" ", b"\t"),
        lambda data: data.replace(b" ", b"  "),
        lambda data: data + b"\n",
    ],
    ids=["bom", "utf-16", "crlf", "trailing spaces", "tabs", "two spaces", "blank last line"],
)
def test_untidy_text_loads_as_the_clean_file(load, header, change):
    assert_same(load(change(header + ROWS)))


@pytest.mark.parametrize("header", ["", "3 2\n"])
def test_a_word_may_hold_spaces(load, header):
    vectors = load(header + ". . . 1 2\nat  a@b.c 3 4\n1 a 5 6\n")
    assert_same(vectors, [". . .", "at  a@b.c", "1 a"], np.float32([[1, 2], [3, 4], [5, 6]]))


@pytest.mark.parametrize("word", ["route 66", "web 2.0", "9 11"])
def test_under_a_header_a_word_may_end_in_a_number(load, word):
    vectors = load(f"2 2\n{word} 0.25 1.50\nriver 0.75 2.00\n")
    assert_same(vectors, [word, "river"], np.float32([[0.25, 1.5], [0.75, 2]]))


def test_pandas_names_of_columns_are_no_word(load):
    assert load(" 0 1 2\na 0.5 1.5 2.5\n").words == ["a"]


def test_gloves_uncounted_last_row_loads(load):
    assert load("1 2\nriver 1 2\n<unk> 3 4\n").words == ["river", "<unk>"]


@pytest.mark.parametrize(
    "numbers", [b"0.5 2.0\n", struct.pack("<2f", 0.5, 2)], ids=["text", "binary"]
)
def test_words_that_are_not_utf8_stay_apart_and_are_named(load, numbers):
    words = ["长长".encode()[:-1], b"cr\xe8me", b"cr\xfbme"]
    with pytest.warns(CourseWarning, match=r"3 in all \(长\\xe9\\x95, cr"):
        vectors = load(b"3 2\n" + b"".join(word + b" " + numbers for word in words))
    assert_same(vectors, ["长\\xe9\\x95", "cr\\xe8me", "cr\\xfbme"], np.float32([[0.5, 2]] * 3))


@pytest.mark.parametrize("end", [b"", b"\n"])
@pytest.mark.parametrize("word", [" ", "new york", "a b", "new abc", "a  ", "", " a"])
def test_a_space_in_a_binary_word_gives_the_right_words_or_names_the_row(load, word, end):
    words = ["river", word, "stream", "pencil"]
    rows = [w.encode() + b" " + v.tobytes() + end for w, v in zip(words, MATRIX, strict=False)]
    try:
        assert_same(load(b"4 3\n" + b"".join(rows), "v.bin"), words, MATRIX[:4])
    except CourseError as error:
        assert word != " " and "row 2" in str(error)


@pytest.mark.parametrize("kind", PUBLISHED)
def test_a_zip_with_one_vector_file_loads(load, kind):
    members = {"README.md": "Vectors", "__MACOSX/._v": "", "d/v": PUBLISHED[kind][0]}
    assert_same(load(zipped(members), "v.vec.zip"))


def test_an_npz_damaged_in_any_byte_is_refused_or_whole(load, tmp_path):
    WordVectors("ab", [[1], [2]], [[3], [4]], {"dim": 1}).save(path := tmp_path / "whole.npz")
    data = path.read_bytes()
    for place, change in itertools.product(range(4, len(data)), (1, 128)):
        try:
            found = load(data[:place] + bytes([data[place] ^ change]) + data[place + 1 :], "v.npz")
        except CourseError as error:
            assert "damaged" in str(error) and "\n" not in str(error)
        else:
            assert_same(found, ["a", "b"], np.float32([[1], [2]]))
            assert found.ngram_vectors.tolist() == [[3], [4]] and found.settings == {"dim": 1}


@pytest.mark.parametrize("suffix", [".bin", ".txt"])
def test_the_user_is_told_when_ngrams_are_not_saved(tmp_path, suffix):
    with pytest.warns(CourseWarning, match="n-grams.*only .npz"):
        WordVectors("a", [[1]], [[2]]).save(tmp_path / f"v{suffix}")


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_sigterm_during_a_save_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(KeyboardInterrupt):
        VECTORS.save(tmp_path / "v.npz")
    assert not list(tmp_path.iterdir()) and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_of_a_repeated_word_the_first_is_kept(load):
    with pytest.warns(UserWarning, match=r"repeats 1 of its words \('a'\)"):
        assert_same(load("3 1\na 1\nb 2\na 3\n"), ["a", "b"], np.float32([[1], [2]]))


def test_a_missing_final_newline_is_mentioned(load):
    with pytest.warns(UserWarning, match="line 2: no final newline"):
        assert load("a 1.5 2.5\nb 3.5 4.5").words == ["a", "b"]


REFUSED = {
    "empty": ("", "is empty"),
    "prose": ("Once upon a time\n", "not a file of word vectors"),
    "endless line": ("a b " * 300_000, "line 1: over 1,000,000"),
    "rows missing": ("3 2\na 1 2\nb 3 4\n", "cut short.*says 3.*holds 2.*'b'"),
    "rows to spare": ("1 2\na 1 2\nb 3 4\n", "too many rows"),
    "cut in a row": ("a 1 2\nb 3", "line 2.*2 numbers.*'b' ends in 1"),
    "cut in a number": ("a 0.125 0.125\nb 0.125 0.1", "line 2.*cut short"),
    "cut after a word": ("a 1 2\nb", "line 2"),
    "cut binary": (PUBLISHED["binary"][0][:-1], "cut short at the word '\"'"),
    "binary rows missing": (HEADER + b"".join(RECORDS[:-1]), "cut short.*'#'"),
    "short first row": ("2 3\na 1 2\nb 1 2 3\n", "line 2.*ends in 2"),
    "long row": ("a 1 2\n\nb 1 2 3\n", "line 3.*ends in 3"),
    "all rows long": ("1 2\na 1 2 3\n", "line 2.*ends in 3"),
    "not a number": ("a 1 2\nb x 2\n", "line 2"),
    "nan": ("a 1 2\nb nan 2\n", "'b' holds NaN"),
    "infinity": ("a -inf inf\n", "'a' holds NaN or infinity"),
    "overflow": ("a 1e99 1\n", "'a' holds NaN or infinity"),
    "binary nan": (b"1 2\na " + struct.pack("<2f", 1, np.nan), "'a' holds NaN"),
    "long row under a header": ("2 2\na 0.1 0.2\nb 0.1 0.2 0.3\n", "line 3.*ends in 3"),
    "two vector files": (zipped({"a.vec": ROWS, "b.vec": ROWS}), "holds 2 files.*a.vec, b.vec"),
    "huge count": (f"{10**12} 2\na 1 2\n", "1,000,000,000,000 words are past the limit"),
    "huge dim": (f"1 {10**12}\na 1 2\n", "dimensions are outside"),
    "large claim": (b"40000000 20000\n" + RECORDS[0], "cut short|line 2"),
    "long word": ("a" * 10_001 + " 1 2\n", "over 10,000"),
    "fasttext": (struct.pack("<2i", 793712314, 12), r"fastText's own.*\.vec"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", REFUSED)
def test_a_faulty_file_gets_a_line_that_names_the_cause(load, name):
    with pytest.raises(CourseError, match=REFUSED[name][1]):
        load(REFUSED[name][0])


@pytest.mark.parametrize("suffix", [".bin", ".txt.gz", ".bin.gz", ".npz"])
def test_a_file_cut_anywhere_is_refused(load, tmp_path, suffix):
    VECTORS.save(path := tmp_path / f"whole{suffix}")
    data = path.read_bytes()
    for size in range(0, len(data) - 1, 7):
        with pytest.raises(CourseError):
            load(data[:size], f"cut{suffix}")


class LeavesATrace:
    def __init__(self, folder):
        self.folder = folder

    def __reduce__(self):
        return os.mkdir, (str(self.folder),)


def test_nothing_is_unpickled(load, tmp_path):
    trace = tmp_path / "trace"
    with pytest.raises(CourseError, match="pickle.*save_word2vec_format"):
        load(pickle.dumps(LeavesATrace(trace)), "word2vec.model")
    np.savez(tmp_path / "v.npz", format_version=1, words=np.array([LeavesATrace(trace)]))
    with pytest.raises(CourseError, match="damaged"):
        WordVectors.load(tmp_path / "v.npz")
    assert not trace.exists()


def test_foreign_and_newer_npz_files_are_told_apart(tmp_path):
    np.savez(path := tmp_path / "v.npz", x=[1])
    with pytest.raises(CourseError, match="not this course's"):
        WordVectors.load(path)
    np.savez(path, format_version=npz.VERSION + 1)
    with pytest.raises(CourseError, match="update the course"):
        WordVectors.load(path)


@pytest.mark.parametrize("version", range(1, npz.VERSION + 1))
def test_every_npz_version_still_loads(version):
    path = Path(__file__).with_name(f"version_{version}.npz")
    vectors = WordVectors.load(path)
    assert_same(vectors, ["river", "芯片", "new york"], np.float32([[1, 2], [3, 4], [5, -0.5]]))
    assert vectors.ngram_vectors.tolist() == [[0.25, 0.75]]
    assert vectors.settings == {"model": "fasttext", "dim": 2}
    assert WordVectors.load(path, limit=1).matrix.tolist() == [[1, 2]]


@pytest.mark.parametrize("suffix", SUFFIXES)
@given(data=st.data())
def test_any_vectors_survive_or_are_refused(tmp_path_factory, suffix, data):
    word = st.text(max_size=6) | st.sampled_from([*WORDS, "a b", "a\n", "a\0", "\ufeff", "\x1c"])
    words = data.draw(st.lists(word, unique=True, max_size=5))
    finite = st.floats(width=32, allow_nan=False, allow_infinity=False)
    matrix = data.draw(
        arrays(np.float32, (len(words), data.draw(st.integers(1, 4))), elements=finite)
    )
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    if suffix != ".npz" and any(not word or set(word) & set(" \t\r\n") for word in words):
        with pytest.raises(CourseError, match="cannot hold the word"):
            WordVectors(words, matrix).save(path)
    else:
        WordVectors(words, matrix).save(path)
        assert_same(WordVectors.load(path), words, matrix)


@pytest.mark.parametrize("suffix", [".txt", ".bin"])
def test_loading_takes_under_twice_the_matrix(tmp_path, suffix):
    row = b" 0.5" * 100 + b"\n" if suffix == ".txt" else b" " + bytes(400)
    path = tmp_path / f"v{suffix}"
    path.write_bytes(b"40000 100\n" + b"".join(b"w%d" % i + row for i in range(40_000)))
    tracemalloc.start()
    try:
        size = WordVectors.load(path).matrix.nbytes
        assert tracemalloc.get_traced_memory()[1] < 2 * size == 32_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        (WordVectors("ab", [[1], [np.nan]]), "'b' holds NaN"),
        (WordVectors("a", [[1]], [[np.inf]]), "n-gram vectors hold"),
        (WordVectors("aa", [[1], [2]]), "stands twice"),
        (WordVectors(["\udc80"], [[1]]), "not valid text"),
    ],
)
def test_what_could_not_be_loaded_is_not_saved(tmp_path, vectors, message):
    with pytest.raises(CourseError, match=message):
        vectors.save(tmp_path / "v.npz")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [".txt", ".bin.gz", ".npz"])
@pytest.mark.parametrize(
    ("failure", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left"), CourseError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failed_save_leaves_the_earlier_file(tmp_path, monkeypatch, suffix, failure, raised):
    def fail(_):
        raise failure

    (path := tmp_path / f"v{suffix}").write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        VECTORS.save(path)
    assert path.read_bytes() == b"earlier" and list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions and links")
def test_saving_keeps_a_link_and_a_private_file_private(tmp_path):
    (real := tmp_path / "real.txt").touch(mode=0o600)
    (link := tmp_path / "link.txt").symlink_to(real)
    VECTORS.save(link)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert_same(WordVectors.load(real))
