"""The sizes past which a text or a file of vectors is refused."""

LONGEST_WORD = 10_000  # characters
MOST_WORDS = 50_000_000  # distinct ones
MOST_DIMENSIONS = 20_000
LONGEST_ROW = 1_000_000  # characters, in a file of vectors or questions; text has no such limit
MOST_ANALOGY_PAIRS = 1_000  # in a category with two words a row, where each meets every other
