"""A run's predictions on its test rows, row by row."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.evaluation.history import PastRun
from workbench.engine.pruning.result import PruneResult
from workbench.engine.runtime.arrays import Ints
from workbench.engine.stacking.result import StackResult
from workbench.engine.stacking.standings import table_rows
from workbench.report.stack_tables import optimism


def held_out_table(run: PastRun[Any]) -> Table:
    """In the table's order, and once for each repeat. `row` counts from 1, after the edits."""
    if isinstance(run.result, StackResult):
        return _stacked(run.result)
    return _pruned(run.result, run.recipe.edit(run.source))


def _pruned(result: PruneResult, table: Table) -> Table:
    tested, labels = result.tested, result.pool.final.target.labels
    rows = np.concatenate([repeat.rows for repeat in tested])
    repeats = np.repeat(np.arange(len(tested)), [len(repeat.rows) for repeat in tested])
    added = [_column("true class", np.concatenate([repeat.classes for repeat in tested]), labels)]
    for name in result.methods:
        predicted = np.concatenate([repeat.predicted[name] for repeat in tested])
        title = "predicted" if name == "mbpep" else f"predicted by {name}"
        added.append(_column(title, predicted, labels))
    return _beside(table, rows, repeats, added)


def _stacked(result: StackResult) -> Table:
    plan, rows, labels = result.plan, table_rows(result), result.plan.problem.target.labels
    splits = np.repeat(np.arange(len(plan.splits)), [len(split.test) for split in plan.splits])
    repeats, folds = np.divmod(splits, plan.folds or 1)
    stack, label = result.stack, optimism(result)
    added = [
        _column("fold", folds + 1),
        _column("true class", stack.classes, labels),
        _column(f"predicted{label}", stack.predicted, labels),
        *(
            Column(f"probability of {name}", Kind.NUMERIC, shares.astype(np.float64).round(6))
            for name, shares in zip(labels, stack.probabilities.T, strict=True)
        ),
        *(
            _column(f"predicted by {score.learner.label}", score.predictions.predicted, labels)
            for score in result.members.scores
        ),
    ]
    return _beside(plan.source, rows, repeats, added)


def _beside(source: Table, rows: Ints, repeats: Ints, added: list[Column]) -> Table:
    added = [
        _column("row", rows + 1),
        *[_column("repeat", repeats + 1)] * bool(repeats.any()),
        *added,
    ]
    order = np.lexsort((rows, repeats))
    columns = list(source.take(rows[order]).columns)
    taken = {column.name for column in columns}
    for column in added:
        name = column.name
        while name in taken:
            name += "_"
        columns.append(replace(column, name=name, values=column.values[order]))
    return Table(f"{source.name} held out", tuple(columns))


def _column(name: str, values: Ints, labels: Sequence[str] = ()) -> Column:
    kind = Kind.NOMINAL if labels else Kind.NUMERIC
    return Column(name, kind, values.astype(np.float64), tuple(labels))
