"""What learned steps do to a table. For the eye only: here they see every row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe.columns import bin_labels
from workbench.engine.data.recipe.fitted import Bins, Rescale, Selection
from workbench.engine.data.recipe.step import Learned
from workbench.engine.data.roles import class_problem
from workbench.engine.data.samples import FittedStep
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress


def preview(table: Table, steps: Sequence[Learned], progress: Progress) -> Table:
    if obstacle := class_problem(table.with_role(Role.CLASS)[0]):
        raise UserError(obstacle)
    problem = pose_problem(table)
    samples, columns = problem.samples, list(problem.predictors)
    for position, step in enumerate(steps):
        progress.report(position / len(steps), step.describe())
        fitted = step.fit(samples, progress)
        samples = fitted.apply(samples)
        columns = columns_after(fitted, columns)
    shown = {
        column.name: replace(column, values=values)
        for column, values in zip(columns, samples.values.T.copy(), strict=True)
    }
    predictors = set(problem.predictors)
    others = tuple(column for column in table.columns if column not in predictors)
    rest = replace(table, columns=others).take(problem.table_rows)
    shown.update({column.name: column for column in rest.columns})
    return replace(rest, columns=tuple(shown[c.name] for c in table.columns if c.name in shown))


def columns_after(fitted: FittedStep, columns: Sequence[Column]) -> list[Column]:
    """The names, kinds and labels that come out of a step. The cells are not changed."""
    if isinstance(fitted, Selection):
        return [columns[kept] for kept in fitted.columns]
    if isinstance(fitted, Bins):
        return list(map(_binned, columns, np.split(fitted.cuts, np.cumsum(fitted.counts))))
    if isinstance(fitted, Rescale):
        return [c if c.labels else replace(c, kind=Kind.NUMERIC) for c in columns]
    return list(columns)


def _binned(column: Column, cuts: Floats) -> Column:
    if column.labels:
        return column
    for digits in range(4, 18):
        rounded = [float(f"{cut:.{digits}g}") for cut in cuts]
        if len(set(rounded)) == len(rounded):
            break
    return replace(column, kind=Kind.NOMINAL, labels=bin_labels(rounded))
