"""A recipe without its abandoned clicks: fewer edits, which make the same table.

No rule says which edits undo which. A shorter version is tried, and kept if the table is the same.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from workbench.engine.checks.examine import examine
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import RenameColumn, SetRole
from workbench.engine.data.recipe.join import Join
from workbench.engine.data.recipe.rows import GroupRows
from workbench.engine.data.recipe.step import Edit
from workbench.engine.data.table import Column, Role, Table
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress


def net_recipe(recipe: Recipe, source: Table, progress: Progress, shared: bool = False) -> Recipe:
    """If it is `shared` with a test file, an edit that does nothing here may have acted there."""
    edits = list(recipe.after_reshaping.edits)
    keys = {step.column for step in recipe.reshapes if isinstance(step, Join)}
    # An edit that makes the key of a join has done its work even if that column is then removed.
    if edits and not any(keys.intersection(edit.sources()) for edit in edits):
        table = recipe.reshaped(source)
        while (shorter := _shortened(edits, table, shared, progress)) != edits:
            edits = shorter
        edits = _without_confirmed_guesses(edits, table, progress)
    return Recipe((*recipe.reshapes, *edits, *recipe.learned_steps))


def _shortened(edits: list[Edit], table: Table, shared: bool, progress: Progress) -> list[Edit]:
    kept: list[Edit] = []
    while edits:
        progress.check()
        first, after = edits[0], edits[0].apply(table)
        idle = _same(table, after)
        if idle and not (shared and first.for_new_rows and not isinstance(first, RenameColumn)):
            edits = edits[1:]
        elif not idle and (simpler := _simpler(edits, table)) is not None:
            edits = simpler
        else:
            kept.append(first)
            edits, table = edits[1:], after
    return kept


def _simpler(edits: list[Edit], table: Table) -> list[Edit] | None:
    """The edits without some of the first one's work, if a later one makes that needless."""
    for end in _undoers(edits):
        wanted = _applied(edits[: end + 1], table)
        for version in _versions(edits[0], edits[1:end], edits[end]):
            try:
                if _same(_applied(version, table), wanted):
                    return [*version, *edits[end + 1 :]]
            except UserError:
                continue
    return None


def _undoers(edits: list[Edit]) -> list[int]:
    """Where the first edit may be undone. To save time, only the next of each kind counts."""

    def kind(edit: Edit) -> object:
        return type(edit), edit.role if isinstance(edit, SetRole) else ""

    names, found = _names(edits[0]), dict[object, int]()
    for place, edit in enumerate(edits[1:], 1):
        related = bool(names & _names(edit))
        if related or kind(edit) == kind(edits[0]):
            found.setdefault((kind(edit), related), place)
    return list(found.values())


def _versions(first: Edit, between: list[Edit], last: Edit) -> Iterator[list[Edit]]:
    later = [*between, last]
    yield between
    yield later
    if isinstance(first, RenameColumn):
        yield [_renamed(edit, first.name, first.column) for edit in later]
    elif made := first.sources():
        yield [less for edit in later for less in _narrowed(edit, made)]
        if isinstance(last, RenameColumn) and hasattr(first, "name"):
            named = [_renamed(edit, last.column, last.name) for edit in between]
            yield [first.changed(name=last.name), *named]
    if (less := _narrowed(first, _names(last))) != [first]:
        yield [*less, *later]


def _names(edit: Edit) -> set[str]:
    """The columns that it reads, changes or makes."""
    made = edit.sources()
    named = [edit.column] if hasattr(edit, "column") else getattr(edit, "columns", ())
    return {*named, *made, *(name for names in made.values() for name in names)}


def _renamed(edit: Edit, old: str, new: str) -> Edit:
    changes: dict[str, Any] = {}
    if getattr(edit, "column", None) == old:
        changes["column"] = new
    if old in (names := getattr(edit, "columns", ())):
        changes["columns"] = tuple(new if name == old else name for name in names)
    return replace(edit, **changes)


def _narrowed(edit: Edit, without: Collection[str]) -> list[Edit]:
    """The edit on its other columns, or nothing if it has no others."""
    if not hasattr(edit, "columns"):
        return [edit]
    others = tuple(name for name in edit.columns if name not in without)
    return [edit.changed(columns=others)] if others else []


def _without_confirmed_guesses(edits: list[Edit], table: Table, progress: Progress) -> list[Edit]:
    """A role that was set back is a choice, but one that the checks would have made anyway."""

    def outcome(some: list[Edit]) -> Table:
        return examine(_applied(some, table), progress).table

    doubtful = [
        edit
        for edit in edits
        if (isinstance(edit, SetRole) and edit.role in (Role.PREDICTOR, Role.CLASS))
        or (isinstance(edit, GroupRows) and edit.together)
    ]
    wanted = outcome(edits) if doubtful else table
    for edit in doubtful:
        others = [other for other in edits if other is not edit]
        try:
            if _same_for_a_run(outcome(others), wanted):
                edits = others
        except UserError:
            continue
    return edits


def _applied(edits: Sequence[Edit], table: Table) -> Table:
    return reduce(lambda so_far, edit: edit.apply(so_far), edits, table)


def _same(one: Table, other: Table) -> bool:
    """Also in which roles the user chose, so that any later edit or check treats them alike."""
    chosen = [list(map(type, table.columns)) for table in (one, other)]
    targets = [(c := t.grouped_for) and (c.name, c.task, c.labels) for t in (one, other)]
    return (
        one.independent == other.independent
        and targets[0] == targets[1]
        and chosen[0] == chosen[1]
        and _same_for_a_run(one, other)
    )


def _same_for_a_run(one: Table, other: Table) -> bool:
    def outline(table: Table) -> list[object]:
        return [(c.name, c.kind, c.role, c.labels, c.ordered, c.scale) for c in table.columns]

    def same_cells(first: Column, second: Column) -> bool:
        cells = first.values
        return cells is second.values or np.array_equal(cells, second.values, equal_nan=True)

    return (
        outline(one) == outline(other)
        and np.array_equal(np.asarray(one.groups), np.asarray(other.groups))
        and all(map(same_cells, one.columns, other.columns))
    )
