"""Compiles every kernel, or loads it from the cache, by doing each kind of run on a tiny table.

Compiling holds the GIL, so the window runs this module as a process of its own.
"""

import numpy as np

from workbench.engine.data.recipe.learned import Discretise, SelectBest
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.learners.catalogue import LEARNERS
from workbench.engine.native.cache import mark_warm
from workbench.engine.progress import Progress
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.stacking.catalogue import COMBINERS
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings


def warm_up() -> None:
    rows = np.arange(12.0)
    columns = (
        Column("number", Kind.NUMERIC, rows),
        Column("label", Kind.NOMINAL, rows % 3, ("a", "b", "c")),
        Column("group", Kind.NUMERIC, rows // 2, role=Role.GROUP),
        Column("class", Kind.NOMINAL, rows // 6, ("no", "yes"), Role.CLASS),
    )
    steps = (Discretise("equal-frequency"), SelectBest())
    members, metas = tuple(LEARNERS.values()), COMBINERS
    stack = StackSettings(members=members, metas=metas, protocol="paper", folds=2, jobs=1)
    run_stack(Table("", columns[:2] + columns[3:]), stack, Progress())
    prune = PruneSettings(pool_size=4, repeats=1, jobs=1, steps=steps, methods=("all",))
    run_prune(Table("", columns), prune, Progress())
    mark_warm()


if __name__ == "__main__":
    warm_up()
