"""What a cell defines."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy

_OWN_SCOPE = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def definitions(cell: str) -> dict[str, ast.stmt]:
    """Each global name that the cell sets or imports, with the last top-level statement that does.

    Line numbers count from the cell's first line. A half-written cell is read line by line.
    """
    code = re.sub(r"(?m)^[%!].*", "", cell)  # IPython's own lines
    statements = _parsed(code) or [
        ast.increment_lineno(statement, above)
        for above, line in enumerate(code.split("\n"))
        for statement in _begun_by(line)
    ]
    return {name: statement for statement in statements for name in _names_set(statement)}


def imports(cell: str) -> dict[str, str]:
    """For each name that the cell imports, a line that imports it alone."""
    lines = {}
    for name, statement in definitions(cell).items():
        if isinstance(statement, ast.Import | ast.ImportFrom):
            alone = copy(statement)
            alone.names = [alias for alias in alone.names if name in _names_set(alias)]
            lines[name] = ast.unparse(alone)
    return lines


def _parsed(code: str) -> list[ast.stmt]:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.parse(code).body
    return []


def _begun_by(line: str) -> list[ast.stmt]:
    head = re.split(r"[=(:]", line)[0]
    completed = _parsed(f"{head} = ...") if line.startswith("=", len(head)) else []
    return _parsed(line) or completed or _parsed(f"{head}(): ...")


def _names_set(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, _OWN_SCOPE):
        for child in ast.iter_child_nodes(node):
            yield from _names_set(child)
