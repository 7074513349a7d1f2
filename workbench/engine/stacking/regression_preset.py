"""The recommended stack for a continuous target. Only the table's shape affects it."""

from workbench.engine.data.table import Table
from workbench.engine.data.task import Task
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.regression.boosting import RegressionBoosting
from workbench.engine.learners.regression.elastic_net import ElasticNetRegression
from workbench.engine.learners.regression.pls import PlsRegression
from workbench.engine.learners.regression.ridge import Ridge
from workbench.engine.learners.regression.svm import KernelRegression
from workbench.engine.learners.regression.trees import ExtraRegressionTrees
from workbench.engine.stacking.number_blend import NumberBlend
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.stacking.shape import MANY_COLUMNS, Shape, shape_of

_FEW_ROWS = 500
"""With no more, deep boosted trees add nothing to the other members."""
_FEW_COLUMNS = 8
"""With fewer numeric columns, their principal components add nothing."""
_FEWEST_TRIED, _MOST_TRIED = 12, 100


def regression_preset(table: Table) -> StackSettings:
    shape = shape_of(table)
    members = [*_processes(shape), *_linear(shape), *_boosted(shape)]
    if not shape.very_wide:
        members.append(_extra_trees(shape))
    settings = StackSettings(members=tuple(members), metas=(NumberBlend(),), folds=shape.folds)
    return settings.for_task(Task.REGRESSION)


def _processes(shape: Shape) -> list[Learner]:
    process = KernelRegression(most_labels=shape.most_labels)
    if shape.rows > process.centres:  # The trees supply the fine detail, for far less time.
        process = process.changed(centres=500)
    if shape.numeric < _FEW_COLUMNS:
        return [process]
    return [process, process.changed(decorrelate=True, copy=2)]


def _linear(shape: Shape) -> list[Learner]:
    members: list[Learner] = [Ridge()]
    if shape.numeric > MANY_COLUMNS:
        members.append(PlsRegression())
        if shape.worth_selecting:
            members.append(ElasticNetRegression())
    return [member.changed(**shape.linear_limits) for member in members]


def _boosted(shape: Shape) -> list[Learner]:
    """Shallow trees suit a noisy target, and deep ones a precise target. The blend chooses."""
    shallow = RegressionBoosting(rounds=200, rate=0.07, depth=2, column_share=shape.column_share)
    if shape.rows <= _FEW_ROWS:
        return [shallow]
    deep = shallow.changed(rounds=300, depth=5, copy=2)
    if shape.large:
        return [deep.changed(rounds=400, rate=0.1, depth=7, least_leaf=20, copy=1)]
    return [shallow, deep]


def _extra_trees(shape: Shape) -> Learner:
    tried = min(max(shape.columns // 2, _FEWEST_TRIED), _MOST_TRIED)
    return ExtraRegressionTrees(
        trees=25 if shape.large else 60,
        candidates=tried if tried < shape.columns else 0,
        least_split=max(5, shape.rows // 5000),
    )
