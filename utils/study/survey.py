"""What a learner's folder holds, read without changing it."""

import json
import os
import re
from functools import cached_property
from pathlib import Path
from statistics import mode

from utils.errors import CourseError
from utils.language import LANGUAGE_FILE, folder_language
from utils.study import cells, outlines
from utils.study.catalogue import find_lessons
from utils.study.editions import edition
from utils.study.outlines import RECORDS, RELEASED, Outline, courses_in, outline_of, read_record
from utils.study.work import Work

ADDING = "adding"  # the record of the lessons that a stopped command has yet to add
NO_SOLUTIONS = "no-solutions"  # and of those that this folder gets without their solutions
CHOSEN = "chosen"  # and of the only ones that it is meant to hold
# Folded code, which is what a solution is in every language.
_SOLUTION = re.compile(r"<details>(?:(?!</details>).)*?```.*?</details>\s*", re.DOTALL)


class Survey:
    """The notebooks in `folder`, beside the course's own in `language`."""

    def __init__(self, folder: Path, language: str = "en") -> None:
        self.folder, self.language = folder, language
        self._originals = originals = {path.stem: path for path in find_lessons()}
        self.editions = {name: edition(path, language) for name, path in originals.items()}
        english = {n: edition(path, "en") for n, path in originals.items() if language != "en"}
        english = english or self.editions
        self.current = {name: outline_of(self.editions[name], english[name]) for name in originals}
        released, recorded = list(courses_in(RELEASED).values()), courses_in(folder / RECORDS)
        self._courses = [*released, *recorded.values(), self.current]
        # A record of this very release that differs from it may be a teacher's own version.
        released += [c for path, c in recorded.items() if outlines.is_earlier_release(path)]
        earlier = [outline for course in released for outline in course.values()]
        self._released_ids = {t.id for o in [*earlier, *self.current.values()] for t in o.tasks}

        self.saved: dict[str, bytes] = {}  # each lesson's file as it was read
        self.work: dict[str, Work] = {}  # those of them that are whole notebooks
        self.unreadable: dict[str, str] = {}  # with the reason
        self.repairs: dict[str, tuple[bytes, str]] = {}  # contents that Jupyter can open, and why
        for lesson in filter(self.holds, originals):
            try:
                self.saved[lesson] = self.path(lesson).read_bytes()
            except OSError as error:
                self.unreadable[lesson] = error.strerror or str(error)
                continue
            if notebook := self._parsed(lesson) or self._backup(lesson):
                version = re.fullmatch("[0-9a-f]{64}", read_record(folder, lesson))
                self.work[lesson] = self._work(notebook, lesson, version[0] if version else "")
        self.chosen = sorted(originals.keys() & read_record(folder, CHOSEN).split())
        self.without_solutions = self._without_solutions(earlier)
        for lesson in self.without_solutions:
            _remove_solutions(self.editions[lesson])
            self.current[lesson] = outline_of(self.editions[lesson], english[lesson])
        self.damaged = [lesson for lesson in self.saved if lesson not in self.work]
        outdated = [n for n, w in self.work.items() if w.origin.version != self.current[n].version]
        self.due = outdated + self.damaged

    def _parsed(self, lesson: str) -> cells.Notebook | None:
        notebook = cells.parse(self.saved[lesson])
        if notebook and json.detect_encoding(self.saved[lesson]) != "utf-8":
            self.repairs[lesson] = cells.serialize(notebook), "saved again as plain UTF-8"
        return notebook

    def _backup(self, lesson: str) -> cells.Notebook | None:
        """Jupyter writes over a notebook, and keeps its old contents under this name meanwhile."""
        try:
            data = (self.folder / f".~{lesson}.ipynb").read_bytes()
        except OSError:
            return None
        if notebook := cells.parse(data):
            self.repairs[lesson] = data, "a save was cut off, so the one before it is back in place"
        return notebook

    def _work(self, notebook: cells.Notebook, lesson: str, recorded: str = "") -> Work:
        known = [course[lesson] for course in self._courses if lesson in course]
        if not recorded and (language := cells.language(notebook)) != self.language:
            original = self._originals[lesson]
            known.append(outline_of(edition(original, language), edition(original, "en")))
        return Work(notebook, known, recorded)

    def _without_solutions(self, earlier: list[Outline]) -> set[str]:
        """An earlier release's lesson may not run, so it is updated even if it is a handout."""
        old = {n: work for n, work in self.work.items() if work.origin in earlier}
        found = {n for n, work in old.items() if _lacks_solutions(work.notebook, work.origin)}
        found |= self.current.keys() & read_record(self.folder, NO_SOLUTIONS).split()
        # Missing lessons, and those that had no exercises, follow the majority of the others.
        telling = found | {n for n, work in self.work.items() if work.origin.tasks}
        return found | (self.current.keys() - telling) if 2 * len(found) > len(telling) else found

    def path(self, lesson: str) -> Path:
        return self.folder / f"{lesson}.ipynb"

    def holds(self, lesson: str) -> bool:
        return os.path.lexists(self.path(lesson))

    def customized(self, lesson: str, work: Work) -> str | None:
        """Why the copy is no release's lesson, but somebody's own version of it."""
        if not work.recognized:
            return "it is no release's lesson"
        borrowed = {t.number for n, o in self.current.items() if n != lesson for t in o.tasks}
        if added := {t.number for t in work.tasks if t.id not in self._released_ids} - borrowed:
            return f"it has an exercise of its own, {min(added)}"
        theirs, ours = (work.notebook, work.origin), (self.editions[lesson], self.current[lesson])
        if _lacks_solutions(*theirs) and not _lacks_solutions(*ours):
            return "its solutions were taken out"
        return None

    def to_add(self) -> list[str]:
        """All missing lessons, unless they were left out: then only those that were renamed.

        A folder that lacks just one lesson of its release has most likely lost it.
        """
        if self.chosen:
            return [lesson for lesson in self.chosen if not self.holds(lesson)]
        plain = {n: w.origin.version for n, w in self.work.items() if not self.customized(n, w)}
        wanted = {n for n, work in self.renamed.values() if not self.customized(n, work)}
        wanted.update(read_record(self.folder, ADDING).split())
        held = {*plain, *wanted, *self.damaged, *self.unreadable}
        whole = not self.work or any(
            len({*course, *self._courses[0]} & self.current.keys() - held) <= 1
            for course in self._courses
            if any(n in course and course[n].version == plain[n] for n in plain)
        )
        return [n for n in self.current if not self.holds(n) and (whole or n in wanted)]

    def lesson_to_open(self) -> str:
        """The one that was last worked on, or else the first."""
        times = {n: self.path(n).stat().st_mtime_ns for n, w in self.work.items() if w.begun}
        first = next(filter(self.holds, self.current))
        return max(times, key=times.__getitem__, default=first)

    @cached_property
    def renamed(self) -> dict[str, tuple[str, Work]]:
        """From each name that the course does not use to the lesson that the file is a copy of."""
        found = {}
        for path in sorted(self.folder.glob("[!.]*.ipynb")):
            readable = path.stem not in self.current and path.is_file() and os.access(path, os.R_OK)
            if readable and (notebook := cells.parse(path.read_bytes())):
                copies = ((lesson, self._work(notebook, lesson)) for lesson in self.current)
                if copy := next((pair for pair in copies if pair[1].recognized), None):
                    found[path.name] = copy
        return found


