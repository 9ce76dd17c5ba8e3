"""The kernels against the readable models: on a card if there is one, else in the interpreter."""

import importlib.util
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

pytest.importorskip("triton", "3.5")

from lesson_kernel import fused_step, lessons_function, random_batch

from utils.text import Corpus
from utils.text.cooccurrence import count_cooccurrences
from utils.training import trainer
from utils.training.compiled.jobs import Job
from utils.training.compiled.rows import numbers
from utils.training.fused import counting, glove, glove_kernel, span_kernel, word2vec
from utils.training.fused.check import step_error
from utils.training.fused.first_use import TOLERANCE
from utils.training.models import MODELS
from utils.training.options import Options
from utils.training.settings import resolve
from utils.training.spans import RUN

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
TOPICS = [["cat", "dog", "horse", "sheep"], ["red", "blue", "green", "pink"]]
_rng = np.random.default_rng(0)
CORPUS = Corpus.from_lines(_rng.choice(TOPICS[n % 2], 8).tolist() for n in range(16))
pytestmark = [pytest.mark.gpu] if DEVICE == "cuda" else []


def settings_of(model, corpus=CORPUS, backend="fused", **options):
    options = Options(model, **{"sample": 0, "seed": 0} | options)
    return resolve(options, corpus, backend, DEVICE if backend == "fused" else "cpu")


def new(model, corpus=CORPUS, backend="fused", **options):
    return MODELS[model].on(backend)(corpus, settings_of(model, corpus, backend, **options))


def no_brakes(model):
    return word2vec.Brakes(*torch.ones(3, len(model.inputs), device=DEVICE))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "options",
    [{}, {"dim": 300, "xmax": 100}, {"dim": 1, "negatives": 1}, {"dim": 33, "window": 20}],
    ids=str,
)
def test_one_step_is_the_readable_models(model, options):
    assert step_error(settings_of(model, **options)) < TOLERANCE / 4


@pytest.mark.parametrize(
    ("model", "right", "wrong"),
    [
        ("skipgram", "seen - weight * tl.sigmoid", "seen + weight * tl.sigmoid"),
        ("skipgram", "lines[:, None] == centre_lines", "lines[:, None] >= centre_lines"),
        ("skipgram", "window + 1 - distance", "window + 2 - distance"),
        ("skipgram", "k < first_noise + noise_count", "k < first_noise + noise_count - 1"),
        ("skipgram", "if back > 0:", "if back < 0:"),
        ("skipgram", "rate * tl.load(target_brakes + targets)", "rate + 0 * targets"),
        ("skipgram", " - seen * scores", ""),
        ("cbow", "near > tl.load(all_reaches", "near > 0 * tl.load(all_reaches"),
        ("cbow", "times(contexts, step)", "times(contexts / tl.maximum(sizes, 1), step)"),
        ("fasttext", "tl.load(brakes + piece)[:, None] * step", "step"),
        ("fasttext", "first + p < sizes", "first + p < sizes - 1"),
        ("glove", "tl.sqrt(share * tl.sqrt(share))", "tl.sqrt(share)"),
        ("glove", "v_i + v_moved,", "v_i,"),
        ("glove", " + b_moved + c ", " + b_moved "),
        ("glove", "c_step, square, u_more", "c_step, square, 0 * u_more"),
    ],
)
def test_a_planted_fault_fails_the_check(model, right, wrong, tmp_path, monkeypatch):
    host, kernels, name = word2vec, span_kernel, "train_spans"
    if model == "glove":
        host, kernels, name = glove, glove_kernel, "train_runs"
    source = Path(kernels.__file__).read_text(encoding="utf-8")
    assert right in source
    (copy := tmp_path / "faulty.py").write_text(source.replace(right, wrong), encoding="utf-8")
    spec = importlib.util.spec_from_file_location("faulty", copy)
    spec.loader.exec_module(faulty := importlib.util.module_from_spec(spec))
    monkeypatch.setattr(host, name, getattr(faulty, name))
    assert step_error(settings_of(model)) > TOLERANCE


@pytest.mark.parametrize("model", ["skipgram", "cbow", "fasttext"])
def test_a_launch_takes_each_span_in_turn_at_a_falling_rate(model):
    together, one_by_one = (new(model, dim=16) for _ in range(2))
    spans, brakes = together.draw(0, len(CORPUS.ids)), no_brakes(together)
    together.update(spans, brakes, 0.4, 0.0)
    for n, lr in enumerate(np.linspace(0.4, 0, len(spans.words), endpoint=False).tolist()):
        one = (None if part is None else part[n : n + 1].clone() for part in spans)
        one_by_one.update(word2vec.Spans(*one), brakes, lr, lr)
    assert together.outputs.abs().max() > 0.01
    assert_close(together.outputs, one_by_one.outputs, atol=1e-3, rtol=0)


