"""Writing chosen lessons for a class. The folder records the choice, so that updates keep to it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from utils.errors import CourseError
from utils.study.catalogue import find_lessons
from utils.study.outlines import RECORDS, read_record, write_record
from utils.study.survey import CHOSEN, NO_SOLUTIONS, Survey, language_in
from utils.study.update import choose_language, refuse_originals, renew
from utils.vectors.atomic import make_folder


def copy_lessons(
    folder: Path, names: Sequence[str], language: str | None, solutions: bool
) -> Iterator[str]:
    """Adds to a folder, and never replaces a lesson: the old file would keep its solutions."""
    refuse_originals(folder)
    course = [path.stem for path in find_lessons()]
    asked = {path.stem for path in find_lessons([Path(name).stem for name in names])}
    held = {lesson for lesson in course if (folder / f"{lesson}.ipynb").exists()}
    if twice := sorted(asked & held):
        raise CourseError(f"{folder} already holds {', '.join(twice)}: name a new folder")
    spoken = language_in(folder)
    if held and language not in (None, spoken):
        raise CourseError(f"the lessons in {folder} are in another language: name a new folder")

    if language or spoken != "en":
        choose_language(folder, language or spoken)
    make_folder(folder / RECORDS)
    if not solutions:
        _extend(folder, NO_SOLUTIONS, asked)
    if names:
        _extend(folder, CHOSEN, asked | held)
    else:
        (folder / RECORDS / CHOSEN).unlink(missing_ok=True)
    survey = Survey(folder, language or spoken)
    yield from renew(survey)
    bare = asked <= survey.without_solutions
    count = f"{len(asked)} lesson{'s' * (len(asked) > 1)}"
    yield f"Wrote {count} to {folder}, {'without' if bare else 'with'} solutions."


def _extend(folder: Path, record: str, lessons: set[str]) -> None:
    write_record(
        folder, record, "\n".join(sorted({*read_record(folder, record).split(), *lessons}))
    )
