"""Where the data and lessons that come with the course are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries both folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"
COURSE_CORPUS = DATA / "corpus.txt.xz"
NOUNS = DATA / "nouns.tsv.xz"
DICTIONARY = DATA / "dictionary.txt.xz"
DICTIONARY_MODEL = DATA / "dictionary_model.npz"
LESSONS = _PACKAGE / "lessons"


def lesson_home(stem: str) -> Path:
    """The folder of all that is one lesson's: `utils/lessons/adam` for "05_adam"."""
    return LESSONS / stem.partition("_")[2]
