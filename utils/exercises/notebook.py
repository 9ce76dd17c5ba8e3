"""The `%%exercise` cell magic and `check`, which together never let an answer stop Run All."""

import __future__

import ast
import builtins
import linecache
import re
from collections.abc import Callable, Set
from contextlib import nullcontext
from functools import partial
from typing import Any

from IPython import get_ipython

from utils.exercises.definitions import definitions
from utils.exercises.edited_cells import edited_functions, restored
from utils.exercises.judging import Exercise, TooEarly, is_too_early, judge_trial
from utils.exercises.output_limit import limited_output
from utils.exercises.own_names import OwnNames
from utils.exercises.session import Place, Run, Session
from utils.exercises.tracebacks import in_lines, input_method_hint, learners_error, quoted_line
from utils.exercises.trials import Trial
from utils.exercises.turns import Turn
from utils.exercises.verdicts import (
    CORRECT,
    NOT_ATTEMPTED,
    NOT_RIGHT,
    Verdict,
    repeat_saved_verdict,
    run_the_cells_above,
    show_verdict,
)
from utils.language import translate


def switch_on_exercises(find_place: Callable[[str], Place]) -> None:
    shell = get_ipython()
    if "exercises" not in shell.meta:
        shell.meta.exercises = session = Session(find_place, len(_history()))
        shell.events.register("pre_run_cell", session.before_each_cell)
        shell.register_magic_function(run_exercise_cell, "cell", "exercise")


def _session() -> Session:
    return get_ipython().meta.exercises


def _history() -> list[str]:
    return list(get_ipython().history_manager.input_hist_raw)


def _names_to_come(number: str) -> Set[str]:
    """Those of the cells above the exercise that have not been run."""
    return _session().place(number).names_above - get_ipython().user_ns.keys()


def run_exercise_cell(line: str, cell: str) -> Any:
    """Run a learner's cell, and print an error in it instead of raising it."""
    session, names = _session(), get_ipython().user_ns
    number, session.ids[number], *_ = *line.partition("#")[0].split(), "", ""
    place = session.place(number)
    names.pop(place.exercise.name, None)  # an earlier answer must not be judged
    run = session.runs[number] = Run(f"%%exercise {line}\n{cell}", len(_history()))
    reserved = {*place.lesson_names, *vars(builtins)} - {place.exercise.name}
    own = session.own_names[number] = OwnNames(names, reserved)
    clashes = definitions(cell).keys() & {"*", *reserved}  # "*" is from a star import
    try:
        with limited_output(), own.in_use() if clashes else nullcontext(names) as cell_names:
            return _execute(cell, f"<exercise {number}>", cell_names)
    except BaseException as error:  # an interruption and `sys.exit()` too
        if is_too_early(error, _names_to_come(number)):
            session.runs[number] = run._replace(failure=run_the_cells_above())
            print(run_the_cells_above())
        else:
            session.runs[number] = run._replace(failure=_failure(error))
            print(learners_error(error))
    finally:
        if place.exercise.turn:
            _take_turn(number)
    return None


def _take_turn(number: str) -> Turn:
    """What the notebook holds under the turn's name is the answer, unless it is our stand-in."""
    turns, exercise = _session().turns, _session().place(number).exercise
    name, names = exercise.name, get_ipython().user_ns
    turn = turns.setdefault(name, Turn(exercise, partial(_quiet_verdict, number), turns))
    if names.get(name) is not turn.function:
        turn.offer(names.get(name))
    names[name] = turn.function
    return turn


def _execute(cell: str, filename: str, names: dict[str, Any]) -> Any:
    """Returns the value of the last line, which is shown below the cell as in any other."""
    # IPython drops leading blank lines, and the numbers must be those that the learner sees.
    skipped = cell[: len(cell) - len(cell.lstrip())].count("\n")
    code = "\n" * (1 + skipped) + get_ipython().transform_cell(cell)
    linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
    tree: Any = ast.parse(code, filename)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    # A signature may name types that the lesson has not imported.
    exec(compile(tree, filename, "exec", __future__.annotations.compiler_flag), names)
    return last and eval(compile(ast.Expression(last.value), filename, "eval"), names)


def _failure(error: BaseException | None) -> str:
    if isinstance(error, KeyboardInterrupt):
        return translate("Your cell was interrupted at the line shown under it.")
    raised = translate("Your cell raised the error shown under it.") if error else ""
    return input_method_hint(error) or raised


