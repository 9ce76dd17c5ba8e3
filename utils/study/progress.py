"""Which exercises a folder's saved notebooks show as solved, and which one is next."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from utils.study.survey import Survey, require_lessons
from utils.study.work import OPEN, SOLVED, UNCHECKED, WRONG, Work

COLUMNS = "folder", "lesson", "exercises", "solved", "not right", "to check", "note"


def progress_report(folder: Path) -> Iterator[str]:
    require_lessons(folder)
    survey = Survey(folder)  # in either language, since the editions have the same code cells
    width = max(map(len, [*survey.current, *survey.renamed])) + 2
    everything = []
    for lesson, outline in survey.current.items():
        if survey.chosen and lesson not in survey.chosen and not survey.holds(lesson):
            continue
        if work := survey.work.get(lesson):
            states = _states(work)
            summary = _summary(states)
        else:
            states = {task.number: OPEN for task in outline.tasks}
            summary = _absence(survey, lesson)
        everything += [(lesson, number, state) for number, state in states.items()]
        yield f"{lesson:{width}}{summary}"
    for name, (lesson, work) in survey.renamed.items():
        yield f"{name:{width}}{_summary(_states(work))}; a copy of {lesson}, not in the total"

    unsolved = [(lesson, number) for lesson, number, state in everything if state != SOLVED]
    yield ""
    yield f"Solved {len(everything) - len(unsolved)} of {len(everything)} exercises, as last saved."
    if any(state == UNCHECKED for *_, state in everything):
        yield f'"{UNCHECKED}": no verdict on that answer is saved. Run it and its check, and save.'
    if at_hand := [(lesson, number) for lesson, number in unsolved if survey.holds(lesson)]:
        lesson, number = at_hand[0]
        yield f"Next: exercise {number} in {lesson}.ipynb"


def class_table(folders: Sequence[Path]) -> list[tuple[str | int, ...]]:
    """`COLUMNS` for each folder, and each lesson that one of them holds or is meant to hold."""
    rows: dict[tuple[Path, str], tuple[str | int, ...]] = {}
    expected = set()
    for folder in folders:
        survey = Survey(folder)
        for lesson, outline in survey.current.items():
            copies = [(name, work) for name, (of, work) in survey.renamed.items() if of == lesson]
            name, work = max(copies, key=lambda copy: len(copy[1].answers), default=("", None))
            note = f"saved as {name}" if work else _absence(survey, lesson)
            named = survey.work.get(lesson)
            if named and (not work or len(named.answers) >= len(work.answers)):
                work, note = named, f"also saved as {name}" if work else ""
            states = [*_states(work).values()] if work else [OPEN] * len(outline.tasks)
            counts = map(states.count, (SOLVED, WRONG, UNCHECKED))
            rows[folder, lesson] = str(folder), lesson, len(states), *counts, note
            if work or survey.holds(lesson) or lesson in survey.chosen:
                expected.add(lesson)
    if not expected:
        require_lessons(folders[0])
    return [row for (_, lesson), row in rows.items() if lesson in expected]


def _states(work: Work) -> dict[str, str]:
    return {task.number: work.state(task) for task in work.tasks}


def _summary(states: dict[str, str]) -> str:
    if not states:
        return "no exercises"
    parts = [f"{list(states.values()).count(SOLVED)} of {len(states)} solved"]
    for wanted in (WRONG, UNCHECKED):
        if numbers := [number for number, state in states.items() if state == wanted]:
            parts.append(f"{wanted}: {', '.join(numbers)}")
    return "; ".join(parts)


def _absence(survey: Survey, lesson: str) -> str:
    if lesson in survey.unreadable:
        return f"cannot be read: {survey.unreadable[lesson]}"
    return "damaged: not a whole notebook" if survey.holds(lesson) else "not in this folder"
