"""Set the course up in .venv if needed, then start it.

python start.py          open the lessons in JupyterLab
python start.py test     run every test, the notebooks included (more arguments go to pytest)
python start.py run      run the lessons without a browser
python start.py ARGS...  run `course ARGS...`; `python start.py train --help` is one example
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "course-installed"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def fingerprint() -> str:
    """Changes when the requirements do, and when the folder moves."""
    return hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()


def is_installed() -> bool:
    return PYTHON.exists() and STAMP.exists() and STAMP.read_bytes() == fingerprint().encode()


def site_packages() -> Path:
    return Path(sysconfig.get_path("purelib", "venv", {"base": str(VENV)}))


def forget_half_installed_packages() -> None:
    """pip writes a package's RECORD last, but takes it for installed even without one."""
    for folder in site_packages().glob("*.dist-info"):
        if not (folder / "RECORD").exists():
            shutil.rmtree(folder)


def run_step(command: list[str | Path], advice: str) -> None:
    # Standard output is kept for the results of the command that the user asked for.
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit(f"Set-up did not finish. {advice}")


def install() -> None:
    say(f"Setting the course up in {VENV}. This happens once and takes a few minutes.")
    if sys.platform == "linux" and not any(site_packages().glob("torch-*.dist-info")):
        say(
            "On Linux, torch comes with its GPU libraries and takes about 5 GB of disk.\n"
            'For the small CPU-only build, press Ctrl-C now and see "Set-up" in README.md.'
        )
    STAMP.unlink(missing_ok=True)
    forget_half_installed_packages()
    if not (PYTHON.exists() and any(site_packages().glob("pip-*.dist-info"))):
        run_step(
            [sys.executable, "-m", "venv", VENV],
            "On Debian and Ubuntu, install the package python3-venv first.",
        )
    run_step(
        [PYTHON, "-m", "pip", "install", "--editable", ".[test]"],
        "Mend the error above and run the same command again: it goes on where it stopped.",
    )
    STAMP.write_bytes(fingerprint().encode())


def hand_over(arguments: list[str]) -> None:
    command = [str(PYTHON), "-P", "-m", *arguments]  # -P: a `utils` in this folder is not ours
    if os.name == "nt":  # exec there returns to the prompt while the program still runs
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The course needs Python 3.11 or newer; this is {sys.version.split()[0]}.")
    if arguments in (["-h"], ["--help"]):
        print(__doc__)
        return
    if not is_installed():
        install()
    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        hand_over(["pytest", *arguments[1:]])
    else:
        hand_over(["utils", *(arguments or ["lab", str(ROOT / "my-lessons")])])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        say("Stopped. Run the same command again to go on.")
        sys.exit(130)
