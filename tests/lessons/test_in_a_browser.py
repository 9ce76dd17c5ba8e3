"""A learner's sitting and their return, in JupyterLab in a real browser."""

import os
import re
import shutil
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request

import pytest
from learners_folder import editing, position
from nbformat.v4 import new_code_cell

from utils.cli import main
from utils.shipped import NOTEBOOKS
from utils.study.cells import parse, run_count, run_time, source

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")
PATIENCE = 180_000  # milliseconds
LESSON = "02_adagrad.ipynb"
WIN = "restore(shadow, adagrad"
# It waits for a file, so that the notebook can be saved while its bar is showing.
SLOW_LOOP = """\
import os, time
from utils.progress import progress_bar
for _ in progress_bar(range(1), desc="waiting"):
    while not os.path.exists("go"):
        time.sleep(0.1)"""


@pytest.fixture
def folder(tmp_path):
    """Lesson 2 is cut down to its turn, a claim, three figures and an exercise."""
    (folder := tmp_path / "mine").mkdir()
    shutil.copy(NOTEBOOKS / LESSON, folder)
    with editing(folder / LESSON) as cells:
        code = [cell for cell in cells if cell.cell_type == "code"]
        wanted = ["start_lesson(", "%%exercise 2.1", 'check("2.1")', WIN, "live(look_inside"]
        kept = [next(cell for cell in code if part in cell.source) for part in wanted]
        claim = new_code_cell('claim(descend(bowl, adagrad, lr=2)[-1].norm() < 1, "it arrives")')
        animation = next(cell for cell in code if "Animation: " in str(cell.outputs))
        animation.source = "# as saved"
        exercise = position(cells, "%%exercise 2.2")
        cells[1:] = [animation, *kept, claim, *cells[exercise : exercise + 3]]
        cells.append(new_code_cell(SLOW_LOOP))
    return folder


