"""Putting all that a learner has typed into the newer lessons, in memory."""

import re
from collections import defaultdict
from collections.abc import Iterable
from copy import deepcopy
from itertools import chain, groupby, pairwise

from utils.exercises.definitions import imports, revisions
from utils.study import cells
from utils.study.cells import Cell, Notebook, defined, fingerprint, source, used
from utils.study.outlines import Task
from utils.study.survey import Survey
from utils.study.tidying import tidy
from utils.study.work import Answer, Piece, Work

SET_ASIDE = "earlier-work"  # the tag of the cells in the last section
LAST_SECTION = {
    "en": "## Your earlier work\n\nYou typed the cells below into an earlier version of this "
    "lesson, and their place is gone. They do not run. Copy from them whatever you need.",
    "zh": "## 你以前写的内容\n\n下面的单元格是你在本课的旧版本中写的，它们原来的位置已经不存在了。"
    "这些单元格不会运行，你可以从中复制需要的内容。",
}
# Their checks passed wrong answers in release 0.1.0, whose verdicts do not hold the judged code.
STRICTER = {"spike-recovery", "repair-thinning"}
Block = tuple[Piece, ...]  # neighbouring cells of the learner's own, which stay together


def carry(survey: Survey, due: list[str], writable: set[str]) -> dict[str, "Draft"]:
    """The drafts of `due` and of any lesson that an answer moves to, in the order to write them."""
    homes = {t.id: lesson for lesson in writable for t in survey.current[lesson].tasks}
    moves = [
        (lesson, task, homes.get(task.id))
        for lesson in due
        if lesson in survey.work
        for task in survey.work[lesson].origin.tasks
        if task.id in survey.work[lesson].answers and homes.get(task.id) != lesson
    ]
    receivers = sorted({home for *_, home in moves if home})
    # An answer reaches its new lesson before it leaves the old one.
    drafts = {lesson: Draft(survey, lesson) for lesson in dict.fromkeys(receivers + due)}
    for lesson, task, home in moves:
        old, answer = drafts[lesson], survey.work[lesson].answers[task.id]
        moved = home and drafts[home].receive(old, task)
        if moved:
            old.remarks.append(f"your answer to {task.number} is now in {home}. Check it again.")
        if not moved or lesson in receivers:  # two lessons that swap cannot both be written first
            old.set_aside(answer.piece, f"your answer to {task.number}")
    return drafts


