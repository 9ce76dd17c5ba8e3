"""Answers that a learner might write, from the files in `other_answers/`."""

import re
from pathlib import Path

import pytest

# Each is a line "=== id mark words of the verdict", and then the cell.
OTHER_ANSWERS = [
    pytest.param(*case, id=f"{path.stem}-{case[0]}")
    for path in sorted(Path(__file__).with_name("other_answers").glob("*.txt"))
    for case in re.findall(
        r"(?ms)^=== (\S+) (\S) ?(.*?)\n(.*?)(?=^===|\Z)", path.read_text(encoding="utf-8")
    )
]


@pytest.mark.parametrize(("exercise", "mark", "says", "code"), OTHER_ANSWERS)
def test_answers_unlike_the_solution_are_judged_by_what_they_do(
    learner, exercise, mark, says, code
):
    shown = learner.answer(exercise, code)
    assert shown.startswith(f"{mark} Exercise 1.1: ") and says in shown, shown
