"""Word vectors: queries, files and scores."""

from utils.vectors.scores import score_analogies, score_similarity
from utils.vectors.word_vectors import WordVectors

__all__ = ["WordVectors", "score_analogies", "score_similarity"]
