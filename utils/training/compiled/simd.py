"""Arithmetic on whole rows of a table, 16 numbers to an instruction.

Inside a kernel, `load(table[i])` gives a vector that has + - * /, `dot` and `sqrt`, and lives in
the processor's registers. Left to vectorize loops by itself, the compiler makes slower code, and
orders each sum to suit the processor. Here the order is fixed, so all processors agree.
"""

import operator
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

LANES = 16
BLOCK = ir.VectorType(ir.FloatType(), LANES)
INT = ir.IntType(32)
# An intrinsic is given its arguments' types, and returns a signature and a writer of instructions.
intrinsic: Any = extending.intrinsic


class Vector(types.Type):
    """The type of a loaded row: so many blocks of 16 numbers."""

    def __init__(self, blocks: int) -> None:
        self.blocks = blocks
        super().__init__(f"Vector({blocks})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.ArrayType(BLOCK, vector.blocks))


def _addresses(builder: Any, row_type: Any, row: Any) -> list[Any]:
    start = builder.bitcast(row, BLOCK.as_pointer())
    return [builder.gep(start, [INT(i)]) for i in range(row_type.size // (4 * LANES))]


def _shuffle(builder: Any, block: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(block, block, ir.VectorType(INT, len(lanes))(lanes))


def _blocks(context: Any, builder: Any, kind: Any, value: Any, count: int) -> list[Any]:
    """A vector's blocks. A plain number is repeated to fill them."""
    if isinstance(kind, Vector):
        return cgutils.unpack_tuple(builder, value, count)
    number = context.cast(builder, value, kind, types.float32)
    block = builder.insert_element(BLOCK(ir.Undefined), number, INT(0))
    return [_shuffle(builder, block, [0] * LANES)] * count


@intrinsic
def load(_: Any, row: Any) -> Any:
    """The numbers of a row, as a vector."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        blocks = [builder.load(at, align=4) for at in _addresses(builder, row, args[0])]
        return cgutils.pack_array(builder, blocks)

    return Vector(row.size // (4 * LANES))(row), emit


@intrinsic
def store(_: Any, row: Any, vector: Any) -> Any:
    """Write a vector into a row."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        blocks = cgutils.unpack_tuple(builder, args[1])
        for block, at in zip(blocks, _addresses(builder, row, args[0]), strict=True):
            builder.store(block, at, align=4)

    return types.void(row, vector), emit


@intrinsic
def prefetch(_: Any, row: Any) -> Any:
    """Ask the processor to start fetching a row that will be needed soon."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, INT, INT, INT])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for at in _addresses(builder, row, args[0]):
            # The constants say: for reading, keep it close, data rather than code.
            builder.call(hint, [builder.bitcast(at, cgutils.voidptr_t), INT(0), INT(3), INT(1)])

    return types.void(row), emit


@intrinsic
def dot(_: Any, a: Any, b: Any) -> Any:
    """The dot product of two vectors."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = (cgutils.unpack_tuple(builder, vector) for vector in args)
        total = reduce(builder.fadd, map(builder.fmul, left, right))
        for half in (8, 4, 2, 1):
            low, high = list(range(half)), list(range(half, 2 * half))
            total = builder.fadd(_shuffle(builder, total, low), _shuffle(builder, total, high))
        return builder.extract_element(total, INT(0))

    return types.float32(a, b), emit


@intrinsic
def sqrt(_: Any, vector: Any) -> Any:
    """The square root of each number in a vector."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(BLOCK, [BLOCK])
        root = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{LANES}f32")
        blocks = cgutils.unpack_tuple(builder, args[0])
        return cgutils.pack_array(builder, [builder.call(root, [block]) for block in blocks])

    return vector(vector), emit


def _define(operation: Any, instruction: str) -> None:
    """Give vectors one of + - * /, with another vector or with a number."""

    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        vector = a if isinstance(a, Vector) else b

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            left = _blocks(context, builder, a, args[0], vector.blocks)
            right = _blocks(context, builder, b, args[1], vector.blocks)
            return cgutils.pack_array(builder, [*map(getattr(builder, instruction), left, right)])

        return vector(a, b), emit

    @overload(operation, jit_options={"forceinline": True}, strict=False)
    def choose(a: Any, b: Any) -> Any:
        if isinstance(a, Vector) or isinstance(b, Vector):
            return lambda a, b: apply(a, b)
        return None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
