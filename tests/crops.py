"""Small tables with a continuous target, quick runs, and what their results must never say."""

import re

import numpy as np

from tests.small_tables import table
from workbench.engine.catalogue import REGRESSORS
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.task import Task
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.number_blend import NumberBlend
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings

OF_CLASSES = re.compile(
    r"\b(class(es)?|accuracy|probabilit\w+|vot(e|es|ing)|AUC|Brier|kappa|threshold)\b", re.I
)
RIDGE = REGRESSORS["ridge"]
SETTINGS = StackSettings(
    members=(RIDGE, RIDGE.changed(penalty=100.0, copy=2)), metas=(NumberBlend(),), folds=3
).for_task(Task.REGRESSION)


def fields(seed, rows=120):
    """The crop is a known sum of the other columns."""
    random = np.random.default_rng(seed)
    rain, sun = random.normal(60, 10, rows).round(2), random.normal(8, 2, rows).round(2)
    return {"rain": rain, "sun": sun, "crop": (rain + 3 * sun + random.normal(0, 2, rows)).round(2)}


def harvests(rows=80, unit=1.0):
    """The crop is skewed, and the table has an identifier and a column of labels."""
    random = np.random.default_rng(0)
    rain, sun, soil = random.normal(size=rows), random.normal(size=rows), np.arange(rows) % 2
    crop = np.exp(2 + 0.6 * rain + 0.3 * soil + random.normal(0, 0.2, rows))
    return table(
        {
            "id": [f"plant {row}" for row in range(rows)],
            "rain": rain.round(2).tolist(),
            "sun": sun.round(2).tolist(),
            "<b>soil": [("clay", "sand")[one] for one in soil],
            "crop": (unit * crop.round(3)).tolist(),
        }
    )


def run_on(source, *edits, settings=SETTINGS):
    return run_stack(assign_roles(Recipe(edits).edit(source)), settings, Progress())


def trained_on(source, *edits, settings=SETTINGS):
    return keep_stack(run_on(source, *edits, settings=settings), source, Recipe(edits), Progress())
