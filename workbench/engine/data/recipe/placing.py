"""Where in the recipe a new step belongs."""

from workbench.engine.data.recipe.cells import CorrectCell, MarkMissing
from workbench.engine.data.recipe.columns import (
    BinColumn,
    MakeNominal,
    MakeNumeric,
    PredictNumber,
    RemoveColumns,
    RenameColumn,
    SetRole,
    TakeDatePart,
)
from workbench.engine.data.recipe.join import Join
from workbench.engine.data.recipe.labels import OrderLabels, RenameLabels, TrimLabels
from workbench.engine.data.recipe.new_columns import ComputeColumn, TakePart
from workbench.engine.data.recipe.recipe import Recipe
from workbench.engine.data.recipe.rows import GroupRows
from workbench.engine.data.recipe.step import Edit, Step

_DERIVING = ComputeColumn | TakePart | TakeDatePart


def with_step(recipe: Recipe, step: Step) -> Recipe:
    """Add the step last. But mend a cell before other columns are made from it."""
    steps, place = recipe.steps, len(recipe.steps)
    if isinstance(step, CorrectCell | MarkMissing):
        for position, earlier in reversed(list(enumerate(steps))):
            if not (isinstance(earlier, Edit) and earlier.enabled):
                continue
            changed = _changed_by(earlier)
            if changed is None or not set(changed).isdisjoint(_read_by(step)):
                break
            if any(step.column in sources for sources in earlier.sources().values()):
                place = position
    return Recipe((*steps[:place], step, *steps[place:]))


def before_classing(recipe: Recipe, name: str) -> Recipe | None:
    """The recipe without the step that made classes of this column's numbers, if one did."""
    for position, step in reversed(list(enumerate(recipe.steps))):
        if not (isinstance(step, Edit) and step.enabled):
            continue
        if isinstance(step, BinColumn) and step.column == name:
            return recipe.spliced(position)
        if isinstance(step, MakeNominal) and name in step.columns:
            others = tuple(other for other in step.columns if other != name)
            return recipe.spliced(position, *([MakeNominal(others)] if others else []))
        if isinstance(step, RenameColumn) and step.name == name:
            name = step.column
        elif isinstance(step, RenameLabels | OrderLabels | TrimLabels):
            if name in (step.columns if isinstance(step, TrimLabels) else (step.column,)):
                recipe = recipe.spliced(position)  # It has no labels to act on any more.
        elif name in step.sources():
            break
    return None


def changed_columns(recipe: Recipe) -> set[str]:
    """The columns whose cells an edit of the recipe makes or changes."""
    edits = (step for step in recipe.steps if isinstance(step, Edit))
    changed = {name for edit in edits for name in _changed_by(edit) or ()}
    for join in recipe.reshapes:
        if isinstance(join, Join) and join.other.table:
            changed |= {column.name for column in join.other.table.columns} - {join.other_column}
    return changed


def _read_by(step: CorrectCell | MarkMissing) -> tuple[str, ...]:
    return (step.column, *step.witnesses) if isinstance(step, CorrectCell) else (step.column,)


def _changed_by(edit: Edit) -> tuple[str, ...] | None:
    """None if it may change any column. Two repairs of one column must keep their order."""
    if edit.drops_rows or isinstance(edit, SetRole | GroupRows | RemoveColumns | OrderLabels):
        return ()
    if isinstance(edit, _DERIVING | RenameColumn):
        return tuple(edit.sources())
    if isinstance(edit, MakeNominal | MakeNumeric | TrimLabels):
        return edit.columns
    if isinstance(edit, BinColumn | PredictNumber | RenameLabels | CorrectCell | MarkMissing):
        return (edit.column,)
    return None
