"""What a type declares so that files can hold it, and so that older files go on opening.

The registered names and the types' field names are the file format. Classes and modules can be
renamed freely.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, TypeVar

VERSION = 3

T = TypeVar("T")


class Former(dict[str, Any]):
    """The decoded fields of a stored value, before a value of today's code is made from them."""

    version: int
    """The format of the file."""
    within: "Former | None"
    """The value that holds this one. It has only the fields that were stored before this one."""


Migration = Callable[[Former], Any]


@dataclass(frozen=True)
class Form:
    """How one type is stored. `stored` explains the fields."""

    name: str
    former: Mapping[str, Any] = field(default_factory=dict)
    renamed: Mapping[str, str] = field(default_factory=dict)
    dropped: tuple[str, ...] = ()
    derived: Mapping[str, Callable[[dict[str, Any]], Any]] = field(default_factory=dict)
    reduced: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)


TYPES: dict[str, type] = {}
FORMS: dict[type, Form] = {}
MIGRATIONS: dict[str, tuple[int, Migration]] = {}


def stored(name: str, **changes: Any) -> Callable[[type[T]], type[T]]:
    """Let files hold a dataclass, a named tuple or an enum, under this name.

    If the type has a `check(self)`, that is called on each value that is read, after the checks of
    its parts. These keywords say how its fields differ from those in a file:

    - `former`: for each field that was added, the value that a file without it meant, or a
      function that gives it from the other fields. A `parameter` can declare this itself.
    - `renamed`: today's name for each former name.
    - `dropped`: the fields that are no longer used.
    - `derived`: for each field that is never written, a function that gives it from the others.
    - `reduced`: for a derived field that is written in part, a function that gives that part.
    """

    def register(kind: type[T]) -> type[T]:
        if TYPES.setdefault(name, kind) is not kind:
            raise ValueError(f"{TYPES[name]} and {kind} are both stored as '{name}'.")
        FORMS.setdefault(kind, Form(name, **changes))
        return kind

    return register


def migration(name: str, before: int) -> Callable[[Migration], Migration]:
    """Declare the function that gives today's value for one stored in a format before that one."""

    def register(migrate: Migration) -> Migration:
        MIGRATIONS[name] = before, migrate
        return migrate

    return register


def retire(*names: str, before: int) -> None:
    """Read these types of earlier formats as `Former`, for the migration of what holds them."""
    for name in names:
        migration(name, before)(lambda old: old)


def field_names(kind: type) -> tuple[str, ...]:
    if is_dataclass(kind):
        return tuple(part.name for part in fields(kind))
    return tuple(kind._fields)  # type: ignore[attr-defined]


def todays_fields(kind: type, old: Mapping[str, Any]) -> dict[str, Any]:
    """Apply what the type and its base classes declare in `stored` to the fields from a file."""
    parts = dict(old)
    forms = [FORMS[base] for base in kind.__mro__ if base in FORMS]
    for form in forms:
        parts = {form.renamed.get(k, k): part for k, part in parts.items() if k not in form.dropped}
    for declared in fields(kind) if is_dataclass(kind) else ():
        if declared.metadata.get("former") is not None:
            parts.setdefault(declared.name, declared.metadata["former"])
    for form in forms:
        for name, value in form.former.items():
            if name not in parts:
                parts[name] = value(parts) if callable(value) else value
        parts |= {name: derive(parts) for name, derive in form.derived.items()}
    return parts
