"""Ready-made choices of learners. A preset never sets the protocol."""

import numpy as np

from workbench.engine.catalogue import PAPER_LEARNERS
from workbench.engine.data.problem import task_of
from workbench.engine.data.size import MOST_LABELS, input_starts
from workbench.engine.data.table import Role, Table
from workbench.engine.data.task import Task
from workbench.engine.learners.boosting import Boosting
from workbench.engine.learners.c45 import C45
from workbench.engine.learners.discriminant import Discriminant
from workbench.engine.learners.elastic_net import ElasticNet
from workbench.engine.learners.extra_trees import ExtraTrees
from workbench.engine.learners.learner import ALL_ROWS, Learner
from workbench.engine.learners.logistic import Logistic
from workbench.engine.learners.naive_bayes import NaiveBayes
from workbench.engine.learners.pls import Pls
from workbench.engine.learners.standard_inputs import lumped_counts
from workbench.engine.learners.svm import Svm
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import AUTO
from workbench.engine.stacking.blend import Blend
from workbench.engine.stacking.regression_preset import regression_preset
from workbench.engine.stacking.settings import StackSettings

PAPER = StackSettings(members=PAPER_LEARNERS, metas=PAPER_LEARNERS, meta_input="paper")

_SMALL, _LARGE, _HUGE = 1500, 15_000, 250_000
_MANY_INPUTS, _FEWER_LABELS = 500, 100
_MANY_CLASSES = 30
_LINEAR_CELLS = 10_000_000
_MANY_COLUMNS, _MOST_TRIED = 64, 100
_ROWS_A_COLUMN = 4
"""With more rows for each column than this, leaving columns out gains nothing."""
_VERY_WIDE = 10
"""With more columns for each row than this, random splits add nothing to the other members."""


def preset_settings(name: str, table: Table) -> StackSettings:
    """Return the settings for a key of `settings.PRESETS`. Only the table's shape affects them."""
    if task_of(table) is Task.REGRESSION:
        if name == "paper":
            raise UserError("The preset of Lanes et al. is for classes. Use the recommended one.")
        return regression_preset(table)
    return PAPER if name == "paper" else _recommended(table)


def _recommended(table: Table) -> StackSettings:
    predictors = table.predictors
    label_counts = np.array([len(column.labels) for column in predictors], np.int64)
    rows, columns, large = table.rows, len(predictors), table.rows > _LARGE
    # The time of the learners that have an input for each label grows with the cube of the inputs.
    crowded = rows > _SMALL and input_starts(label_counts)[-1] > _MANY_INPUTS
    labels = _FEWER_LABELS if crowded else MOST_LABELS
    inputs = int(input_starts(lumped_counts(label_counts, labels))[-1])
    # Linear and discriminant models have so few parameters that more rows hardly change them.
    enough = max(round(_LINEAR_CELLS // max(inputs, 1), -4), 50_000)
    linear_rows = enough if rows > enough else ALL_ROWS
    svm_rows = 8000 if large else Svm.most_rows
    limits = {"most_rows": linear_rows, "most_labels": labels}
    classes = sum(len(target.labels) for target in table.with_role(Role.CLASS))
    members: list[Learner] = [
        _boosting(rows, columns, classes),
        Svm(most_rows=svm_rows, most_labels=labels),
    ]
    wide = columns > max(rows, _MANY_COLUMNS)
    if not wide or columns <= _VERY_WIDE * rows:
        trees = 25 if rows > _HUGE else 50 if large else 100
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
    if wide or np.count_nonzero(label_counts == 0) > _MANY_COLUMNS:
        tuned = [Pls(), Discriminant(shrinkage=AUTO, copy=1 if wide else 2)]
        if rows < _ROWS_A_COLUMN * columns:
            tuned.append(ElasticNet())
        members += [one.changed(**limits) for one in tuned]
    return StackSettings(members=tuple(members), metas=(Blend(),), folds=5 if large else 10)


def _boosting(rows: int, columns: int, classes: int) -> Boosting:
    # On wide tables a split need not try half of all columns to find a good one.
    tried = min(columns / 2, 4 * columns**0.5, _MOST_TRIED if rows <= _SMALL else columns)
    boosting = Boosting(rate=0.1, column_share=max(round(tried / max(columns, 1), 3), 0.001))
    if rows > _SMALL and classes > _MANY_CLASSES:
        # Each node costs a histogram for every class, and deeper trees fit these no better.
        return Boosting(column_share=boosting.column_share)
    if rows > _SMALL:
        return boosting.changed(depth=8, least_leaf=max(2, rows // 5000))
    # Stopping early would take three times as long. The blend calibrates too many trees away.
    return boosting.changed(depth=2)
