"""How loops are compiled, and how their machine code is kept for later runs."""

import hashlib
import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python threads can run side by side, and keep it for later runs."""
    compiled: Any = numba.njit(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError):  # neither the package's folder nor the user's cache is writable
        compiled._cache = _Cache(function)
    return compiled


def inline(function: Callable[..., Any]) -> Any:
    """Compile a function into the kernels that call it."""
    return numba.njit(function, forceinline=True, error_model="numpy")


class _Cache(FunctionCache):
    """numba's own files go stale when a helper changes, and raise when the disk is full."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        sources = _digest_of_sources(Path(inspect.getfile(function)).parent)
        self._cache_file = _CheckedFiles(Path(self.cache_path, self._impl.filename_base), sources)

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # numba would load its whole compiler, which takes 0.4 s
        return self._load_overload(signature, context)

    def save_overload(self, signature: Any, code: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, code)


class _CheckedFiles:
    """A file for each signature. Its checksum covers both the machine code and its sources."""

    def __init__(self, stem: Path, sources: bytes) -> None:
        self.stem, self.sources = stem, sources

    def load(self, key: Any) -> Any:
        with suppress(OSError):
            saved = self._path(key).read_bytes()
            if saved[:32] == self._checksum(saved[32:]):
                return pickle.loads(saved[32:])
        return None

    def save(self, key: Any, code: Any) -> None:
        data = dumps(code)
        self._path(key).write_bytes(self._checksum(data) + data)

    def _path(self, key: Any) -> Path:
        return Path(f"{self.stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc")

    def _checksum(self, data: bytes) -> bytes:
        return hashlib.sha256(self.sources + data).digest()


@cache
def _digest_of_sources(folder: Path) -> bytes:
    """A kernel may use anything in its own folder and the one above, and nothing else."""
    files = [Path(__file__), *sorted([*folder.glob("*.py"), *folder.parent.glob("*.py")])]
    return hashlib.sha256(
        b"".join([numba.__version__.encode(), *map(Path.read_bytes, files)])
    ).digest()
