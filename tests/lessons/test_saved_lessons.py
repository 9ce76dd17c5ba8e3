"""What must hold of every notebook as it is saved. nbval runs them; these tests only read."""

import ast
import re
from dataclasses import replace

import nbformat
import pytest
from answer_forms import FORMS, in_form, in_place
from learner import at_the_keyboard, judge
from lesson_parts import exercises_in, live_figure_count

from tools.colab_cell import course_address, write_colab_parts
from tools.refresh import FOLDED
from tools.routes.simulated_device import GPU, simulated_device
from tools.source_cells import HEADER, current_source
from utils.exercises.verdicts import CORRECT, NOT_ATTEMPTED, NOT_RIGHT, Verdict
from utils.lessons.checks import find_place
from utils.shipped import lesson_home
from utils.study.catalogue import find_lessons
from utils.study.run import first_failed_claim

UNCOMPARED_KINDS = {"timing", "device", "neighbours"}


def lessons(*, but=()):
    """All of them, so that a new lesson meets every test, except those with these numbers."""
    paths = [path for path in find_lessons() if int(path.name[:2]) not in but]
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def code_cells(path):
    return [cell for cell in read(path).cells if cell.cell_type == "code"]


@lessons()
def test_saved_from_one_clean_run(path):
    for number, cell in enumerate(code_cells(path), start=1):
        assert cell.execution_count == number
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            assert "gave nan or inf" not in output.get("text", "")
            assert set(output.get("data", {})) <= {"text/plain", "image/png"}


@lessons()
def test_only_named_kinds_of_cell_go_uncompared(path):
    for cell in code_cells(path):
        tags = set(cell.metadata.get("tags", []))
        assert tags <= {"exercise", "your-turn", "nbval-ignore-output", *UNCOMPARED_KINDS}
        assert ("nbval-ignore-output" in tags) == bool(tags & UNCOMPARED_KINDS)
        assert not re.search("NBVAL_|PYTEST_VALIDATE", cell.source)


@lessons()
def test_claims_hold_are_compared_and_never_stop_the_lesson(path):
    assert first_failed_claim(read(path)) is None
    cells = code_cells(path)
    assert not any(re.search(r"^\s*assert\b", cell.source, re.MULTILINE) for cell in cells)
    claims = [cell for cell in cells if "claim(" in cell.source]
    assert claims and not any("nbval-ignore-output" in c.metadata.get("tags", []) for c in claims)
    assert not any("image/png" in o.get("data", {}) for cell in claims for o in cell.outputs)


@lessons()
def test_folded_cells_hide_nothing_that_the_visible_code_needs(path):
    hidden, visible = set(), set()
    for cell in code_cells(path):
        folded = cell.source.startswith(FOLDED)
        assert cell.metadata.get("jupyter", {}).get("source_hidden", False) == folded
        code = re.sub(r"^%.*", "", cell.source, flags=re.MULTILINE)
        names = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name | ast.arg)]
        read_here = {n.id for n in names if isinstance(getattr(n, "ctx", None), ast.Load)}
        set_here = {n.arg for n in names if isinstance(n, ast.arg)}
        set_here |= {n.id for n in names if isinstance(getattr(n, "ctx", None), ast.Store)}
        (hidden if folded else visible).update(set_here)
        assert folded or not read_here & hidden - visible


@lessons(but=[*range(7, 16), 19])
def test_what_moves_is_shown_moving(path):
    shown = [o.data for cell in code_cells(path) for o in cell.outputs if "data" in o]
    moving = [data["image/png"] for data in shown if data["text/plain"].startswith("Animation")]
    assert moving and all(len(text) * 3 / 4 < 300_000 for text in moving)


@lessons()
def test_a_live_figure_leaves_a_still(path):
    shown = [o.data for cell in code_cells(path) for o in cell.outputs if "data" in o]
    assert all("image/png" in data for data in shown if data["text/plain"].startswith("Live"))


@lessons()
def test_source_cells_equal_utils(path):
    for cell in read(path).cells:
        assert cell.source == current_source(cell.source), "run python -m tools.refresh"


@lessons()
def test_colab_cell_and_link_are_current(path):
    notebook = read(path)
    write_colab_parts(notebook, path.name, course_address())
    assert notebook == read(path), "run python -m tools.set_address"


