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
    problem = pose_problem(table, steps)
    samples, columns = problem.samples, list(problem.predictors)
    for position, step in enumerate(steps):
        progress.report(position / len(steps), step.describe())
        fitted = step.fit(samples.with_columns(columns), progress)
        samples = fitted.apply(samples)
        # The cells are shown as the step leaves them, so a rescaled date is a plain number.
        columns = [
            column if (offset, scale) == (0, 1) else replace(column, kind=Kind.NUMERIC)
            for column, offset, scale in fitted.columns_after(list(map(ScaledColumn, columns)))
        ]
    shown = [
        replace(column, values=values)
        for column, values in zip(columns, samples.values.T.copy(), strict=True)
    ]
    predictors = {column.name for column in problem.predictors}
    others = tuple(column for column in table.columns if column.name not in predictors)
    rest = replace(table, columns=others).take(problem.table_rows)
    # Columns keep their order, and new ones stand where the first of those that are gone did.
    places = {column.name: place for place, column in enumerate(table.columns)}
    gone = min((places[name] for name in predictors - {c.name for c in shown}), default=0)
    ordered = sorted((*shown, *rest.columns), key=lambda column: places.get(column.name, gone))
    return replace(rest, columns=tuple(ordered))
