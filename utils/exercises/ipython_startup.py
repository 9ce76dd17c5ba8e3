"""Answers an exercise or a check that is run in a fresh kernel, before the lesson's set-up cell.

An install copies this file to etc/ipython/startup, from where IPython runs it at every start. It
must therefore import nothing of the course until it meets such a cell, and leave no name behind.
"""


def _catch_early_cells(lines: list[str]) -> list[str]:
    import re

    from IPython import get_ipython

    shell, cell = get_ipython(), "".join(lines).strip()
    verdicts = "__import__('importlib').import_module('utils.exercises.verdicts')"
    if re.match(r"%%exercise \d+\.\d+", cell) and not shell.find_cell_magic("exercise"):
        return [f"print({verdicts}.run_the_cells_above())\n"]
    if re.fullmatch(r"check\(.\d+\.\d+.\) *(#.*)?", cell) and "check" not in shell.user_ns:
        return [f"{verdicts}.repeat_saved_verdict{cell.removeprefix('check')}\n"]
    return lines


__import__("IPython").get_ipython().input_transformers_cleanup.append(_catch_early_cells)
del _catch_early_cells
