"""Logarithms in plain arithmetic, so that loops of them run on vector registers.

A call to the system's library is five times as slow, and rounds otherwise on each system.
"""

import math
from typing import Any

from llvmlite import ir
from numba import types

from workbench.engine.native.intrinsics import operation
from workbench.engine.native.kernel import inner

_LN2 = math.log(2)
_ROOT_HALF_BITS = 0x3FE6A09E667F3BCD


@operation(types.int64)
def _bits(builder: Any, number: Any) -> Any:
    return builder.bitcast(number, ir.IntType(64))


@operation(types.float64)
def _from_bits(builder: Any, bits: Any) -> Any:
    return builder.bitcast(bits, ir.DoubleType())


@inner
def _logarithm(number: float) -> float:
    """Of a finite number that is at least 1."""
    # The number is `rest` times a power of two, with `rest` between the roots of 1/2 and 2.
    twos = (_bits(number) - _ROOT_HALF_BITS) >> 52
    rest = _from_bits(_bits(number) - (twos << 52))
    ratio = (rest - 1) / (rest + 1)
    square, series = ratio * ratio, 0.0
    for odd in (19, 17, 15, 13, 11, 9, 7, 5, 3, 1):  # The logarithm is twice artanh(ratio).
        series = series * square + 1 / odd
    return float(types.int32(twos) * _LN2 + 2 * ratio * series)


@inner
def arcsinh(number: float) -> float:
    """Right to about 1e-16, for sizes up to 1e150."""
    return math.copysign(_logarithm(abs(number) + math.sqrt(number * number + 1)), number)
