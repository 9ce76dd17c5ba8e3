"""course lab, copy, progress, update and run."""

import csv
import io
import sys
import unicodedata
from argparse import Namespace
from pathlib import Path

from utils.commands.parsing import Commands, Parser, add_command, printable
from utils.errors import CourseError
from utils.language import LANGUAGES

FOLDER = "my-lessons"


def add_commands(commands: Commands) -> None:
    parser = _with_folder(add_command(commands, lab, FOLDER))
    parser.add_argument(
        "--language",
        choices=LANGUAGES,
        help="English or Chinese; the folder remembers it, and your work is carried over",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")

    parser = add_command(commands, copy, "week-1 0 1 2 --no-solutions")
    parser.add_argument("folder", metavar="DIR", type=Path, help="the folder to write")
    parser.add_argument("lessons", metavar="LESSON", nargs="*", help="default: all of them")
    parser.add_argument("--language", choices=LANGUAGES, help="English or Chinese")
    parser.add_argument("--no-solutions", action="store_true", help="leave out the solutions")

    parser = add_command(commands, progress, "handed-in/* --csv")
    where = f"one lesson folder or several (default: {FOLDER})"
    parser.add_argument("folders", metavar="DIR", nargs="*", type=Path, help=where)
    parser.add_argument("--csv", action="store_true", help="a row for each folder and lesson")

    _with_folder(add_command(commands, update, FOLDER))

    parser = add_command(commands, run, "01_momentum 05_adam")
    parser.add_argument("lessons", metavar="LESSON", nargs="*", help="default: all of them")


def _with_folder(parser: Parser) -> Parser:
    where = "where your copies of the lessons live (default: %(default)s)"
    parser.add_argument("folder", metavar="DIR", nargs="?", type=Path, default=FOLDER, help=where)
    return parser


def lab(arguments: Namespace) -> int:
    """Copy the lessons to a folder of your own, or update it, and open it in JupyterLab."""
    from utils.study.lab import open_lab
    from utils.study.update import choose_language

    if arguments.language:
        choose_language(arguments.folder, arguments.language)
    return open_lab(arguments.folder, not arguments.no_browser)


def copy(arguments: Namespace) -> None:
    """Write a folder of chosen lessons, such as a handout for a class, and start nothing."""
    from utils.study.handout import copy_lessons

    options = arguments.language, not arguments.no_solutions
    for line in copy_lessons(arguments.folder, arguments.lessons, *options):
        print(printable(line))


def progress(arguments: Namespace) -> None:
    """List the exercises that the saved notebooks show as solved, and name the next one."""
    from utils.study.progress import COLUMNS, class_table, progress_report

    folders = arguments.folders or [Path(FOLDER)]
    if len(folders) == 1 and not arguments.csv:
        print(*map(printable, progress_report(folders[0])), sep="\n")
        return
    if absent := [folder for folder in folders if not folder.is_dir()]:
        raise CourseError(f"{absent[0]} is not a folder")
    rows = [COLUMNS, *class_table(folders)]
    if arguments.csv:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        writer = csv.writer(sys.stdout, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writerows([_as_text(v) if isinstance(v, str) else v for v in row] for row in rows)
        return
    table = [[printable(str(value)) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _as_text(cell: str) -> str:
    """A student names the folder, and a spreadsheet would run a name that looks like a formula."""
    start = unicodedata.normalize("NFKC", cell).lstrip()
    return "'" * start.startswith(("=", "+", "-", "@")) + printable(cell)


def update(arguments: Namespace) -> None:
    """Bring in newer lessons with all your work in them. The old files are kept in DIR/earlier."""
    from utils.study.update import update_folder

    for line in update_folder(arguments.folder):
        print(printable(line), flush=True)


def run(arguments: Namespace) -> int:
    """Run lessons without a browser, and say which pass."""
    from utils.study.run import run_lessons

    return run_lessons(arguments.lessons)
