"""course train."""

from argparse import Namespace
from pathlib import Path

from utils.commands.parsing import Commands, add_command, printable
from utils.device import DEVICES
from utils.errors import CourseError
from utils.progress import progress_bar
from utils.text import Corpus
from utils.text.reading.corpora import TOKENS, read_corpus
from utils.text.reading.decoding import NoText
from utils.text.reading.files import list_files
from utils.text.reading.kinds import Reader
from utils.vectors.formats import check_destination

# Name, type, placeholder and help. An option that is left out gets its default from train().
OPTIONS = [
    ("model", str, "NAME", "skipgram (default), cbow, fasttext or glove"),
    ("dim", int, "N", "numbers in a vector (default: 100)"),
    ("window", int, "N", "context words on each side (default: 5; glove: 10)"),
    ("negatives", int, "N", "noise words for each true one (default: 5)"),
    ("min_count", int, "N", "leave out words that occur less often (default: 5)"),
    ("sample", float, "T", "for subsampling, 0 for none (default: 1e-4; more on little text)"),
    ("xmax", float, "X", "glove gives full weight to counts from here up (default: 10)"),
    ("epochs", int, "N", "passes over the text (default: suits the model and the text)"),
    ("lr", float, "X", "learning rate (default: suits the model)"),
    ("threads", int, "N", "default: all cores"),
    ("seed", int, "N", "makes the result repeatable on the CPU"),
    ("device", str, "NAME", f"{', '.join(DEVICES)} (default: auto)"),
    ("backend", str, "NAME", "auto, compiled, fused, torch (default: the fastest)"),
]
READING = ("encoding", "column", "tokens", "keep", "plain")


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, train, "my-texts/ book.txt.gz -o vectors.npz --model fasttext")
    parser.add_argument(
        "texts", metavar="TEXT", nargs="+", help="files or folders; .gz, .bz2, .xz and .zip too"
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        required=True,
        help="ends in .npz, or in word2vec's .txt, .vec or .bin, optionally with .gz",
    )
    for name, kind, shown, text in OPTIONS:
        parser.add_argument(f"--{name.replace('_', '-')}", type=kind, metavar=shown, help=text)
    reading = parser.add_argument_group("reading the text")
    reading.add_argument("--encoding", metavar="NAME", help="as in gbk (default: utf-8)")
    reading.add_argument("--column", metavar="NAME", help="the text of a table or of JSON Lines")
    reading.add_argument(
        "--tokens", choices=TOKENS, default="words", help="spaces: keep each token as typed"
    )
    reading.add_argument(
        "--keep", metavar="FILE", default=(), help="words never to cut, one a line"
    )
    reading.add_argument(
        "--plain", action="store_true", help="take files as they stand, with all tags and line ends"
    )


def train(arguments: Namespace) -> None:
    """Train word vectors on raw text, in any language."""
    from utils import training
    from utils.training.hardware import named_device
    from utils.training.options import MIN_COUNT, Options

    output = arguments.output.expanduser()
    check_destination(output)
    _refuse_to_replace_input(output, arguments)
    given = {name: vars(arguments)[name] for name, *_ in OPTIONS}
    options = {name: value for name, value in given.items() if value is not None}
    named_device(Options(**options))  # refuses bad options before the text is read
    min_count = options.get("min_count", MIN_COUNT)

    reading = {name: vars(arguments)[name] for name in READING}
    with progress_bar(desc="reading", unit=" characters", unit_scale=True) as bar:
        corpus = read_corpus(arguments.texts, min_count, report=bar.update, **reading)
    _describe(corpus, min_count)
    vectors = training.train(corpus, **options)
    vectors.save(output)
    print(f"Saved {len(vectors):,} vectors of {vectors.dim} numbers in {printable(str(output))}")


def _refuse_to_replace_input(output: Path, arguments: Namespace) -> None:
    """The vectors of an earlier run may lie in the folder of texts; they are not read."""
    inputs = list_files([*arguments.texts, *([arguments.keep] if arguments.keep else [])])
    same = [named for path, named in inputs if output.exists() and path.samefile(output)]
    if any(same) or same and _holds_text(output, arguments.encoding):
        raise CourseError(f"the output {output} is also an input: save it somewhere else")


def _holds_text(path: Path, encoding: str | None) -> bool:
    try:
        return bool(next(Reader(encoding, plain=True).read_files([path])))
    except NoText:
        return False


def _describe(corpus: Corpus, min_count: int) -> None:
    tokens, sources = len(corpus.ids) + corpus.rare_tokens, corpus.sources
    origin = printable(sources[0]) if len(sources) == 1 else f"{len(sources):,} files"
    print(f"Read {tokens:,} tokens from {origin}")
    print(
        f"Vocabulary: {len(corpus.words):,} words with a count of at least {min_count}, "
        f"{len(corpus.ids) / tokens:.0%} of the tokens ({', '.join(corpus.words[:5])}, ...)",
        flush=True,
    )
