"""Predictors that a separate test table lacks."""

import numpy as np

from workbench.engine.checks.advice import giving_role
from workbench.engine.data.findings import Finding
from workbench.engine.data.matching import look_for_columns, matched_values
from workbench.engine.data.table import Column, Role, Table
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.errors import UserError


def without_lacking(training: Table, test: Table) -> tuple[Table, tuple[Finding, ...]]:
    """Leave out the predictors that have no value in the test table, and say so.

    A model that had learned from them would read their absence as it read the few missing values
    in training, which often mark unusual rows.
    """
    predictors = training.predictors

    def has_values(column: Column | None, like: Column) -> bool:
        return column is not None and not np.isnan(matched_values(column, like)[0]).all()

    found = look_for_columns(test, [column.name for column in predictors])
    lacking = {
        like for like, column in zip(predictors, found, strict=True) if not has_values(column, like)
    }
    if not lacking:
        return training, ()
    if len(lacking) == len(predictors):
        raise UserError(
            f"'{test.name}' has no values for any predictor: "
            f"{listed([column.name for column in predictors], 8)}. Its columns need the same "
            "names as in the training table, in any order."
        )
    training = giving_role({column.name for column in lacking}, Role.LEFT_OUT)(training)
    names = tuple(c.name for c in predictors if c in lacking and not c.is_missing.all())
    if not names:
        return training, ()
    text = (
        f"The test file has no usable value in {listed(names, 8)}. So the model was trained and "
        f"tested without {'that column' if len(names) == 1 else 'those columns'}."
    )
    title = f"The test file lacks {counted(len(names), 'column')}"
    return training, (Finding("lacking", title, text, names, serious=True),)
