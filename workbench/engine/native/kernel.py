"""The decorators for compiled code. Kernels are serial and free the GIL; threads run many."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from workbench.engine.native.cache import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

_COMMON = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER = {**_COMMON, "_nrt": False, "forceinline": True, "no_cpython_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that Python calls, or that allocates."""
    # numba reads this setting as it decorates. Other users of numba keep their own.
    theirs = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = theirs or str(cache_folder())
    try:
        return cast(F, numba.njit(cache=True, **_COMMON)(function))
    finally:
        numba.config.CACHE_DIR = theirs


def inner(function: F) -> F:
    """Compile a part of a kernel. It cannot allocate, so it is spared all reference counting."""
    return cast(F, numba.njit(**_INNER)(function))


def summing(function: F) -> F:
    """As `inner`, for a loop whose sum may be taken in any order, and so on vector registers."""
    return cast(F, numba.njit(fastmath={"reassoc", "contract"}, **_INNER)(function))
