import numpy as np
import pytest

from tests.small_tables import table
from workbench.engine.catalogue import learners_named
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.recipe import Recipe
from workbench.engine.evaluation.history import PastRun
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import metas_named
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings


@pytest.fixture(scope="session")
def plants():
    """Call it for a table whose classes are noisy enough for every setting to matter."""

    def make(labels=("oak", "elm"), rows=90, seed=0):
        random = np.random.default_rng(seed)
        classes = random.permutation(np.arange(rows) % len(labels))
        return table(
            {
                "id": [f"plant {seed}-{row}" for row in range(rows)],
                "leaf size": (classes + random.normal(0, 0.8, rows)).round(2).tolist(),
                "-depth": (classes % 2 + random.normal(0, 1.2, rows)).round(2).tolist(),
                "plot": [f"p{plot}" for plot in random.integers(12, size=rows)],
                "kind": [labels[place] for place in classes],
            }
        )

    return make


@pytest.fixture(scope="session")
def stacked():
    """Call it to run as the window does."""

    def run(source, recipe=Recipe(), **changes):  # noqa: B008
        usual = {"members": learners_named("nb,c45"), "metas": metas_named("mean"), "folds": 3}
        settings = StackSettings(**usual | changes, steps=recipe.learned_steps)
        result = run_stack(assign_roles(recipe.edit(source)), settings, Progress())
        return PastRun("Run 1", 0.0, source, recipe, result)

    return run


@pytest.fixture(scope="session")
def pruned():
    def run(source, recipe=Recipe(), **changes):  # noqa: B008
        usual = {"pool_size": 8, "repeats": 2}
        settings = PruneSettings(**usual | changes, steps=recipe.learned_steps)
        result = run_prune(assign_roles(recipe.edit(source)), settings, Progress())
        return PastRun("Run 2", 0.0, source, recipe, result)

    return run
