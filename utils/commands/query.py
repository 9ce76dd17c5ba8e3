"""course similar, course analogy and course evaluate."""

import math
from argparse import Namespace
from pathlib import Path
from typing import Any

from utils.commands.parsing import Commands, add_command, printable
from utils.errors import warn
from utils.vectors import WordVectors, score_analogies, score_similarity
from utils.vectors.scores import ANALOGIES, PAIR_SETS


def add_commands(commands: Commands) -> None:
    similar_parser = add_command(commands, similar, "vectors.npz river")
    analogy_parser = add_command(commands, analogy, "vectors.npz man king woman")
    evaluate_parser = add_command(commands, evaluate, "vectors.npz --pairs my-pairs.csv")
    for parser in (similar_parser, analogy_parser, evaluate_parser):
        parser.add_argument("file", metavar="FILE", help="word2vec, GloVe or .npz vectors")
        parser.add_argument("--limit", metavar="N", type=int, help="read only the first N words")
    for parser in (similar_parser, analogy_parser):
        parser.add_argument(
            "-n", "--count", metavar="N", type=int, default=10, help="words to list (default: 10)"
        )
    similar_parser.add_argument("word", metavar="WORD")
    for name in "abc":
        analogy_parser.add_argument(name, metavar=name.upper())
    for option, row in [("--pairs", "two words and a rating"), ("--analogies", "four words")]:
        evaluate_parser.add_argument(
            option,
            metavar="SET",
            action="append",
            default=[],
            help=f"your own file, with {row} a line; may be repeated",
        )
    evaluate_parser.add_argument("--encoding", metavar="NAME", help="of your sets (default: utf-8)")
    evaluate_parser.add_argument("--column", metavar="NAME", help="that holds your pairs' ratings")


def similar(arguments: Namespace) -> None:
    """List the words nearest to WORD, with their cosines."""
    _print_ranking(_load(arguments).most_similar(arguments.word, arguments.count))


def analogy(arguments: Namespace) -> None:
    """A is to B as C is to what?"""
    _print_ranking(_load(arguments).analogy(arguments.a, arguments.b, arguments.c, arguments.count))


def evaluate(arguments: Namespace) -> None:
    """Score vectors on the shipped sets, or on your own."""
    vectors = _load(arguments)
    own = arguments.pairs or arguments.analogies
    rows: list[tuple[Any, str, float, Any]] = []
    for name in arguments.pairs if own else PAIR_SETS:
        pairs = score_similarity(vectors, name, arguments.encoding, arguments.column)
        rows.append((name, "Spearman", pairs.spearman, pairs))
    for name in arguments.analogies if own else [ANALOGIES]:
        score = score_analogies(vectors, name, encoding=arguments.encoding if own else None)
        rows.append((name if own else "analogies", "accuracy", score.accuracy, score))
    names = [printable(Path(row[0]).name) for row in rows]
    for name, (_, measure, value, result) in zip(names, rows, strict=True):
        shown = "none" if math.isnan(value) else f"{value:.3f}"
        print(
            f"{name:<{max(map(len, names))}}  {measure} {shown:>6}  "
            f"{result.coverage:.0%} covered ({result.covered:,} of {result.total:,})"
        )
        if result.why_low and not own:  # a user's own set has said so already
            warn(result.why_low)


def _load(arguments: Namespace) -> WordVectors:
    return WordVectors.load(arguments.file, arguments.limit)


def _print_ranking(ranking: list[tuple[str, float]]) -> None:
    for word, cosine in ranking:
        print(f"{printable(word)}\t{cosine:.3f}")
