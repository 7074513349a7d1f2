"""A small table with a continuous target that is a known sum of its columns, and quick runs."""

import numpy as np

from workbench.engine.catalogue import REGRESSORS
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.task import Task
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.number_blend import NumberBlend
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings

RIDGE = REGRESSORS["ridge"]
SETTINGS = StackSettings(
    members=(RIDGE, RIDGE.changed(penalty=100.0, copy=2)), metas=(NumberBlend(),), folds=3
).for_task(Task.REGRESSION)


def fields(seed, rows=120):
    random = np.random.default_rng(seed)
    rain, sun = random.normal(60, 10, rows).round(2), random.normal(8, 2, rows).round(2)
    return {"rain": rain, "sun": sun, "crop": (rain + 3 * sun + random.normal(0, 2, rows)).round(2)}


def run_on(source, *edits, settings=SETTINGS):
    return run_stack(assign_roles(Recipe(edits).edit(source)), settings, Progress())


def trained_on(source, *edits, settings=SETTINGS):
    return keep_stack(run_on(source, *edits, settings=settings), source, Recipe(edits), Progress())
