"""What the checker says to slips that can happen in any exercise."""

import inspect
import signal

import pytest
from learners_folder import read
from lesson_parts import exercises_in

from tools.routes.simulated_device import GPU, simulated_device
from utils import language
from utils.errors import CourseError
from utils.exercises.judging import Exercise
from utils.exercises.output_limit import MOST_LINES
from utils.exercises.verdicts import CORRECT, NOT_RIGHT, Verdict
from utils.lessons.momentum.exercises import EXERCISES
from utils.optim.rules import adagrad, adam
from utils.shipped import NOTEBOOKS

VALUE, FUNCTION, REPAIR = "ramp-step", "vector-length", "repair-momentum"  # exercises
MOMENTUM_LESSON = NOTEBOOKS / "01_momentum.ipynb"
RULE = "def repaired_momentum(x, g, state, *, lr, gamma):\n    "
MOMENTUM = RULE + "state.v = gamma * state.v + lr * g\n    "
LENGTH = "def length(x):\n    "
INTERRUPT = f"__import__('signal').raise_signal({signal.SIGINT:d})"
HUGE = "torch.sparse_coo_tensor([[0], [0]], [1.5], (10**6, 10**6), check_invariants=True)"
ADAMW = """def adamw(x, g, state, *, lr, betas, eps, decay):
    return adam(x, g, state, lr=lr, betas=betas, eps=eps) - lr * decay * x"""

