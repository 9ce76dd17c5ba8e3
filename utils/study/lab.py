"""Opening a learner's own copy of the lessons in JupyterLab."""

import os
import sys
from pathlib import Path

from utils.errors import CourseError
from utils.study.survey import Survey, language_in
from utils.study.update import refuse_originals, renew

# Ctrl+S does not reach JupyterLab from a widget's text box, so it saves by itself within seconds.
# It also records when each cell ran, which tells the last verdict even after a restart.
SETTINGS = Path(__file__).with_name("lab_settings")


def _ready(folder: Path) -> str:
    """Bring the folder up to date, and return the lesson to open."""
    refuse_originals(folder)
    try:
        survey = Survey(folder, language_in(folder))
    except OSError as error:
        raise CourseError(f"cannot copy the lessons to {folder}: {error.strerror}") from error
    try:
        for line in renew(survey):
            print(line, file=sys.stderr)
    except CourseError as error:
        if not survey.work:
            raise
        # A full disk locks nobody out.
        print(f"The lessons open without being updated: {error}", file=sys.stderr)
    return survey.lesson_to_open()


def _has_screen() -> bool:
    """Without one, Jupyter might start a text browser in the terminal that shows its address."""
    hints = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform != "linux" or any(os.environ.get(name) for name in hints)


def open_lab(folder: Path, browser: bool = True) -> int:
    """Serve `folder` on loopback, with Jupyter's token, until the learner stops it."""
    lesson = _ready(folder)
    print(f"Your lessons are in {folder}. Stop JupyterLab with Ctrl-C.", file=sys.stderr)
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this Python's kernel, not one of the same name
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            "--ip=127.0.0.1",
            "--allow-root",
            f"--ServerApp.root_dir={folder.resolve()}",
            "--ServerApp.contents_manager_class=utils.study.lab_files.LabFiles",
            f"--LabApp.app_settings_dir={SETTINGS}",
            f"--LabApp.extra_labextensions_path={SETTINGS / 'extensions'}",
            f"--LabApp.default_url=/lab/tree/{lesson}.ipynb",
            *([] if browser and _has_screen() else ["--no-browser"]),
        ]
    )
    return 0