def _latest_run(number: str, exercise: Exercise) -> Run | None:
    """The magic's own record, unless a later cell has given an answer without the magic."""
    session, history, name = _session(), _history(), exercise.name
    run = session.runs.get(number)
    magic = re.compile(rf"^\s*%+exercise +{re.escape(number)}\b", re.MULTILINE)
    for position in range(len(history), run.position if run else session.started_at, -1):
        cell = history[position - 1]
        if magic.search(cell):
            advice = translate("`%%exercise {number}` must be the first line, above your answer.")
            return Run(cell, position, advice.format(number=session.heading(number)))
        setting = definitions(cell).get(name)
        is_the_lessons = isinstance(setting, ast.ImportFrom) and exercise.turn
        if setting and not is_the_lessons and not cell.lstrip().startswith("%%exercise"):
            last = get_ipython().last_execution_result
            just_ran = last is not None and last.info.raw_cell.strip() == cell.strip()
            error = (last.error_before_exec or last.error_in_exec) if just_ran else None
            run = session.runs[number] = Run(cell, position, _failure(error), has_magic=False)
            break
    return run


def verdict_on(number: str) -> Verdict:
    """Raises `TooEarly` if the answer's cell has not run, or one that it needs."""
    if "exercises" not in get_ipython().meta:
        raise TooEarly
    exercise = _session().place(number).exercise
    run = _latest_run(number, exercise)
    if run is None or run.failure == run_the_cells_above():
        raise TooEarly
    if exercise.turn:
        status, advice = _verdict_on_turn(_take_turn(number), run)
    else:
        status, advice = _verdict(exercise, run, _names_to_come(number))
    if not run.has_magic:
        note = translate(
            "`{name}` was last set in a cell without the first line `%%exercise {number}`. "
            "Put that line back, so that an error there cannot stop the notebook."
        ).format(name=exercise.name, number=_session().heading(number))
        advice = in_lines(advice, note)
    return Verdict(status, advice)


def _quiet_verdict(number: str) -> None:
    """For a turn whose check was skipped."""
    with limited_output():
        _verdict_on_turn(_take_turn(number), _session().runs[number])


def _verdict_on_turn(turn: Turn, run: Run) -> Verdict:
    """The other turns are the course's meanwhile, so that a slip in one is not blamed on this."""
    session, exercise = _session(), turn.exercise
    if run.failure or turn.answer is None:
        advice = run.failure or _undefined(exercise.name, run.cell)
        return turn.settle(Verdict(NOT_RIGHT, advice), None)
    versions = {name: other.exercise.right for name, other in session.turns.items()}
    trial = Trial(exercise.name, turn.answer)
    try:
        with restored(versions | {exercise.name: turn.answer}, get_ipython().user_ns):
            session.follow_notebook()
            return turn.settle(judge_trial(exercise, trial), trial)
    finally:
        session.follow_notebook()


def _verdict(exercise: Exercise, run: Run, to_come: Set[str]) -> Verdict:
    name, names, cell = exercise.name, get_ipython().user_ns, run.cell
    if run.failure or name not in names:
        return Verdict(NOT_RIGHT, run.failure or _undefined(name, cell))
    setting = definitions(cell).get(name)
    line = quoted_line(setting.lineno, cell.split("\n")[setting.lineno - 1]) if setting else ""
    verdict = judge_trial(exercise, Trial(name, names[name]), line, to_come)
    if verdict.status == CORRECT or verdict == Verdict(NOT_ATTEMPTED):
        return verdict  # "the bug is still there" may be the doing of a wrong turn
    wrong = {n: turn.exercise.right for n, turn in _session().turns.items() if turn.is_wrong}
    if not (originals := edited_functions(cell, names, _history(), wrong)):
        return verdict
    note = translate(
        "Your answer uses `{names}`, which differs from the course's version. Put that right "
        "above, and run that cell and your answer again."
    ).format(names="`, `".join(sorted(originals)))
    with restored(originals, names):
        _session().follow_notebook()
        unedited = judge_trial(exercise, Trial(name, names[name]), line)
    if unedited.status != NOT_RIGHT:
        return Verdict(unedited.status, in_lines(unedited.advice, note))
    return Verdict(NOT_RIGHT, in_lines(note, verdict.advice))


def _undefined(name: str, cell: str) -> str:
    if definitions(cell):
        advice = translate("Your cell must define `{name}`. If you renamed it, change it back.")
    else:
        advice = translate("Your cell must define `{name}`. Showing the answer is not enough.")
    return advice.format(name=name)


def check(number: str) -> None:
    """Say whether the answer to an exercise such as "1.2" is right."""
    number = str(number)
    try:
        with limited_output():
            verdict = verdict_on(number)
    except TooEarly:
        repeat_saved_verdict(number)
    else:
        run = _session().runs.get(number)
        show_verdict(number, verdict, _history()[run.position - 1] if run else "")
