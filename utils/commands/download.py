"""course download."""

from argparse import Namespace

from utils.commands.parsing import Commands, add_command
from utils.vectors.downloads import GLOVE_DIMENSIONS, fetch_glove, fetch_text8


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, download, "glove.6B --dim 50")
    parser.add_argument("name", choices=["text8", "glove.6B"], help="a text, or published vectors")
    parser.add_argument(
        "--dim", type=int, choices=GLOVE_DIMENSIONS, default=100, help="of glove.6B (default: 100)"
    )


def download(arguments: Namespace) -> None:
    """Fetch text8 or glove.6B once, and print where the file is."""
    print(fetch_text8() if arguments.name == "text8" else fetch_glove(arguments.dim))
