"""Progress bars that leave nothing behind."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress_bar(items: Iterable[Any] | None = None, **options: Any) -> tqdm:
    """A tqdm bar: a widget in a notebook, a line on a terminal, and silent in a log file."""
    if "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel"):
        from utils.progress_widget import VanishingBar

        return VanishingBar(items, **options)
    return tqdm(items, leave=False, disable=None, **options)