# The exercise, the cell, the mark, and what the verdict must say.
VERDICTS = {
    "no name": (VALUE, "other = 1.5", "✗", "must define `final_step`. If you renamed"),
    "renamed": (FUNCTION, "def size(x):\n    return x.norm()", "✗", "`length`. If you renamed"),
    "value only printed": (VALUE, "print(1.5)", "✗", "Showing the answer is not enough"),
    "value is a print": (VALUE, "final_step = print(1.5)", "✗", "`print` returns nothing"),
    "result only printed": (
        FUNCTION,
        LENGTH + "print(x.norm())",
        "✗",
        "prints, but returns nothing",
    ),
    "no return": (REPAIR, RULE + "x - g", "✗", "`return` missing?\n  line 3: x - g"),
    "usual mistake": (VALUE, "final_step = 0.3", "✗", "That is the first step"),
    "nan": (VALUE, "final_step = float('nan')", "✗", "Once the velocity has settled"),
    "beyond floats": (VALUE, "final_step = 10**400", "✗", "Once the velocity has settled"),
    "text": (VALUE, "final_step = '1.5'", "✗", "`str`, which the check cannot read as numbers"),
    "ragged": (VALUE, "final_step = [1.5, {}]", "✗", "cannot read as numbers"),
    "decimal comma": (VALUE, "final_step = 1,5", "✗", "gives 2.\n  line 2: final_step = 1,5"),
    "half a pair": (
        "adam-first-step",
        "first_move = 0.01",
        "✗",
        "one number, where the shape (2,)",
    ),
    "function for a value": (VALUE, "def final_step():\n    return 1.5", "✗", "must be a value"),
    "value for a function": (FUNCTION, "length = 5", "✗", "must be a function"),
    "renamed argument": (REPAIR, RULE.replace("lr", "eta") + "return x", "✗", "Keep the arguments"),
    "wrong shape": (REPAIR, RULE + "return x[:1]", "✗", "where (2,) is needed.\n  line 3"),
    "one of two results": (
        "repair-sparse-adagrad",
        "batch_step = lambda x, *_: x",
        "✗",
        "must give 2 results",
    ),
    "other keys": (
        "phrase-scores",
        "phrase_scores = lambda *_: {'new york': 1}",
        "✗",
        "('new', 'york')",
    ),
    "no gradient": (
        "repair-glove-loss",
        "repaired_loss = lambda f, x: f.sum().item()",
        "✗",
        "No gradient",
    ),
    "no pieces": ("encode-by-hand", "predicted_pieces = 3", "✗", "line 2: predicted_pieces = 3"),
    "sparse": (VALUE, "final_step = torch.tensor([1.5]).to_sparse()", "✓", ""),
    "sparse table": (VALUE, "final_step = torch.eye(2).to_sparse()", "✗", "gives 4.\n  line 2"),
    "huge sparse table": (VALUE, f"final_step = {HUGE}", "✗", "One number is needed"),
    "sparse result": (REPAIR, MOMENTUM + "return (x - state.v).to_sparse()", "✓", ""),
    "no data": (VALUE, "final_step = torch.ones(1, device='meta')", "✗", "line 2: final_step"),
    "holds itself": (VALUE, "final_step = []\nfinal_step.append(final_step)", "✗", "cannot use"),
    "fraction": (VALUE, "from fractions import Fraction\nfinal_step = Fraction(3, 2)", "✓", ""),
    "decimal": (VALUE, "from decimal import Decimal\nfinal_step = Decimal('1.5')", "✓", ""),
    "right in NumPy": (
        REPAIR,
        MOMENTUM + "return np.asarray(x) - np.asarray(state.v)",
        "✓",
        "`torch.as_tensor`.\n  line 4: return np.asarray(x)",
    ),
    "wrong in NumPy": (
        REPAIR,
        RULE + "return x.numpy() - lr * g.numpy()",
        "✗",
        "expected: [-4.752, -0.32]",
    ),
    "NumPy on tensors": (FUNCTION, LENGTH + "return np.sum(x * x) ** 0.5", "✗", "do not mix"),
    "torch on arrays": (
        "thinned-frequencies",
        "new_frequencies = lambda n, t: torch.sqrt(n)",
        "✗",
        "do not mix",
    ),
    "in place": (REPAIR, RULE + "x += state.m.mul_(gamma).sub_(lr * g)\n    return x", "✓", ""),
    "negative value": (
        "hundredth-step",
        "hundredth_step = torch.tensor([-0.05])",
        "✗",
        "sign is flipped",
    ),
    "negative result": (FUNCTION, LENGTH + "return -x.norm()", "✗", "sign is flipped"),
    "uphill": (REPAIR, MOMENTUM + "return x + state.v", "✗", "goes uphill"),
    "the step itself": (REPAIR, MOMENTUM + "return state.v", "✗", "That is the step"),
    "state not kept": (REPAIR, RULE + "return x - gamma * state.v - lr * g", "✗", "never sets it"),
    "state returned": (REPAIR, MOMENTUM + "return x - state.v, state", "✗", "cannot read as"),
    "half of two tables": (
        "pad-windows",
        "pad = lambda rows: torch.zeros(2, 3)",
        "✗",
        "must give 2",
    ),
    "printed above the blank": (
        FUNCTION,
        LENGTH + "print(5)\n    return ...",
        "○",
        "still returns",
    ),
    "growing in place": (
        "full-matrix-adagrad",
        "def full_adagrad(x, g, state, *, lr, eps):\n    state.s += torch.outer(g, g)",
        "✗",
        "Write `a = a + b` instead",
    ),
    "half done": (REPAIR, RULE + "v = ...\n    return x - v", "○", "still waiting"),
    "blank pair": ("adam-first-step", "first_move = ..., ...", "○", ""),
    "error": (VALUE, "final_step = 1 / 0", "✗", "line 2: final_step = 1 / 0\nZeroDivisionError"),
    "after blank lines": (VALUE, "\n\nfinal_step = 1 / 0", "✗", "line 4: final_step"),
    "full-width comma": (VALUE, "final_step = 100，1", "✗", "not right. `，` comes from a Chinese"),
    "full-width colon": (FUNCTION, "def length(x)：\n    return 1", "✗", "and type `:`"),
    "full-width space": (FUNCTION, "def length(x):\n\u3000return 1", "✗", "input method"),
    "full-width digit": (VALUE, "final_step = １.5", "✗", "and type `1`"),
    "Chinese stop": (VALUE, "final_step = 1。5", "✗", "and type `.`"),
    "curly quote": ("more-momentum", 'more_momentum = "c”', "✗", 'and type `"`'),
    "full-width letter": ("more-momentum", 'more_momentum = "（ｃ）"', "✓", ""),
    "Chinese in a string": (VALUE, "final_step = '，' +  # 好。", "✗", "raised the error"),
    "syntax": (VALUE, "final_step = (", "✗", "SyntaxError"),
    "indentation": (FUNCTION, LENGTH + "y = x\n  return y", "✗", "IndentationError"),
    "exit": (VALUE, "raise SystemExit", "✗", "SystemExit"),
    "shown value": (VALUE, "final_step = 1.5\nfinal_step * 28", "✓", "42.0"),
    "error when tried": (REPAIR, RULE + "return x - v", "✗", "line 3: return x - v\nNameError"),
    "error in a library": (FUNCTION, LENGTH + "return __import__('json').loads('')", "✗", "line 3"),
    "shapes": (FUNCTION, LENGTH + "return x * torch.ones(7)", "✗", "Print each `.shape`"),
    "max of a tensor": (FUNCTION, LENGTH + "return max(x, 0)", "✗", "take single numbers"),
    "max of an array": (FUNCTION, LENGTH + "return max(x.numpy(), 0)", "✗", "take single numbers"),
    "recursion": (FUNCTION, LENGTH + "return length(x)", "✗", "RecursionError"),
    "long message": (FUNCTION, LENGTH + "raise ValueError('x\\n' * 500)", "✗", "ValueError"),
    "interrupted cell": (VALUE, f"while True:\n    {INTERRUPT}", "✗", "never ends?\n  line 3"),
    "interrupted check": (
        FUNCTION,
        LENGTH + f"while True: {INTERRUPT}",
        "✗",
        "never ends?\n  line 3",
    ),
}


