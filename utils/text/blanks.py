"""A sentence with a blank in it, as a window."""

import re
from collections.abc import Container

from utils.errors import CourseError
from utils.text.tokenizing import split_words


def around_blank(text: str, known: Container[str], m: int) -> list[str]:
    """Up to m known words on each side of the blank: "the American ___ War" -> american, war."""
    sides = re.split("_+", text)
    if len(sides) != 2:
        raise CourseError("Mark exactly one blank with underscores, as in: the American ___ War")
    before, after = ([word for word in split_words(side) if word in known] for side in sides)
    if not before and not after:
        raise CourseError("None of these words is in the vocabulary: try more everyday ones")
    return before[-m:] + after[:m]