def _lacks_solutions(notebook: cells.Notebook, outline: Outline) -> bool:
    numbers = {first["number"] for cell in notebook["cells"] if (first := cells.heading(cell))}
    solutions = sum(len(_SOLUTION.findall(cells.source(cell))) for cell in notebook["cells"])
    return 2 * solutions < sum(task.number in numbers for task in outline.tasks)


def _remove_solutions(notebook: cells.Notebook) -> None:
    for cell in notebook["cells"]:
        if not cells.is_code(cell):
            cell["source"] = _SOLUTION.sub("", cells.source(cell)).splitlines(keepends=True)
    notebook["cells"] = cells.filled_cells(notebook)


def language_in(folder: Path) -> str:
    """A folder that was passed on may have lost its hidden files. Then its lessons must tell."""
    if (folder / RECORDS).exists() or (folder / LANGUAGE_FILE).exists():
        return folder_language(folder)
    paths = (folder / path.name for path in find_lessons())
    found = (cells.parse(p.read_bytes()) for p in paths if p.is_file() and os.access(p, os.R_OK))
    return mode([cells.language(notebook) for notebook in found if notebook] or ["en"])


def require_lessons(folder: Path) -> None:
    """So that a mistyped name is neither reported on nor filled with lessons."""
    marks = [RECORDS, *(path.name for path in find_lessons())]
    if not any(os.path.lexists(folder / name) for name in marks):
        raise CourseError(
            f"there are no lessons in {folder}: name your lesson folder, or make one with "
            "`course lab`"
        )
