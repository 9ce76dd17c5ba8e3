"""Tables of vectors laid out for the processor."""

import numpy as np
from numpy.typing import NDArray

CACHE_LINE = 64  # bytes, which is 16 numbers

Table = NDArray[np.void]


def new_table(rows: int, dim: int) -> Table:
    """Rows of zeros, each padded to whole cache lines and starting on one.

    The row's length is part of the table's type, so the compiler knows it and unrolls the loops.
    """
    row = np.dtype([("x", np.float32, (-(-dim // 16) * 16,))])
    memory = np.zeros(rows * row.itemsize + CACHE_LINE, dtype=np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + rows * row.itemsize].view(row)


def numbers(table: Table, dim: int) -> NDArray[np.float32]:
    """The table as a (rows, dim) matrix that shares its memory."""
    return table["x"][:, :dim]


def random_table(rows: int, dim: int, rng: np.random.Generator) -> Table:
    """A table of small numbers, drawn evenly from -1/dim to 1/dim."""
    table = new_table(rows, dim)
    padded = table["x"]
    rng.random(dtype=np.float32, out=padded)
    padded -= 0.5
    padded *= 2 / dim
    padded[:, dim:] = 0
    return table


def unpad(table: Table, dim: int) -> NDArray[np.float32]:
    """Close up the padding in place, which needs no second copy but spoils the table."""
    matrix = table.view(np.float32)[: len(table) * dim].reshape(len(table), dim)
    for start in range(0, len(table), 4096):
        matrix[start : start + 4096] = numbers(table, dim)[start : start + 4096].copy()
    return matrix
