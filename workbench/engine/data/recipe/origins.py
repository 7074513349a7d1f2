"""Which of the file's columns a column was made from, so that a leak can be traced."""

from collections.abc import Iterable

from workbench.engine.data.table import Column

_PART = "\x1f"


def origins_of(columns: Iterable[Column]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(o for column in columns for o in column.origins or (column.name,)))


def origins_of_part(column: Column, part: str) -> tuple[str, ...]:
    """A part overlaps its whole but no other part: a name may hold both a genotype and a sex."""
    return tuple(f"{origin}{_PART}{part}" for origin in origins_of([column]))


def share_an_origin(first: Column, second: Column) -> bool:
    return any(
        f"{one}{_PART}".startswith(f"{other}{_PART}") or other.startswith(f"{one}{_PART}")
        for one in origins_of([first])
        for other in origins_of([second])
    )
