"""A learner's first minutes, in JupyterLab in a real browser."""

import os
import re
import shutil
import subprocess
import sys
import threading
import urllib.error
import urllib.request

import pytest

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")
PATIENCE = 180_000  # milliseconds


@pytest.fixture
def lab_address(tmp_path):
    private = {name: str(tmp_path / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")}
    # JupyterLab would otherwise look for its own updates online.
    (tmp_path / "JUPYTER_CONFIG_DIR").mkdir()
    (tmp_path / "JUPYTER_CONFIG_DIR" / "jupyter_lab_config.py").write_text(
        "c.LabApp.news_url = None\n"
        "c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'\n"
        "c.LabApp.extension_manager = 'readonly'\n",
        encoding="utf-8",
    )
    command = [sys.executable, "-m", "utils", "lab", tmp_path / "mine", "--no-browser"]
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
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        # Tall enough for the whole lesson, since JupyterLab only draws the cells in view.
        page = browser.new_page(viewport={"width": 1300, "height": 6500})
        page.set_default_timeout(PATIENCE)
        yield page
        browser.close()


def test_run_all_move_a_slider_and_solve_an_exercise(lab_address, page):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(lab_address.split("/lab")[0] + "/api/contents")

    page.goto(lab_address)
    page.get_by_role("heading", name="0. Start here").wait_for()
    page.get_by_text("| Idle").wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()

    image = page.locator("img.widget-image")
    before = image.get_attribute("src")
    page.locator(".noUi-handle").press("ArrowRight")
    playwright.expect(image).not_to_have_attribute("src", before, timeout=PATIENCE)

    exercise = page.locator(".jp-CodeCell", has_text="def length").locator(".cm-content")
    exercise.fill("%%exercise 0.1\ndef length(x): return (x**2).sum() ** 0.5")
    exercise.press("Shift+Enter")
    page.locator(".jp-CodeCell", has_text='check("0.1")').locator(".cm-content").press(
        "Shift+Enter"
    )
    page.get_by_text("Exercise 0.1: correct").wait_for()

    solution = page.locator("p", has_text="is its squared length")
    assert not solution.is_visible()
    page.locator("summary", has_text="Solution").click()
    assert solution.is_visible()
