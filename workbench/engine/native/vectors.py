"""Sixteen 32-bit floats as one value in kernels, with + - * and /.

The compiler does not vectorise loops as short as a small network's. With this type it uses the
widest registers that the processor has.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from workbench.engine.native.intrinsics import define_arithmetic, operation, sum_lanes, vector_at
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Ints, Singles

WIDTH = 16
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTS = ir.VectorType(ir.IntType(32), WIDTH)
_LN2 = math.log(2)

Vector = Any


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_VECTOR = _VectorType("vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _address(builder: Any, array: Any, index: Any) -> Any:
    return vector_at(builder, array, builder.mul(index, index.type(WIDTH)), _FLOATS)


@operation(_VECTOR)
def load(builder: Any, array: Any, index: Any) -> Any:
    """The index-th vector of a contiguous float32 array, whatever its shape."""
    return builder.load(_address(builder, array, index), align=4)


@operation(_VECTOR)
def load_whole_numbers(builder: Any, array: Any, start: Any) -> Any:
    """The sixteen numbers from `start` on of a contiguous int32 array, as floats."""
    return builder.sitofp(builder.load(vector_at(builder, array, start, _INTS), align=4), _FLOATS)


@operation(types.void)
def store(builder: Any, array: Any, index: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, array, index), align=4)


@operation(_VECTOR)
def splat(builder: Any, number: Any) -> Any:
    """Return a vector that has this number in every lane."""
    if number.type != ir.FloatType():
        number = builder.fptrunc(number, ir.FloatType())
    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTS(None))


@operation(types.float32)
def total(builder: Any, vector: Any) -> Any:
    """Return the sum of a vector's lanes."""
    return sum_lanes(builder, vector)


@operation(_VECTOR)
def if_greater(builder: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """For each lane, choose `then` if left > right, and `otherwise` if not."""
    return builder.select(builder.fcmp_ordered(">", left, right), then, otherwise)


@operation(_VECTOR)
def _rounded(builder: Any, vector: Any) -> Any:
    signature = ir.FunctionType(_FLOATS, [_FLOATS])
    rint = cgutils.get_or_insert_function(builder.module, signature, f"llvm.rint.v{WIDTH}f32")
    return builder.call(rint, [vector])


@operation(_VECTOR)
def _two_to_the(builder: Any, whole: Any) -> Any:
    """Exact powers of two, written straight into the floats' exponent bits."""
    exponent = builder.add(builder.fptosi(whole, _INTS), _INTS([127] * WIDTH))
    return builder.bitcast(builder.shl(exponent, _INTS([23] * WIDTH)), _FLOATS)


@operation(_VECTOR)
def _exponent(builder: Any, vector: Any) -> Any:
    """The whole part of the binary logarithm of each number's size, read from its bits."""
    bits = builder.lshr(builder.bitcast(vector, _INTS), _INTS([23] * WIDTH))
    biased = builder.and_(bits, _INTS([255] * WIDTH))
    return builder.sitofp(builder.sub(biased, _INTS([127] * WIDTH)), _FLOATS)


@operation(_VECTOR)
def _mantissa(builder: Any, vector: Any) -> Any:
    """What is left of each number's size without `_exponent`, from 1 to below 2."""
    bits = builder.and_(builder.bitcast(vector, _INTS), _INTS([2**23 - 1] * WIDTH))
    return builder.bitcast(builder.or_(bits, _INTS([127 << 23] * WIDTH)), _FLOATS)


define_arithmetic(_VECTOR, flags=["contract"])


@inner
def logarithm(numbers: Vector) -> Vector:
    """The binary logarithm of each number's size, to within 0.00012. That of 0 is -127."""
    x = _mantissa(numbers) - splat(1.0)
    # The polynomial of this degree that is nearest to log2(1 + x), and passes through 0.
    series = splat(-0.679941) + x * (splat(0.325590) + x * splat(-0.084765))
    return _exponent(numbers) + x * (splat(1.439014) + x * series)


@inner
def exponential(powers: Vector, limit: float) -> Vector:
    """e to these powers, held within plus and minus `limit`: right to 4 parts in a million."""
    powers = if_greater(powers, splat(-limit), powers, splat(-limit))
    twos = if_greater(splat(limit), powers, powers, splat(limit)) * splat(1 / _LN2)
    whole = _rounded(twos)
    rest = twos - whole
    # Taylor's series for 2 ** rest, in three parts that need not wait for each other.
    low = splat(1.0) + rest * splat(_LN2)
    middle = splat(_LN2**2 / 2) + rest * splat(_LN2**3 / 6)
    high = splat(_LN2**4 / 24) + rest * splat(_LN2**5 / 120)
    return (low + rest * rest * (middle + rest * rest * high)) * _two_to_the(whole)


def aligned_zeros(*shape: int) -> Singles:
    """Return zeros aligned to cache lines. A vector that straddles two takes twice as long."""
    size = math.prod(shape)
    memory = np.zeros(size + WIDTH, np.float32)
    skip = -memory.ctypes.data // 4 % WIDTH
    return memory[skip : skip + size].reshape(shape)


def whole_vectors(count: int) -> int:
    """`count`, rounded up to fill its last vector."""
    return count + -count % WIDTH


@kernel
def in_vectors(rows: Singles, chosen: Ints) -> Singles:
    """Lay the chosen rows out as (vectors, inputs, 16), sixteen rows side by side."""
    blocks = np.zeros((-(-len(chosen) // WIDTH), rows.shape[1], WIDTH), np.float32)
    for place in range(len(chosen)):
        for column in range(rows.shape[1]):
            blocks[place // WIDTH, column, place % WIDTH] = rows[chosen[place], column]
    return blocks