class Draft:
    """Today's version of one lesson, with the work from the learner's copy in it."""

    def __init__(self, survey: Survey, lesson: str) -> None:
        self._language = survey.language
        self.remarks: list[str] = []
        self._notebook = deepcopy(survey.editions[lesson])
        self._cells: list[Cell] = self._notebook["cells"]
        self._tasks = {task.id: task for task in survey.current[lesson].tasks}
        self._positions = {cells.cell_id(cell): n for n, cell in enumerate(self._cells)}
        self._numbers: dict[str, str] = {}  # the new one of each exercise that stays, by its old
        self._answered: set[str] = set()
        self._added: dict[Block, int] = {}  # each with the position of the cell that it goes above
        self._held_down: set[Block] = set()  # any higher, they would break the lesson
        self._set_aside: list[Cell] = []
        if work := survey.work.get(lesson):
            self.work = work
            tidy(work, self._cells)
            self._carry(work)

    def _carry(self, work: Work) -> None:
        metadata = work.notebook["metadata"]
        from_kernel = metadata.keys() & {"kernelspec", "language_info"}
        self._notebook["metadata"] |= {key: metadata[key] for key in from_kernel}

        self._numbers = {t.number: new.number for t in work.tasks if (new := self._tasks.get(t.id))}
        answered = [task for task in work.origin.tasks if task.id in work.answers]
        homes, answers, own = self._homes(work), [work.answers[t.id].piece for t in answered], []
        for piece in (piece for piece in work.pieces if piece.typed):
            if SET_ASIDE in cells.tags(piece.cell) and not cells.is_code(piece.cell):
                if source(piece.cell) not in LAST_SECTION.values():
                    self._set_aside.append(piece.cell)
            elif task := work.task_of(piece):
                if piece not in answers:
                    self.set_aside(piece, f"another attempt at {task.number}")
            elif not piece.place:
                own.append(piece)
            elif not self._keep_edit(piece, homes.get(piece)):
                self.set_aside(piece, f"your edit of {source(piece.cell).strip()[:40]!r}")

        anchors = [p for p in work.pieces if p.place or p in own or p in answers]
        blocks = [tuple(group) for is_own, group in groupby(anchors, own.__contains__) if is_own]
        for block in blocks:
            start = anchors.index(block[0])
            above, below = anchors[start - 1 : start], anchors[start + len(block) :]
            self._added[block] = self._position_between(above, below, homes)
        for block in reversed(blocks):
            self._put_above(self._added[block], self._needed_by(block))
        if own or answers:  # both parse the whole lesson, and most lessons hold no work
            self._keep_clear_of_new_names(blocks)
            self._keep_imports([*own, *answers])
        for task in (task for task in answered if task.id in self._tasks):
            self._keep_answer(task, work.answers[task.id])

    def _homes(self, work: Work) -> dict[Piece, int]:
        """Where the lesson's cells are now: by the exercise's id, their text, or their own id."""
        by_text = {fingerprint(source(cell)): n for n, cell in enumerate(self._cells)}
        texts = work.origin.cells
        now = {place: by_text.get(texts[place], self._positions.get(place)) for place in texts}
        following = dict(pairwise(texts))
        for task in work.tasks:  # and its check, whose text holds only the number
            at = self._position_of(task) if task.id in self._tasks else None
            now[task.cell_id], now[following.get(task.cell_id, "")] = at, at and at + 1
        places = {p: its.cell_id if (its := work.task_of(p)) else p.place for p in work.pieces}
        return {p: at for p, place in places.items() if place and (at := now[place]) is not None}

    def _position_of(self, task: Task) -> int:
        return self._positions[self._tasks[task.id].cell_id]

    def _position_between(
        self, above: list[Piece], below: list[Piece], homes: dict[Piece, int]
    ) -> int:
        """Above the exercise that the cells lead up to, or else beside a neighbour that remains."""
        if below and below[0] in homes and self.work.task_of(below[0]):
            return homes[below[0]]
        if not above or above[0] in homes:
            return homes[above[0]] + 1 if above else 0
        return next((homes[piece] for piece in below if piece in homes), len(self._cells))

    def _needed_by(self, users: Block) -> list[Block]:
        """The learner's blocks above `users` that they use, also by way of one another."""
        above = self.work.pieces[: self.work.pieces.index(users[0])]
        needed: list[Block] = []
        for block in reversed(self._added):
            if block[0] in above and defined(_of(block)) & used(_of(chain(users, *needed))):
                needed.insert(0, block)
        return needed

    def _put_above(self, position: int, blocks: list[Block]) -> None:
        for block in (block for block in blocks if block not in self._held_down):
            self._added[block] = min(self._added.get(block, position), position)

    def _keep_clear_of_new_names(self, blocks: list[Block]) -> None:
        """A block whose names would reach cells that they did not before goes below all uses."""
        for block in blocks:
            at = max(self._added[other] for other in (block, *self._needed_by(block)))
            own = defined(_of(block)) - _imports(_of(block)).keys()
            followers = self.work.pieces[self.work.pieces.index(block[0]) :]
            is_new = any(piece.was_in_an_exercise for piece in block)
            old, new = [p.cell for p in followers if p.place and not is_new], self._cells[at:]
            shared = own and own & defined(self._cells[:at])
            if clashes := [name for name in shared if _readers(name, new) - _readers(name, old)]:
                self.remarks.append(f"your cell that sets {min(clashes)} is further down.")
                at = max(n + 1 for n, cell in enumerate(self._cells) if own & used([cell]))
                self._held_down.add(block)
            self._added[block] = at

    def _keep_imports(self, users: list[Piece]) -> None:
        """What the learner's code took from the old lesson's imports gets a cell of its own."""
        lesson = [cell for cell in self._cells if not cells.heading(cell)]
        lost = used(_of(users)) - defined(lesson + _of(users))
        old = _imports(piece.cell for piece in self.work.pieces if piece.place)
        lines = sorted(line for name, line in old.items() if name in lost and "utils" not in line)
        if lines:
            cell = {"cell_type": "code", "source": "\n".join(lines), "outputs": []}
            block = (Piece(cell | {"execution_count": None}, None, True),)
            start = next((n for n, c in enumerate(self._cells) if "start_lesson" in source(c)), -1)
            self._added = {block: start + 1} | self._added

    def _keep_edit(self, edit: Piece, home: int | None) -> bool:
        """In place, if the lesson has that cell as it was, and no name would then be missing."""
        if home is None or edit.cell["cell_type"] != (cell := self._cells[home])["cell_type"]:
            return False
        unchanged = fingerprint(source(cell)) == self.work.origin.cells[str(edit.place)]
        staying = [p.cell for p in self.work.pieces if not p.place or self.work.task_of(p)]
        gone = defined(_of(self.work.pieces)) - defined([*self._cells, *staying, edit.cell])
        lacking = defined([cell]) - defined([edit.cell]) | gone & used([edit.cell])
        if fits := unchanged and not lacking:
            self._cells[home] = _harmless(edit.cell) | {"id": cells.cell_id(cell)}
        return fits

    def _keep_answer(self, old: Task, answer: Answer) -> None:
        new, needed = self._tasks[old.id], self._needed_by((answer.piece,))
        asked_for = defined([self._cells[self._position_of(old)]])
        self._fill(old, cells.renumbered(answer.piece.cell, self._numbers), needed)
        remark = f"your answer to {old.number} is "
        remark += "in place." if new.number == old.number else f"now {new.number}."
        stricter = old.id in STRICTER and answer.check and not cells.judged_code(answer.check)
        aside = defined(p.cell for p in self.work.pieces if p.typed and p.place)
        aside -= defined(self._cells + _of(chain(*self._added)))
        if aside & used(_of(chain([answer.piece], *needed))):
            remark += " It may need code from the last section. Check it again."
        elif any(self._added[block] > self._position_of(old) for block in needed):
            remark += " It needs code from your cell further down. Copy that in, and check again."
        elif asked_for & revisions(cells.body(answer.piece.cell)):  # its cell starts without them
            remark += " It continues an earlier attempt. Copy that in, and check again."
        elif stricter or (old.starter, old.question) != (new.starter, new.question):
            remark += " The exercise has changed. Check it again."
        elif answer.check:
            self._show(self._position_of(old), answer.piece.cell)
            for position in self._checks(new):
                self._show(position, _verdict_renumbered(answer.check, old.number, new.number))
        self.remarks.append(remark)

    def receive(self, other: "Draft", old: Task) -> bool:
        """Take an answer from another lesson, with the code that it needs, if its cell is free."""
        piece = other.work.answers[old.id].piece
        answer = cells.renumbered(piece.cell, {old.number: self._tasks[old.id].number})
        if old.id not in self._answered:
            self._fill(old, answer, other._needed_by((piece,)))
        there = source(self._cells[self._position_of(old)])
        return f"\n{cells.body(answer)}\n" in f"{there}\n"

    def _fill(self, old: Task, answer: Cell, needed: list[Block]) -> None:
        new, position = self._tasks[old.id], self._position_of(old)
        cell, heading = self._cells[position], cells.heading(answer)
        first_line = source(cell).partition("\n")[0]
        if heading:  # with what the learner typed after the number
            first_line += f"  # {heading['id']}" if heading["id"] not in (None, old.id) else ""
            first_line += heading["comment"] or ""
        code = f"{first_line}\n{cells.body(answer)}"
        if old.starter != new.starter:
            starter = "".join(f"\n# {line}".rstrip() for line in cells.body(cell).splitlines())
            code += f"\n\n# The exercise has changed, and now starts from:{starter}"
        cell["source"] = code.splitlines(keepends=True)
        for shown in (position, *self._checks(new)):
            self._show(shown, {})
        self._answered.add(old.id)
        self._put_above(position, needed)

    def _checks(self, task: Task) -> list[int]:
        return [n for n, c in enumerate(self._cells) if task.number in cells.checked_numbers(c)]

    def _show(self, position: int, old: Cell) -> None:
        outputs, count = old.get("outputs", []), old.get("execution_count")
        self._cells[position].update(outputs=outputs, execution_count=count)

    def set_aside(self, piece: Piece, what: str) -> None:
        """Code becomes a raw cell, which never runs."""
        raw = {"cell_type": "raw", "source": piece.cell["source"]}
        self._set_aside.append(raw if cells.is_code(piece.cell) else piece.cell)
        self.remarks.append(f"{what} is in the last section.")

    def notebook(self) -> Notebook:
        above: dict[int, list[Cell]] = defaultdict(list)
        for block, position in self._added.items():
            above[position] += (cells.renumbered(_harmless(c), self._numbers) for c in _of(block))
        if self._set_aside:
            title = {"cell_type": "markdown", "source": LAST_SECTION[self._language]}
            above[len(self._cells)] += [_tagged(c, SET_ASIDE) for c in (title, *self._set_aside)]
        merged: list[Cell] = []
        for position in range(len(self._cells) + 1):
            merged += [c | {"id": f"own-{position}-{n}"} for n, c in enumerate(above[position])]
            merged += self._cells[position : position + 1]
        return self._notebook | {"cells": merged}


