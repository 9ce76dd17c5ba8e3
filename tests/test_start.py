"""start.py on a stand-in project with nothing to download."""

import os
import shutil
import subprocess
import sys

import pytest

from tools.source_cells import ROOT

BACKEND = """
import os, pathlib, zipfile

def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    if os.path.exists("network-down"):
        raise OSError("no network")
    name = "tiny-1-py3-none-any.whl"
    with zipfile.ZipFile(pathlib.Path(wheel_directory, name), "w") as wheel:
        wheel.writestr("utils/__main__.py", "import sys; print(sys.argv[1:]); sys.exit(3)")
        metadata = "Metadata-Version: 2.1\\nName: tiny\\nVersion: 1\\nProvides-Extra: test\\n"
        wheel.writestr("tiny-1.dist-info/METADATA", metadata)
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr("tiny-1.dist-info/RECORD", "")
    return name
"""


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my course"
    folder.mkdir()
    shutil.copy(ROOT / "start.py", folder)
    (folder / "backend.py").write_text(BACKEND, encoding="utf-8")
    settings = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    (folder / "pyproject.toml").write_text(settings, encoding="utf-8")
    return folder


def start(project, *arguments):
    command = [sys.executable, project / "start.py", *arguments]
    environment = {**os.environ, "PIP_NO_INDEX": "1", "PYTHONPATH": ""}
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def test_an_interrupted_install_is_finished_and_then_left_alone(project):
    (project / "network-down").touch()
    failed = start(project, "run")
    assert failed.returncode == 1 and "run the same command again" in failed.stderr
    assert ("5 GB" in failed.stderr) == (sys.platform == "linux")

    (project / "network-down").unlink()
    half_installed = next(project.glob(".venv/**/site-packages")) / "half-1.dist-info"
    half_installed.mkdir()
    finished = start(project, "run", "1")
    assert (finished.returncode, finished.stdout.strip()) == (3, "['run', '1']")
    assert not half_installed.exists()

    later = start(project)
    assert later.stderr == "" and later.stdout.startswith("['lab', ")
