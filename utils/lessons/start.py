"""What every lesson calls first."""

import linecache
import os
import re
import warnings
from functools import partial
from typing import Any

import torch

from utils.cores import avoid_spinning_threads
from utils.device import pick_device
from utils.errors import CourseError, CourseWarning
from utils.exercises.notebook import switch_on_exercises
from utils.language import lesson_language, translate, translate_error
from utils.lessons.checks import find_place

_show_raw_warning = warnings.showwarning


def _show_warning(
    message: Any, category: Any, filename: str, lineno: int, *more: Any, **named: Any
) -> None:
    """The course's warnings, and NumPy's of a nan or an overflow, become one plain line."""
    if category is RuntimeWarning and re.match(r"[a-z ]+ encountered in ", str(message)):
        code = linecache.getline(filename, lineno).strip()
        print(translate("This line gave nan or inf: {code}").format(code=code))
    elif issubclass(category, CourseWarning):
        print(CourseError.translate(str(message)))
    else:
        _show_raw_warning(message, category, filename, lineno, *more, **named)


def start_lesson(*, tiny_tensors: bool = False) -> tuple[torch.device, int]:
    """Switch on `%%exercise`, and return the device and the seed (0, or COURSE_SEED).

    A lesson on tiny tensors gets the CPU, which is done before a GPU has taken the order.
    """
    CourseError.translate = partial(translate_error, language=lesson_language())
    avoid_spinning_threads()
    switch_on_exercises(find_place)
    warnings.showwarning = _show_warning
    warnings.filterwarnings("ignore", "__array_wrap__")  # NumPy's to torch, as on np.sqrt(tensor)
    seed = int(os.environ.get("COURSE_SEED", "0"))
    torch.manual_seed(seed)
    return pick_device("cpu" if tiny_tensors else "auto"), seed
