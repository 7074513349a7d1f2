"""From a table with roles to what a run learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.engine.data.samples import STRATA, LearnedStep, Samples, strata_of
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.task import Scale, Task
from workbench.engine.data.wording import counted
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.foreground import give_way
from workbench.engine.storage.bounds import shaped
from workbench.engine.storage.registry import stored

MOST_CLASSES = 1000
SCALE_ADVICE = "Model it on its own scale, or leave those rows out."


def _cells(predictors: tuple[Column, ...], rows: Ints) -> tuple[Floats, Ints]:
    values = np.empty((len(rows), len(predictors)))
    for position, column in enumerate(predictors):
        give_way()
        values[:, position] = column.values[rows]
    return values, np.array([len(column.labels) for column in predictors], np.int64)


def _without_cells(problem: "Problem") -> Samples:
    """A file need not hold the cells twice, unless some come from a separate test table."""
    samples, rows = problem.samples, problem.table_rows
    own = rows.max() < len(problem.predictors[0].values)
    if own and np.array_equal(_cells(problem.predictors, rows)[0], samples.values, equal_nan=True):
        return samples.without_values(np.arange(len(rows)))
    return samples


def _with_cells(stored: dict[str, Any]) -> Samples:
    samples: Samples = stored["samples"]
    if len(samples.label_counts):
        return samples
    return samples.with_values(*_cells(stored["predictors"], stored["table_rows"]))


@stored("problem", reduced={"samples": _without_cells}, derived={"samples": _with_cells})
@dataclass(frozen=True, eq=False)
class Problem:
    samples: Samples
    predictors: tuple[Column, ...]
    target: Column
    table_rows: Ints
    """Where each sample stands in the table."""
    groups: Ints | None
    """Rows with the same number must stay on one side of every split."""
    notes: tuple[str, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "samples", self.samples.with_columns(self.predictors))

    @property
    def table_length(self) -> int:
        """The number of rows in the table, without those of a separate test file."""
        return len(self.predictors[0].values)

    def check(self) -> None:
        self.samples.check()
        if self.groups is not None:
            shaped(self.groups, "i8", len(self.samples.classes))


def texts_read_by(steps: Sequence[LearnedStep]) -> set[str]:
    """Return the names of the columns that these steps read as texts."""
    return {name for step in steps if step.reads_texts for name in step.named_columns}


def with_texts(table: Table, steps: Sequence[LearnedStep]) -> Table:
    """Mark the labels that these steps read as texts, since new rows will have other ones."""
    texts = texts_read_by(steps)
    columns = (
        replace(c, kind=Kind.TEXT) if c.name in texts and c.kind is Kind.NOMINAL else c
        for c in table.columns
    )
    return replace(table, columns=tuple(columns))


def pose_problem(table: Table, steps: Sequence[LearnedStep] = ()) -> Problem:
    """Encode the rows that have a class and a weight, for a table whose roles are set.

    A text column is a predictor only if one of the steps reads it. Each text is then a label.
    """
    target, weights, texts = _class_column(table), table.row_weights, texts_read_by(steps)
    predictors = tuple(
        column
        for column in with_texts(table, steps).with_role(Role.PREDICTOR)
        if column.kind is not Kind.TEXT or column.name in texts
    )
    if not predictors:
        causes = [found.text for found in table.findings if found.kind == "giveaway"]
        cause = " ".join(causes) or "No column is left to predict from."
        if any(column.kind is Kind.TEXT for column in table.with_role(Role.PREDICTOR)):
            raise UserError(f"{cause} To learn from text, add the step 'Words of a text'.")
        raise UserError(f"{cause} Make at least one column a predictor.")
    rows = np.flatnonzero(~target.is_missing & (weights > 0))
    if len(np.unique(target.values[rows])) < 2:
        kinds = "classes" if target.labels else "different values"
        raise UserError(
            f"'{target.name}' has fewer than two {kinds}, so there is nothing to tell apart. "
            "Choose another column to predict."
        )
    if problem := scale_problem(target):
        raise UserError(f"{problem} {SCALE_ADVICE}")
    groups = groups_of(table, rows)
    samples = samples_of(*_cells(predictors, rows), target.take(rows), weights[rows], groups)
    left_out = table.rows - len(rows)
    note = f"Rows with no {target.task.truth_noun} or no weight are left out: {left_out:,}."
    return Problem(samples, predictors, target, rows, groups, (note,) if left_out else ())


def samples_of(
    values: Floats, label_counts: Ints, target: Column, weights: Floats, groups: Ints | None
) -> Samples:
    """Return these rows as learners get them. The target has a known value for each."""
    if target.task is Task.CLASSIFICATION:
        classes = target.values.astype(np.int64)
        return Samples(values, label_counts, classes, len(target.labels), weights, groups)
    targets, log_scale = np.ascontiguousarray(target.values), target.scale is Scale.LOG
    samples = Samples(values, label_counts, strata_of(targets), STRATA, weights, groups)
    return replace(samples, targets=targets, log_scale=log_scale)


def scale_problem(target: Column) -> str | None:
    """Return the reason why the target cannot be modelled on its scale, or None if it can."""
    if target.scale is Scale.LOG and (count := int(np.count_nonzero(target.values <= 0))):
        return (
            f"'{target.name}' is 0 or less in {counted(count, 'row')}, and such a value has no "
            "logarithm."
        )
    return None


def as_partition(values: Floats | Ints) -> Ints:
    """Rows with one value form a group, and a row with no value is a group of its own."""
    return np.unique(values, return_inverse=True, equal_nan=False)[1]


def task_of(table: Table) -> Task:
    """Return the task of a table whose roles are set."""
    return next((target.task for target in table.with_role(Role.CLASS)), Task.CLASSIFICATION)


def _class_column(table: Table) -> Column:
    chosen = table.with_role(Role.CLASS)
    if not chosen:
        raise UserError("No column is the target. Choose the column to predict.")
    if chosen[0].task is Task.REGRESSION:
        return chosen[0]
    target = chosen[0].as_nominal()
    if len(target.labels) > MOST_CLASSES:
        raise UserError(
            f"'{target.name}' has {len(target.labels):,} different values, and a class can have "
            f"at most {MOST_CLASSES:,}. Choose another column to predict."
        )
    return target


def groups_of(table: Table, rows: Ints) -> Ints | None:
    """Return the group of each of these rows, or None if the table's rows are not grouped."""
    if table.groups is not None:
        return as_partition(table.groups[rows])
    columns = table.with_role(Role.GROUP)
    if not columns:
        return None
    return as_partition(columns[0].values[rows])
