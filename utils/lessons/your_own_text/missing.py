"""What the lesson's names hold until a text has been read and trained on."""

from typing import NoReturn

from utils.errors import CourseError


class Missing:
    """Any use of it says what to do, where None would give a traceback."""

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):  # Python and Jupyter look for optional methods so
            raise AttributeError(name)
        raise CourseError("This TEXT has no vectors yet. Steps 1 and 2 must run without an error.")
