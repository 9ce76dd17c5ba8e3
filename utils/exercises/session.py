"""What the checker knows in one kernel."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from IPython import get_ipython

from utils.exercises.judging import Exercise
from utils.exercises.own_names import OwnNames
from utils.exercises.turns import Turn


class Place(NamedTuple):
    """An exercise in its lesson."""

    exercise: Exercise
    names_above: Set[str]  # what the lesson's own cells define before it
    lesson_names: Set[str]  # and what they define in all


class Run(NamedTuple):
    """The latest run of the cell that holds an answer."""

    cell: str  # with its first line
    position: int  # how many cells had been run by then
    failure: str = ""  # why the cell did not reach its end
    has_magic: bool = True


@dataclass
class Session:
    """The tables go by the exercise's number, and the turns by their functions' names."""

    find_place: Callable[[str], Place]  # by the exercise's id
    started_at: int  # how many cells had been run by then
    ids: dict[str, str] = field(default_factory=dict)
    runs: dict[str, Run] = field(default_factory=dict)
    own_names: dict[str, OwnNames] = field(default_factory=dict)
    turns: dict[str, Turn] = field(default_factory=dict)

    def place(self, number: str) -> Place:
        return self.find_place(self.ids.get(number) or number)

    def heading(self, number: str) -> str:
        return f"{number} {self.ids.get(number, '')}".strip()

    def follow_notebook(self) -> None:
        for names in self.own_names.values():
            names.follow_notebook()

    def before_each_cell(self, *_: object) -> None:
        names = get_ipython().user_ns
        for name, turn in self.turns.items():
            turn.has_warned = False
            if names.get(name) is turn.exercise.right:  # the lesson's imports were run again
                names[name] = turn.function
        self.follow_notebook()
