"""What a learner has done in one notebook: which cells are theirs, their answers and verdicts."""

from dataclasses import dataclass
from typing import NamedTuple

from utils.study import cells
from utils.study.cells import Cell, Notebook, fingerprint, run_count, run_time, source
from utils.study.outlines import Outline, Task, version_of

SOLVED, WRONG, UNCHECKED, OPEN = "solved", "not right yet", "to check", "open"


@dataclass(eq=False)
class Piece:
    """A cell of the learner's copy."""

    cell: Cell
    place: str | None  # the id of the lesson's cell that it is or was; None for a cell of their own
    typed: bool  # added or edited
    was_in_an_exercise: bool = False  # where it could not change the lesson's names


class Answer(NamedTuple):
    piece: Piece
    check: Cell | None = None  # the cell that shows a verdict on this very code


class Work:
    """A copy of a lesson, held against `origin`: the version that shares the most cells with it.

    `recorded`, the version that the folder names, only breaks ties, since the learner may have put
    an older file back. After that the first of `outlines`, which are the oldest, wins.
    """

    def __init__(self, notebook: Notebook, outlines: list[Outline], recorded: str = "") -> None:
        self.notebook, version = notebook, version_of(notebook)
        self.origin = max(
            outlines,
            key=lambda o: (o.version == version, _shared(notebook, o), o.version == recorded),
        )
        self.unchanged = version == self.origin.version
        self.pieces = _pieces(notebook, self.origin)
        known = recorded in {outline.version for outline in outlines}
        kept = sum(bool(p.place) for p in self.pieces) if known else _shared(notebook, self.origin)
        resembles = 2 * kept >= len(self.origin.cells)
        self.recognized = self.unchanged or (resembles and (known or not recorded))

        own = {_number(piece.cell) for piece in self.pieces if piece.place is None}
        added = own - {task.number for task in self.origin.tasks}
        numbers = sorted(n for n in added if n and not n.isdigit())  # "52" is a slip for 5.2
        self.tasks = self.origin.tasks + [Task(f"added {n}", n, f"added {n}") for n in numbers]
        self.answers = {task.id: found for task in self.tasks if (found := self._answer(task))}

    def task_of(self, piece: Piece) -> Task | None:
        """By the id on its first line, or else the number there, or else the cell it stands in."""
        heading = cells.heading(piece.cell)
        keys = {"id": heading and heading["id"], "number": _number(piece.cell)}
        keys["cell_id"] = piece.place if cells.is_code(piece.cell) else None
        found = (task for key in keys for task in self.tasks if getattr(task, key) == keys[key])
        return next(found, None)

    def _answer(self, task: Task) -> Answer | None:
        """Of several attempts, the one that was last judged, or else the one that was last run."""
        written = [
            piece
            for piece in self.pieces
            if piece.typed and cells.is_code(piece.cell)
            if fingerprint(cells.body(piece.cell)) not in (task.starter, fingerprint(""))
        ]
        attempts = [piece for piece in reversed(written) if self.task_of(piece) is task]
        attempts.sort(key=lambda piece: (run_time(piece.cell), run_count(piece.cell)), reverse=True)
        others = [piece for piece in written if not self.task_of(piece)]
        for check in self.checks(task.number):
            unmarked = [piece for piece in others if not piece.place or piece.cell is check]
            if judged := cells.judged_code(check):
                found = [p for p in attempts + unmarked if cells.body(p.cell).strip() in judged]
            else:
                found = [p for p in attempts if 0 < run_count(p.cell) < run_count(check)]
            if found:
                return Answer(found[0], check)
        return Answer(attempts[0]) if attempts else None

    def checks(self, number: str) -> list[Cell]:
        """Those that show ✓ or ✗, the latest first. Where no time was recorded, ✓ comes first."""
        shown = [
            (run_time(cell), mark == "✓", position, cell)
            for position, cell in enumerate(piece.cell for piece in self.pieces)
            if (mark := cells.verdicts(cell).get(number, "○")) != "○"
        ]
        return [cell for *_, cell in sorted(shown, reverse=True)]

    def state(self, task: Task) -> str:
        answer = self.answers.get(task.id)
        if answer and answer.check:
            return SOLVED if cells.verdicts(answer.check)[task.number] == "✓" else WRONG
        marks = [cells.verdicts(check)[task.number] for check in self.checks(task.number)]
        return UNCHECKED if answer or "✓" in marks else OPEN

    @property
    def begun(self) -> bool:
        """Changed, or saved with a kernel, which puts Python's version into the notebook."""
        language = str(self.notebook["metadata"].get("language_info"))
        return not self.unchanged or "version" in language


def _number(cell: Cell) -> str | None:
    return heading["number"] if (heading := cells.heading(cell)) else None


def _shared(notebook: Notebook, outline: Outline) -> int:
    texts = {fingerprint(source(cell)) for cell in notebook["cells"]}
    return sum(text in texts for text in outline.cells.values())


def _pieces(notebook: Notebook, origin: Outline) -> list[Piece]:
    """A lesson's cell is known by its id, or by its text where an editor has replaced the ids."""
    filled = cells.filled_cells(notebook)
    ids = set(map(cells.cell_id, filled))
    by_id = {place: place for place in origin.cells}
    by_text = {text: place for place, text in origin.cells.items() if place not in ids}
    pieces = []
    for cell in filled:
        text = fingerprint(source(cell))
        place = by_text.pop(text, None) or by_id.pop(cells.cell_id(cell), None)
        pieces.append(Piece(cell, place, not place or origin.cells[place] != text))
    return pieces
