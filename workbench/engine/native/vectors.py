"""Sixteen 32-bit floats as one value in kernels, with + - * and /.

The compiler does not vectorise loops as short as a small network's. With this type it uses the
widest registers that the processor has.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from workbench.engine.native.intrinsics import operation, vector_at

WIDTH = 16
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTS = ir.VectorType(ir.IntType(32), WIDTH)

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


@operation(types.void)
def store(builder: Any, array: Any, index: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, array, index), align=4)


@operation(_VECTOR)
def splat(builder: Any, number: Any) -> Any:
    if number.type != ir.FloatType():
        number = builder.fptrunc(number, ir.FloatType())
    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTS(None))


@operation(types.float32)
def total(builder: Any, vector: Any) -> Any:
    for stride in (8, 4, 2, 1):
        partners = _INTS([lane ^ stride for lane in range(WIDTH)])
        vector = builder.fadd(vector, builder.shuffle_vector(vector, vector, partners))
    return builder.extract_element(vector, ir.IntType(32)(0))


@operation(_VECTOR)
def clamp(builder: Any, vector: Any, low: Any, high: Any) -> Any:
    vector = builder.select(builder.fcmp_ordered(">", vector, low), vector, low)
    return builder.select(builder.fcmp_ordered("<", vector, high), vector, high)


@operation(_VECTOR)
def rounded(builder: Any, vector: Any) -> Any:
    signature = ir.FunctionType(_FLOATS, [_FLOATS])
    rint = cgutils.get_or_insert_function(builder.module, signature, f"llvm.rint.v{WIDTH}f32")
    return builder.call(rint, [vector])


@operation(_VECTOR)
def two_to_the(builder: Any, whole: Any) -> Any:
    """Exact powers of two, written straight into the floats' exponent bits."""
    exponent = builder.add(builder.fptosi(whole, _INTS), _INTS([127] * WIDTH))
    return builder.bitcast(builder.shl(exponent, _INTS([23] * WIDTH)), _FLOATS)


def _define(sign: Any, instruction: str) -> None:
    @operation(_VECTOR)
    def apply(builder: Any, left: Any, right: Any) -> Any:
        return getattr(builder, instruction)(left, right, flags=["contract"])

    def choose(left, right):  # type: ignore[no-untyped-def]
        if left == right == _VECTOR:
            return lambda left, right: apply(left, right)
        return None

    overload(sign)(choose)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
