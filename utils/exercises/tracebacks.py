"""Points at the learner's own lines, and keeps the course's and the libraries' out of sight."""

import dis
import linecache
import re
import textwrap
import traceback
import unicodedata
from typing import Any

from torch import Tensor

from utils.errors import CourseError
from utils.language import translate

_MOST_FRAMES, _MOST_LINES, _MOST_LETTERS = 3, 6, 400
# What a Chinese keyboard makes of these keys, beyond Unicode's full-width forms.
_MEANT = dict(zip("。、【】「」《》“”‘’—…", "./[]{}<>\"\"''_.", strict=True))


def _is_notebooks(names: dict[str, Any]) -> bool:
    return names.get("__name__") == "__main__"


def _quoted(filename: str, number: int | None) -> str:
    code = linecache.getline(filename, number or 0).strip()
    if filename.startswith("<exercise"):
        return quoted_line(number or 0, code)
    return "  " + translate("in another cell: {code}").format(code=code) if code else ""


def quoted_line(number: int, code: str) -> str:
    return "  " + translate("line {number}: {code}").format(number=number, code=code)


def learners_lines(error: BaseException) -> str:
    """The innermost of the learner's lines that led to an error, each once."""
    lines = dict.fromkeys(
        _quoted(frame.f_code.co_filename, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if _is_notebooks(frame.f_globals)
    )
    return "\n".join([line for line in lines if line][-_MOST_FRAMES:])


def last_return(function: Any) -> str:
    """The line on which a function of the learner's ends."""
    if not _is_notebooks(getattr(function, "__globals__", {})):
        return ""
    code = function.__code__
    ends = [i.positions for i in dis.get_instructions(code) if i.opname.startswith("RETURN")]
    return _quoted(code.co_filename, max((end.lineno or 0 for end in ends if end), default=0))


def learners_error(error: BaseException) -> str:
    """A few lines on an error or an interruption: where it happened, and what it was."""
    if isinstance(error, KeyboardInterrupt):
        what = translate("Interrupted before it finished. Is there a loop that never ends?")
        return in_lines(what, learners_lines(error))
    if isinstance(error, CourseError):
        return in_lines(learners_lines(error), str(error))
    lines = "".join(traceback.format_exception_only(error)).rstrip().splitlines()
    shortened = [
        line if len(line) < _MOST_LETTERS else line[:_MOST_LETTERS] + "…" for line in lines
    ]
    what = textwrap.dedent("\n".join(shortened[:_MOST_LINES]))
    return in_lines(learners_lines(error), what, _remedy(error))


def _remedy(error: BaseException) -> str:
    """For the errors whose own words do not say what to do."""
    if "doesn't match the broadcast shape" in str(error):
        return translate("`a += b` cannot change the shape of `a`. Write `a = a + b` instead.")
    if re.search("in-?place operation", str(error)):
        return translate(
            "Autograd needs the old value. Write `a = a - b` instead of `a -= b`, and likewise "
            "for `+=`, `*=` and `/=`."
        )
    if re.search("must match the size|could not be broadcast", str(error)):
        return translate(
            "Two shapes do not fit. Print each `.shape`. Summing with `keepdim=True` keeps an "
            "axis, and `x[:, None]` adds one."
        )
    if re.search("more than one (value|element) is ambiguous", str(error)):
        return translate(
            "Python's `if`, `max` and `min` take single numbers. For whole arrays, use `where` or "
            "`.clip`."
        )
    if re.search("(?i)float.*double|double.*float", str(error)):
        return translate("Make new tensors of the inputs' type, as in `dtype=x.dtype`.")
    if "probability tensor contains" in str(error):
        return translate("A large score makes `exp` overflow. `torch.softmax` guards against that.")
    if "same device" in str(error):
        return translate("Make new tensors where the inputs are, as in `device=x.device`.")
    if isinstance(error, TypeError) and _mixes_libraries(error):
        return translate(
            "NumPy and torch do not mix here. Use torch's functions on tensors, and NumPy's on "
            "arrays; `torch.as_tensor` turns an array into a tensor."
        )
    return input_method_hint(error)


def input_method_hint(error: BaseException | None) -> str:
    """For a full-width sign that stands outside the strings and comments of a faulty line."""
    line = (error.text or "") if isinstance(error, SyntaxError) else ""
    for sign in re.sub("\".*?\"|'.*?'|#.*", "", line):
        full_width = unicodedata.east_asian_width(sign) == "F"
        if meant := _MEANT.get(sign, full_width and unicodedata.normalize("NFKC", sign)):
            return translate(
                "`{sign}` comes from a Chinese input method. Switch to English, and type `{meant}`."
            ).format(sign=sign, meant=meant)
    return ""


def _mixes_libraries(error: TypeError) -> bool:
    return bool(re.search("(?i)numpy.*tensor|tensor.*numpy|for numpy arrays", str(error))) or any(
        isinstance(value, Tensor)
        for frame, _ in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith("numpy.")
        for value in frame.f_locals.values()
    )


def in_lines(*parts: str) -> str:
    return "\n".join(part for part in parts if part)
