"""Frozen values as JSON and a list of arrays, and back.

A tuple is a JSON list. Everything else that is no scalar is an object with one of the keys
`array`, `number`, `map`, `type` or `same`. A value that is held in several places is stored once.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

import numpy as np

from workbench.engine.runtime.arrays import Records


def field_names(kind: type) -> tuple[str, ...]:
    if is_dataclass(kind):
        return tuple(field.name for field in fields(kind))
    return tuple(kind._fields)  # type: ignore[attr-defined]


class _Entry(dict[str, Any]):
    def items(self) -> Any:
        """A call into Python is json.dumps' only chance to let go of the GIL, for a window."""
        return super().items()


class Encoder:
    def __init__(self, types: Mapping[str, type]) -> None:
        self.arrays: list[Records] = []
        self._names = {kind: name for name, kind in types.items()}
        # By identity. The values are held too, or a new one could take a freed one's identity.
        self._done: dict[int, tuple[object, dict[str, int]]] = {}
        self._objects = 0

    def encode(self, value: Any) -> Any:
        if isinstance(value, Enum):
            return {"type": self._names[type(value)], "value": value.value}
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
            return self._done[id(value)][1]
        if isinstance(value, np.ndarray):
            self._done[id(value)] = value, {"array": len(self.arrays)}
            self.arrays.append(value)
            return self._done[id(value)][1]
        name = self._names[type(value)]
        parts = {field: self.encode(getattr(value, field)) for field in field_names(type(value))}
        self._done[id(value)] = value, {"same": self._objects}
        self._objects += 1
        return _Entry(type=name, fields=parts)


class Decoder:
    """It builds only the listed types. Anything amiss raises, whatever the kind of exception."""

    def __init__(
        self,
        types: Mapping[str, type],
        array: Callable[[int], Records],
        check: Callable[[object], None],
    ) -> None:
        self._types, self._array, self._check = types, array, check
        self._objects: list[object] = []

    def decode(self, stored: Any) -> Any:
        match stored:
            case list():
                return tuple(item if type(item) is str else self.decode(item) for item in stored)
            case {"array": int(number)}:
                return self._array(number)
            case {"same": int(number)}:
                return self._objects[number]
            case {"number": str(text)}:
                return float(text)
            case {"map": dict(items)}:
                return {key: self.decode(item) for key, item in items.items()}
            case {"type": str(name), "value": str(value)} if issubclass(self._types[name], Enum):
                return self._types[name](value)
            case {"type": str(name), "fields": dict(parts)}:
                kind = self._types[name]
                if set(parts) != set(field_names(kind)):
                    raise ValueError(f"'{name}' has other fields")
                built = kind(**{field: self.decode(part) for field, part in parts.items()})
                self._check(built)
                self._objects.append(built)
                return built
            case dict():
                raise ValueError("an unknown kind of entry")
        return stored
