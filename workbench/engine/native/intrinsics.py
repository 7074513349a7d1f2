"""Single machine operations that numba has no name for."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload


def operation(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `emit(builder, *arguments)` callable from kernels. An array arrives as its address."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            arguments = []
            for position, kind in enumerate(signature.args[0]):
                argument = builder.extract_value(packed[0], position)
                if isinstance(kind, types.Array):
                    argument = context.make_array(kind)(context, builder, argument).data
                arguments.append(argument)
            value = emit(builder, *arguments)
            return context.get_dummy_value() if result is types.void else value

        def declare(_: Any, *kinds: Any) -> Any:
            return result(types.StarArgTuple.from_types(kinds)), generate

        declare.__name__ = emit.__name__
        return intrinsic(declare)

    return decorate


def define_arithmetic(kind: Any, flags: Sequence[str]) -> None:
    """Give a type of vector + - * and /, with these of LLVM's flags."""

    def define(sign: Any, instruction: str) -> None:
        @operation(kind)
        def apply(builder: Any, left: Any, right: Any) -> Any:
            return getattr(builder, instruction)(left, right, flags=flags)

        def choose(left, right):  # type: ignore[no-untyped-def]
            if left == right == kind:
                return lambda left, right: apply(left, right)
            return None

        overload(sign)(choose)

    define(operator.add, "fadd")
    define(operator.sub, "fsub")
    define(operator.mul, "fmul")
    define(operator.truediv, "fdiv")


def vector_at(builder: Any, address: Any, index: Any, vector: Any) -> Any:
    """Return a pointer to the vector that starts at this index of an array."""
    return builder.bitcast(builder.gep(address, [index]), vector.as_pointer())


def sum_lanes(builder: Any, vector: Any) -> Any:
    """Adds its halves until one number is left."""
    while half := vector.type.count // 2:
        places = ir.VectorType(ir.IntType(32), half)
        low, high = (places(list(range(first, first + half))) for first in (0, half))
        vector = builder.fadd(*(builder.shuffle_vector(vector, vector, p) for p in (low, high)))
    return builder.extract_element(vector, ir.IntType(32)(0))


@operation(types.boolean)
def is_set(builder: Any, flag: Any) -> Any:
    """Read a flag that another thread sets. A plain read could be moved out of its loop."""
    value = builder.load_atomic(flag, "monotonic", 1)
    return builder.icmp_unsigned("!=", value, value.type(0))


@operation(types.int64)
def take_marks(builder: Any, marks: Any, start: Any) -> Any:
    """One bit for each of the 64 booleans from `start` on, which are then cleared."""
    block = ir.VectorType(ir.IntType(8), 64)
    address = vector_at(builder, marks, start, block)
    marked = builder.icmp_unsigned("!=", builder.load(address, align=1), block(None))
    builder.store(block(None), address, align=1)
    return builder.bitcast(marked, ir.IntType(64))


@operation(types.int64)
def lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, ir.IntType(1)(1))


@operation(types.void)
def prefetch(builder: Any, array: Any, index: Any) -> None:
    """Ask for this element of a contiguous array to be brought into the cache."""
    address = builder.bitcast(builder.gep(array, [index]), ir.IntType(8).as_pointer())
    to_read, keep_long, is_data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
    kind = ir.FunctionType(ir.VoidType(), [address.type, *[ir.IntType(32)] * 3])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, to_read, keep_long, is_data])