@pytest.mark.parametrize(("exercise", "code", "mark", "says"), VERDICTS.values(), ids=VERDICTS)
def test_every_answer_gets_a_short_true_verdict(learner, exercise, code, mark, says):
    shown = learner.answer(exercise, code)
    assert f"\n{mark} Exercise 1.1: " in "\n" + shown and says in shown
    assert len(shown.splitlines()) <= 8 and ".py" not in shown


def test_unanswered_exercises_read_as_in_the_saved_lessons(learner):
    assert learner.answer(VALUE, "final_step = ...") == "○ Exercise 1.1: not attempted yet.\n"
    assert learner.answer(REPAIR, RULE + "return ...") == "○ Exercise 1.1: not attempted yet.\n"
    assert "○ Exercise 1.2: not attempted yet. Run the cells above" in learner.check("1.2")


def test_an_earlier_right_answer_does_not_cover_for_a_broken_one(learner):
    assert learner.answer(VALUE, "final_step = 1.5") == "✓ Exercise 1.1: correct.\n"
    assert "✗" in learner.answer(VALUE, "final_step = 1.5 +")
    assert "✓" in learner.answer(VALUE, "final_step = 1.5")


@pytest.mark.parametrize("earlier", [None, "final_step = 1.5", "final_step = 1 / 0"])
@pytest.mark.parametrize(("value", "mark"), [("1.5", "✓"), ("0.3", "✗"), ("1.5 +", "✗")])
def test_a_cell_without_its_first_line_is_judged_and_told_so(learner, earlier, value, mark):
    number = next(e.number for e in exercises_in(read(MOMENTUM_LESSON)) if e.id == VALUE)
    if earlier:
        learner.answer(VALUE, earlier, number)
    learner.run(f"final_step = {value}", may_fail=True)
    for _ in range(2):
        shown = learner.check(number)
        assert shown.startswith(mark) and f"without the first line `%%exercise {number}" in shown
    assert learner.answer(VALUE, "final_step = 1.5") == "✓ Exercise 1.1: correct.\n"


@pytest.mark.parametrize("cell", ["# mine\n%%exercise 1.1\nfinal_step = 2", "%%exercise 1.1"])
def test_a_first_line_that_did_not_run_is_named(learner, cell):
    learner.answer(VALUE, "final_step = 1.5")
    learner.run(cell, may_fail=True)
    assert "not right. `%%exercise 1.1 ramp-step` must be the first" in learner.check()


def test_trying_an_answer_out_in_another_cell_changes_nothing(learner):
    learner.answer(FUNCTION, LENGTH + "return x.norm()")
    learner.run("length(torch.ones(4)) == 2\nlengths = dict(length=3)")
    assert learner.check() == "✓ Exercise 1.1: correct.\n"


