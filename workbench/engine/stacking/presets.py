"""Ready-made choices of learners. A preset never sets the protocol."""

from workbench.engine.catalogue import PAPER_LEARNERS
from workbench.engine.data.problem import task_of
from workbench.engine.data.table import Role, Table
from workbench.engine.data.task import Task
from workbench.engine.learners.boosting import Boosting
from workbench.engine.learners.c45 import C45
from workbench.engine.learners.discriminant import Discriminant
from workbench.engine.learners.elastic_net import ElasticNet
from workbench.engine.learners.extra_trees import ExtraTrees
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.logistic import Logistic
from workbench.engine.learners.naive_bayes import NaiveBayes
from workbench.engine.learners.pls import Pls
from workbench.engine.learners.svm import Svm
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import AUTO
from workbench.engine.stacking.blend import Blend
from workbench.engine.stacking.regression_preset import regression_preset
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.stacking.shape import MANY_COLUMNS, SMALL, Shape, shape_of

PAPER = StackSettings(members=PAPER_LEARNERS, metas=PAPER_LEARNERS, meta_input="paper")

_HUGE, _MANY_CLASSES = 250_000, 30


def preset_settings(name: str, table: Table) -> StackSettings:
    """Return the settings for a key of `settings.PRESETS`. Only the table's shape affects them."""
    if task_of(table) is Task.REGRESSION:
        if name == "paper":
            raise UserError("The preset of Lanes et al. is for classes. Use the recommended one.")
        return regression_preset(table)
    return PAPER if name == "paper" else _recommended(table)


def _recommended(table: Table) -> StackSettings:
    shape = shape_of(table)
    rows, labels, limits, wide = shape.rows, shape.most_labels, shape.linear_limits, shape.wide
    svm_rows = 8000 if shape.large else Svm.most_rows
    classes = sum(len(target.labels) for target in table.with_role(Role.CLASS))
    members: list[Learner] = [
        _boosting(shape, classes),
        Svm(most_rows=svm_rows, most_labels=labels),
    ]
    if not shape.very_wide:
        trees = 25 if rows > _HUGE else 50 if shape.large else 100
        members.insert(0, ExtraTrees(trees=trees, least_split=max(2, rows // 5000)))
    if not wide:  # With more columns than rows, these add time and nothing else.
        members += [
            Svm(
                cost=3.0, bend=0.5, decorrelate=True, most_rows=svm_rows, most_labels=labels, copy=2
            ),
            Logistic().changed(**limits),
            Discriminant(own_shape=1.0, shrinkage=1e-4).changed(**limits),
            NaiveBayes(),
            C45(),
        ]
    if wide or shape.numeric > MANY_COLUMNS:
        tuned = [Pls(), Discriminant(shrinkage=AUTO, copy=1 if wide else 2)]
        if shape.worth_selecting:
            tuned.append(ElasticNet())
        members += [one.changed(**limits) for one in tuned]
    return StackSettings(members=tuple(members), metas=(Blend(),), folds=shape.folds)


def _boosting(shape: Shape, classes: int) -> Boosting:
    rows, boosting = shape.rows, Boosting(rate=0.1, column_share=shape.column_share)
    if rows > SMALL and classes > _MANY_CLASSES:
        # Each node costs a histogram for every class, and deeper trees fit these no better.
        return Boosting(column_share=boosting.column_share)
    if rows > SMALL:
        return boosting.changed(depth=8, least_leaf=max(2, rows // 5000))
    # Stopping early would take three times as long. The blend calibrates too many trees away.
    return boosting.changed(depth=2)
