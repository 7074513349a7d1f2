"""A recipe as a report may print it: without the ids of the subjects that its steps name."""

from dataclasses import replace

from workbench.engine.data.privacy import WITHHELD, is_private
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.labels import RenameLabels
from workbench.engine.data.recipe.rows import FilterByLabel, FilterByValue
from workbench.engine.data.recipe.step import Step
from workbench.engine.data.roles import guess_roles
from workbench.engine.data.table import Table


def printable_recipe(recipe: Recipe, source: Table, table: Table) -> Recipe:
    """`table` is `source` after the recipe, which may have removed a column that it filtered by."""
    if not any(isinstance(s, FilterByLabel | FilterByValue | RenameLabels) for s in recipe.steps):
        return recipe
    reshaped = recipe.reshaped(source)
    columns = {column.name: column for column in (*guess_roles(reshaped).columns, *table.columns)}
    private = {name for name, column in columns.items() if is_private(column)}

    def printable(step: Step) -> Step:
        if isinstance(step, FilterByLabel) and step.column in private:
            return replace(step, labels=(WITHHELD,) * len(step.labels))
        if isinstance(step, FilterByValue) and step.column in private:
            return replace(step, value=WITHHELD)
        if isinstance(step, RenameLabels) and step.column in private:
            return replace(step, renames=((WITHHELD, WITHHELD),) * len(step.renames))
        return step

    steps = tuple(map(printable, recipe.steps))
    return recipe if steps == recipe.steps else Recipe(steps)
