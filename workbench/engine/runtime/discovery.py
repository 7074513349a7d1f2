"""Finds the classes that a package's modules declare, so that a new one needs no line in a list."""

import inspect
import pkgutil
from collections.abc import Iterable, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, ClassVar, Protocol, TypeVar


class Named(Protocol):
    name: ClassVar[str]


N = TypeVar("N", bound=Named)


def classes_in(package: ModuleType, base: type) -> list[Any]:
    """Return the concrete subclasses of `base`, by module name and then as they are defined."""
    names = sorted(entry.name for entry in pkgutil.iter_modules(package.__path__))
    return [
        kind
        for module in (import_module(f"{package.__name__}.{name}") for name in names)
        for kind in list(vars(module).values())
        if inspect.isclass(kind) and kind.__module__ == module.__name__
        if issubclass(kind, base) and not inspect.isabstract(kind)
    ]


def by_name(kinds: Iterable[type[N]], first: Sequence[str]) -> dict[str, type[N]]:
    """Index the classes by name. Those named in `first` come first, in that order."""
    found: dict[str, type[N]] = {}
    for kind in kinds:
        if found.setdefault(kind.name, kind) is not kind:
            raise ValueError(f"{found[kind.name]} and {kind} are both named '{kind.name}'.")
    return {name: found[name] for name in (*first, *found)}
