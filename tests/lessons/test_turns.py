"""Whose function a lesson runs on, after each thing that a learner may do in a turn."""

import inspect
from dataclasses import replace

import nbformat
import pytest
from lesson_parts import exercises_in, turns_in

from tools.source_cells import starter
from utils.exercises import turns
from utils.lessons.checks import find_place
from utils.lessons.momentum.exercises import EXERCISES
from utils.optim import rules
from utils.study.catalogue import find_lessons
from utils.study.dead_widgets import drop_widgets
from utils.study.run import execute

TURN = "write-momentum"
RULE = "def momentum(x: Unknown, g, state, *, lr, gamma):\n    "
VELOCITY = RULE + "calls.append(1)\n    state.v = gamma * state.v + lr * g\n    "
RIGHT, UPHILL = VELOCITY + "return x - state.v", VELOCITY + "return x + state.v"
END = "calls.clear(); print(f'{descend(bowl, momentum, lr=0.6, gamma=0.5)[-1, 0]:.4f}', len(calls))"
COURSES, THEIRS = "0.0072 0\n", "0.0072 20\n"


@pytest.fixture
def learner(learner):
    learner.run("from utils.optim import bowl, descend\ncalls = []")
    return learner


@pytest.mark.parametrize(
    "ending",
    [
        "return x - state.v",
        "x -= state.v\n    return x",
        "return (x - state.v).numpy()",
        "return (x - state.v).float()",
    ],
)
def test_a_right_answer_runs_the_lesson_and_leaves_its_inputs_alone(learner, ending):
    assert learner.answer(TURN, VELOCITY + ending) == (
        "✓ Exercise 1.1: correct. From here on, the lesson runs on your version.\n"
    )
    assert learner.run(END) == THEIRS
    step = "x = torch.ones(3); y = momentum(x, x * 2, State(x), lr=1, gamma=0); print(x, y)"
    assert learner.run(step) == "tensor([1., 1., 1.]) tensor([-1., -1., -1.])\n"


@pytest.mark.parametrize("arguments", ["a, b", "average=a, value=b"])
def test_an_answer_that_works_in_place_gets_copies_however_it_is_called(learner, arguments):
    code = "def moving_average(average, value, gamma):\n    average *= gamma\n"
    code += "    value *= 1 - gamma\n    return average + value"
    assert learner.answer("write-moving-average", code).startswith("✓")
    call = f"a, b = torch.ones(2, 2); print(moving_average({arguments}, gamma=0.5), a, b)"
    assert learner.run(call).split("tensor") == ["", "([1., 1.]) ", "([1., 1.]) ", "([1., 1.])\n"]


def test_a_plain_dictionary_reaches_the_lesson_as_a_counter(learner):
    learner.run("from utils.text import bpe")
    code = "def count_pairs(words):\n    return dict(bpe.count_pairs(words))"
    assert "runs on your version" in learner.answer("count-pairs", code)
    assert learner.run("print(count_pairs({('a', 'b'): 2}).most_common())") == "[(('a', 'b'), 2)]\n"


def test_a_wrong_answer_runs_the_lesson_under_a_cross_in_each_cell(learner):
    said = learner.answer(TURN, UPHILL)
    assert said.startswith("✗") and "goes uphill" in said and "runs on your version" in said
    for _ in range(2):
        warning, result = learner.run(END).splitlines()
        assert warning.startswith("✗ `momentum`: ") and float(result.split()[0]) < -100
    learner.answer(TURN, RIGHT)
    assert learner.run(END) == THEIRS


@pytest.mark.parametrize(
    ("code", "mark"),
    [
        (RULE + "return ...", "○"),
        (RULE + "state.v = ...\n    return x - state.v", "○"),
        (RULE + "'''No body.'''", "✗"),
        (RULE + "return x - v", "✗"),
        (RULE + "return x +", "✗"),
        (VELOCITY + "return (x - state.v).sum()", "✗"),
        (VELOCITY + "return x - state.v, state", "✗"),
        (VELOCITY + "return torch.tensor([float(c) for c in x - state.v])", "✗"),
        (RULE + "return momentum(x, g, state, lr=lr, gamma=gamma)", "✗"),
        (RULE + "__import__('signal').raise_signal(2)", "✗"),
        (RIGHT.replace("momentum", "mine"), "✗"),
        (RIGHT + "\n1 / 0", "✗"),
        ("momentum = 3", "✗"),
    ],
)
@pytest.mark.parametrize("checked", [True, False])
def test_an_answer_that_cannot_run_gives_way_to_the_courses(learner, code, mark, checked):
    learner.answer(TURN, RIGHT)
    learner.run(f"%%exercise 1.1 {TURN}\n{code}")
    if checked:
        assert learner.check().startswith(mark)
    notice = "" if checked else "○ `momentum`: The lesson goes on with the course's version.\n"
    assert learner.run(END).startswith(notice + "0.0072") and learner.run(END) == COURSES
    assert learner.check().endswith("The lesson goes on with the course's version.\n")


def test_an_answer_that_fails_only_in_the_lesson_gives_way_in_that_very_step(learner):
    learner.answer(TURN, VELOCITY + "assert lr != 0.6 or len(calls) < 5\n    return x - state.v")
    said = learner.run(END)
    assert "course's takes over" in said and "line 5: assert" in said
    assert said.endswith("0.0072 5\n") and learner.run(END) == COURSES


