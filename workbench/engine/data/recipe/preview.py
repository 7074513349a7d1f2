"""Shows what learned steps do to a table. It is only for display, as they see every row here."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe.step import Learned
from workbench.engine.data.roles import class_problem
from workbench.engine.data.samples import ScaledColumn
from workbench.engine.data.table import Kind, Role, Table
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress


def preview(table: Table, steps: Sequence[Learned], progress: Progress) -> Table:
    """Fit the steps on all rows, and return the table as they leave it."""
    if obstacle := class_problem(table.with_role(Role.CLASS)[0]):
        raise UserError(obstacle)
    problem = pose_problem(table)
    samples, columns = problem.samples, list(problem.predictors)
    for position, step in enumerate(steps):
        progress.report(position / len(steps), step.describe())
        fitted = step.fit(samples, progress)
        samples = fitted.apply(samples)
        # The cells are shown as the step leaves them, so a rescaled date is a plain number.
        columns = [
            column if (offset, scale) == (0, 1) else replace(column, kind=Kind.NUMERIC)
            for column, offset, scale in fitted.columns_after(list(map(ScaledColumn, columns)))
        ]
    shown = {
        column.name: replace(column, values=values)
        for column, values in zip(columns, samples.values.T.copy(), strict=True)
    }
    predictors = set(problem.predictors)
    others = tuple(column for column in table.columns if column not in predictors)
    rest = replace(table, columns=others).take(problem.table_rows)
    shown.update({column.name: column for column in rest.columns})
    return replace(rest, columns=tuple(shown[c.name] for c in table.columns if c.name in shown))