@pytest.mark.parametrize("total", ["index_add", "scatter_add"])
def test_an_answer_is_tried_on_the_lessons_float32(learner, total):
    code = f"""def batch_step(x, words, errors, state, *, lr):
    g = torch.zeros(len(x)).{total}(0, words, errors)
    state.s = state.s + g * g
    return x - lr / torch.sqrt(state.s + 1e-6) * g"""
    assert learner.answer("repair-adagrad-batch", code) == "✓ Exercise 1.1: correct.\n"


def test_an_answer_is_tried_on_the_lessons_device(learner):
    learner.shell.user_ns["device"] = GPU
    code = """def window_means(vectors, mask):
    ones = torch.ones(mask.shape[1], device=device)
    return (mask[..., None] * vectors).sum(1) / (mask.float() @ ones)[:, None]"""
    with simulated_device():
        assert learner.answer("repair-window-means", code) == "✓ Exercise 1.1: correct.\n"


def test_an_unrecognised_slip_is_shown_on_one_small_input(learner):
    no_eps = (
        "def rate_history(gradients, lr, eps):\n    return lr / (gradients**2).cumsum(0).sqrt()"
    )
    assert learner.answer("rate-history", no_eps).splitlines() == [
        "✗ Exercise 1.1: not right. It differs on this input:",
        "  rate_history(gradients=[[3, 0], [-4, 0], [1, 2]], lr=0.5, eps=0.01)",
        "  expected: [[0.1666, 5], [0.09998, 5], [0.09804, 0.2497]]",
        "  yours: [[0.1667, inf], [0.1, inf], [0.09806, 0.25]]",
    ]


def test_a_rule_that_goes_wrong_in_its_second_step_is_shown_both(learner):
    shown = learner.answer(REPAIR, RULE + "state.v = state.v / 7 + lr * g\n    return x - state.v")
    assert shown.count("repaired_momentum(x=") == 2 and "expected: [-4.752, -0.32]" in shown


@pytest.mark.parametrize(
    "noise", ["print(n)", "print(n, end='')", "print('x' * 500)", "print('\\n' * 9)", "display(n)"]
)
def test_a_flood_of_output_is_cut_and_the_verdict_still_shows(learner, noise):
    loop = f"for n in range(20_000): {noise}\n"
    for code in (loop + "length = torch.norm", LENGTH + loop + "    return x.norm()"):
        shown = learner.answer(FUNCTION, code)
        assert shown.count("\n") < MOST_LINES + 5 and len(shown) < 50_000
        assert shown.endswith("press ■.\n✓ Exercise 1.1: correct.\n")


def test_a_flood_of_errors_is_cut_too(learner, capsys):
    learner.answer(VALUE, "import sys\nfor n in range(9999): print(n, file=sys.stderr)")
    assert 0 < capsys.readouterr().err.count("\n") <= MOST_LINES


@pytest.mark.parametrize(
    "theirs", ["keys = torch.ones(3, 4)", "for keys in [1]: pass", "def keys(): pass", "len = 3"]
)
def test_an_exercises_names_leave_the_lessons_alone(learner, theirs):
    learner.run("keys = torch.zeros(6, 2)\ndef ask(): return len(keys)")
    learner.answer("gathered-value", f"{theirs}\nunused = 2\ngathered_value = 1 / 0")
    assert learner.run("print(ask(), unused)") == "6 2\n"


def test_an_answer_keeps_its_own_value_of_a_lessons_name_and_follows_other_cells(learner):
    learner.run("x = 'the lesson’s'\ndef root(value): return value")
    code = "x = 2\ndef length(point):\n    return root((point**x).sum())"
    assert "squared length" in learner.answer(FUNCTION, code)
    learner.run("root = torch.sqrt")
    assert learner.check() == "✓ Exercise 1.1: correct.\n"
    assert learner.run("print(x, float(length(torch.ones(4))))") == "the lesson’s 2.0\n"


def show(learner, rule, old="", new=""):
    learner.run("# Source: utils/optim/rules.py\n" + inspect.getsource(rule).replace(old, new))