@lessons()
def test_links_lead_to_files(path):
    prose = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    prose = re.sub(r"```.*?```|`[^`]*`", "", prose, flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https://)([^)#\s]+)", prose)
    assert targets and [target for target in targets if not (path.parent / target).exists()] == []


@lessons(but=[0, 13, 19])
def test_topic_lessons_show_source_figures_and_a_live_figure(path):
    cells = code_cells(path)
    assert any(HEADER.search(cell.source) for cell in read(path).cells)
    assert sum("image/png" in o.get("data", {}) for cell in cells for o in cell.outputs) >= 4
    assert live_figure_count(read(path)) >= 1


@lessons()
def test_exercises_are_complete(path):
    shown, lesson = list(exercises_in(read(path))), path.name[:2]
    assert len(shown) >= (4 if int(lesson) else 1)
    assert [e.number for e in shown] == [f"{int(lesson)}.{i + 1}" for i in range(len(shown))]
    for exercise in shown:
        assert exercise.check == f'check("{exercise.number}")'
        assert "<summary>Hint</summary>" in exercise.fold_outs


def test_each_exercise_has_its_own_id_on_its_first_line_and_in_its_metadata():
    ids = [shown.id for path in find_lessons() for shown in exercises_in(read(path))]
    cells = [cell for path in find_lessons() for cell in code_cells(path)]
    assert ids == [cell.metadata.exercise for cell in cells if "exercise" in cell.metadata]
    assert len(set(ids)) == len(ids) and all(re.fullmatch("[a-z][a-z0-9-]+", i) for i in ids)


@lessons()
def test_no_saved_check_shows_an_answer(path):
    checks = [cell for cell in code_cells(path) if cell.source.startswith("check(")]
    assert checks and all(NOT_ATTEMPTED in cell.outputs[0].text for cell in checks)


def exercises_with_a_reference():
    """Projects have none: the lesson's own kernel scores their solutions."""
    numbers = [
        pytest.param(shown.number, id=f"{path.stem}-{shown.number}")
        for path in find_lessons()
        for shown in exercises_in(read(path))
        if not find_place(shown.number).exercise.judge_by_result
    ]
    return pytest.mark.parametrize("number", numbers)


each_exercise = exercises_with_a_reference()


@each_exercise
def test_the_usual_mistakes_are_turned_down_with_their_own_hints(number):
    exercise = find_place(number).exercise
    assert len(exercise.mistakes) >= 2 and (exercise.hint or callable(exercise.right))
    for wrong, hint in exercise.mistakes:
        assert judge(exercise, in_form(wrong, "one-element tensor")) == Verdict(NOT_RIGHT, hint)


@each_exercise
def test_only_a_turn_takes_a_name_of_the_lessons(number):
    place = find_place(number)
    assert (place.exercise.name in place.lesson_names) == place.exercise.turn


@each_exercise
def test_an_unforeseen_mistake_gets_an_example_or_a_hint(number):
    exercise = find_place(number).exercise
    for wrong, _ in exercise.mistakes:
        status, advice = judge(replace(exercise, mistakes=()), wrong)
        assert status == NOT_RIGHT and 0 < len(advice) < 1500, advice
        assert "has no len()" not in advice and " at 0x" not in advice, advice


def tries_answers_on_its_device(path):
    sources = (file.read_bytes() for file in lesson_home(path.stem).glob("exercises.py"))
    return any(re.search(b"on_device|random_numbers", source) for source in sources)


@pytest.mark.parametrize(
    "path", [*filter(tries_answers_on_its_device, find_lessons())], ids=lambda path: path.stem
)
def test_answers_are_judged_alike_on_a_gpu(path):
    with at_the_keyboard() as learner, simulated_device():
        learner.shell.user_ns["device"] = GPU
        for shown in exercises_in(read(path)):
            assert learner.answer(shown.id, shown.starter).startswith("○")
            said = learner.answer(shown.id, shown.solution)
            assert said.startswith("✓"), said
            exercise = find_place(shown.id).exercise
            for wrong, hint in exercise.mistakes:
                assert judge(exercise, wrong) == Verdict(NOT_RIGHT, hint)


@each_exercise
def test_a_right_answer_passes_in_every_form(number):
    exercise = find_place(number).exercise
    verdicts = {form: judge(exercise, in_form(exercise.right, form)) for form in FORMS}
    assert {form: v for form, v in verdicts.items() if v.status != CORRECT} == {}


@each_exercise
def test_a_right_answer_may_put_its_result_into_its_first_argument(number):
    exercise = find_place(number).exercise
    assert judge(exercise, in_place(exercise.right)).status == CORRECT