def _readers(name: str, following: list[Cell]) -> set[str]:
    """The code of the cells that get the name's value, before one of them sets another."""
    found = set()
    for cell in following:
        if name in used([cell]):
            found.add(source(cell))
        if name in defined([cell]):
            break
    return found


def _of(pieces: Iterable[Piece]) -> list[Cell]:
    return [piece.cell for piece in pieces]


def _imports(some: Iterable[Cell]) -> dict[str, str]:
    found = (imports(source(cell)) for cell in some if cells.is_code(cell))
    return {name: line for lines in found for name, line in lines.items()}


def _harmless(cell: Cell) -> Cell:
    """With no verdict, which may be out of date, and unable to stop Run All."""
    if cells.verdicts(cell):
        cell = cell | {"outputs": [], "execution_count": None}
    return _tagged(cell, "raises-exception") if cells.is_code(cell) else cell


def _tagged(cell: Cell, tag: str) -> Cell:
    tags = sorted({*cells.tags(cell), tag})
    return cell | {"metadata": cell.get("metadata", {}) | {"tags": tags}}


def _verdict_renumbered(check: Cell, old: str, new: str) -> Cell:
    check = deepcopy(check)
    for output in (output for output in check["outputs"] if "text" in output):
        pattern = rf"(?m)^([✗✓].*?){cells.number_pattern(old)}"
        output["text"] = re.sub(pattern, rf"\g<1>{new}", "".join(output["text"]))
    return check
