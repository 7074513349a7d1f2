"""The decorators for compiled code. Kernels are serial and free the GIL; threads run many."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.registry import CPUDispatcher

from workbench.engine.native.kept import KeptKernel, note_source
from workbench.engine.native.processor import choose_target

F = TypeVar("F", bound=Callable[..., Any])

_COMMON = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER = {**_COMMON, "_nrt": False, "forceinline": True, "no_cpython_wrapper": True}

choose_target()
numba.config.reload_config()


class _Function(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """numba would compile it again for each constant, such as 0 or True, that it is given."""
        return super().get_call_template(tuple(map(numba.types.unliteral, arguments)), keywords)


def _compiled(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    note_source(function.__module__)
    return _Function(function, targetoptions=dict(options))


def kernel(function: F) -> F:
    """Compile a function that Python calls, or that allocates."""
    compiled = _compiled(function, _COMMON)
    compiled._cache = KeptKernel(function.__module__, function.__name__)
    return cast(F, compiled)


def inner(function: F) -> F:
    """Compile a part of a kernel. It cannot allocate, so it is spared all reference counting."""
    return cast(F, _compiled(function, _INNER))
