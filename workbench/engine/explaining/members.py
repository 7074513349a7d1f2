"""The words in which the members of a stack or a pool are shown."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.data.privacy import WITHHELD, is_private
from workbench.engine.data.recipe.words import WordMarks
from workbench.engine.data.samples import Preprocessing
from workbench.engine.data.table import Column
from workbench.engine.learners.vocabulary import Vocabulary
from workbench.engine.pruning.final import FinalPool

_MOST_MEASURED_ROWS = 1000


def vocabulary(
    predictors: Sequence[Column], target: Column, steps: Preprocessing, *, withhold: bool = False
) -> Vocabulary:
    """Name what a model saw after these steps. `withhold` hides all that may name a subject."""
    if withhold:
        predictors = [
            replace(one, labels=(WITHHELD,) * len(one.labels)) if is_private(one) else one
            for one in predictors
        ]
        blind = tuple(
            replace(one, words=(WITHHELD,) * len(one.words)) if isinstance(one, WordMarks) else one
            for one in steps.steps
        )
        steps = replace(steps, steps=blind)
    return Vocabulary(steps.columns_after(predictors), target.labels)


def pool_vocabulary(pool: FinalPool) -> Vocabulary | None:
    """None for a deep forest's pool, whose members also test columns that the table lacks."""
    validated = pool.validated
    if validated.cascade:
        return None
    words = vocabulary(pool.predictors, pool.target, validated.preprocessing)
    cells = np.ma.masked_invalid(validated.validation_rows.values[:_MOST_MEASURED_ROWS])
    return words._replace(spreads=cells.std(axis=0).filled(0.0))
