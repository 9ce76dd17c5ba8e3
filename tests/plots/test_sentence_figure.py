"""The sentence of lessons 6 to 11, and its figure."""

from itertools import pairwise

from utils.plots.sentence import CENTRE_POSITION, SENTENCE, plot_sentences, window_roles
from utils.text import course_corpus


def test_the_corpus_defines_a_keyboard_instrument_with_the_sentence():
    corpus = course_corpus()
    lines = corpus.line_numbers()[corpus.ids == corpus.index["keyboard"]]
    assert ["keyboard", "instrument", *SENTENCE] in [corpus.line(line) for line in lines]


def test_a_window_reaches_past_dropped_words():
    roles = window_roles(6, centre=1, m=1, dropped={2, 3})
    assert roles == ["context", "centre", "dropped", "dropped", "context", "plain"]


def test_the_sentence_fits_one_row_and_a_blank_hides_its_word():
    roles = window_roles(len(SENTENCE), CENTRE_POSITION, m=2)
    roles[CENTRE_POSITION] = "blank"
    picture = plot_sentences({"": (SENTENCE, roles)}, title="t")
    picture.png()
    texts = picture.axes[0].texts
    boxes = [text.get_bbox_patch().get_window_extent() for text in texts]
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))
    assert boxes[-1].x1 < picture.bbox.x1
    assert texts[CENTRE_POSITION].get_text().strip() == "?"
