"""Frozen values as JSON and a list of arrays, and back.

A tuple is a JSON list. Everything else that is no scalar is an object with one of the keys
`array`, `number`, `map`, `type` or `ref`. A value that is held in several places is stored once.
"""

import math
from collections.abc import Callable
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from workbench.engine.runtime.arrays import Records
from workbench.engine.runtime.foreground import give_way
from workbench.engine.runtime.parameters import Configurable
from workbench.engine.storage.bounds import need
from workbench.engine.storage.registry import (
    FORMS,
    MIGRATIONS,
    TYPES,
    Former,
    field_names,
    todays_fields,
)

_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


class Unknown(Exception):
    """The file holds something that this program lacks. The message names it."""


class _Entry(dict[str, Any]):
    def items(self) -> Any:
        """A call into Python is json.dumps' only chance to let go of the GIL, for a window."""
        return super().items()


class Encoder:
    def __init__(self) -> None:
        self.arrays: list[Records] = []
        # By identity. The values are held too, or a new one could take a freed one's identity.
        self._done: dict[int, tuple[object, dict[str, Any]]] = {}
        self._ids = 0

    def encode(self, value: Any) -> Any:
        """Return the value as JSON data, and add its arrays to `arrays`."""
        if isinstance(value, Enum):
            return {"type": FORMS[type(value)].name, "value": value.value}
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"number": repr(value)}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if type(value) is tuple:
            return [item if type(item) is str else self.encode(item) for item in value]
        if type(value) is dict:
            return {"map": {key: self.encode(item) for key, item in value.items()}}
        if id(value) in self._done:
            entry = self._done[id(value)][1]
            self._ids += 1
            return entry if "array" in entry else {"ref": entry.setdefault("id", self._ids)}
        if isinstance(value, np.ndarray):
            entry = {"array": len(self.arrays)}
            self.arrays.append(value)
        else:
            give_way()
            form = FORMS[type(value)]
            names = (name for name in field_names(type(value)) if name not in form.derived)
            parts = {name: self.encode(getattr(value, name)) for name in names}
            parts |= {name: self.encode(reduce(value)) for name, reduce in form.reduced.items()}
            entry = _Entry(type=form.name, fields=parts)
        self._done[id(value)] = value, entry
        return entry


class Decoder:
    """Builds registered types only. Anything amiss raises, whatever the kind of exception."""

    def __init__(self, version: int, array: Callable[[int], Records]) -> None:
        self._version, self._array = version, array
        self._by_id: dict[int, object] = {}

    def decode(self, stored: Any, within: Former | None = None) -> Any:
        """Return the checked value that this JSON data stands for."""
        match stored:
            case list():
                return tuple(x if type(x) is str else self.decode(x, within) for x in stored)
            case {"array": int(number)}:
                return self._array(number)
            case {"ref": int(number)} | {"same": int(number)}:
                return self._by_id[number]
            case {"number": str(text)}:
                return float(text)
            case {"map": dict(items)}:
                return {key: self.decode(item, within) for key, item in items.items()}
            case {"type": str(name), "value": str(value)} if issubclass(_type(name), Enum):
                return TYPES[name](value)
            case {"type": str(name), "fields": dict(parts)}:
                built = self._build(name, parts, within)
                # Before format 3, values had no ids and were counted in the order of their ends.
                self._by_id[len(self._by_id) if self._version < 3 else stored.get("id")] = built
                return built
            case dict():
                raise ValueError("an unknown kind of entry")
        return stored

    def _build(self, name: str, parts: dict[str, Any], within: Former | None) -> object:
        before, migrate = MIGRATIONS.get(name, (0, _type))
        kind = None if self._version < before else _type(name)
        old = Former()
        old.version, old.within = self._version, within
        for field, part in parts.items():
            old[field] = self.decode(part, old)
        built = build(kind, old) if kind else migrate(old)
        if (kind := type(built)) in FORMS:
            # Settings have checked their own parameters, of which a number may also be `AUTO`.
            declared = built.parameters() if isinstance(built, Configurable) else {}
            names = [field for field in field_names(kind) if field not in declared]
            need([_is_a(getattr(built, field), _hints(kind)[field]) for field in names])
            if hasattr(built, "check"):
                built.check()
        return built


def build(kind: type, old: dict[str, Any]) -> Any:
    """Make a value of a registered type from stored fields, by what the type declares."""
    parts, names = todays_fields(kind, old), set(field_names(kind))
    if extra := set(parts) - names:
        raise Unknown(f"the setting '{min(extra)}' of {_named(FORMS[kind].name)}")
    need(set(parts) == names)  # a default is not what an earlier file meant
    return kind(**parts)


def _type(name: Any) -> Any:
    if name not in TYPES:
        raise Unknown(_named(name))
    return TYPES[name]


def _named(name: str) -> str:
    """'learner/svm' as "the learner 'svm'"."""
    family, _, own = name.rpartition("/")
    return f"the {family or 'type'} '{own}'"


def _is_a(value: object, hint: Any) -> bool:
    """Whether a field holds what its annotation says."""
    if hasattr(hint, "__value__"):  # an alias, as numpy's NDArray is on newer Pythons
        return _is_a(value, hint.__value__)
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return any(_is_a(value, argument) for argument in arguments)
    if origin is tuple and isinstance(value, tuple):
        hints = arguments[:1] * len(value) if arguments[-1] is ... else arguments
        if hints[:1] == (str,):
            return all(type(item) is str for item in value)
        return len(hints) == len(value) and all(map(_is_a, value, hints))
    if origin is dict and isinstance(value, dict):
        return all(_is_a(item, arguments[1]) for item in value.values())
    if getattr(origin, "_is_protocol", False) or not isinstance(origin, type):
        return not isinstance(value, NoneType)  # what holds a model checks it
    return isinstance(value, float | int if origin is float else origin)
