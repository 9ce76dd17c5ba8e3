"""Before an update, gives each answer one cell and each edit its place, however they were typed."""

import ast
from itertools import pairwise, takewhile

from utils.exercises.definitions import definitions, statements, uses
from utils.study import cells
from utils.study.cells import Cell, defined, fingerprint, source, used
from utils.study.outlines import Task
from utils.study.work import Answer, Piece, Work


def tidy(work: Work, lesson: list[Cell]) -> None:
    """`lesson` holds today's cells."""
    _place_edits(work, lesson)
    _rejoin_split_answers(work)
    for task in (task for task in work.tasks if task.id in work.answers):
        _replace_other_attempts(work, task)


def _place_edits(work: Work, lesson: list[Cell]) -> None:
    """Where an editor has replaced the ids, an edit sets the names of a cell that is missing."""
    by_text = {fingerprint(source(cell)): cell for cell in lesson if not cells.heading(cell)}
    places, present = list(work.origin.cells), {piece.place for piece in work.pieces}
    missing = {
        place: defined([by_text[text]])
        for place, text in work.origin.cells.items()
        if text in by_text and place not in present
    }
    gap: list[str] = []
    for piece in work.pieces:
        if not piece.place and not work.task_of(piece):
            fitting = (at for at in gap if set() < missing.get(at, set()) <= defined([piece.cell]))
            piece.place = next(fitting, None)
        if piece.place:
            below = places[places.index(piece.place) + 1 :]
            gap = list(takewhile(lambda place: place not in present, below))


def _rejoin_split_answers(work: Work) -> None:
    """An exercise's cell that was split in two is one answer, and not two attempts."""
    for upper, lower in list(pairwise(work.pieces)):
        task = work.task_of(upper) if cells.heading(upper.cell) else None
        if not task or task.id not in work.answers or cells.heading(lower.cell):
            continue
        answer, judged = work.answers[task.id]
        both = answer is lower or answer is upper and work.task_of(lower) is task
        above = defined([upper.cell])
        continues = above & used([lower.cell]) and not above & defined([lower.cell])
        if both and (not judged or continues):
            upper.cell = upper.cell | {"source": f"{source(upper.cell)}\n{source(lower.cell)}"}
            upper.place, upper.typed = upper.place or lower.place, True
            work.pieces.remove(lower)
            work.answers[task.id] = Answer(upper)


def _replace_other_attempts(work: Work, task: Task) -> None:
    """What the answer took from the starter or an attempt above it becomes a cell of its own."""
    answer = work.answers[task.id].piece
    position = work.pieces.index(answer)
    above = [cells.body(p.cell) for p in work.pieces[:position] if work.task_of(p) is task]
    if above and not work.task_of(answer):  # left down there, it would override the exercise's cell
        answer.cell = answer.cell | {"source": f"%%exercise {task.number}\n{source(answer.cell)}"}
    own, helpers = defined([answer.cell]), list[str]()
    needed = used([answer.cell]) - own
    for code in reversed([ast.unparse(line) for cell in above for line in statements(cell)]):
        if supplied := needed & definitions(code).keys():
            helpers.insert(0, code)
            needed = (needed - supplied | uses(code)) - own
    if helpers:
        work.pieces.insert(position, Piece.of_code("\n".join(helpers)))
