"""Brings the results of formats 1 and 2 onto the one evaluation that all runs now share."""

from dataclasses import replace

import numpy as np

from workbench.engine.data.problem import as_partition, pose_problem
from workbench.engine.data.table import Role, Table
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.plan import Split, plan_on_repeats
from workbench.engine.pruning.final import FinalPool
from workbench.engine.pruning.result import PruneResult
from workbench.engine.stacking.result import StackResult
from workbench.engine.storage.registry import Former, migration, retire

retire("findings", "difference", "tested-rows", before=3)


@migration("stack-result", before=3)
def _stack_result(old: Former) -> StackResult:
    """It held its verdict as text, and predictions that follow from the others."""
    gone = ("picked_member", "guessing", "two_classes", "findings")
    return StackResult(**{name: part for name, part in old.items() if name not in gone}).scored()


@migration("prune-result", before=3)
def _prune_result(old: Former) -> PruneResult:
    """It had no table and no plan, and kept each method's classes but not their probabilities."""
    assert old.within is not None
    table = _with_roles(old.within["recipe"].edit(old.within["source"]), old["pool"].final)
    problem, repeats, splits = pose_problem(table), old.pop("tested"), []
    for number, repeat in enumerate(repeats):
        test = np.searchsorted(problem.table_rows, repeat["rows"])
        training = np.delete(np.arange(len(problem.table_rows)), test)
        splits.append(Split(f"repeat {number}", training, test))
    plan = plan_on_repeats(problem, table, splits, old["settings"])
    test_rows = problem.samples.without_values(plan.rows)
    unknown = np.full((len(plan.rows), test_rows.class_count), np.nan, np.float32)
    predictions = {
        name: Predictions(
            test_rows.classes,
            test_rows.weights,
            np.concatenate([repeat["predicted"][name] for repeat in repeats]),
            unknown,
        )
        for name in old["methods"]
    }
    # The verdict now says this itself.
    old["notes"] = tuple(note for note in old["notes"] if not note.startswith("MBPEP is not"))
    return PruneResult(**old, table=table, plan=plan, predictions=predictions).scored()


def _with_roles(table: Table, final: FinalPool) -> Table:
    """The roles that the run had. They are not guessed again, as later guesses may differ."""
    roles = {column.name: Role.PREDICTOR for column in final.predictors}
    roles[final.target.name] = Role.CLASS
    if not np.array_equal(final.validated.units, final.validated.rows):
        for column in (column for column in table.columns if column.name not in roles):
            groups = as_partition(column.values[final.table_rows])
            if np.array_equal(groups, as_partition(final.validated.units)):
                roles[column.name] = Role.GROUP
                break
    columns = (replace(c, role=roles.get(c.name, Role.IDENTIFIER)) for c in table.columns)
    return replace(table, columns=tuple(columns))
