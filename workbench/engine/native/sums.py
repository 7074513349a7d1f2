"""Sums over contiguous float arrays, on vector registers and yet in one order on every processor.

Left to itself the compiler picks an order to suit the registers, and then a bundle's ready-made
kernels would round otherwise than those compiled on the spot.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from workbench.engine.native.intrinsics import operation, sum_lanes, vector_at

_WIDTHS = (32, 8, 2, 1)
"""Each takes what the one before has left over."""


@operation(types.float64)
def dot(builder: Any, start: Any, end: Any, first: Any, second: Any) -> Any:
    """The sum of first * second from `start` up to `end`, in the arrays' own precision."""
    return _sum_products(builder, start, end, (first, second), lambda a, b: (a, b))


@operation(types.float64)
def summed(builder: Any, start: Any, end: Any, array: Any) -> Any:
    """As `dot`, for the numbers themselves."""
    return _sum_products(builder, start, end, (array,), lambda a: (a, a.type(1.0)))


@operation(types.float64)
def dot_difference(builder: Any, start: Any, end: Any, *arrays: Any) -> Any:
    """As `dot`, for a * (b - c)."""
    return _sum_products(builder, start, end, arrays, lambda a, b, c: (a, builder.fsub(b, c)))


@operation(types.float64)
def squared_distance(builder: Any, start: Any, end: Any, *arrays: Any) -> Any:
    """As `dot`, for (a - b) ** 2."""
    return _sum_products(builder, start, end, arrays, lambda a, b: (builder.fsub(a, b),) * 2)


def _sum_products(
    builder: Any, start: Any, end: Any, arrays: tuple[Any, ...], factors: Callable[..., Any]
) -> Any:
    number, index = arrays[0].type.pointee, ir.IntType(64)
    start, end = builder.sext(start, index), builder.sext(end, index)
    total = cgutils.alloca_once_value(builder, number(0))
    for width in _WIDTHS:
        vector = ir.VectorType(number, width)
        stop = builder.sub(end, builder.and_(builder.sub(end, start), index(width - 1)))
        with builder.if_then(builder.icmp_signed("<", start, stop)):
            lanes = cgutils.alloca_once_value(builder, vector(None))
            with cgutils.for_range_slice(builder, start, stop, index(width)) as (at, _):
                loaded = [builder.load(vector_at(builder, a, at, vector), align=4) for a in arrays]
                product = builder.fmul(*factors(*loaded), flags=["contract"])
                builder.store(builder.fadd(builder.load(lanes), product, flags=["contract"]), lanes)
            summed = sum_lanes(builder, builder.load(lanes))
            builder.store(builder.fadd(builder.load(total), summed), total)
        start = stop
    return builder.fpext(builder.load(total), ir.DoubleType())
