"""The files and sheets that a run's table was made from, and how their rows add up."""

from collections.abc import Iterator

from workbench.engine.data.problem import task_of
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.append import Append
from workbench.engine.data.recipe.join import Join
from workbench.engine.data.recipe.other_table import OtherTable
from workbench.engine.data.recipe.step import Reshape
from workbench.engine.data.summaries import label_counts
from workbench.engine.data.table import Table
from workbench.engine.data.wording import counted, joined

_MOST_IN_TITLE = 4


def sources_title(source: Table, recipe: Recipe) -> str:
    """For a heading, as in "run1, run2 and samples"."""
    names = list(dict.fromkeys([source.name, *(other.title for other in _others(recipe))]))
    if len(names) > _MOST_IN_TITLE:
        names[1:] = [counted(len(names) - 1, "other table")]
    return joined(names)


def named_sources(source: Table, recipe: Recipe) -> list[tuple[str, Table]]:
    """The table as read, and each one that was joined or appended, with its file and sheet."""
    others = [(_other_name(one, source), one.table) for one in _others(recipe) if one.table]
    return [(_name(source.file or source.name, source), source), *others]


def how_rows_add_up(source: Table, recipe: Recipe, edited: Table, used: int) -> Iterator[str]:
    """Sentences that lead from the rows as read to the number that the run used."""
    name = named_sources(source, recipe)[0][0] if _others(recipe) else f"'{source.name}'"
    yield f"As read, {name} has {_size(source)}."
    table = source
    for position, step in enumerate(recipe.steps):
        if not (isinstance(step, Reshape) and step.enabled):
            continue
        before, table = table, step.apply_after(table, recipe.around(position))
        if isinstance(step, Append):
            sizes = label_counts(table.column(step.name))[1:]
            parts = [
                f"{_other_name(other, source)} ({counted(int(size), 'row')})"
                for other, size in zip(step.others, sizes, strict=True)
            ]
            yield f"Appending {joined(parts)} made {counted(table.rows, 'row')}."
        elif isinstance(step, Join):
            added = counted(len(table.columns) - len(before.columns), "column")
            yield f"Joining {_other_name(step.other, source)} added {added} and no rows."
        else:
            yield f"Turning it made {_size(table)}."
    if dropped := table.rows - edited.rows:
        yield f"The recipe dropped {counted(dropped, 'row')}."
    if unused := edited.rows - used:
        yield f"The run left out {counted(unused, 'row')} with no {task_of(edited).truth_noun}."


def _others(recipe: Recipe) -> list[OtherTable]:
    others: list[OtherTable] = []
    for step in recipe.reshapes:
        if isinstance(step, Append):
            others += step.others
        elif isinstance(step, Join):
            others.append(step.other)
    return others


def _other_name(other: OtherTable, source: Table) -> str:
    return _name(other.file or source.file or source.name, other.table, other.sheet)


def _name(file: str, table: Table | None, sheet: str = "") -> str:
    if table and not sheet:
        origin = table.origin
        found = origin.sheet if origin and origin.other_sheets else ""
        sheet = found or str(table.read_options.get("sheet", ""))
    return f"sheet '{sheet}' of '{file}'" if sheet else f"'{file}'"


def _size(table: Table) -> str:
    return f"{counted(table.rows, 'row')} and {counted(len(table.columns), 'column')}"
