"""Cells that show code from `utils/`, and keeping them equal to it.

Such a cell starts with a line like `# Source: utils/optim/rules.py`. The functions and classes
that it defines say which parts of that file it shows. A turn's solution is such a block in the
fold-outs, with any imports that it needs, and the turn's own cell is that block without its body.
"""

import ast
import re
from pathlib import Path

from utils.exercises.definitions import definitions

ROOT = Path(__file__).resolve().parents[1]
HEADER = re.compile(r"# Source: (utils/\S+\.py)\n")
SOLUTION = re.compile(r"(?<=```python\n)# Source: .*?(?=\n```)", re.DOTALL)


def _code_by_name(code: str) -> dict[str, str]:
    lines = code.splitlines()
    found = {}
    for name, node in definitions(code).items():
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            first = min(part.lineno for part in [node, *node.decorator_list])
            found[name] = "\n".join(lines[first - 1 : node.end_lineno])
    return found


def current_source(cell: str, root: Path = ROOT) -> str:
    """What the cell should hold today. One that shows no source comes back unchanged."""
    if not (header := HEADER.match(cell)):
        return SOLUTION.sub(lambda block: current_source(block[0], root), cell)
    available = _code_by_name((root / header[1]).read_text(encoding="utf-8"))
    imports = "".join(re.findall(r"(?m)^(?:from|import) .*\n+", cell))
    return header[0] + imports + "\n\n\n".join(available[name] for name in _code_by_name(cell))


def starter(fold_outs: str) -> str:
    """The solution down to the end of its docstring."""
    (solution,) = SOLUTION.findall(fold_outs)
    (function,) = (node for node in ast.parse(solution).body if isinstance(node, ast.FunctionDef))
    docstring = function.body[0]
    return "\n".join([*solution.splitlines()[1 : docstring.end_lineno], "    return ..."])
