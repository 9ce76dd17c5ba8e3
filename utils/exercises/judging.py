"""Judges an answer by what it does, so that any right way to write it passes."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from typing import Any

from utils.exercises.comparing import plain, same
from utils.exercises.examples import smallest_example
from utils.exercises.slips import wrong_direction, wrong_form
from utils.exercises.tracebacks import in_lines, last_return, learners_error, learners_lines
from utils.exercises.trials import (
    Blank,
    Call,
    Trial,
    Unusable,
    is_blank,
    is_function,
    reference_run,
)
from utils.exercises.verdicts import CORRECT, NOT_ATTEMPTED, NOT_RIGHT, Verdict
from utils.language import translate


class TooEarly(Exception):
    """An answer cannot be judged until the cells above it have run."""


@dataclass(frozen=True)
class Exercise:
    name: str  # the variable or function that holds the learner's answer
    right: Any = None
    mistakes: Sequence[tuple[Any, str]] = ()  # usual wrong answers, each with its hint
    hint: str = ""  # for any other wrong value, or a function that no small input shows to be wrong
    observe: Callable[[Any], Any] = lambda answer: answer  # runs an answer on fresh inputs
    buggy: Any = None  # in "find the bug": the version that the learner starts from
    rtol: float = 1e-5
    atol: float = 1e-8
    # For a project, in place of `right`: scores what `observe` makes of the answer.
    judge_by_result: Callable[[Any], Verdict] | None = None
    turn: bool = False  # the lesson runs on the answer, or else on `right`
    workload: Callable[[Any], Any] | None = None  # calls a turn's function as the lesson will
    slow_hint: str = ""  # how to make it fast, where the general advice would not do


def judge_trial(
    exercise: Exercise, trial: Trial, line: str = "", to_come: Set[str] = frozenset()
) -> Verdict:
    """`line` quotes where a plain value was set. `to_come` are names from cells not yet run.

    Whatever else the answer does, this returns; if it needs one of those, it raises `TooEarly`.
    """
    if is_blank(answer := trial.answer):
        return Verdict(NOT_ATTEMPTED)
    line = last_return(answer) if is_function(answer) else line
    if advice := _wrong_kind(exercise, answer):
        return Verdict(NOT_RIGHT, in_lines(advice, line))
    try:
        if not exercise.judge_by_result:
            trial.reference = reference_run(exercise.observe, exercise.right)
        result = trial.observed(exercise.observe)
        if exercise.judge_by_result:
            return exercise.judge_by_result(result)
        return _compared(exercise, trial, plain(result), line)
    except Blank as reason:
        return Verdict(NOT_ATTEMPTED, str(reason))
    except Unusable as reason:
        return Verdict(NOT_RIGHT, in_lines(str(reason), line))
    except BaseException as error:  # an interruption and `sys.exit()` too
        if is_too_early(error, to_come):
            raise TooEarly from error
        return _after_error(error, trial, line)


def is_too_early(error: BaseException, to_come: Set[str]) -> bool:
    return type(error) is NameError and error.name in to_come


def _wrong_kind(exercise: Exercise, answer: Any) -> str:
    if answer is None:
        advice = translate("`{name}` is None. Give it the result itself: `print` returns nothing.")
    elif is_function(exercise.right) and not callable(answer):
        advice = translate("`{name}` must be a function, since the check tries several inputs.")
    elif is_function(answer) and not callable(exercise.right) and not exercise.judge_by_result:
        advice = translate("`{name}` must be a value, not a function. Write `{name} = …`.")
    else:
        return ""
    return advice.format(name=exercise.name)


def _compared(exercise: Exercise, trial: Trial, result: Any, line: str) -> Verdict:
    tolerance, right = (exercise.rtol, exercise.atol), trial.reference.observed
    if same(result, right, *tolerance):
        if exercise.turn:  # right numbers in a form that the lesson cannot run on
            return Verdict(CORRECT, _returned_form(trial))
        note = translate(
            "It returns a NumPy array, though. To use it in the lesson, wrap that in "
            "`torch.as_tensor`."
        )
        return Verdict(CORRECT, in_lines(note, line) if trial.gave_numpy else "")
    if exercise.buggy is not None and same(result, exercise.observe(exercise.buggy), *tolerance):
        return Verdict(NOT_ATTEMPTED, translate("The bug is still there."))
    for wrong, hint in exercise.mistakes:
        if same(result, exercise.observe(wrong), *tolerance):
            return Verdict(NOT_RIGHT, translate(hint))
    form = (
        _returned_form(trial) if callable(trial.answer) else wrong_form(trial.name, result, right)
    )
    if form:
        return Verdict(NOT_RIGHT, in_lines(form, line))
    if trial.unwritten:
        advice = translate("Your rule reads `{name}` but never sets it, so it stays zero.")
        return Verdict(NOT_RIGHT, advice.format(name=trial.unwritten))
    given = trial.calls[0] if trial.calls else Call([], {}, result)
    wanted = trial.reference.calls[0] if trial.calls else Call([], {}, right)
    slip = wrong_direction(given, wanted, *tolerance)
    wrong_calls = _wrong_calls(trial, result, *tolerance)
    example = smallest_example(trial, wrong_calls, only_small=bool(exercise.hint))
    return Verdict(NOT_RIGHT, slip or example or translate(exercise.hint))


def _wrong_calls(trial: Trial, result: Any, rtol: float, atol: float) -> list[int]:
    """Where the observer notes one thing for each call, it may forgive a result that differs."""
    right, pairs = trial.reference.observed, zip(trial.calls, trial.reference.calls, strict=False)
    wrong = [n for n, (a, b) in enumerate(pairs) if not same(a.result, b.result, rtol, atol)]
    if wrong and isinstance(result, list) and len(result) == len(right) == len(trial.calls):
        return [n for n in wrong if not same(result[n], right[n], rtol, atol)]
    return wrong


def _returned_form(trial: Trial) -> str:
    if not trial.calls:
        return ""
    form = wrong_form(trial.name, trial.calls[0].result, trial.reference.calls[0].result)
    if trial.lost_gradient and not form:
        return translate("No gradient can pass through your result. Keep it a tensor throughout.")
    return form


def _after_error(error: BaseException, trial: Trial, line: str) -> Verdict:
    if isinstance(error, KeyboardInterrupt):
        return Verdict(NOT_RIGHT, learners_error(error))
    where = learners_lines(error)
    if "'ellipsis'" in str(error) or "not ellipsis" in str(error):
        advice = translate("A `...` is still waiting for your code.")
        return Verdict(NOT_ATTEMPTED, in_lines(advice, where))
    # A result of the wrong form often comes back as the next input, and fails only then.
    if form := _returned_form(trial):
        return Verdict(NOT_RIGHT, in_lines(form, line))
    if where:
        advice = translate("Trying your answer raised an error:")
        return Verdict(NOT_RIGHT, in_lines(advice, learners_error(error)))
    advice = translate("The check cannot use what `{name}` gives:").format(name=trial.name)
    return Verdict(NOT_RIGHT, in_lines(advice, line, learners_error(error)))
