"""A recipe as a report may print it: without the ids of the subjects that its steps name."""

from dataclasses import replace

from workbench.engine.data.privacy import WITHHELD, is_private
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.cells import CorrectCell, MarkMissing
from workbench.engine.data.recipe.formula import columns_in, with_labels_as
from workbench.engine.data.recipe.labels import OrderLabels, RenameLabels
from workbench.engine.data.recipe.new_columns import ComputeColumn
from workbench.engine.data.recipe.rows import FilterByLabel, FilterByValue
from workbench.engine.data.recipe.step import Step
from workbench.engine.data.roles import guess_roles
from workbench.engine.data.table import Table

_QUOTING_CELLS = (
    *(FilterByLabel, FilterByValue, RenameLabels, OrderLabels),
    *(MarkMissing, CorrectCell, ComputeColumn),
)


def printable_recipe(recipe: Recipe, source: Table, table: Table) -> Recipe:
    """`table` is `source` after the recipe, which may have removed a column that it filtered by."""
    if not any(isinstance(step, _QUOTING_CELLS) for step in recipe.steps):
        return recipe
    reshaped = recipe.reshaped(source)
    columns = {column.name: column for column in (*guess_roles(reshaped).columns, *table.columns)}
    private = {name for name, column in columns.items() if is_private(column)}

    def printable(step: Step) -> Step:
        if isinstance(step, FilterByLabel) and step.column in private:
            return replace(step, labels=(WITHHELD,) * len(step.labels))
        if isinstance(step, FilterByValue | MarkMissing) and step.column in private:
            return replace(step, value=WITHHELD)
        if isinstance(step, RenameLabels) and step.column in private:
            return replace(step, renames=((WITHHELD, WITHHELD),) * len(step.renames))
        if isinstance(step, OrderLabels) and step.column in private:
            return replace(step, order=(WITHHELD,) * len(step.order))
        if isinstance(step, CorrectCell) and step.column in private:
            return replace(step, old=WITHHELD, value=WITHHELD)
        if isinstance(step, ComputeColumn) and private.intersection(columns_in(step.formula)):
            return replace(step, formula=with_labels_as(step.formula, WITHHELD))
        return step

    steps = tuple(map(printable, recipe.steps))
    return recipe if steps == recipe.steps else Recipe(steps)
