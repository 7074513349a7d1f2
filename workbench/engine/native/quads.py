"""Four 64-bit floats as one value in kernels, for work on four columns of a row at once."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from workbench.engine.native.intrinsics import define_arithmetic, operation, vector_at

QUAD = 4
_DOUBLES = ir.VectorType(ir.DoubleType(), QUAD)

Quad = Any


class _QuadType(types.Type):  # type: ignore[misc]
    pass


_QUAD = _QuadType("quad")
register_model(_QuadType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _DOUBLES))
# Never fused, since only some processors can do that, and these sums decide splits.
define_arithmetic(_QUAD, flags=())


def _of_lanes(builder: Any, numbers: list[Any]) -> Any:
    quad = _DOUBLES(None)
    for lane, number in enumerate(numbers):
        quad = builder.insert_element(quad, number, ir.IntType(32)(lane))
    return quad


def _address(builder: Any, array: Any, index: Any) -> Any:
    return vector_at(builder, array, builder.mul(index, index.type(QUAD)), _DOUBLES)


@operation(_QUAD)
def gather(builder: Any, array: Any, start: Any, *offsets: Any) -> Any:
    """The numbers at four offsets from `start` in a contiguous array, whatever its shape."""
    line = builder.gep(array, [start])
    return _of_lanes(builder, [builder.load(builder.gep(line, [offset])) for offset in offsets])


@operation(_QUAD)
def repeated(builder: Any, number: Any) -> Any:
    return _of_lanes(builder, [number] * QUAD)


@operation(_QUAD)
def read(builder: Any, array: Any, index: Any) -> Any:
    """The index-th quad of a contiguous array."""
    return builder.load(_address(builder, array, index), align=8)


@operation(types.void)
def write(builder: Any, array: Any, index: Any, quad: Any) -> None:
    builder.store(quad, _address(builder, array, index), align=8)


@operation(_QUAD)
def if_above(builder: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """For each lane, `then` if left > right, and `otherwise` if not or if either is NaN."""
    return builder.select(builder.fcmp_ordered(">", left, right), then, otherwise)


@operation(_QUAD)
def if_at_most(builder: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """For each lane, `then` if left <= right, and `otherwise` if not or if either is NaN."""
    return builder.select(builder.fcmp_ordered("<=", left, right), then, otherwise)
