"""A turn: a function that the learner writes, and that the rest of the lesson runs on."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial, wraps
from time import perf_counter
from types import FunctionType
from typing import Any

import numpy as np
from torch import Tensor

from utils.exercises.comparing import like
from utils.exercises.judging import Exercise
from utils.exercises.slips import wrong_form
from utils.exercises.tracebacks import in_lines, learners_error
from utils.exercises.trials import Trial
from utils.exercises.verdicts import CORRECT, NOT_ATTEMPTED, NOT_RIGHT, Verdict
from utils.language import translate
from utils.optim import State

SLOWEST = 6  # times the course's version; a Python loop over a batch takes a hundred times
UNNOTICED = 1e-3  # seconds
TIMINGS = 5  # of which the best counts, since another program can only add to a time


class Turn:
    """The notebook calls `function`. It runs the learner's answer if that can run, right or wrong.

    `judge` must end in a call of `settle`. `others` are the lesson's turns, by their names.
    """

    def __init__(
        self, exercise: Exercise, judge: Callable[[], None], others: dict[str, "Turn"]
    ) -> None:
        self.exercise, self._judge, self._others = exercise, judge, others
        self.function = wraps(exercise.right)(lambda *given, **named: self._call(given, named))
        self.offer(None)

    def offer(self, answer: Any) -> None:
        """It is judged by its check, or else when the lesson first calls it."""
        self.answer, self.is_wrong, self.has_warned = answer, False, False
        self._is_settled = False
        self._trial: Trial | None = None  # of the answer, while that is in use

    def settle(self, verdict: Verdict, trial: Trial | None) -> Verdict:
        """Choose whose version runs from now on, and add that to the verdict."""
        self._is_settled, self._trial = True, None
        if trial and verdict.status != NOT_ATTEMPTED and _has_the_right_form(trial):
            verdict, is_usable = self._at_full_size(verdict, trial)
            self._trial = trial if is_usable else None
        self.is_wrong = bool(self._trial) and verdict.status == NOT_RIGHT
        if not self._trial:
            whose = translate("The lesson goes on with the course's version.")
        elif self.is_wrong:
            whose = translate("The lesson runs on your version all the same: see what it does.")
        else:
            whose = translate("From here on, the lesson runs on your version.")
        return Verdict(verdict.status, in_lines(verdict.advice, whose))

    def _at_full_size(self, verdict: Verdict, trial: Trial) -> tuple[Verdict, bool]:
        """The check's inputs are small, and so hide an answer that would stall the lesson."""
        if not (workload := self.exercise.workload):
            return verdict, True
        usual_seconds = min(_seconds(workload, self.exercise.right) for _ in range(TIMINGS))
        allowed = UNNOTICED + SLOWEST * usual_seconds
        try:
            for _ in range(TIMINGS):
                if (seconds := _seconds(workload, partial(_run, trial))) < allowed:
                    return verdict, True
                if seconds > 1:
                    break
        except BaseException as error:  # an interruption too
            advice = translate("On an input of the lesson's size, your answer raised an error:")
            advice = in_lines(verdict.advice, advice, learners_error(error))
            return Verdict(NOT_RIGHT, advice), False
        slow = translate("But it is so slow that the lesson would keep you waiting.")
        usual = translate("Work on whole tensors at once, with no Python loop over their entries.")
        hint = translate(self.exercise.slow_hint) if self.exercise.slow_hint else usual
        note = f"{slow} {hint}" if verdict.status == CORRECT else ""
        return Verdict(verdict.status, in_lines(verdict.advice, note)), False

    def _call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if not self._is_settled:
            self._judge()
            if not self._trial:
                self._tell(translate("The lesson goes on with the course's version."))
        if not (trial := self._trial):
            return self._courses_version()(*arguments, **keywords)
        if self.is_wrong and not self.has_warned:
            self.has_warned = True
            wrong = translate(
                "Your version is not right yet, so the results may differ from the text."
            )
            self._tell(wrong, "✗")
        memories = [(a._memory, dict(a._memory)) for a in arguments if isinstance(a, State)]
        try:
            return _run(trial, *arguments, **keywords)
        except Exception as error:
            for memory, before in memories:
                memory.clear()
                memory.update(before)
            # If the call is at fault, and not the answer, this raises too.
            result = self._courses_version()(*arguments, **keywords)
            self._trial, self.is_wrong = None, False
            self._tell(translate("Your version raised an error, so the course's takes over."), "✗")
            print(learners_error(error))
            return result

    def _tell(self, message: str, mark: str = "○") -> None:
        print(f"{mark} `{self.exercise.name}`: {message}")

    def _courses_version(self) -> Callable[..., Any]:
        """Where it calls the function of another turn, it gets the lesson's."""
        right = self.exercise.right
        called = self._others.keys() & set(right.__code__.co_names)
        if not called:
            return right
        names = right.__globals__ | {name: self._others[name].function for name in called}
        version = FunctionType(right.__code__, names, argdefs=right.__defaults__)
        version.__kwdefaults__ = right.__kwdefaults__
        return version


def _has_the_right_form(trial: Trial) -> bool:
    pairs = zip(trial.calls, trial.reference.calls, strict=False)
    forms = (wrong_form(trial.name, given.result, wanted.result) for given, wanted in pairs)
    return trial.finished and not trial.lost_gradient and not any(forms)


def _seconds(workload: Callable[[Any], Any], function: Any) -> float:
    began = perf_counter()
    workload(function)
    return perf_counter() - began


def _run(trial: Trial, /, *arguments: Any, **keywords: Any) -> Any:
    """As in the check, an answer may work in place, and hold its numbers in any form."""
    if trial.changes_its_inputs:
        arguments = tuple(map(_copy, arguments))
        keywords = {name: _copy(value) for name, value in keywords.items()}
    result, model = trial.answer(*arguments, **keywords), trial.reference.first_result
    if not trial.needs_converting:
        return result
    converted = like(result, model, keep_gradient=True)
    inputs = *arguments, *keywords.values()
    given = next((a for a in inputs if isinstance(a, Tensor) and a.is_floating_point()), None)
    as_given = given is not None and isinstance(converted, Tensor) and converted.is_floating_point()
    return converted.to(given) if as_given else converted


def _copy(value: Any) -> Any:
    if isinstance(value, Tensor):
        return value.clone()
    return deepcopy(value) if isinstance(value, np.ndarray | list | dict) else value
