"""Kernels made through numba's private interface. They compile sooner, and are kept.

If that interface has changed, importing this module or calling it raises an error.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba.core.cpu import CPUTargetOptions
from numba.core.registry import CPUDispatcher

from workbench.engine.native.kept import KeptKernel, note_source

_KERNEL = {"nopython": True, "no_cfunc_wrapper": True}
_INNER = {**_KERNEL, "_nrt": False, "forceinline": True, "no_cpython_wrapper": True}


class _Function(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, *rest: Any, **named: Any) -> Any:
        """numba would compile it again for each constant, such as 0 or True, that it is given."""
        plain = tuple(map(numba.types.unliteral, arguments))
        return super().get_call_template(plain, *rest, **named)


def compiled(function: Callable[..., Any], options: dict[str, Any], is_inner: bool) -> Any:
    options = options | (_INNER if is_inner else _KERNEL)
    for name in options:  # numba would complain only later, in the middle of a run.
        getattr(CPUTargetOptions, name)
    note_source(function.__module__)
    dispatcher = _Function(function, targetoptions=options)
    if not is_inner:
        dispatcher._cache = KeptKernel(function.__module__, function.__name__)
    return dispatcher
