"""The decorators for compiled code. Kernels are serial and free the GIL; threads run many."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from workbench.engine.native.processor import choose_target

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}

choose_target()
numba.config.reload_config()


def kernel(function: F) -> F:
    """Compile a function that Python calls, or that allocates."""
    return cast(F, _compiled(function, is_inner=False))


def inner(function: F) -> F:
    """Compile a part of a kernel. It cannot allocate, so it is spared all reference counting."""
    return cast(F, _compiled(function, is_inner=True))


def _compiled(function: Callable[..., Any], is_inner: bool) -> Any:
    try:
        from workbench.engine.native import private

        return private.compiled(function, _OPTIONS, is_inner)
    except Exception as error:  # A private interface can change in any way at all.
        logging.getLogger(__name__).info("%s is compiled at each launch: %r", function, error)
        # Not with numba's own cache, which can run outdated code: see kept.py.
        return numba.njit(function, **_OPTIONS)
