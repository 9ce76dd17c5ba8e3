"""Runs chosen statements of a lesson, so that an audit repeats the learner's own experiment."""

import ast

import nbformat
import torch

from utils.device import random_generator
from utils.exercises.definitions import definitions
from utils.study.catalogue import find_lessons


def names_from(lesson, wanted, *, seed):
    """On the CPU: the main path's imports, and its statements that define a `wanted` name."""
    names = {"device": torch.device("cpu"), "seed": seed, "generator": random_generator(seed)}
    for cell in nbformat.read(find_lessons([lesson])[0], as_version=4).cells:
        if cell.source.startswith("## Summary"):
            break
        if cell.cell_type == "code" and cell.source[0] != "%":
            for node in ast.parse(cell.source).body:
                code = ast.unparse(node)
                if isinstance(node, ast.Import | ast.ImportFrom) or {*wanted.split()} & {
                    *definitions(code)
                }:
                    exec(code, names)
    return names
