"""What a cell defines, and what it uses."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import cache
from symtable import symtable

_IPYTHONS_LINE = re.compile(r"(?m)^%time +|^[%!].*")  # what is timed is Python
_UNREADABLE = SyntaxError, ValueError, RecursionError, MemoryError
_OWN_SCOPE = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@cache
def definitions(cell: str) -> dict[str, ast.stmt]:
    """Each global name that the cell sets or imports, with the last top-level statement that does.

    Line numbers count from the cell's first line. A half-written cell is read line by line.
    """
    found = _parsed(cell) or [
        ast.increment_lineno(statement, above)
        for above, line in enumerate(cell.split("\n"))
        for statement in _begun_by(line)
    ]
    return {name: statement for statement in found for name in _names_set(statement)}


@cache
def uses(cell: str) -> set[str]:
    """The global names that the cell reads. In what is not Python, any word may be one."""
    try:
        scopes = [symtable(_IPYTHONS_LINE.sub("", cell), "", "exec")]
    except _UNREADABLE:
        return set(re.findall(r"\w+", cell))
    for scope in scopes:
        scopes += scope.get_children()
    names = (name for scope in scopes for name in scope.get_symbols())
    read = {name.get_name() for name in names if name.is_global() and name.is_referenced()}
    updated = re.findall(r"(?m)^\s*(\w+) *[-+*/|&@]+=", cell)  # symtable counts these as set only
    return {*read, *updated, *re.findall(r"\w+", " ".join(_IPYTHONS_LINE.findall(cell)))}


def revisions(cell: str) -> set[str]:
    """The names that the cell first sets from their earlier value, as in `x = 2 * x`."""
    first = {name: line for line in reversed(_parsed(cell)) for name in _names_set(line)}
    assigned = {
        n: line for n, line in first.items() if isinstance(line, ast.Assign | ast.AugAssign)
    }
    return {name for name, line in assigned.items() if name in uses(ast.unparse(line))}


def imports(cell: str) -> dict[str, str]:
    """For each name that the cell imports, a line that imports it alone."""
    lines = {}
    for name, statement in definitions(cell).items():
        if isinstance(statement, ast.Import | ast.ImportFrom):
            alone = copy(statement)
            alone.names = [alias for alias in alone.names if name in _names_set(alias)]
            lines[name] = ast.unparse(alone)
    return lines


def _parsed(cell: str) -> list[ast.stmt]:
    with suppress(*_UNREADABLE):
        return ast.parse(_IPYTHONS_LINE.sub("", cell)).body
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