def test_a_faulty_call_is_not_blamed_on_the_answer(learner):
    learner.answer(TURN, RIGHT)
    with pytest.raises(TypeError, match="gamma"):
        learner.run("descend(bowl, momentum, lr=1)")
    assert learner.run(END) == THEIRS


def test_running_the_imports_again_neither_drops_nor_solves_a_turn(learner):
    learner.answer(TURN, UPHILL)
    learner.run("from utils.optim.rules import momentum")
    assert learner.run(END).endswith(" 20\n") and "uphill" in learner.check()


def test_an_answer_without_its_first_line_runs_the_lesson_too(learner):
    learner.answer(TURN, RULE + "return ...")
    learner.run(RIGHT.replace(": Unknown", ""))
    assert learner.check().startswith("✓") and learner.run(END) == THEIRS


def test_a_slow_answer_is_right_but_keeps_nobody_waiting(learner, monkeypatch):
    """The clock here counts the answer's rounds, so nothing is timed."""
    monkeypatch.setattr(turns, "perf_counter", lambda: len(learner.shell.user_ns["calls"]) / 1e4)
    said = learner.answer(TURN, VELOCITY + "calls.extend(x.flatten())\n    return x - state.v")
    assert said.startswith("✓") and "no Python loop" in said and learner.run(END) == COURSES
    assert "slow" not in learner.answer(TURN, RIGHT)


def test_a_wrong_turn_is_named_where_an_exercise_relies_on_it(learner):
    learner.answer(TURN, UPHILL)
    ramp = "x = torch.zeros(1); s = State(x)\n"
    ramp += "final_step = [-momentum(x, x + 3, s, lr=0.1, gamma=0.8) for _ in range(99)][-1]"
    assert "uses `momentum`, which differs" in learner.answer("ramp-step", ramp, "1.2")
    assert "differs from" not in learner.answer("repair-momentum", "repaired_momentum = abs", "1.3")


def test_turns_build_on_each_other_but_are_judged_apart(learner, monkeypatch):
    adam_paths = find_place("write-adamw").exercise.observe
    first = replace(EXERCISES[TURN], name="adam", right=rules.adam, mistakes=(), workload=None)
    first = replace(first, observe=lambda rule: adam_paths(lambda *a, decay, **k: rule(*a, **k)))
    monkeypatch.setitem(EXERCISES, TURN, first)
    monkeypatch.setitem(EXERCISES, "ramp-step", replace(first, name="adamw", right=rules.adamw))
    learner.answer(TURN, "def adam(x, g, state, **settings):\n    return x + 7")
    step = "x = torch.zeros(1); print(adamw(x, x + 1, State(x), lr=1))"
    for answer, mark in [("adamw = ...", "○"), (inspect.getsource(rules.adamw), "✓")]:
        assert learner.answer("ramp-step", answer, "1.2").startswith(mark)
        assert learner.run(step).endswith("tensor([7.])\n")


@pytest.mark.parametrize("kind", ["tuple", "list"])
def test_a_tuple_of_any_length_reaches_the_lesson_as_a_tuple(learner, kind):
    learner.run("from utils.text import bpe")
    answer = f"def merge(symbols, pair):\n    return {kind}(bpe.merge(symbols, pair))"
    assert "runs on your version" in learner.answer("merge-pair", answer)
    assert learner.run("print(merge(tuple('abc'), ('a', 'b')))") == "('ab', 'c')\n"


def read(path):
    return nbformat.read(path, as_version=4)


with_turns = pytest.mark.parametrize(
    "path", [path for path in find_lessons() if turns_in(read(path))], ids=lambda path: path.stem
)


@with_turns
def test_a_turn_asks_for_the_librarys_function(path):
    shown_turns = turns_in(read(path))
    assert len(shown_turns) <= 4
    for shown in exercises_in(read(path)):
        exercise = find_place(shown.id).exercise
        assert exercise.turn == (shown in shown_turns)
        if exercise.turn:
            assert shown.solution.endswith(inspect.getsource(exercise.right))
            assert shown.starter == starter(shown.fold_outs)
            assert exercise.name == exercise.right.__name__


def printed(notebook):
    """Without the verdicts, and the cells that nbval does not compare."""
    return [
        [o.get("text") or o.get("data", {}).get("text/plain") for o in cell.outputs]
        for cell in notebook.cells
        if cell.cell_type == "code" and not cell.source.startswith("check(")
        if "nbval-ignore-output" not in cell.metadata.get("tags", [])
    ]


@with_turns
def test_with_every_turn_solved_the_lesson_gives_its_saved_results(path):
    notebook = read(path)
    solved = {shown.id: shown for shown in turns_in(notebook)}
    for cell in notebook.cells:
        if shown := solved.get(cell.metadata.get("exercise")):
            cell.source = cell.source.replace(shown.starter, shown.solution)
    execute(notebook, path.parent)
    drop_widgets(notebook)  # such as a progress bar, which is not saved
    verdicts = [cell.outputs[0].text for cell in notebook.cells if cell.source.startswith("check(")]
    assert sum("correct. From here on" in verdict for verdict in verdicts) == len(solved)
    assert printed(notebook) == printed(read(path))