def test_an_edited_rule_is_named_and_not_held_against_the_answer(learner):
    show(learner, adam, "x - lr", "x + lr")
    edited = learner.shell.user_ns["adam"]
    right, wrong = (
        learner.answer("write-adamw", ADAMW),
        learner.answer("write-adamw", ADAMW + " * 2"),
    )
    assert right.startswith("✓") and wrong.startswith("✗")
    assert all("`adam`, which differs from the course's" in shown for shown in (right, wrong))
    assert learner.shell.user_ns["adam"] is edited


def test_an_edited_rule_behind_a_helper_is_named_for_a_value_too(learner):
    show(learner, adagrad, "state.s + g * g", "g * g")
    learner.run("def step(x, state):\n    return x - adagrad(x, x + 3, state, lr=0.5)")
    loop = "x = torch.zeros(1)\ns = State(x)\nhundredth_step = [step(x, s) for _ in range(100)][-1]"
    assert "✗ Exercise 1.1: not right. Your answer uses `adagrad`" in learner.answer(
        "hundredth-step", loop
    )
    assert "adagrad" not in learner.answer(
        "hundredth-step", "hundredth_step = 7  # as adagrad has it"
    )
    show(learner, adagrad)
    assert learner.answer("hundredth-step", loop) == "✓ Exercise 1.1: correct.\n"


def test_a_repair_is_not_blamed_for_the_same_bug_in_a_turn(learner):
    turn = "def causal_softmax(scores):\n    return scores.softmax(-1).tril()"
    repair = "repaired_weights = lambda q, k: causal_softmax(q @ k.T / k.shape[1] ** 0.5)"
    assert learner.answer("write-causal-softmax", turn).startswith("✗")
    shown = learner.answer("repair-causal-mask", repair, "1.2")
    assert "✓ Exercise 1.2: correct. Your answer uses `causal_softmax`" in shown


def test_a_rule_that_only_gained_a_comment_is_not_blamed(learner):
    show(learner, adam, "state.t + 1", "state.t + 1  # mine")
    assert "differs from the course" not in learner.answer("write-adamw", ADAMW + " * 2")


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("return 3", "✓ Exercise 1.1: correct. 6 points"),
        ("return 1", "✗ Exercise 1.1: not right. 2 points"),
        ("return ...", "○ Exercise 1.1: not attempted yet.\n"),
        ("pass", "returns nothing"),
        ("return 1 / 0", "line 3: return 1 / 0\nZeroDivisionError"),
        ("return 'three'", "cannot use what `project` gives"),
        (INTERRUPT, "Interrupted"),
    ],
)
def test_a_project_is_judged_by_its_score(learner, monkeypatch, body, says):
    def score(function):
        points = 2 * function()
        return Verdict(CORRECT if points > 5 else NOT_RIGHT, f"{points} points")

    monkeypatch.setitem(EXERCISES, VALUE, Exercise("project", judge_by_result=score))
    assert says in learner.answer(VALUE, f"def project():\n    {body}")


def test_verdicts_and_hints_are_translated_behind_the_mark(learner, monkeypatch):
    exercise = EXERCISES[VALUE]
    catalogue = {
        "Exercise {number}: not right.": "练习 {number}：不对。",
        exercise.mistakes[0][1]: "那是第一步。",
        exercise.hint: "速度不再变化。",
    }
    monkeypatch.setattr(language, "translations", lambda *_: catalogue)
    monkeypatch.setattr(language, "_entries", language._entries.__wrapped__)  # past its cache
    assert learner.answer(VALUE, "final_step = 0.3") == "✗ 练习 1.1：不对。 那是第一步。\n"
    assert learner.answer(VALUE, "final_step = 77") == "✗ 练习 1.1：不对。 速度不再变化。\n"


@pytest.mark.parametrize("number", ["1.0", "1.99", "77.1", "one"])
def test_an_unknown_exercise_is_named(learner, number):
    with pytest.raises(CourseError, match="no exercise"):
        learner.check(number)


def test_the_id_chooses_the_check_whatever_the_number(learner):
    for number in ("1.1", "7.9"):
        learner.run(f"%%exercise {number} vector-length  # mine\n{LENGTH}return x.norm()")
        assert learner.check(number) == f"✓ Exercise {number}: correct.\n"
    learner.run(LENGTH + "return x.norm()")
    assert "first line `%%exercise 7.9 vector-length`" in learner.check("7.9")
