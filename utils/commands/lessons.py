"""course lab and course run."""

from argparse import Namespace
from pathlib import Path

from utils.commands.parsing import Commands, add_command


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, lab, "my-lessons")
    parser.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        type=Path,
        default=Path("my-lessons"),
        help="where your copies live; none is ever overwritten (default: my-lessons)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")

    parser = add_command(commands, run, "01_momentum 05_adam")
    parser.add_argument("lessons", metavar="LESSON", nargs="*", help="default: all of them")


def lab(arguments: Namespace) -> int:
    """Copy the lessons to a folder of your own, and open it in JupyterLab."""
    from utils.lessons.lab import open_lab

    return open_lab(arguments.folder, not arguments.no_browser)


def run(arguments: Namespace) -> int:
    """Run lessons without a browser, and say which pass."""
    from utils.lessons.run import run_lessons

    return run_lessons(arguments.lessons)
