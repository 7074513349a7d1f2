"""Ready-made choices of learners. A preset never sets the protocol."""

from workbench.engine.data.table import Kind, Role, Table
from workbench.engine.learners.boosting import Boosting
from workbench.engine.learners.c45 import C45
from workbench.engine.learners.catalogue import PAPER_LEARNERS
from workbench.engine.learners.discriminant import Discriminant
from workbench.engine.learners.extra_trees import ExtraTrees
from workbench.engine.learners.logistic import Logistic
from workbench.engine.learners.naive_bayes import NaiveBayes
from workbench.engine.learners.svm import Svm
from workbench.engine.stacking.blend import Blend
from workbench.engine.stacking.settings import StackSettings

PAPER = StackSettings(members=PAPER_LEARNERS, metas=PAPER_LEARNERS, meta_input="paper")

_SMALL, _LARGE = 1500, 15_000


def preset_settings(name: str, table: Table) -> StackSettings:
    """`name` is a key of `settings.PRESETS`. Only the table's size is looked at."""
    return PAPER if name == "paper" else _recommended(table)


def _recommended(table: Table) -> StackSettings:
    rows = table.rows
    columns = sum(column.kind is not Kind.TEXT for column in table.with_role(Role.PREDICTOR))
    large = rows > _LARGE
    # On wide tables a split need not try half of all columns to find a good one.
    share = max(min(0.5, 4 / max(columns, 1) ** 0.5), 0.001)
    boosting = Boosting(depth=2, rate=0.1) if rows <= _SMALL else Boosting()
    svm_rows = 8000 if large else Svm.most_rows
    members = (
        ExtraTrees(trees=50 if large else 100, least_split=max(2, rows // 5000)),
        boosting.changed(column_share=round(share, 3)),
        Svm(most_rows=svm_rows),
        Svm(cost=3.0, bend=0.5, decorrelate=True, most_rows=svm_rows, copy=2),
        Logistic(),
        Discriminant(own_shape=1.0, shrinkage=1e-4),
        NaiveBayes(),
        C45(),
    )
    return StackSettings(members=members, metas=(Blend(),), folds=5 if large else 10)
