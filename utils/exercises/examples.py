"""For a wrong answer whose slip is not recognised: one small input, and both results."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from utils.exercises.trials import Call, Trial, is_function
from utils.language import translate
from utils.optim import State

_MOST_LETTERS = 400  # of the input, and of each result
_MOST_STEPS = 3  # shown of a run, in which each call depends on the ones before


def smallest_example(trial: Trial, differing: Sequence[int], *, only_small: bool) -> str:
    """`differing` are the positions of the calls that went wrong."""
    large = {n for n in differing if _is_hard_to_show(trial, trial.calls[n])}
    runs = {n: _run_up_to(n, trial.calls) for n in differing if not (only_small and n in large)}
    if not runs:
        return ""
    n = min(runs, key=lambda n: (n in large, len(runs[n])))
    earlier = ["…"] if len(runs[n]) > _MOST_STEPS else []
    inputs = earlier + [_cut(_call_text(trial, call)) for call in runs[n][-_MOST_STEPS:]]
    for digits in (4, 8, 16):
        wanted, given = (
            _text(calls[n].result, digits) for calls in (trial.reference.calls, trial.calls)
        )
        if wanted != given:
            break
    return "\n".join(
        [
            translate("It differs on this input:"),
            *(f"  {call}" for call in inputs),
            "  " + translate("expected: {value}").format(value=_cut(wanted)),
            "  " + translate("yours: {value}").format(value=_cut(given)),
        ]
    )


def _is_hard_to_show(trial: Trial, call: Call) -> bool:
    return len(_call_text(trial, call)) > _MOST_LETTERS or any(map(is_function, call.arguments))


def _run_up_to(n: int, calls: Sequence[Call]) -> list[Call]:
    """Call `n`, after the earlier ones that had the same `state`."""
    states = [value for value in calls[n].arguments if isinstance(value, State)]
    earlier = [c for c in calls[:n] if any(v is s for v in c.arguments for s in states)]
    return [*earlier, calls[n]]


def _call_text(trial: Trial, call: Call) -> str:
    names = _parameter_names(trial.answer) + [""] * len(call.arguments)
    parts = [
        f"{name}={_text(value)}" if name and not isinstance(value, State) else _text(value)
        for name, value in [*zip(names, call.arguments, strict=False), *call.keywords.items()]
    ]
    return f"{trial.name}({', '.join(parts)})"


def _parameter_names(function: Callable[..., Any]) -> list[str]:
    with suppress(ValueError):  # a built-in function may have no signature
        parameters = inspect.signature(function).parameters.values()
        return [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
    return []


def _text(value: Any, digits: int = 4) -> str:
    """A plain value, on one line."""
    if isinstance(value, np.ndarray | list):
        items = value[:_MOST_LETTERS]
        return f"[{', '.join(_text(item, digits) for item in items)}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key!r}: {_text(item, digits)}' for key, item in value.items())}}}"
    if isinstance(value, float | np.floating):
        return f"{value:z.{digits}g}"
    if isinstance(value, State):
        return "state"
    if inspect.isfunction(value):
        return value.__name__
    return repr(value.item() if isinstance(value, np.generic) else value)


def _cut(text: str) -> str:
    return text if len(text) <= _MOST_LETTERS else text[:_MOST_LETTERS] + "…"
