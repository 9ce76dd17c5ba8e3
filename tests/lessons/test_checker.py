import pytest
from IPython.core.interactiveshell import InteractiveShell

from utils.errors import CourseError
from utils.exercises import check
from utils.exercises.notebook import run_exercise_cell


@pytest.fixture
def answer(capsys):
    """Runs an exercise cell and its check as Run All would, and returns what they print."""
    shell = InteractiveShell.instance()
    shell.register_magic_function(run_exercise_cell, "cell", "exercise")

    def run(number, code):
        shell.run_cell(f"%%exercise {number}\n{code}").raise_error()
        check(number)
        return capsys.readouterr().out

    yield run
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


RULE = "def repaired_momentum(x, g, state, *, lr, gamma):\n    "


@pytest.mark.parametrize(
    ("number", "code", "expected"),
    [
        ("1.1", "final_step = ...", "not attempted yet"),
        ("1.1", "other = 1.5", "must define `final_step`"),
        ("1.1", "final_step = 3 / 2", ": correct"),
        ("1.1", "import torch\nfinal_step = torch.tensor(1.5)", ": correct"),
        ("1.1", "final_step = 0.3", "not right. That is the first step"),
        ("1.1", "final_step = float('nan')", "not right"),
        ("1.1", "final_step = 10**400", "not right"),
        ("1.1", "final_step = 'fast'", "not right"),
        ("1.1", "final_step = [1.5, {}]", "not right"),
        ("1.1", "final_step = 1 / 0", "ZeroDivisionError"),
        ("1.1", "final_step = (", "SyntaxError"),
        ("1.1", "raise SystemExit", "not right"),
        ("1.1", "final_step = 1.5\nfinal_step * 28", "42.0"),
        ("1.4", RULE + "return ...", "not attempted yet"),
        ("1.4", RULE + "x - g", "Is a `return` missing?"),
        ("1.4", RULE + "return x - velocity", "return x - velocity"),
        ("1.4", RULE + "return x[:1]", "not right"),
        (
            "1.4",
            RULE + "state.m.mul_(gamma).sub_(lr * g)\n    x += state.m\n    return x",
            ": correct",
        ),
    ],
)
def test_no_answer_stops_the_notebook(answer, number, code, expected):
    assert expected in answer(number, code)


def test_a_crash_shows_only_the_learners_lines(answer):
    shown = answer("1.4", RULE + "return x - velocity")
    assert 'File "<exercise 1.4>", line 3' in shown and "NameError" in shown
    assert "judging.py" not in shown


def test_an_earlier_right_answer_does_not_cover_for_a_broken_one(answer):
    assert ": correct" in answer("1.1", "final_step = 1.5")
    assert "not right" in answer("1.1", "final_step = 1.5 +")
    assert ": correct" in answer("1.1", "final_step = 1.5")


@pytest.mark.parametrize("number", ["1.0", "1.99", "77.1", "one"])
def test_an_unknown_exercise_is_named(number):
    with pytest.raises(CourseError, match="no exercise"):
        check(number)
