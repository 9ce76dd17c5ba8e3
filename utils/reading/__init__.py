"""Machinery: find a user's files, take the text from each kind, cut it into words, number them."""

from utils.reading.corpora import course_corpus, read_corpus
from utils.reading.segmenting import tokenize

__all__ = ["course_corpus", "read_corpus", "tokenize"]
