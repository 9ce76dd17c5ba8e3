"""The lessons in a copy of Colab's environment. Only `google.colab` itself is a stand-in."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat

from tools.routes.steps import build_wheel, conda_program, run, snapshot

FROM_CONDA = ["python=3.13", "pip", "pytorch-cpu=2.10", "torchvision", "numpy=2.1.3"]
FROM_PIP = Path(__file__).with_name("colab-requirements.txt")
STAND_IN = """
def _stand_in_for_colab():
    import os, shutil, sys, types

    def upload():
        name = os.path.basename(shutil.copy(os.environ["CHOSEN_FILE"], "."))
        return {name: b""}

    colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
    colab.files = types.SimpleNamespace(upload=upload)

_stand_in_for_colab()
"""


def colab(scratch: Path, lessons: list[Path]) -> None:
    """Each lesson alone in a folder, installing the course from an upload and from an address."""
    repository, prefix = snapshot(scratch), scratch / "colab"
    python = prefix / "bin" / "python"
    channel = ["--override-channels", "--channel", "conda-forge"]
    run(conda_program(), "create", "--yes", "--quiet", "--prefix", prefix, *channel, *FROM_CONDA)
    run(python, "-m", "pip", "install", "--quiet", "--requirement", FROM_PIP)
    shipped = _packages(python)
    startup = scratch / "ipython" / "profile_default" / "startup"
    startup.mkdir(parents=True)
    (startup / "colab.py").write_text(STAND_IN, encoding="utf-8")

    archive = scratch / "course (1).zip"  # as Colab names a second upload
    run("git", "archive", "--output", archive, "HEAD", cwd=repository)
    uploads = [build_wheel(repository, scratch), archive]
    for route, address in {"upload": "", "address": repository.as_uri()}.items():
        run(sys.executable, "-m", "tools.set_address", address, cwd=repository)
        for number, lesson in enumerate(lessons):
            folder = scratch / f"{route}-{lesson.stem}"
            _copy_alone(repository / "notebooks" / lesson.name, folder)
            run(python, "-m", "pip", "uninstall", "--quiet", "--yes", "momentum-to-glove")
            chosen = "" if address else str(uploads[number % 2])
            settings = {"IPYTHONDIR": str(startup.parents[1]), "CHOSEN_FILE": chosen}
            nbval = [python, "-m", "pytest", "-q", "--nbval", "--nbval-current-env"]
            run(*nbval, "-p", "no:cacheprovider", cwd=folder, env=settings)
    if changed := shipped - _packages(python):
        raise RuntimeError(f"the set-up cell changed {', '.join(changed)}")


def _packages(python: Path) -> set[str]:
    return set(run(python, "-m", "pip", "list", "--format=freeze", stdout=subprocess.PIPE).split())


def _copy_alone(lesson: Path, folder: Path) -> None:
    folder.mkdir()
    copy = shutil.copy(lesson, folder)
    notebook = nbformat.read(copy, as_version=4)
    set_up = next(cell for cell in notebook.cells if cell.cell_type == "code")
    set_up.metadata.tags = ["nbval-ignore-output"]  # here, unlike anywhere else, it prints
    nbformat.write(notebook, copy)
