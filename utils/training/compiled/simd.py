"""Arithmetic on whole rows of a table, 16 numbers to an instruction.

Inside a kernel, `load(table[i])` gives a vector that has + - * / and == lane by lane, and lives in
the processor's registers. Left to vectorize loops by itself, the compiler makes slower code, and
orders each sum to suit the processor. Here the order is fixed, so all processors agree.
"""

import operator
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any

import numpy as np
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


def _block_at(builder: Any, pointer: Any, blocks_on: int = 0) -> Any:
    return builder.gep(builder.bitcast(pointer, BLOCK.as_pointer()), [INT(blocks_on)])


def _addresses(builder: Any, row_type: Any, row: Any) -> list[Any]:
    return [_block_at(builder, row, i) for i in range(row_type.size // (4 * LANES))]


def _element(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


def _shuffle(builder: Any, a: Any, b: Any, lanes: Iterable[int]) -> Any:
    chosen = list(lanes)
    return builder.shuffle_vector(a, b, ir.VectorType(INT, len(chosen))(chosen))


def _blocks(context: Any, builder: Any, kind: Any, value: Any, count: int) -> list[Any]:
    """A vector's blocks. A plain number is repeated to fill them."""
    if isinstance(kind, Vector):
        return cgutils.unpack_tuple(builder, value, count)
    number = context.cast(builder, value, kind, types.float32)
    block = builder.insert_element(BLOCK(ir.Undefined), number, INT(0))
    return [_shuffle(builder, block, block, [0] * LANES)] * count


def _multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c: one instruction where the processor has it, and else two."""
    kind = ir.FunctionType(BLOCK, [BLOCK] * 3)
    name = f"llvm.fmuladd.v{LANES}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [a, b, c])


def _sum_lanes(builder: Any, blocks: list[Any]) -> Any:
    """One number for each of 1 or 16 blocks. Each round adds the halves of two blocks at once."""
    for half in (8, 4, 2, 1):
        pairs = list(zip(blocks[::2], blocks[1::2] or blocks, strict=True))
        size = blocks[0].type.count * min(len(blocks), 2)
        low = [lane for lane in range(size) if lane % (2 * half) < half]
        high = [lane + half for lane in low]
        blocks = [
            builder.fadd(_shuffle(builder, *pair, low), _shuffle(builder, *pair, high))
            for pair in pairs
        ]
    return blocks[0]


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
    """Start fetching a row that will soon be changed.

    Fetched only for reading, it would have to be asked of the other cores a second time.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, INT, INT, INT])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for at in _addresses(builder, row, args[0]):
            # The constants say: for writing, keep it close, data rather than code.
            builder.call(hint, [builder.bitcast(at, cgutils.voidptr_t), INT(1), INT(3), INT(1)])

    return types.void(row), emit


@intrinsic
def load_lanes(_: Any, numbers: Any, start: Any) -> Any:
    """numbers[start:start + 16] of a float32 array, as a vector."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        at = _block_at(builder, _element(context, builder, numbers, *args))
        return cgutils.pack_array(builder, [builder.load(at, align=4)])

    return Vector(1)(numbers, types.intp), emit


@intrinsic
def store_lanes(_: Any, numbers: Any, start: Any, vector: Any) -> Any:
    """Write a vector of 16 into numbers[start:start + 16]."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        at = _block_at(builder, _element(context, builder, numbers, *args[:2]))
        builder.store(builder.extract_value(args[2], 0), at, align=4)

    return types.void(numbers, types.intp, Vector(1)), emit


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of a vector's numbers."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        block = reduce(builder.fadd, cgutils.unpack_tuple(builder, args[0]))
        return builder.extract_element(_sum_lanes(builder, [block]), INT(0))

    return types.float32(vector), emit


@intrinsic
def shortened(_: Any, vector: Any) -> Any:
    """The first 12 of each number's 24 binary digits, so that a product of two is exact.

    Then it makes no difference whether a processor rounds a * b + c once, as most can, or twice.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        mask = ir.VectorType(INT, LANES)([-1 << 12] * LANES)
        bits = [builder.bitcast(x, mask.type) for x in cgutils.unpack_tuple(builder, args[0])]
        kept = [builder.bitcast(builder.and_(x, mask), BLOCK) for x in bits]
        return cgutils.pack_array(builder, kept)

    return vector(vector), emit


@intrinsic
def plus_times(_: Any, base: Any, number: Any, vector: Any) -> Any:
    """base + number * vector. The last two must be `shortened`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        c, a, b = (
            _blocks(context, builder, *x, base.blocks)
            for x in zip(signature.args, args, strict=True)
        )
        return cgutils.pack_array(builder, [*map(partial(_multiply_add, builder), a, b, c)])

    return base(base, number, vector), emit


@intrinsic
def dots(_: Any, a: Any, b: Any, start: Any, stride: Any) -> Any:
    """a[i] · b[start + stride * i] for the 16 rows of the table a. All must be `shortened`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def row(table: int, index: Any) -> list[Any]:
            first = _element(context, builder, a, args[table], index)
            return [builder.load(at, align=4) for at in _addresses(builder, a.dtype, first)]

        sums = []
        for i in map(args[2].type, range(LANES)):
            left, right = row(0, i), row(1, builder.add(args[2], builder.mul(args[3], i)))
            sums.append(builder.fmul(left[0], right[0]))
            for pair in zip(left[1:], right[1:], strict=True):
                sums[-1] = _multiply_add(builder, *pair, sums[-1])
        return cgutils.pack_array(builder, [_sum_lanes(builder, sums)])

    return Vector(1)(a, a, types.intp, types.intp), emit


def at_most(vector: Any, limit: float) -> Any:
    return np.minimum(vector, limit)


def at_least(vector: Any, limit: float) -> Any:
    return np.maximum(vector, limit)


def _define(operation: Any, write: Callable[[Any, Any, Any], Any]) -> None:
    """Give vectors an operation with another vector or with a number, lane by lane."""

    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        vector = a if isinstance(a, Vector) else b

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            left = _blocks(context, builder, a, args[0], vector.blocks)
            right = _blocks(context, builder, b, args[1], vector.blocks)
            return cgutils.pack_array(builder, [*map(partial(write, builder), left, right)])

        return vector(a, b), emit

    @overload(operation, jit_options={"forceinline": True}, strict=False)
    def choose(a: Any, b: Any) -> Any:
        if isinstance(a, Vector) or isinstance(b, Vector):
            return lambda a, b: apply(a, b)
        return None


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)
_define(operator.eq, lambda build, a, b: build.uitofp(build.fcmp_ordered("==", a, b), BLOCK))
_define(at_most, lambda build, a, b: build.select(build.fcmp_ordered("<", a, b), a, b))
_define(at_least, lambda build, a, b: build.select(build.fcmp_ordered(">", a, b), a, b))
