"""Byte pair encoding, against its definition and against the tokenizers library."""

import json
import random
from collections import Counter

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models

from utils.errors import CourseError
from utils.text import course_corpus
from utils.text.bpe import BPE, END, count_pairs, encode_word, merge

MARK = "\ue000"  # the library wants one character for the end mark

small_words = st.text("abc", min_size=1, max_size=8)
small_counts = st.dictionaries(small_words, st.integers(1, 4), max_size=8)
awkward = ["</w>", "</w", "/w>", "<", ">", "w", "a", " ", "  ", "\t", "\r\n", "\xa0", "\x1c", "狗"]
awkward_text = st.lists(st.sampled_from(awkward) | st.characters(), max_size=12).map("".join)


def by_definition(counts, merges, stop_at_tie=False):
    words, learnt = {(*word, END): count for word, count in counts.items()}, []
    while len(learnt) < merges and (pairs := count_pairs(words)):
        best = [pair for pair in pairs if pairs[pair] == max(pairs.values())]
        if stop_at_tie and len(best) > 1:
            break
        learnt.append(min(best))
        words = {merge(symbols, learnt[-1]): count for symbols, count in words.items()}
    return learnt


def random_counts(seed, size=80):
    draw = random.Random(seed)
    words = ["".join(draw.choices("abcde", k=draw.randint(2, 8))) for _ in range(size)]
    return {word: draw.randint(1, 500) for word in words}


@pytest.mark.parametrize("seed", range(5))
def test_learns_the_merges_of_tokenizers_until_counts_tie(seed):
    trainers = pytest.importorskip("tokenizers.trainers", reason="tokenizers 1.0 cannot train")
    counts = random_counts(seed)
    untied = len(by_definition(counts, 60, stop_at_tie=True))
    assert untied >= 10
    theirs = Tokenizer(models.BPE())
    trainer = trainers.BpeTrainer(vocab_size=len("abcde" + MARK) + untied, show_progress=False)
    theirs.train_from_iterator((w + MARK for w in Counter(counts).elements()), trainer)
    merges = json.loads(theirs.to_str())["model"]["merges"]
    assert BPE.train(counts, untied).merges == [(a, b.replace(MARK, END)) for a, b in merges]


@pytest.mark.parametrize("seed", range(5))
def test_encodes_as_tokenizers_does_with_the_same_merges(seed):
    bpe = BPE.train(random_counts(seed), 150)
    merges = [(a, b.replace(END, MARK)) for a, b in bpe.merges]
    symbols = [*"abcde", MARK, *map("".join, merges)]
    theirs = Tokenizer(models.BPE({symbol: i for i, symbol in enumerate(symbols)}, merges))
    if hasattr(theirs, "compile"):  # from version 1.0
        theirs = theirs.compile()
    for word in random_counts(seed, size=300):
        pieces = [symbols[i].replace(MARK, END) for i in theirs.encode(word + MARK).ids]
        assert bpe.encode(word) == pieces


@given(small_counts, st.integers(0, 40), small_words)
def test_the_fast_ways_follow_the_definition(counts, merges, word):
    bpe = BPE.train(counts, merges)
    assert bpe.merges == by_definition(counts, merges)
    assert tuple(bpe.encode(word)) == encode_word(word, bpe.merges)


def test_ties_go_to_the_first_pair_in_sorted_order():
    for counts in {"xy": 1, "ab": 1}, {"ab": 1, "xy": 1}:
        assert BPE.train(counts, 3).merges == [("a", "b"), ("ab", END), ("x", "y")]


def test_encoding_follows_the_order_learnt_and_not_the_longest_match():
    merges = [("b", "c"), ("a", "b")]
    assert encode_word("abc", merges) == ("a", "bc", END)
    assert BPE(merges).encode("abc") == ["a", "bc", END]


def test_a_merge_respects_the_boundaries_of_symbols():
    assert merge(("th", "a"), ("h", "a")) == ("th", "a")
    assert merge(("a", "a", "a"), ("a", "a")) == ("aa", "a")


def test_training_stops_when_every_word_is_whole():
    bpe = BPE.train({"low": 5, "lower": 2, "never": 0}, merges=100)
    assert len(bpe.merges) == 6
    assert bpe.encode("low lower\nlow") == ["low</w>", "lower</w>", "\n", "low</w>"]


@given(awkward_text, awkward_text, st.integers(0, 60))
@example("a</w> </w>b </w></w>", "a</w>b </w> a</w>", 60)
@example("a", " a  a\ta \n", 5)
@example("", "", 5)
def test_any_text_comes_back(training_text, text, merges):
    bpe = BPE.train(dict.fromkeys(training_text.split(), 1), merges)
    for original in text, training_text:
        assert bpe.decode(bpe.encode(original)) == original


@pytest.mark.parametrize(
    ("counts", "merges"),
    [({"a": 1}, -1), ({"a": 1}, 2.5), ({"a": -1}, 1), ({"a": "1"}, 1), ({1: 1}, 1), ("low", 1)],
)
def test_bad_input_is_refused(counts, merges):
    with pytest.raises(CourseError):
        BPE.train(counts, merges)


def test_thousands_of_merges_on_the_course_corpus():
    corpus = course_corpus()
    bpe = BPE.train(dict(zip(corpus.words, corpus.counts, strict=True)), merges=3000)
    assert len(set(bpe.merges)) == 3000
    assert bpe.encode("the water") == ["the</w>", "water</w>"]
    for word in corpus.words[::1000]:
        assert tuple(bpe.encode(word)) == encode_word(word, bpe.merges)
