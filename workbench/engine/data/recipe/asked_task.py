"""The edits that `--task` and `--log-scale` stand for, so that a run's recipe holds them."""

from workbench.engine.data.recipe.columns import MakeNominal, PredictNumber
from workbench.engine.data.recipe.step import Edit
from workbench.engine.data.roles import class_column, is_measurement
from workbench.engine.data.table import Table
from workbench.engine.data.task import Scale, Task
from workbench.engine.runtime.errors import UserError


def task_edits(table: Table, task: Task | None, log_scale: bool) -> tuple[Edit, ...]:
    """Return what gives the table's target this task and scale. They follow its other edits."""
    if log_scale and task is Task.CLASSIFICATION:
        raise UserError("--log-scale has no effect with --task classification. Leave one out.")
    target = class_column(table)
    as_number = target.task is Task.REGRESSION or is_measurement(target)
    if log_scale and target.scale is not Scale.LOG:
        return (PredictNumber(target.name, log_scale=True),)
    if task is Task.REGRESSION and not as_number:
        return (PredictNumber(target.name),)
    if task is Task.CLASSIFICATION and as_number:
        return (MakeNominal((target.name,)),)
    return ()
