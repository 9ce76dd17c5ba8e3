"""From files to token ids, and the sampling that training needs."""

from utils.text.bpe import BPE
from utils.text.corpus import Corpus
from utils.text.reading import course_corpus, read_corpus
from utils.text.tokenizing import tokenize

__all__ = ["BPE", "Corpus", "course_corpus", "read_corpus", "tokenize"]
