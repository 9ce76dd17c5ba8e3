"""Before an update, gives each answer one cell and each edit its place, however they were typed."""

from itertools import pairwise, takewhile

from utils.study import cells
from utils.study.cells import Cell, defined, fingerprint, source, used
from utils.study.outlines import Task
from utils.study.work import Answer, Work


def tidy(work: Work, lesson: list[Cell]) -> None:
    """`lesson` holds today's cells."""
    _place_edits(work, lesson)
    _rejoin_split_answers(work)
    for task in (task for task in work.tasks if task.id in work.answers):
        _mark_as_answer(work, task)
        _keep_what_the_answer_builds_on(work, task)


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


def _keep_what_the_answer_builds_on(work: Work, task: Task) -> None:
    """A starter or an attempt above it runs on, as a cell of one's own, if it may matter."""
    above = work.pieces[: work.pieces.index(answer := work.answers[task.id].piece)]
    learners = defined(p.cell for p in work.pieces if p.typed or work.task_of(p) is task)
    needed = used([answer.cell]) | {"*"}  # which stands for a star import
    for piece in reversed(above):
        is_attempt, cell = work.task_of(piece) is task, [piece.cell]
        if (is_attempt or not piece.place) and needed & learners & (defined(cell) | used(cell)):
            needed |= used(cell)
            if is_attempt:
                piece.cell = piece.cell | {"source": cells.body(piece.cell)}
                piece.place, piece.typed, piece.was_in_an_exercise = None, True, True


def _mark_as_answer(work: Work, task: Task) -> None:
    """A plain cell moves into the exercise's. It is copied if own cells on the way there use it."""
    answer = work.answers[task.id].piece
    places = [n for n, p in enumerate(work.pieces) if work.task_of(p) is task]
    between = work.pieces[work.pieces.index(answer) + 1 : min(places, default=0)]
    in_use = defined([answer.cell]) & used(piece.cell for piece in between if not piece.place)
    if not work.task_of(answer) and not in_use:
        answer.cell = answer.cell | {"source": f"%%exercise {task.number}\n{source(answer.cell)}"}
