"""The `course` command: parse the arguments, run one command, and report mistakes in a line."""

import io
import os
import sys
import warnings
from collections.abc import Sequence

from utils.commands.parsing import Parser, printable
from utils.errors import CourseError


def build_parser() -> Parser:
    from utils.commands import download, lessons, query, train

    parser = Parser(
        prog="course",
        description="Momentum to GloVe: study the lessons, and train word vectors of your own.",
        epilog="example:\n  course train my-texts/ -o vectors.npz\n"
        "  course similar vectors.npz river",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (lessons, train, query, download):
        module.add_commands(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe may lack 芯片
    try:
        parser = build_parser()
        arguments = parser.parse_args(argv)
        if "run" not in arguments:
            parser.print_help()
            return 0
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _tell(f"warning: {message}")
            status = arguments.run(arguments)
        sys.stdout.flush()
        return status or 0
    except CourseError as error:
        _tell(str(error))
        return 1
    except MemoryError:
        _tell("out of memory: use less text, a smaller --dim or a higher --min-count")
        return 1
    except KeyboardInterrupt:
        _tell("interrupted")
        return 130
    except BrokenPipeError:  # as with `| head`; keep Python's last flush from failing too
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _tell(message: str) -> None:
    print(f"course: {printable(message)}", file=sys.stderr)
