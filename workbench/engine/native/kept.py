"""Stands in for numba's cache of a function, which falls short in four ways.

It misses an edit to a callee or a constant in another file, it cannot be read from a second,
read-only folder, two processes that write at once can mix up its index, and it runs damaged code.
"""

import logging
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from llvmlite import binding
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from workbench.engine.native.cache import digest, entry_name, keep, load

_SHARED = [
    Path(__file__).with_name(f"{name}.py").read_bytes()
    for name in ("intrinsics", "kernel", "private", "sums", "vectors")
]
"""Operators and decorators, which a kernel uses without naming them."""
_sources: dict[str, str] = {}


def note_source(module: str) -> None:
    """Record a module's digest at import, since an upgrade may replace the file later."""
    if module not in _sources:
        _sources[module] = digest(Path(str(sys.modules[module].__file__)).read_bytes())


class KeptKernel(NullCache):  # type: ignore[misc]
    """One file for each signature. If numba has changed too much for that, kernels are compiled."""

    def __init__(self, module: str, name: str) -> None:
        self._module, self._name = module, name

    def load_overload(self, signature: Any, context: Any) -> Any:
        with _unless_numba_changed():
            if content := load(_entry(self._module), self._file_name(signature, context)):
                return _rebuilt(context, *pickle.loads(content))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with _unless_numba_changed():
            if compiled.library.has_dynamic_globals:  # Addresses that hold in this process only.
                return
            name = self._file_name(signature, compiled.target_context)
            keep(_entry(self._module), name, dumps(compiled._reduce()))

    def _file_name(self, signature: Any, context: Any) -> str:
        kinds = [*map(str, signature), *_field_names(signature)]
        return f"{self._name}-{digest(kinds, context.codegen().magic_tuple())}"


@contextmanager
def _unless_numba_changed() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # A private interface can change in any way at all.
        logging.getLogger(__name__).info("A kernel cannot be kept with this numba: %r", error)


def _rebuilt(context: Any, library: Any, description: Any, *rest: Any) -> Any:
    """Make a kept kernel callable, without what only compiling needs.

    numba would import all of its compiler, and parse the bitcode that a caller inlines.
    """
    rtsys.initialize(context)
    name, form, (machine_code, bitcode) = library
    context.codegen()._engine._defined_symbols.add(description.llvm_cpython_wrapper_name)
    bare = name, form, (machine_code, _no_bitcode())
    compiled = CompileResult._rebuild(context, bare, description, *rest)
    compiled.library._get_module_for_linking = cache(partial(binding.parse_bitcode, bitcode))
    return compiled


@cache
def _no_bitcode() -> bytes:
    return bytes(binding.parse_assembly("").as_bitcode())


def _field_names(kinds: Any) -> Iterator[object]:
    """numba's name for a named tuple's type leaves them out."""
    for kind in kinds:
        yield getattr(kind, "fields", None) and tuple(kind.fields)
        yield from _field_names(getattr(kind, "types", ()))


@cache
def _entry(module: str) -> str:
    return entry_name(module.removeprefix("workbench.engine."), _SHARED, *_inputs(module, set()))


def _inputs(module: str, seen: set[str]) -> Iterator[object]:
    """The source and constants of a module, and of each whose compiled functions it can call."""
    if module in seen or module not in _sources:
        return
    seen.add(module)
    yield _sources[module]
    for name, value in sorted(vars(sys.modules[module]).items()):
        if isinstance(value, Dispatcher):
            yield from _inputs(value.py_func.__module__, seen)
        elif isinstance(value, ModuleType):
            yield from _inputs(value.__name__, seen)
        elif isinstance(value, type) and issubclass(value, tuple):
            yield name, getattr(value, "_fields", ())
        elif name.isupper() and _is_constant(value):
            yield name, value.tobytes() if isinstance(value, np.ndarray) else value


def _is_constant(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    return isinstance(value, int | float | str | np.generic | np.dtype | np.ndarray)
