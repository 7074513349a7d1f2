"""A run's predictions on its test rows, row by row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.data.task import Task
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.pairs import PLAIN, REFERENCE, plain_entrant
from workbench.engine.evaluation.result import RunResult
from workbench.engine.pruning.result import PruneResult
from workbench.engine.runtime.arrays import Records
from workbench.report.phrases import in_a_sentence
from workbench.report.views.scores import optimism


def held_out_table(result: RunResult) -> Table:
    """The test rows in the table's order, once for each repeat, with their predictions.

    The column `row` counts from 1, after the recipe's edits.
    """
    plan, main, labels = result.plan, result.main, result.plan.problem.target.labels
    splits = np.repeat(np.arange(len(plan.splits)), [len(split.test) for split in plan.splits])
    (repeats, folds), own = np.divmod(splits, plan.folds or 1), main.predictions
    added = [_column("row", plan.table_rows + 1)]
    if repeats.any():
        added.append(_column("repeat", repeats + 1))
    if not plan.averaged:
        added.append(_column("fold", folds + 1))
    predicted = f"predicted{optimism(result)}"
    if isinstance(result, PruneResult) and result.picked:  # No split predicted with that subset.
        predicted = f"predicted by {in_a_sentence(main.title)}"
    added += [
        _column(
            "true class" if result.task is Task.CLASSIFICATION else "observed", own.observed, labels
        ),
        _column(predicted, own.predicted, labels),
        *_probabilities(own, labels),
    ]
    if own.bounds is not None:
        added += map(_column, ("lower", "upper"), own.bounds.T)
    # A learner alone is the main entrant, and has a member's columns too.
    others = result.entrants if main.kind == "member" else result.entrants[1:]
    others = tuple(other for other in others if other.label)
    if (plain := plain_entrant(result)) and plain.kind == REFERENCE:
        others += (plain._replace(label=PLAIN.label),)
    added += [_column(f"predicted by {o.label}", o.predictions.predicted, labels) for o in others]
    for other in others:
        added += _probabilities(other.predictions, labels, f" by {other.label}")
    order = np.lexsort((plan.table_rows, repeats))
    columns = list(plan.source.take(plan.table_rows[order]).columns)
    taken = {column.name for column in columns}
    for column in added:
        name = column.name
        while name in taken:
            name += "_"
        columns.append(replace(column, name=name, values=column.values[order]))
    return Table(f"{plan.source.name} held out", tuple(columns))


def _probabilities(predictions: Predictions, labels: Sequence[str], by: str = "") -> list[Column]:
    return [
        Column(f"probability of {name}{by}", Kind.NUMERIC, shares.astype(np.float64).round(6))
        for name, shares in zip(labels, predictions.probabilities.T, strict=True)
    ]


def _column(name: str, values: Records, labels: Sequence[str] = ()) -> Column:
    kind = Kind.NOMINAL if labels else Kind.NUMERIC
    return Column(name, kind, values.astype(np.float64), tuple(labels))
