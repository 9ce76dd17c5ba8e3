"""Writing newer lessons into a learner's folder, so that stopping at any point loses nothing."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from utils.errors import CourseError, listed
from utils.language import LANGUAGE_FILE, folder_language
from utils.study import cells
from utils.study.carrying import carry
from utils.study.catalogue import find_lessons
from utils.study.outlines import RECORDS, record_course, write_record
from utils.study.survey import ADDING, NO_SOLUTIONS, Survey, language_in, require_lessons
from utils.vectors.atomic import make_folder, replacing

EARLIER = "earlier"


def update_folder(folder: Path) -> Iterator[str]:
    refuse_originals(folder)
    require_lessons(folder)
    survey = Survey(folder, language_in(folder))
    if not (survey.due or survey.to_add() or survey.unreadable or survey.repairs):
        yield f"The lessons in {folder} are up to date."
    yield from renew(survey)
    if not survey.chosen and (absent := [n for n in survey.current if not survey.holds(n)]):
        yield f"Not in this folder: {listed(absent)}. `course copy FOLDER LESSON…` adds them."
    if left := [*survey.unreadable, *(lesson for lesson in survey.due if _lock(survey, lesson))]:
        raise CourseError(f"could not update {', '.join(left)}")


def choose_language(folder: Path, language: str) -> None:
    """Copies in the other language are then out of date."""
    refuse_originals(folder)
    make_folder(folder)
    with replacing(folder / LANGUAGE_FILE) as file:
        file.write(f"{language}\n".encode())


def renew(survey: Survey) -> Iterator[str]:
    """Replace the older and damaged copies, add what is missing, and yield what there is to say."""
    folder, missing, due = survey.folder, survey.to_add(), survey.due
    yield from _repair(survey)
    if survey.language != folder_language(folder):
        choose_language(folder, survey.language)
    make_folder(folder / RECORDS)
    record_course(folder, survey.current)
    if missing:  # or half a course would pass for a chosen set of lessons
        write_record(folder, ADDING, "\n".join(missing))
    if survey.without_solutions:
        write_record(folder, NO_SOLUTIONS, "\n".join(sorted(survey.without_solutions)))
    reasons = {lesson: survey.customized(lesson, work) for lesson, work in survey.work.items()}
    reasons = {lesson: _lock(survey, lesson) or reasons.get(lesson) for lesson in survey.saved}
    for lesson, error in survey.unreadable.items():
        yield f"{lesson}: left as it is, since it cannot be read ({error})"
    for lesson, reason in reasons.items():
        if reason and lesson in due:
            yield f"{lesson}: left as it is, since {reason}. It is out of date, and may not run."
        elif not reason and lesson not in due:
            write_record(folder, lesson, survey.current[lesson].version)
    for name, (lesson, work) in survey.renamed.items():
        if work.origin.version != survey.current[lesson].version:
            yield f"{name!r} stays as it is. It is a copy of an older {lesson}, and may not run."

    due = sorted(lesson for lesson in due + missing if not reasons.get(lesson))
    writable = {*due, *(lesson for lesson in survey.work if not reasons[lesson])}
    for lesson, draft in carry(survey, due, writable).items():
        kept = _write(survey, lesson, cells.serialize(draft.notebook()))
        if lesson in survey.damaged:
            yield f"{lesson}: damaged, so its answers are NOT carried over; it is now {kept}"
        elif kept:
            yield f"{lesson}: updated; your old copy is {kept}"
        elif survey.saved:  # in a new folder, that goes without saying
            yield f"{lesson}: added"
        yield from (f"  {remark}" for remark in draft.remarks)
        write_record(folder, lesson, survey.current[lesson].version)
    (folder / RECORDS / ADDING).unlink(missing_ok=True)


def _repair(survey: Survey) -> Iterator[str]:
    for lesson, (data, how) in survey.repairs.items():
        if not _lock(survey, lesson):
            kept = _write(survey, lesson, data)
            survey.saved[lesson] = data
            yield f"{lesson}: {how}; the file as it was found is {kept}"


def refuse_originals(folder: Path) -> None:
    if folder.resolve() == find_lessons()[0].parent:
        raise CourseError(f"{folder} holds the course's originals: name another folder to study in")


def _lock(survey: Survey, lesson: str) -> str | None:
    """Why the file must not be written to. A link might lead to the course's original."""
    if survey.path(lesson).is_symlink():
        return "it is a link"
    return None if os.access(survey.path(lesson), os.W_OK) else "it is read-only"


def _write(survey: Survey, lesson: str, data: bytes) -> Path | None:
    """Returns where the old file is kept. That is on the disk before the new one is begun."""
    path, old = survey.path(lesson), survey.saved.get(lesson)
    kept = None if old is None else keep_earlier(path, old)
    before = path.stat() if path.exists() else None
    with replacing(path) as file:
        file.write(data)
        if (path.read_bytes() if path.exists() else None) != old:
            raise CourseError(f"{path} was saved just now: close JupyterLab, and try again")
    if before:  # the time tells which lesson was last worked on
        with suppress(OSError):
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    return kept


def keep_earlier(path: Path, data: bytes) -> Path:
    """Store a version of the file beside its other earlier ones, unless it is among them."""
    make_folder(path.parent / EARLIER)
    for number in count(1):
        kept = path.parent / EARLIER / (f"{path.stem}-{number}.ipynb" if number > 1 else path.name)
        if not os.path.lexists(kept):
            with replacing(kept) as file:
                file.write(data)
        if kept.is_file() and not kept.is_symlink() and kept.read_bytes() == data:
            break
    return kept
