"""The recommended stack for a continuous target. Only the table's shape affects it."""

from workbench.engine.data.table import Table
from workbench.engine.data.task import Task
from workbench.engine.learners.regression.ridge import Ridge
from workbench.engine.stacking.number_blend import NumberBlend
from workbench.engine.stacking.settings import StackSettings


def regression_preset(table: Table) -> StackSettings:
    members = (Ridge(), Ridge(penalty=100.0, copy=2))
    return StackSettings(members=members, metas=(NumberBlend(),)).for_task(Task.REGRESSION)