def test_a_span_of_one_word_is_braked_as_on_the_cpu():
    corpus = Corpus.from_lines([["a"] * RUN])
    fused, compiled = (new("skipgram", corpus, backend) for backend in ("fused", "compiled"))
    for table in (fused.inputs, fused.outputs, compiled.inputs["x"], compiled.outputs["x"]):
        table[:, :100] = 0.125
    fused.update(fused.draw(0, RUN), no_brakes(fused), 0.1, 0.1)
    compiled.update(compiled.draw(Job(0, RUN, 0, np.uint64(1), 1)), np.float32(0.1))
    found, wanted = fused.inputs.cpu().numpy() - 0.125, numbers(compiled.inputs, 100) - 0.125
    assert -0.1 < wanted.min() < -0.01  # unbraked, it would be about -4
    np.testing.assert_allclose(found, wanted, rtol=0.01)


@pytest.mark.parametrize("model", ["skipgram", "fasttext"])
def test_only_rows_that_many_programs_hold_at_once_are_braked(model):
    corpus = Corpus.from_lines([["the", f"{n:x}"] * 2 for n in range(4000)])
    crowded = new(model, corpus)
    spans, crowded.programs = crowded.draw(0, len(corpus.ids)), 100
    for brakes in crowded.brakes(spans)[:2]:
        assert brakes[0] < 0.01 and brakes[1:].median() == 1


def test_a_piece_is_braked_if_its_word_repeats_it_or_many_words_share_it():
    corpus = Corpus.from_lines([["0" * 256], *([f"item{n:x}"] for n in range(4000))])
    model = new("fasttext", corpus)
    spans, model.programs = model.draw(0, len(corpus.ids)), 100
    (inputs, _, pieces), (rows, starts) = model.brakes(spans), model.pieces
    own, shared = rows[starts[1] : starts[1] + 2].tolist()  # the word's own row, and "<it"
    assert inputs[0] < 0.01 and inputs[1] == pieces[own] == 1 and pieces[shared] < 0.1


def test_a_piece_that_fills_its_spans_is_braked_however_rare_they_are():
    items = [f"item{n:x}" for n in range(RUN)]
    others = [[chr(0x4E00 + n * RUN + i) for i in range(RUN)] for n in range(100)]
    corpus = Corpus.from_lines([items, *others])
    model = new("fasttext", corpus, lr=0.07)
    pieces, (rows, starts) = model.brakes(model.draw(0, len(corpus.ids))).pieces, model.pieces
    start = starts[corpus.words.index("item0")]
    own, shared = rows[start : start + 2].tolist()
    assert pieces[own] == 1 and pieces[shared].item() == pytest.approx(3 / RUN, rel=0.1)
    assert (pieces < 1).sum() < 20


@given(
    st.lists(st.text("aaabcdef", min_size=1, max_size=30), min_size=1),
    st.integers(1, 12),
    st.sampled_from([1, 100, 10**6]),
)
def test_the_counts_are_the_readable_ones_in_parts_of_any_size(lines, window, pairs_at_once):
    corpus = Corpus.from_lines(map(list, lines))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "PAIRS_AT_ONCE", pairs_at_once)
        patch.setattr(counting, "TOKENS_AT_ONCE", 7)
        counts = counting.count_pairs(corpus, window, torch.Generator(DEVICE))
    found, wanted = np.zeros((len(corpus.words),) * 2), count_cooccurrences(corpus, window=window)
    j, x = counts.j.cpu().numpy(), counts.x.cpu().numpy()
    for i, start, length in zip(*(part.tolist() for part in glove.runs_of(counts)), strict=True):
        assert 0 < length <= glove.LONGEST_RUN
        found[i, j[start : start + length]] += x[start : start + length]
    assert len(x) == wanted.nnz
    np.testing.assert_allclose(found, wanted.toarray(), rtol=1e-5)


def test_long_rows_of_counts_are_cut_into_runs():
    runs = glove.runs_of(counting.Counts(torch.tensor([17, 0, 8, 3]), None, None))
    expected = [[0, 0, 0, 2, 3], [0, 8, 16, 17, 25], [8, 8, 1, 8, 3]]
    assert [part.tolist() for part in runs] == expected


@pytest.mark.parametrize("model", MODELS)
def test_a_whole_run_learns_and_reports_a_falling_loss(model, monkeypatch):
    reports, follow = [], trainer.Monitor.follow
    monkeypatch.setattr(trainer.Monitor, "follow", lambda *a: (reports.append(a[1]), follow(*a)))
    settings = settings_of(model, dim=16, epochs=20)
    vectors = trainer._word_vectors(CORPUS, settings, trainer.fit(CORPUS, settings))
    assert all(vectors.most_similar(w, 1)[0][0] in topic for topic in TOPICS for w in topic)
    shares, losses = [p.done for p in reports], [p.loss / p.examples for p in reports if p.examples]
    assert shares == sorted(set(shares)) and shares[-1] == 1
    assert losses[-1] < 0.8 * losses[0]


def test_lesson_13s_kernel_takes_the_lessons_span_step():
    ours, theirs, before = (random_batch(3, DEVICE) for _ in range(3))
    fused_step(*ours)
    v, u, lr, *batch = theirs
    for n in range(3):
        lessons_function("span_step")(v, u, *(part[n : n + 1] for part in batch), lr)
    for found, wanted, old in zip(ours[:2], theirs[:2], before[:2], strict=True):
        assert (found - wanted).abs().max() < TOLERANCE * (wanted - old).abs().max()