@pytest.fixture
def lab_address(tmp_path, folder, ipython_startup):
    private = {name: str(tmp_path / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")}
    # JupyterLab would otherwise look for its own updates online.
    (tmp_path / "JUPYTER_CONFIG_DIR").mkdir()
    (tmp_path / "JUPYTER_CONFIG_DIR" / "jupyter_lab_config.py").write_text(
        "c.LabApp.news_url = None\n"
        "c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'\n"
        "c.LabApp.extension_manager = 'readonly'\n",
        encoding="utf-8",
    )
    command = [sys.executable, "-m", "utils", "lab", folder, "--no-browser"]
    options = {"stderr": subprocess.PIPE, "encoding": "utf-8", "env": os.environ | private}
    with subprocess.Popen(command, **options) as lab:
        matches = (re.search(r"http://127\.0\.0\.1:\S+token=\w+", line) for line in lab.stderr)
        address = next(match[0] for match in matches if match)
        reader = threading.Thread(target=lab.stderr.read)  # a full pipe would block the server
        reader.start()
        yield address
        lab.terminate()
        reader.join()


@pytest.fixture
def page():
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        # Tall enough for the whole lesson, since JupyterLab only draws the cells in view.
        page = browser.new_page(viewport={"width": 1000, "height": 2800})
        page.set_default_timeout(PATIENCE)
        yield page
        browser.close()


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def editor_of(page, containing):
    return page.locator(".jp-CodeCell", has_text=containing).locator(".cm-content").first


def run_cell(page, containing, new_code=None):
    editor = editor_of(page, containing)
    editor.focus()
    if new_code:
        editor.fill(new_code)
    page.keyboard.press("Control+Enter")


def picture_under(page, code):
    return page.locator(".jp-CodeCell", has_text=code).locator(".jp-RenderedImage img")


def wait_until_saved(page):
    page.locator(".lm-TabBar-tab.jp-mod-dirty").wait_for(state="detached")


def saved_cells(folder):
    """The file is empty for a moment in each save."""
    for _ in range(600):
        if notebook := parse((folder / LESSON).read_bytes()):
            return notebook["cells"]
        time.sleep(0.05)
    pytest.fail("the notebook stays damaged")


def save(page):
    with page.expect_response(lambda r: r.request.method == "PUT" and LESSON in r.url):
        choose(page, "File", "Save Notebook")
    wait_until_saved(page)  # that response may be to an automatic save from before the last edit


def move_a_slider(page):
    image = page.locator("img.widget-image")
    before, handle = image.get_attribute("src"), page.locator(".noUi-handle").first
    page.get_by_text("| Idle").wait_for()  # the end of Run All may take the focus
    handle.press("ArrowRight")
    playwright.expect(handle).to_have_attribute("aria-valuenow", "3.0")
    playwright.expect(image).not_to_have_attribute("src", before, timeout=PATIENCE)


def take_the_turn(page, squares, verdict):
    """Returns the figure that the lesson then draws."""
    rule = (
        "%%exercise 2.1 write-adagrad\n"
        "def adagrad(x, g, state, *, lr, eps=1e-6):\n"
        f"    state.s = {squares}\n"
        "    return x - lr * g / (state.s + eps).sqrt()"
    )
    before = picture_under(page, WIN).get_attribute("src")
    run_cell(page, "def adagrad(", rule)
    run_cell(page, 'check("2.1")')
    page.get_by_text(verdict).wait_for()
    run_cell(page, WIN)
    picture = picture_under(page, WIN)
    playwright.expect(picture).not_to_have_attribute("src", before, timeout=PATIENCE)
    return picture.get_attribute("src")


def answer_with_a_tensor(page, claim, verdict):
    answer = (
        "%%exercise 2.2\n"
        "x = torch.zeros(1); state = State(x)\n"
        "steps = [x - adagrad(x, x + 3, state, lr=0.5) for _ in range(100)]\n"
        "hundredth_step = steps[-1]"
    )
    run_cell(page, "it arrives")
    page.get_by_text(f"{claim} it arrives").wait_for()
    run_cell(page, "hundredth_step =", answer)
    run_cell(page, 'check("2.2")')
    page.get_by_text(verdict).wait_for()


def progress_of(page, folder, capsys):
    save(page)
    assert main(["progress", str(folder)]) == 0
    return re.search(r"02_adagrad +(.*)", capsys.readouterr().out)[1]


def watch_an_animation(page):
    image, seen = picture_under(page, "# as saved"), set()
    for _ in range(40):
        seen.add(image.screenshot())
        if len(seen) > 3:  # a still might give two, while it loads
            return
        page.wait_for_timeout(150)
    pytest.fail("the animation stands still")


def test_work_save_restart_and_come_back(folder, lab_address, page, capsys):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(lab_address.split("/lab")[0] + "/api/contents")

    page.goto(lab_address)
    page.get_by_role("heading", name="2. AdaGrad").wait_for()  # the lesson last worked on
    page.get_by_text("| Idle").wait_for()
    watch_an_animation(page)
    choose(page, "Run", "Run All Cells")
    (bar := page.locator(".widget-hprogress")).wait_for()
    save(page)
    assert "widget-view" not in str(saved_cells(folder))
    (folder / "go").touch()
    bar.wait_for(state="detached")

    move_a_slider(page)
    untouched = picture_under(page, WIN).get_attribute("src")
    warning = page.locator(".jp-CodeCell", has_text=WIN).get_by_text("not right yet")
    take_the_turn(page, "state.s + g", "add up the squares of the gradients")
    assert warning.is_visible()
    assert re.fullmatch(r"0 of \d solved; not right yet: 2.1", progress_of(page, folder, capsys))
    answer_with_a_tensor(page, "✗", "differs from the course's")
    assert take_the_turn(page, "state.s + g**2", "✓ Exercise 2.1: correct") == untouched
    assert not warning.is_visible()
    answer_with_a_tensor(page, "✓", "✓ Exercise 2.2: correct")
    solution = page.locator("p", has_text="Only the 100 gradients count")
    assert not solution.is_visible()
    page.locator("summary", has_text="Solution").click()
    assert solution.is_visible()

    save(page)
    choose(page, "Kernel", "Restart Kernel…")
    with page.expect_response(lambda response: "/restart" in response.url):
        page.get_by_role("button", name="Confirm Kernel Restart").click()
    assert "Error displaying" not in page.inner_text("body")
    page.reload()
    page.get_by_text("✓ Exercise 2.2: correct").wait_for()
    picture_under(page, "live(look_inside").wait_for()
    assert not re.search("Error displaying|Loading widget|No renderer", page.inner_text("body"))
    page.get_by_text("| Idle").wait_for()
    run_cell(page, "hundredth_step =")  # too early: the kernel is new
    page.get_by_text("Run the cells above first").wait_for()
    run_cell(page, 'check("2.2")')
    page.get_by_text("✓ Exercise 2.2: correct. That is the saved verdict.").wait_for()
    assert re.fullmatch(r"2 of \d solved", progress_of(page, folder, capsys))

    editor_of(page, "hundredth_step =").fill("%%exercise 2.2\nhundredth_step = 3")
    assert re.fullmatch(r"1 of \d solved; to check: 2.2", progress_of(page, folder, capsys))
    assert not (folder / "earlier").exists()  # one tab's saves replace nothing unseen


def test_work_is_saved_even_where_ctrl_s_does_nothing(folder, lab_address, page):
    with editing(folder / LESSON) as cells:
        box = "import ipywidgets\nipywidgets.Text(placeholder='a word')"
        cells[1:] = [new_code_cell("answer = ..."), new_code_cell(box)]
    page.goto(lab_address)
    page.get_by_text("| Idle").wait_for()
    run_cell(page, "ipywidgets")
    run_cell(page, "answer = ...", "answer = 42")
    page.get_by_placeholder("a word").press("Control+s")
    patience = time.monotonic() + 60  # JupyterLab's own interval is two minutes
    while not run_count(cell := saved_cells(folder)[1]):
        assert time.monotonic() < patience
        page.wait_for_timeout(200)
    assert source(cell) == "answer = 42" and run_time(cell)


def open_one_cell(folder, lab_address, page):
    with editing(folder / LESSON) as cells:
        cells[1:] = [new_code_cell("answer = ...")]
    page.goto(lab_address)
    page.get_by_text("| Idle").wait_for()


def test_a_save_during_a_slow_one_is_no_conflict(folder, lab_address, page):
    open_one_cell(folder, lab_address, page)
    held = []

    def hold_the_first_answer(route):
        if route.request.method == "PUT" and not held:
            held.append((route, route.fetch()))  # on the disk, but the page does not know yet
        else:
            route.continue_()

    page.route(f"**/api/contents/{LESSON}*", hold_the_first_answer)
    editor_of(page, "answer =").fill("answer = 1")
    while not held:
        page.wait_for_timeout(100)
    editor_of(page, "answer =").fill("answer = 2")
    page.keyboard.press("Control+s")
    page.wait_for_timeout(2500)  # automatic saves fall due as well
    assert not page.get_by_text("has changed on disk").is_visible()
    route, answer = held[0]
    route.fulfill(response=answer)
    wait_until_saved(page)
    assert source(saved_cells(folder)[1]) == "answer = 2"


def test_a_change_by_another_program_is_still_a_conflict(folder, lab_address, page):
    def change_once_it_is_read(route):  # at any later time, a save might be under way
        answer = route.fetch()
        with editing(folder / LESSON) as cells:
            cells[1].source = "answer = 'from elsewhere'"
        route.fulfill(response=answer)

    page.route(re.compile(rf"api/contents/{LESSON}\?.*content=1"), change_once_it_is_read)
    open_one_cell(folder, lab_address, page)  # the kernel adds its version, which is then saved
    page.get_by_text("has changed on disk").wait_for()
    playwright.expect(page.get_by_role("button", name="Cancel")).to_be_focused(timeout=PATIENCE)
    page.keyboard.press("Space")  # as in the middle of typing
    assert source(saved_cells(folder)[1]) == "answer = 'from elsewhere'"
    page.get_by_role("button", name="Overwrite").click()  # the next automatic save asks again
    wait_until_saved(page)
    assert source(saved_cells(folder)[1]) == "answer = ..."
    assert source(saved_cells(folder / "earlier")[1]) == "answer = 'from elsewhere'"
